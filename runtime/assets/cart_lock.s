; The cart's lock, as loads and saves take it.

        .include "assets.inc"

; Takes the lock, and returns the caller's AX in X (low) and Y. Fails as qp_lock does.
.proc qp_cart_take
        pha
        phx
        lda     #<qp_cart_lock
        ldx     #>qp_cart_lock
        jsr     qp_lock
        ply
        plx
        cmp     #QP_OK + 1
        bcs     status
        rts
.endproc

qp_cart_invalid:
        lda     #QP_INVALID

; Lets go of the lock, and returns status A.
qp_cart_close:
        pha
        lda     #<qp_cart_lock
        ldx     #>qp_cart_lock
        jsr     qp_unlock
        pla
status: ldx     #0
        cmp     #QP_OK + 1
        rts
