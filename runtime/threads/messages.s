; Message queues: a ring of words between two semaphores, which count its items and its spaces.

        .include "private.inc"

; Sends the word that the caller pushed, high byte first, to the queue at AX. Blocks while the queue
; is full. Returns a status. Clobbers A, X and Y.
.proc qp_send_pushed
        phx
        pha
        jsr     qp_message_spaces
        jsr     qp_wait
        bne     qp_message_unwind
.endproc

; With the address of the queue pushed, and a space taken.
.proc qp_message_put
        pla
        plx
        php
        ldy     #QpMessages::tail
        jsr     advance
accepted:
        lda     STACK + 6,x
        sta     (qp_object),y
        iny
        lda     STACK + 7,x
        sta     (qp_object),y
        lda     qp_object
        ldx     qp_object + 1
        plp
        .assert QpMessages::items = 0, error
        jmp     qp_signal
.endproc

qp_message_unwind:
        plx
        plx
        tax
        rts

; Takes a message from the queue at AX, blocking while it is empty. Returns a status, and the
; message in X (low) and Y (high).
.proc qp_receive
        phx
        pha
        jsr     qp_wait
        bne     qp_message_unwind
.endproc

; With the address of the queue pushed, and an item taken.
.proc qp_message_take
        pla
        plx
        pha                             ; room for the message
        pha
        php
        ldy     #QpMessages::head
        jsr     advance
served: lda     (qp_object),y
        sta     STACK + 4,x
        iny
        lda     (qp_object),y
        sta     STACK + 5,x
        lda     qp_object
        ldx     qp_object + 1
        plp
        jsr     qp_message_spaces
        jsr     qp_signal
        plx
        ply
        lda     #QP_OK
        rts
.endproc

; Turns the address of a queue, in AX, into that of its spaces.
.proc qp_message_spaces
        clc
        adc     #QpMessages::spaces
        bcc     :+
        inx
:       rts
.endproc

; Masks interrupts, and steps the offset in field Y of the queue at AX. Returns its old value in Y,
; and in X the S of this call.
.proc advance
        sei
        sta     qp_object
        stx     qp_object + 1
        lda     (qp_object),y
        tsx
        pha
        phy
        inc     a
        inc     a
        ldy     #QpMessages::end
        cmp     (qp_object),y
        bne     :+
        lda     #.sizeof(QpMessages)
:       ply
        sta     (qp_object),y
        ply
        rts
.endproc

        qp_marks
        qp_mark QP_MARK_POST + QP_QUEUE_MESSAGES, qp_message_put::accepted
        qp_mark QP_MARK_KEY + QP_KEY_WORD, qp_object
        qp_mark QP_MARK_DISPATCH + QP_QUEUE_MESSAGES, qp_message_take::served
        qp_mark QP_MARK_KEY + QP_KEY_WORD, qp_object
        qp_marks_end
