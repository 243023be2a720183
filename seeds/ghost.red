;redcode-cw88lite
;name GHOST.WRK
;author HOUSE
;strategy Reverse bomber. Works down through the core, dropping a DAT on every fifth
;strategy cell, so it reaches first what lies just behind it.

STEP    equ     170             ; a multiple of 10, and GAP an odd multiple of 5, so that...
GAP     equ     85              ; ...bombs land on every fifth cell and miss the loop
FIRST   equ     100             ; a multiple of 10: how far from `bomb` the run starts

        org     throw
bomb    dat     #0, #-GAP       ; in the pattern, but a bomb on a bomb does no harm
throw   mov     bomb, @aim      ; one bomb where the B-field of `aim` points
aim     mov     bomb, @bomb-FIRST ; another through that bomb's B-field, GAP further back
        sub     #STEP, aim
        jmp     throw
