; A critical section that urgent threads may still pre-empt, for the loader's long searches of the
; heap. One of them that enters a critical section of its own first lets this one end.
;
; While pre-empted, the shielded thread ranks as urgent, so no lesser thread can run before it.

        .include "private.inc"

        .export qp_shield_enter, qp_shield_leave
        .constructor qp_shield_init

NOBODY = $FF

        .segment "ONCE"

.proc qp_shield_init
        patch   qp_irq_held, look
        patch   qp_critical_entered, wait
        rts
.endproc

        .data                           ; patches itself

; Not for a critical section, or with interrupts masked. Clobbers A.
.proc qp_shield_enter
        sei
        jsr     qp_fast_end
        dec     qp_hold
        lda     qp_current
        sta     shielded
        lda     #OPCODE_JMP
        sta     qp_critical_entered
        cli
        rts
.endproc

; Stands in for qp_irq_held. An urgent thread may also wake while this one ranks as urgent, and then
; nothing makes it due, so this goes on until none is ready.
.proc look
        inc     a
        bne     leave                   ; something else holds the switch off too
        phx
        phy
again:  ldy     qp_current
::shielded = * + 1
        cpy     #NOBODY
        bne     done
        ldx     #QP_THREADS + 1
find:   dex
        beq     done
        .assert QP_URGENT = 0, error
        lda     qp_rank,x
        bne     find
        cpx     qp_current
        beq     done
        sta     qp_rank,y
        stz     qp_hold
        jsr     qp_shield_pass

        sei
        lda     #<-1
        sta     qp_hold
        ldx     qp_current
        lda     qp_class,x
        sta     qp_rank,x
        beq     again
        stz     qp_turn
        bra     again
done:   ply
        plx
leave:  pla
        rti
.endproc

; Ends qp_critical_enter. If that began a thread's outermost section, the thread has pre-empted the
; shielded one. The section is handed to that one, which then finishes as in any other.
.proc wait
        php
        pha
        php
        pla
        and     #P_MASKED
        bne     at_once
        lda     qp_hold
        inc     a
        bne     at_once
        phx
        phy
        sei
        ldx     shielded
        jsr     lower
        ply
        plx
        pla
        plp
        jmp     qp_critical_enter
at_once:
        pla
        plp
        rts
.endproc

; Runs the best thread. Clobbers A, X and Y.
qp_shield_leave:
        sei
        inc     qp_hold
        ldx     qp_current
lower:  lda     #NOBODY
        sta     shielded
        lda     #OPCODE_RTS
        sta     qp_critical_entered

; Suspends the caller and runs the best thread, which among equals is X.
.proc qp_shield_pass
        txa
        ldx     qp_current
        stz     qp_saved_s,x
        ldy     qp_current
        tsx
        stx     qp_called_s,y
        tax
        jmp     qp_choose
.endproc

        qp_marks
        qp_mark QP_MARK_SCHEDULER, qp_shield_pass
        qp_marks_end
