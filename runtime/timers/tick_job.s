        .include "timers.inc"

        .export _qp_timers_tick_job := qp_timers_tick_job

; qp_timers_tick for when interrupts are enabled: post it, or call it from anywhere.
; Clobbers A, X, Y. Stack 9. 49 cycles with none due.
.proc qp_timers_tick_job
        php
        sei
        jsr     qp_timers_tick
        plp
        rts
.endproc
