; What the two options for threads 1 and 2 have in common.

        .include "fast.inc"

        .rodata
both:   .byte   1, 2, 0

        .data
rest:   jmp     qp_no_operation

        .code

.proc qp_pair_offer
        pha
        phx
        lda     #<both
        ldx     #>both
        jsr     qp_slots
        plx
        pla
        sta     rest + 1
        stx     rest + 2
        php
        sei
        detour  qp_yield_hook, qp_pair_retry
        plp
        lda     #<try
        ldx     #>try
        jmp     qp_fast_offer
.endproc

.proc try
        require_pair no
        jmp     rest
no:     rts
.endproc

; A yield outside the mode.
.proc qp_pair_retry
        lda     qp_hold
        ora     qp_turn
        bne     no
        jsr     qp_fast_try
        lda     qp_current
        bne     no
        jmp     qp_yield_hook
no:     lda     qp_hold
        jmp     qp_yield_slowly
.endproc

.proc qp_pair_aim
        sta     qp_object
        stx     qp_object + 1
        clc
        adc     #SOLE_TICK_BODY
        sta     qp_fast_go + 1
        bcc     :+
        inx
:       stx     qp_fast_go + 2
        lengthen_frames
        lda     qp_tick_bit
        beq     begin
        test_sole_tick
        bne     shared
        lda     qp_object
        sta     INTVECTL
        lda     qp_object + 1
        sta     INTVECTH
begin:  jmp     qp_pair_begin
shared: share_vector
        bra     begin
.endproc

.proc qp_pair_release
        tya
        dec     a
        sta     qp_slot
        patch   qp_yield_hook, qp_pair_retry
        patch   qp_pair_ended, qp_fast_restore
        jmp     qp_fast_restore
.endproc
