; Threads that no return address proves. In SHAPE 0, main starts one and is never resumed. SHAPE 1
; is an interpreter, which could have threads of its own.
        .include "guest.inc"
        .zeropage
saved:  .res    1
current: .res   1
        .code
.if ::SHAPE = 0
        jsr     start
        halt

.proc start
        tsx
        stx     saved
        inc     current
        ldx     #$7F
        txs
        lda     #>(second - 1)
        pha
        lda     #<(second - 1)
        pha
        rts
.endproc

second: inc     $80
        bra     second
.else
        ldx     #0
next:   jmp     (words,x)
words:  .addr   one, two
one:    ldx     #2
        bra     next
two:    ldx     #0
        inc     $80
        bra     next
.endif
