        .include "private.inc"

; Takes Suzy's lock, keeping A and X, with the carry clear. If it cannot, the carry is set and A is
; a status. Clobbers Y.
.proc qp_suzy_claim
        pha
        phx
        lda     #<qp_suzy_lock
        ldx     #>qp_suzy_lock
        jsr     qp_lock
        plx
        cmp     #QP_OK + 1
        bcs     failed
        pla
        rts

failed: ply
        tay
        rts
.endproc

; Returns a status. Clobbers A, X and Y.
.proc qp_suzy_release
        lda     #<qp_suzy_lock
        ldx     #>qp_suzy_lock
        jmp     qp_unlock
.endproc
