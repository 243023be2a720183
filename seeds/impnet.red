;redcode-cw88lite
;name IMP.NET
;author HOUSE
;strategy Imp pack. Starts four imps, a quarter of the core apart. An imp copies itself
;strategy one cell ahead and runs the copy. It turns whatever it overruns into an imp,
;strategy so it ties often and seldom wins.

SPACING equ     2000            ; far enough apart that one burst of bombs cannot get two

        org     start
start   mov     imp, imp+SPACING
        spl     imp+SPACING
        mov     imp, imp+2*SPACING
        spl     imp+2*SPACING
        mov     imp, imp+3*SPACING
        spl     imp+3*SPACING
imp     mov     0, 1            ; the first process becomes the fourth imp
