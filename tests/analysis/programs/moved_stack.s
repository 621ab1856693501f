; Moves its stack and pushes 6 bytes there, with no call or jump near the TXS. With AGAIN, it then
; moves the stack a second time.
        .include "guest.inc"
        ldx     #$7F
        txs
    .repeat 6
        pha
    .endrepeat
.if ::AGAIN
        ldx     #$FF
        txs
        jsr     leaf
.endif
        halt
leaf:   rts
