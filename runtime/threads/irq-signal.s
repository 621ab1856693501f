; Handlers that do nothing but signal a semaphore, which C could only do slowly.

        .include "private.inc"

        .bss
signalled: .res 2 * 8

        .code

; Makes source Y signal the semaphore at AX, or with AX = 0 removes its handler.
; Returns a status. Clobbers A, X and Y.
.proc qp_irq_signal
        register_through signalled, qp_irq_signaller, qp_irq_set
.endproc

; A bare handler. A = the source's bit. An urgent waiter runs from here if nothing stands in the way.
.proc qp_irq_signaller
        phx
        phy
        source_index
        lda     signalled,x
        sta     qp_object
        lda     signalled + 1,x
        sta     qp_object + 1
        lda     (qp_object)
        beq     ordinary
        tax
        .assert QP_URGENT = 0, error
        lda     qp_class,x
        ora     qp_hold
        ora     qp_due
        bne     ordinary
        ldy     qp_current
        lda     qp_rank,y
        beq     ordinary
        lda     qp_link,x
        sta     (qp_object)
woken:  stz     qp_rank,x
        preempt_for_x

ordinary:
        lda     qp_object
        ldx     qp_object + 1
        jsr     qp_signal
        ply
        plx
        jmp     qp_irq_return
.endproc

        qp_marks
        qp_mark QP_MARK_WAKE, qp_irq_signaller::woken
        qp_mark QP_MARK_KEY + QP_KEY_BYTE_X, qp_saved_s
        qp_marks_end
