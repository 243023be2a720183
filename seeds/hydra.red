;redcode-cw88lite
;name HYDRA.BIN
;author HOUSE
;strategy Process flooder. Copies itself and starts a process in every copy, up to the
;strategy process limit. Each head killed makes room for a new one, and each head throws
;strategy bombs.

HOP     equ     1237            ; from one copy to the next
FIRST   equ     2311            ; where the first copy goes
LENGTH  equ     8               ; lines to copy: from `grow` to `target`

        org     grow
count   dat     #0, #0          ; lines left to copy; each copy uses the cell before it
grow    mov     #LENGTH, count
copy    mov     @count, <target ; last line first, so `target` ends on the copy's `grow`
        djn     copy, count
        spl     @target         ; a new head; does nothing at the process limit
        add     #HOP, target
        mov     target, <target ; a bomb, where the next copy will end
        jmp     grow
target  dat     #0, #FIRST
