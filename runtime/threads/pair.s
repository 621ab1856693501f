; What the fast modes for threads 1 and 2 have in common.

        .include "fast.inc"
        .import __INTERRUPTOR_COUNT__

        .rodata
both:   .byte   1, 2, 0

        .data
rest:   jmp     qp_resume
qp_pair_ended:
        jmp     qp_fast_restore

        .code

.proc qp_pair_offer
        pha
        phx
        lda     #<both
        ldx     #>both
        jsr     qp_slots
        php
        sei
        lda     #OPCODE_JMP
        sta     qp_critical_enter
        patch   qp_critical_enter, qp_pair_critical
        plp
        patch   qp_pair_ended, qp_fast_restore
        plx
        pla
        sta     rest + 1
        stx     rest + 2
        lda     #<qp_pair_try
        ldx     #>qp_pair_try
        jmp     qp_fast_offer
.endproc

; The pair's switches do not look at qp_hold.
.proc qp_pair_critical
        php
        sei
        jsr     qp_fast_end
        dec     qp_hold
        plp
        rts
.endproc

.proc qp_pair_try
        lda     #QP_NORMAL
        cmp     qp_rank + 1
        bne     no
        cmp     qp_rank + 2
        bne     no
        lda     qp_rank + 3
        and     qp_rank + 4
        and     #QP_BACKGROUND & ~QP_NORMAL
        beq     no
        lda     qp_sleepers
        bne     no
        jmp     rest
no:     jmp     qp_resume
.endproc

.proc qp_pair_aim
        sta     qp_object
        patch   qp_fast_end, qp_pair_end
        lda     qp_tick_bit
        beq     begin
        ldy     #<__INTERRUPTOR_COUNT__
        bne     shared
        eor     qp_irq_polled
        inc     a
        bne     shared
        lda     qp_object
        sta     INTVECTL
        stx     INTVECTH
begin:  jmp     qp_fast_begin

shared: lda     qp_object
        clc
        adc     #SOLE_TICK_BODY
        sta     qp_fast_go + 1
        bcc     :+
        inx
:       stx     qp_fast_go + 2
        jmp     qp_fast_share
.endproc

; Main's stack lies above the others, so S tells which of the two is running.
.proc qp_pair_end
        pha
        phx
        phy
        tsx
        ldy     #1
        cpx     qp_stack_free
        ldx     #2
        bcs     :+
        iny
        dex
:       lda     qp_other_s
        sta     qp_saved_s,x
        lda     qp_needs,y              ; whichever was suspended when the mode began had the marks
        ora     qp_needs,x
        sta     qp_needs,x
        tya
        dec     a
        sta     qp_slot
        patch   qp_yield_hook, qp_yield_slowly
        jmp     qp_pair_ended
.endproc
