;redcode-nano
;name PURGE.BAT
;author HOUSE
;strategy Core-clear. Wipes backwards from two places at once, and leaves a trail of
;strategy decrements from a third.
;assert CORESIZE == 80

AIM1    equ     -26             ; empty cells that serve as pointers
AIM2    equ     -7
TRAIL   equ     29
SNAG    equ     -25             ; one more cell to damage on every turn

        org     start
start   spl     #0, <SNAG       ; a steady supply of processes: one hit seldom kills
wipe    mov.i   bomb, <AIM1
        mov.i   bomb, {AIM2
        djn.f   wipe, <TRAIL
bomb    dat     0, 0
