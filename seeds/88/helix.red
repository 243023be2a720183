;redcode-88
;name HELIX.TSR
;author HOUSE
;strategy Imp spiral. Processes at 3 points round the core write each other's next
;strategy instruction. It seldom wins, but bombs seldom kill it.
;assert CORESIZE == 8000

STEP    equ     2667            ; 3 * STEP is 1 more than the core size

start   spl     1               ; 2 processes
        spl     1               ; 4
        spl     1               ; 8
        spl     advance         ; interleave them: one jumps, the next moves the target
launch  jmp     imp
advance add     stride, launch
stride  dat     #STEP, #0       ; the processes that moved the target end here
imp     mov     0, STEP         ; writes the cell that the next process is about to run
        end     start
