; Giving up the rest of a slot.

        .include "private.inc"

        .export _qp_yield := qp_yield

        .data

; Gives the rest of the slot to the next thread of the caller's class that can run. Does nothing in
; a critical section. Clobbers A, X and Y.
.proc qp_yield
        php
        sei
.endproc
qp_yield_hook:
        lda     a:qp_hold

; A = qp_hold.
.proc qp_yield_slowly
        bne     held
        plx
whose:  ldy     qp_current
        beq     fast
        sty     qp_c_lean
        sta     qp_saved_s,y
        tsx
        stx     qp_called_s,y
        lda     qp_turn
        bne     search
        ldx     qp_heir,y
        lda     qp_rank,x
        .assert QP_NORMAL = 1, error
        dec     a
        bne     search
        jmp     qp_lend

search: tya
        and     #QP_THREADS - 1
        tax
        inx
        jmp     qp_choose
fast:   jsr     qp_fast_end
        bra     whose
held:   plp
        rts
.endproc

        qp_marks
        qp_mark QP_MARK_SCHEDULER, qp_yield
        qp_marks_end
