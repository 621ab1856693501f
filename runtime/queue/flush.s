        .include "qp_queue.inc"

        .export _qp_queue_flush := qp_queue_flush

; Discards the waiting jobs. Only the loop's thread may call it.
; Clobbers A, X. Stack 2. 22 cycles.
.proc qp_queue_flush
        ldx     qp_queue_head
        lda     qp_queue_next,x
emptied:
        sta     qp_queue_tail
        rts

        qp_marks
        qp_mark QP_MARK_FLUSH + QP_QUEUE_JOBS, emptied
        qp_marks_end
.endproc
