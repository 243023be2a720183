;redcode-94nop
;name SPORE.ZIP
;author HOUSE
;strategy Replicator (paper). Eight processes run in step, so one MOV copies all eight
;strategy lines. Copies spread faster than a bomber can kill them.
;assert CORESIZE == 8000

HOP1    equ     391             ; distances between copies, chosen to overlap late
HOP2    equ     4217
HOP3    equ     3411
AIM     equ     1756            ; where each copy drops its bombs
BITE    equ     2667            ; a process that dies on a bomb damages imps this far on

        org     start
start   spl     1               ; 2 processes
        spl     1               ; 4
        spl     1               ; 8: one for each line below
first   spl     @0, HOP1        ; split to the copy before it exists...
        mov.i   }first, >first  ; ...and write it just ahead of the new processes
second  spl     @0, HOP2
        mov.i   }second, >second
        mov.i   bomb, >AIM      ; eight bombs in a row
        mov.i   {second, <third ; a last copy, written backwards
third   djn.f   @0, HOP3        ; move into it instead of dying here
bomb    dat     <BITE, <2*BITE
