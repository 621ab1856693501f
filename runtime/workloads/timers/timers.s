; The cost of timers, with 16 armed. `start`, `quiet_tick` and `due_tick` are one call and an RTS
; each. A timer falls due on every 12th tick, and is then started again.

        .include "qp_timers.inc"
        .include "../verdict.inc"

        .export _main

TIMERS   = 16
SPACING  = 12
EXPIRIES = 200

        qp_timers TIMERS, 0
        qp_idle qp_exit

        .bss
expired: .res   2
period:  .res   1

        .code
.proc _main
        sei                             ; as in the handler that would call the tick
        ldx     #0
@arm:   qp_timer_call qp_timer_set_once, #expire
        txa
        ldy     #0
        jsr     qp_timer_set_argument
        lda     period
        clc
        adc     #SPACING
        sta     period
        jsr     start
        inx
        cpx     #TIMERS
        bne     @arm

@round: lda     #SPACING - 1
@quiet: pha
        jsr     quiet_tick
        pla
        dec
        bne     @quiet
        jsr     due_tick
        jsr     qp_run
        lda     expired
        cmp     #EXPIRIES
        bne     @round
        expect_word qp_ticks, EXPIRIES * SPACING, "a timer was early or late"
        pass
.endproc

; In: A = the timer.
.proc expire
        tax
        eor     expired
        and     #TIMERS - 1
        fail_unless_equal "timers expired out of turn"
        inc     expired
        lda     #TIMERS * SPACING
        ldy     #0
        jsr     start
        rts
.endproc

.proc start
        jsr     qp_timer_start
        rts
.endproc

.proc quiet_tick
        jsr     qp_timers_tick
        rts
.endproc

.proc due_tick
        jsr     qp_timers_tick
        rts
.endproc
