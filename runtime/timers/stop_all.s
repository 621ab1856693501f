        .include "timers.inc"

        .export _qp_stop_all := qp_stop_all

; Stops every timer and sleeper, then empties the queue. Only the loop's thread may call it.
; Clobbers A, X, Y. Stack 7. About 65 cycles for each timer and sleeper.
.proc qp_stop_all
        ldx     #<(ALL - 1)
@each:  cpx     #<NUMBERED
        bcc     @timer
        jsr     qp_sleeper_free
        bra     @next
@timer: jsr     qp_timer_stop
@next:  dex
        bpl     @each
        jmp     qp_queue_flush
.endproc
