; Critical sections hold off switching, but not interrupts. Leaving one keeps A, X, Y and the
; carry.

        .include "private.inc"

        .export _qp_critical_leave := qp_critical_leave

; Makes any switch that fell due, on leaving the outermost section. Ignored outside one.
.proc qp_critical_leave
        bit     qp_hold
        bpl     done
        inc     qp_hold
        bne     done
        pha
        lda     qp_due
        bne     due
        pla
done:   rts

due:    phx
        phy
        php
        jsr     qp_switch_if_due
        plp
        ply
        plx
        pla
        rts
.endproc

.proc qp_switch_if_due
        php
        sei
        jmp     qp_finish
.endproc

        qp_marks
        qp_mark QP_MARK_SCHEDULER, qp_switch_if_due
        qp_marks_end
