;redcode-nano
;name SPORE.ZIP
;author HOUSE
;strategy Replicator (paper). A stream of processes copies the code forwards and runs
;strategy the copy, damaging the core on the way.
;assert CORESIZE == 80

HOP     equ     -19             ; from one copy to the next
SNAG    equ     19              ; cells to damage in passing
FROM    equ     7
AIM     equ     -20
TRAIL   equ     -37

        org     start
start   spl     #0, <SNAG       ; a steady supply of processes
split   spl     @0, HOP         ; split to the copy before it exists...
        mov.i   }split, >split  ; ...and write it just ahead of the new process
bomb    mov.i   FROM, {AIM      ; most cells are DAT, so any one will do as a bomb
        djn.f   bomb, <TRAIL
