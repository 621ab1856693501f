; The C entry points of the message queues that may block.

        .include "private.inc"
        .import popax
        .export _qp_send, _qp_receive

.proc _qp_send
        phx
        pha
        jsr     popax
        jsr     qp_send_pushed
.endproc

qp_message_sent:
        plx
        plx
        ldx     #0
        rts

.proc _qp_receive
        phx
        pha
        jsr     popax
        ldy     qp_current
        sty     qp_c_lean
        jsr     qp_receive
        stz     qp_c_lean
.endproc

; Stores the message at the address on the stack, if the status in A says that there is one.
.proc qp_message_deliver
        bne     qp_message_sent
        pla
        sta     ptr1
        pla
        sta     ptr1 + 1
        txa
        sta     (ptr1)
        tya
        ldy     #1
        sta     (ptr1),y
        lda     #QP_OK
        tax
        rts
.endproc
