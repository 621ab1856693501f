; Two entries, keyed by X, that leave in the other order.
        .include "guest.inc"
        ldx     #1
        jsr     post
        ldx     #2              ; 2
        jsr     post            ; 6
        ldx     #2              ; 2
to_b:   jsr     b               ; 6
        ldx     #1              ; 2
to_a:   jsr     a_job           ; 6
        halt

post:   rts                     ; 6
a_job:  rts
b:      rts                     ; 6
