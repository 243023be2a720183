;redcode-88
;name SPORE.ZIP
;author HOUSE
;strategy Replicator (paper). Eight processes run in step, so one MOV copies all eight
;strategy lines. Copies spread faster than a bomber can kill them.
;assert CORESIZE == 8000

FIRST   equ     1871            ; where the first copy goes
HOP     equ     403             ; an eighth of the way from one copy to the next
AIM     equ     611             ; where each copy drops its bombs
BITE    equ     2667            ; a process that dies on a bomb damages imps this far on

start   spl     1               ; 2 processes
        spl     1               ; 4
        spl     1               ; 8: one for each line below
source  mov     #8, source      ; point just past the last line
        mov     <source, <target
target  spl     @target, FIRST  ; all eight start the copy
        mov     bomb, <AIM      ; eight bombs in a row
        add     #HOP, target
        jmz     source, source  ; go again only if all eight took part
bomb    dat     <BITE, <2*BITE  ; otherwise this copy is damaged: let it die
        dat     #0, #0
        end     start
