;redcode-${name}
;name Imp
MOV 0, 1 ; copy itself ahead, then run the copy
