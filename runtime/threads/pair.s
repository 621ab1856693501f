; The fast mode for threads 1 and 2, in which the tick only exchanges their stacks.

        .include "fast.inc"

.proc qp_pair_tick
        sole_tick
        tsx
        swap_stacks
        resume_full_frame
.endproc

; The mode needs no option while the tick is the only source, and has no slot table or C context
; to look after.
.proc qp_pair_unasked
        lda     #OPCODE_JMP
        cmp     qp_tick_slots
        beq     no
        cmp     qp_resume_full
        beq     no
        test_sole_tick
        ora     qp_hold
        ora     qp_turn
        bne     no
        require_pair no
        lda     qp_current
        eor     #1 ^ 2
        tax
        lda     qp_saved_s,x
        bne     yes
no:     rts
yes:    lda     #<qp_pair_tick
        sta     INTVECTL
        lda     #>qp_pair_tick
        sta     INTVECTH
.endproc

; Both threads have the same kind of frame when they are suspended, that of the other one now.
.proc qp_pair_begin
        ldy     qp_current
        tya
        eor     #1 ^ 2
        tax
        lda     qp_saved_s,x
        sta     qp_saved_s,y
        bne     :+
        lda     qp_called_s,x
:       sta     qp_other_s
        detour  qp_critical_enter, critical
        patch   qp_fast_end, qp_pair_end
.endproc

.proc qp_fast_begin
        stz     qp_current
        stz     qp_c_lean
        lda     #TURN_UNSURE            ; which keeps every other short cut closed
        sta     qp_turn
        rts
.endproc

; The pair's switches do not look at qp_hold.
.proc critical
        php
        sei
        jsr     qp_fast_end
        dec     qp_hold
        plp
        rts
.endproc

        .data

; Main's stack lies above the others, so S tells which of the two is running.
.proc qp_pair_end
        pha
        phx
        phy
        lda     #OPCODE_DEC_ZP
        sta     qp_critical_enter
        patch   qp_critical_enter, OPCODE_RTS << 8 | qp_hold
        tsx
        ldy     #1
        cpx     qp_stack_free
        ldx     #2
        bcs     :+
        iny
        dex
:       lda     qp_saved_s,x
        cmp     #1
        lda     qp_other_s
        stz     qp_other_s
        bcs     full
        sta     qp_called_s,x
        bra     qp_pair_ended
full:   sta     qp_saved_s,x
.endproc
qp_pair_ended:
        jmp     qp_fast_restore

        .code

.proc qp_fast_restore
        sty     qp_current
        stz     qp_turn
        patch   qp_fast_end, qp_no_operation
        jsr     qp_irq_vector
        ply
        plx
        pla
        rts
.endproc
