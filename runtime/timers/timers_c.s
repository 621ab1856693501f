; Starting and stopping timers from C.

        .include "timers.inc"

        .export _qp_timer_once, _qp_timer_repeat, _qp_timer_start, _qp_timer_stop
        .export _qp_timer_retrigger
        .import incsp1, incsp5

; qp_status qp_timer_once(unsigned char timer, qp_job job, unsigned argument, unsigned ticks)
_qp_timer_once:
        clc
        bra     set_and_start
_qp_timer_repeat:
        sec
.proc set_and_start
        php
        sei
        phx
        pha
        ldy     #4
        lda     (qp_c_sp),y
        tax
        dey
        jsr     word
        bcs     @repeating
        jsr     qp_timer_set_once
        bra     @argument
@repeating:
        jsr     qp_timer_set_repeating
@argument:
        ldy     #1
        jsr     word
        jsr     qp_timer_set_argument
        pla
        ply
        jsr     qp_timer_start
        jsr     qp_timer_status
        plp
        jmp     incsp5
.endproc

; Out: A/Y = the word on the C stack whose high byte is at offset Y.
.proc word
        lda     (qp_c_sp),y
        pha
        dey
        lda     (qp_c_sp),y
        ply
        rts
.endproc

; qp_status qp_timer_start(unsigned char timer, unsigned ticks)
.proc _qp_timer_start
        pha
        phx
        lda     (qp_c_sp)
        tax
        jsr     incsp1
        ply
        pla
        jsr     qp_timer_start
        jmp     qp_timer_status
.endproc

.proc _qp_timer_stop
        tax
        jsr     qp_timer_stop
        jmp     qp_timer_status
.endproc

.proc _qp_timer_retrigger
        tax
        jsr     qp_timer_retrigger
        jmp     qp_timer_status
.endproc
