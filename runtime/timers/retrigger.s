        .include "timers.inc"

; As qp_timer_start, with the period that timer X last had. 90 cycles if it was stopped.
.proc qp_timer_retrigger
        cpx     #<NUMBERED
        bcs     @done
        php
        sei
        lda     period_low,x
        ldy     period_high,x
        jmp     qp_timer_start_masked
@done:  rts
.endproc
