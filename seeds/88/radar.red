;redcode-88
;name RADAR.DLL
;author HOUSE
;strategy Scanner. Looks for a B-field that is not zero, and drops an SPL and a JMP
;strategy there, a trap that fills with processes. When the scan is over it wipes the
;strategy core with DAT.
;assert CORESIZE == 8000

STEP    equ     296             ; a multiple of 8: of our own lines, the scan sees only `scan`

scan    add     #STEP, aim
aim     jmz     scan, scan      ; starts from `scan`, so it comes back there last
        mov     loop, @aim
        mov     stun, <aim      ; on finding itself, this overwrites `scan`
        add     #1, aim         ; undo the decrement
        jmn     scan, scan      ; the B-field of `scan` is zero once it is trapped
stun    spl     0, 0
        mov     broom, <broom
loop    jmp     -1, 0
broom   dat     <-20, #-12      ; the wipe's bomb and its pointer
        end     scan
