; The C entry points of the message queues that never block.

        .include "private.inc"
        .import popax
        .export _qp_try_send, _qp_try_receive

.proc _qp_try_send
        phx
        pha
        jsr     popax
        jsr     qp_try_send_pushed
        jmp     qp_message_sent
.endproc

.proc _qp_try_receive
        phx
        pha
        jsr     popax
        jsr     qp_try_receive
        jmp     qp_message_deliver
.endproc
