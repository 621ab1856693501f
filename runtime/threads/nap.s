; Lets background threads run while the job loop has nothing to do. The loop's thread then ranks
; below them, and each interrupt's return looks whether it should get its class back.

        .include "private.inc"

        .data

; The body of qp_rest once there is a background thread. AX = a routine that clears Z if there is
; work, and keeps Y. Clobbers A, X and Y.
.proc qp_nap
        sta     has_work + 1
        stx     has_work + 2
        php
        pla
        and     #P_MASKED
        ora     qp_hold
        bne     done
        sei
        jsr     qp_fast_end
        ldy     qp_current
        lda     #NAPPING
        sta     qp_rank,y
        best_rank
        cmp     #QP_BACKGROUND
        bne     awake
        jsr     has_work
        bne     awake
        sty     napper
        lda     VTIMCNT
        sta     line
        lda     #TIMER_INTERRUPTS
        tsb     VTIMCTLA
        jsr     exchange
        ldx     qp_current
        stz     qp_saved_s,x
        ldy     qp_current
        lda     #NAPPING
        jsr     qp_suspend
        sei
        jsr     qp_fast_end
        jsr     exchange
awake:  ldx     qp_current
        lda     qp_class,x
        sta     qp_rank,x
        cli
done:   rts
.endproc

has_work:
        jmp     qp_no_operation

other:  jmp     look                    ; the form of qp_irq_return that is not in place

.proc exchange
        exchange_code qp_irq_return, other
        rts
.endproc

; Wakes the loop if it has work, and once a frame for its idle hook. The line counter counts down.
.proc look
        phx
        phy
        lda     VTIMCNT
::line = * + 1
        cmp     #0
        sta     line
        bcs     wake
        jsr     has_work
        beq     leave
::napper = * + 1
wake:   ldx     #0
        jsr     qp_wake
leave:  ply
        plx
        lda     qp_due
        beq     :+
        jmp     qp_irq_due
:       pla
        rti
.endproc

        qp_marks
        qp_mark QP_MARK_SCHEDULER, qp_nap
        qp_marks_end
