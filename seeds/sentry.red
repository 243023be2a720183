;redcode-cw88lite
;name SENTRY.SYS
;author HOUSE
;strategy Imp gate and bomber. Every instruction decrements one cell, the gate. An imp
;strategy that arrives there becomes MOV 0, 0 and runs off its own end. The gate is also
;strategy the pointer for one backward sweep of bombs.

MARGIN  equ     6               ; imps must die before they reach the code

        org     sweep
gate    equ     sweep-MARGIN
sweep   mov     bomb, <gate
        mov     bomb, <gate
        mov     bomb, <gate
        mov     <gate, <gate    ; two cells at once: most cells are DAT, and do as a bomb
        djn     sweep, <gate    ; falls through on a B-field of 1: an imp's trail, or `fence`
guard   jmp     guard, <gate    ; from then on, only keep the gate
bomb    dat     #0, #0
fence   dat     #0, #1          ; stops the sweep before it comes round to the code;
        dat     #0, #1          ; six cells, since DJN tests only one in six
        dat     #0, #1
        dat     #0, #1
        dat     #0, #1
        dat     #0, #1
