;redcode-94nop
;name PURGE.BAT
;author HOUSE
;strategy Core-clear. Sweeps the whole core with SPL to stun, then over and over with
;strategy DAT to kill. Its pointer doubles as a gate that stops imps.
;assert CORESIZE == 8000

FIRST   equ     66              ; where the first sweep starts
TRAIL   equ     -1556           ; where the trail of decrements starts

        org     stun
sweep   dat     stun, FIRST     ; A: what to sweep with; B: where
        dat     0, 0
kill    dat     kill-sweep, last+2-sweep
stun    spl     #kill-sweep, #last+2-sweep
wipe    mov.i   *sweep, >sweep  ; a sweep ends on its own pointer, which the bomb's...
        mov.i   *sweep, >sweep  ; ...fields reload: next use `kill`, and skip this code
last    djn.f   wipe, <TRAIL    ; meanwhile, damage the core in the other direction
