;redcode-nano
;name FLINT.COM
;author HOUSE
;strategy Bomber (stone). Five lines leave no room for a bomb, so it throws cells of the
;strategy core, which are mostly DAT.
;assert CORESIZE == 80

STEP1   equ     -2              ; how far the source moves on each turn
STEP2   equ     -27             ; and the target
FROM    equ     33
FIRST   equ     19
AIM     equ     -22             ; an empty cell: the pointer for a backward wipe
TRAIL   equ     38

        org     start
start   spl     #STEP1, #STEP2  ; a steady supply of processes, and the steps
throw   mov.i   <FROM, FIRST    ; the decrement is a second attack
        add.f   start, throw
        mov.i   5, {AIM
        djn.f   throw, <TRAIL
