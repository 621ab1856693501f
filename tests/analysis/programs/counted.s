; A queue that shows only as a counter, and whose dispatcher shares its way of calling.
        .include "guest.inc"
        .zeropage
waiting:
        .res    1
        .code
        inc     waiting         ; 5
        inc     waiting
        jsr     serve           ; 23 to the handler, and 14 from there
        jsr     serve
        jsr     call_vector     ; no dispatch
        inc     waiting
        poke    waiting, 9      ; a flush, as is the next
        stz     waiting
        inc     waiting
        jsr     serve
        halt

serve:  dec     waiting         ; 5
        jsr     call_vector     ; 6
        rts

call_vector:
        jmp     (vector)        ; 6

vector: .addr   handler

handler:
        nop
        rts                     ; 8
