; Handlers that do nothing but signal a semaphore, which C could only do slowly.

        .include "private.inc"

STUB_BYTES = 8

        .code

; Makes source Y signal the semaphore at AX, or with AX = 0 removes its handler.
; Returns a status. Clobbers A, X and Y.
.proc qp_irq_signal
        cpy     #8
        bcs     pass
        cpx     #0
        beq     pass
        php
        sei
        phy
        pha
        tya
        .assert STUB_BYTES = 1 << 3, error
        asl     a
        asl     a
        asl     a
        tay
        pla
        sta     qp_irq_signaller + 3,y
        txa
        sta     qp_irq_signaller + 5,y
        tya
        ply
        plp                             ; with the carry that CPX set
        adc     #<(qp_irq_signaller - 1)
        ldx     #>(qp_irq_signaller - 1)
        bcc     pass
        inx
pass:   jmp     qp_irq_set
.endproc

        .data

; A bare handler for each source, with its semaphore for operands. An urgent waiter runs from here
; if nothing stands in the way.
.proc qp_irq_signaller
    .repeat 8, source
        .assert * = qp_irq_signaller + source * STUB_BYTES, error
        phx
        phy
        lda     #0
        ldx     #0
      .if source < 7
        bra     signal
      .endif
    .endrepeat
signal: sta     qp_object
        stx     qp_object + 1
        lda     (qp_object)
        beq     count
        tax
        lda     qp_link,x
        sta     (qp_object)
        .assert QP_URGENT = 0, error
        lda     qp_class,x
        ora     qp_hold
        ora     qp_turn
        bne     later
        cpx     qp_current              ; it is in the idle loop
        beq     later
woken:  stz     qp_rank,x
        ldy     qp_current
        sty     qp_turn
        stx     qp_current
        tsx
        stx     qp_saved_s,y
        ldy     qp_current
        ldx     qp_called_s,y
        txs
        jmp     qp_resume_call

count:  ldy     #QpSemaphore::count
        lda     (qp_object),y
        inc     a
        beq     done
        sta     (qp_object),y
        bra     done
later:  jsr     qp_wake
done:   ply
        plx
        jmp     qp_irq_return
.endproc

        qp_marks
        qp_mark QP_MARK_WAKE, qp_irq_signaller::woken
        qp_mark QP_MARK_KEY + QP_KEY_BYTE_X, qp_called_s
        qp_marks_end
