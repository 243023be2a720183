;redcode-tiny
;name HELIX.TSR
;author HOUSE
;strategy Imp spiral. Processes at 3 points round the core write each other's next
;strategy instruction. It seldom wins, but bombs seldom kill it.
;assert CORESIZE == 800

STEP    equ     267             ; 3 * STEP is 1 more than a multiple of the core size

        org     start
start   spl     1               ; 2 processes
        spl     1               ; 4
        spl     1               ; 8
        spl     advance         ; interleave them: one jumps, the next moves the target
launch  jmp     imp
advance add.a   #STEP, launch
        dat     0, 0            ; the processes that moved the target end here
imp     mov.i   #0, STEP        ; writes the cell that the next process is about to run
