; A critical section that urgent threads may still pre-empt, for the loader's long searches of the
; heap. One of them that enters a critical section of its own first lets this one end.
;
; While pre-empted, the shielded thread ranks as urgent, so no lesser thread can run before it.

        .include "private.inc"

        .export qp_shield_enter, qp_shield_leave

        .data

; The forms of qp_irq_due and qp_critical_enter that are not in place now.
other_due:   jmp look
other_enter: jmp wait

shielded:    .byte 0

        .code

; Not for a critical section, or with interrupts masked. Clobbers A, X and Y.
.proc qp_shield_enter
        jsr     qp_critical_enter
        sei
        jsr     qp_fast_end
        lda     qp_current
        sta     shielded
        jsr     exchange
        cli
        rts
.endproc

; Runs the best thread. Keeps A.
.proc qp_shield_leave
        pha
        sei
        jsr     exchange
        cli
        ldx     shielded
        sei
        inc     qp_hold
        jsr     qp_shield_pass
        pla
        rts
.endproc

.proc exchange
        exchange_code qp_critical_enter, other_enter
        exchange_code qp_irq_due, other_due
        rts
.endproc

; Stands in for qp_irq_due.
.proc look
        lda     qp_hold
        bne     held
        jmp     qp_irq_switch
held:   inc     a
        bne     leave
        lda     qp_current
        cmp     shielded
        bne     leave
        phx
        phy
        ldx     qp_due
        .assert QP_URGENT = 0, error
        ldy     qp_rank,x
        bne     done
        tay
        lda     #QP_URGENT
        sta     qp_rank,y
        stz     qp_hold
        jsr     qp_shield_pass

        sei
        dec     qp_hold
        ldx     shielded
        lda     qp_class,x
        sta     qp_rank,x
        beq     done
        stz     qp_turn
done:   ply
        plx
leave:  pla
        rti
.endproc

; Stands in for qp_critical_enter.
.proc wait
        pha
        phx
        phy
        php
        pla
        pha
        and     #P_MASKED
        ora     qp_hold
        bne     at_once                 ; a handler, or the shielded thread itself
        sei
        ldx     shielded
        jsr     qp_shield_pass
        plp
        ply
        plx
        pla
        jmp     qp_critical_enter
at_once:
        plp
        ply
        plx
        pla
        dec     qp_hold
        rts
.endproc

; Suspends the caller and runs the best thread, which among equals is X.
.proc qp_shield_pass
        ldy     qp_current
        lda     #0
        sta     qp_saved_s,y
        txa
        tsx
        stx     qp_called_s,y
        tax
        jmp     qp_choose
.endproc

        qp_marks
        qp_mark QP_MARK_SCHEDULER, qp_shield_pass
        qp_marks_end
