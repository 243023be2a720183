;redcode-94
;name RELAY.CFG
;author HOUSE
;strategy P-space switcher between a replicator and a scanner. It keeps a strategy while
;strategy it wins or ties, and changes after a loss.
;assert CORESIZE == 8000

RESULT  equ     0               ; p-space cell with the last result: 0 after a loss
MEMORY  equ     7               ; p-space cell with our choice: 0 replicator, 1 scanner
HOP1    equ     391             ; distances between copies, chosen to overlap late
HOP2    equ     4217
HOP3    equ     3411
AIM     equ     1756            ; where each copy drops its bombs
BITE    equ     2667            ; a process that dies on a bomb damages imps this far on
STEP    equ     5149            ; from one pair of cells to the next
FIRST   equ     6612            ; the first cell examined
GAP     equ     7               ; between the two cells of a pair

        org     think
brush   dat     0, FIRST        ; where the carpet is being laid; later the wipe's pointer
        dat     0, 0
        dat     0, 0
carpet  mov.i   stun, >brush    ; the carpet grows by a cell on every turn
        add.f   stun, look
look    seq.i   FIRST+GAP, FIRST
        mov.b   look, brush     ; something is there: carry on from just before it
        jmz.a   carpet, brush   ; until the scan finds us, and the carpet covers `brush`
stun    spl     #STEP, #STEP    ; the bomb, the scan's step and the wipe's first line
wipe    mov.i   broom, >brush
        djn.f   wipe, >brush
broom   dat     <BITE, broom+2-brush

think   ldp.ab  #RESULT, result
        ldp.ab  #MEMORY, choice
result  sne.ab  #0, #0          ; skip the change unless we lost
        add.ab  #1, choice
        mod.ab  #2, choice      ; also repairs a value that an opponent made us store
        stp.b   choice, #MEMORY
choice  jmn.b   look, #0        ; 0 falls through to the replicator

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
