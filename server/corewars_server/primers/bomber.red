;redcode-${name}
;name Pebble
loop ADD #4, bomb    ; aim 4 cells on
     MOV bomb, @bomb ; drop a DAT there
     JMP loop
bomb DAT #0, #0
