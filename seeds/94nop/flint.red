;redcode-94nop
;name FLINT.COM
;author HOUSE
;strategy Bomber (stone). Throws DAT bombs across the core, two for each turn of a short
;strategy loop, then wipes what the pattern missed. Small and quick, it usually hits a
;strategy scanner before the scanner finds it.
;assert CORESIZE == 8000

STEP    equ     3089            ; from one pair of bombs to the next
GAP     equ     1783            ; between the two bombs of a pair
FIRST   equ     5933            ; where the first bomb lands
PAIRS   equ     271             ; stop before the pattern comes round to this code
BITE    equ     2667            ; a process that dies in the wipe damages imps this far on

        org     throw
gate    equ     (throw-3)       ; the wipe's pointer, in the empty core behind us
throw   mov.i   bomb, @aim
aim     mov.i   bomb, @FIRST    ; through the bomb just thrown, so GAP further on
        add.ab  #STEP, aim
        djn.b   throw, #PAIRS
        mov.i   broom, gate     ; start the wipe just past our last line
        spl     #0, #0          ; many processes, so that one hit seldom kills
wipe    mov.i   broom, >gate
        djn.f   wipe, >gate     ; every turn changes `gate`, which stops imps there
broom   dat     <BITE, bomb+2-gate
bomb    dat     0, GAP
