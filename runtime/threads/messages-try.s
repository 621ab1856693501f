; The calls on message queues that never block.

        .include "private.inc"

; As qp_send_pushed, but returns QP_FULL.
.proc qp_try_send_pushed
        phx
        pha
        jsr     qp_message_spaces
        jsr     qp_try_wait
        bne     refused
        jmp     qp_message_put
refused:
        lda     #QP_FULL
unwind: jmp     qp_message_unwind
.endproc

; As qp_receive, but returns QP_EMPTY.
.proc qp_try_receive
        phx
        pha
        jsr     qp_try_wait
        bne     qp_try_send_pushed::unwind
        jmp     qp_message_take
.endproc

        qp_marks
        qp_mark QP_MARK_DROP + QP_QUEUE_MESSAGES, qp_try_send_pushed::refused
        qp_marks_end
