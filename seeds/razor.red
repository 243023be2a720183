;redcode-cw88lite
;name RAZOR.EXE
;author HOUSE
;strategy Forward bomber. Works up through the core, dropping a DAT on every fifth cell,
;strategy two for each turn of its loop.

STEP    equ     370             ; a multiple of 10, and GAP an odd multiple of 5, so that...
GAP     equ     185             ; ...bombs land on every fifth cell and miss the loop
FIRST   equ     100             ; a multiple of 10: how far from `bomb` the run starts

        org     throw
throw   mov     bomb, @aim      ; one bomb where the B-field of `aim` points
aim     mov     bomb, @bomb+FIRST ; another through that bomb's B-field, GAP further on
        add     #STEP, aim
        jmp     throw
bomb    dat     #0, #GAP        ; in the pattern, but a bomb on a bomb does no harm
