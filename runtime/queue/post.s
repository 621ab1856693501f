        .include "qp_queue.inc"

; The body of the qp_post macro.
; In: AX = argument, Y = the job's high byte; the caller pushed its low byte, and pulls it after.
; Out: carry set if the queue is full. Clobbers A, X, Y. Stack 4. Interrupts may call it.
; 70 cycles; the macro takes 84.
.proc qp_post_pushed
        php
        sei
        phy
        ldy     qp_queue_tail
        sta     qp_queue_arguments,y
        txa
        sta     qp_queue_arguments+1,y
        pla
        sta     qp_queue_jobs+1,y
        tsx
        lda     $0104,x
        sta     qp_queue_jobs,y
        lda     qp_queue_next,y
        cmp     qp_queue_head
        beq     refused
accepted:
        sta     qp_queue_tail
        plp
        clc
        rts
refused:
        plp
        sec
        rts

        qp_marks
        qp_mark QP_MARK_POST + QP_QUEUE_JOBS, accepted
        qp_mark QP_MARK_DROP + QP_QUEUE_JOBS, refused
        qp_marks_end
.endproc
