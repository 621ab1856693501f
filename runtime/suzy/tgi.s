        .include "private.inc"
        .import tgi_control

TGI_SWAP = 4                            ; the driver's control code; an argument of 0 only asks

; Blocks until TGI has swapped its buffers. Returns a status. Clobbers A, X, Y and ptr1.
.proc qp_wait_tgi
        php
        sei
        stz     ptr1
        stz     ptr1 + 1
        lda     #TGI_SWAP
        jsr     tgi_control
        tax
        jmp     qp_wait_blank_if
.endproc

        qp_marks
        qp_mark QP_MARK_SCHEDULER, qp_wait_tgi
        qp_marks_end
