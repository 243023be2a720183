;redcode-88
;name FLINT.COM
;author HOUSE
;strategy Bomber (stone). Throws DAT bombs across the core, two for each turn of a short
;strategy loop, then wipes backwards what the pattern missed.
;assert CORESIZE == 8000

STEP    equ     1030            ; from one pair of bombs to the next
GAP     equ     2764            ; between the two bombs of a pair
FIRST   equ     1752            ; where the first bomb lands
PAIRS   equ     683             ; stop before the pattern comes round to this code

gate    equ     (broom-6)       ; decrementing this cell stops imps there
broom   dat     <-6, #-8        ; the wipe's bomb and its pointer
throw   mov     bomb, @aim
aim     mov     bomb, @FIRST    ; through the bomb just thrown, so GAP further on
        add     #STEP, aim
        djn     throw, #PAIRS
hold    spl     hold, <gate     ; many processes, so that one hit seldom kills
        mov     broom, <broom   ; ends by erasing the next line, leaving only the gate
        jmp     -1, <gate
bomb    dat     #0, #GAP
        end     throw
