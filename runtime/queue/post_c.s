        .include "qp_queue.inc"

        .export _qp_post
        .import incsp2

; qp_status qp_post(qp_job job, unsigned argument)
.proc _qp_post
        pha
        lda     (qp_c_sp)
        ply
        pha
        phy
        ldy     #1
        lda     (qp_c_sp),y
        tay
        pla
        jsr     qp_post_pushed
        ply
        lda     #0
        tax
        rol
        .assert QP_FULL = 1, error
        jmp     incsp2
.endproc
