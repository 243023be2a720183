;redcode-nano
;name HELIX.TSR
;author HOUSE
;strategy Imp stream. Releases imps one after another behind a backward wipe. Hard to
;strategy kill, it ties more often than it wins.
;assert CORESIZE == 80

SNAG    equ     -13             ; a cell to damage in passing
FROM    equ     -29             ; most cells are DAT, so any one will do as a bomb
AIM1    equ     -36             ; empty cells that serve as pointers
AIM2    equ     -6
AIM3    equ     22

        org     start
start   spl     #0, <SNAG       ; a steady supply of processes
        mov.i   FROM, <AIM1
        mov.i   FROM, {AIM2
        mov.i   FROM, <AIM3
imp     mov.i   #0, 1           ; copies itself one cell ahead, and runs the copy
