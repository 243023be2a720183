;redcode-94x
;name RADAR.DLL
;author HOUSE
;strategy Scanner. Compares pairs of cells, and lays a carpet of SPL wherever they
;strategy differ. That slows a replicator to a crawl; a wipe with DAT then kills it.
;assert CORESIZE == 55440

STEP    equ     2936            ; from one pair of cells to the next
FIRST   equ     412             ; the first cell examined
GAP     equ     12              ; between the two cells of a pair
BITE    equ     34117           ; a process that dies in the wipe damages imps this far on

        org     look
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
