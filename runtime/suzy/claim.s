; Suzy's lock, with short cuts for when no other thread wants it: games draw many times a frame.

        .include "private.inc"

; Takes Suzy's lock, keeping A and X, with the carry clear. If it cannot, the carry is set and A is
; a status. Clobbers Y.
.proc qp_suzy_claim
        php
        sei
        ldy     qp_suzy_lock + QpLock::owner
        bne     slowly
        ldy     qp_current
        beq     slowly
        sty     qp_suzy_lock + QpLock::owner
        plp
        clc
        rts

slowly: plp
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
        php
        sei
        lda     qp_suzy_lock + QpLock::owner
        eor     qp_current
        ora     qp_suzy_lock + QpLock::waiter
        ora     qp_suzy_lock + QpLock::depth
        bne     slowly
        stz     qp_suzy_lock + QpLock::owner
        plp
        .assert QP_OK = 0, error
        tax
        rts

slowly: plp
        lda     #<qp_suzy_lock
        ldx     #>qp_suzy_lock
        jmp     qp_unlock
.endproc
