        .include "timers.inc"

; Stops timer X, and gives it the job at A/Y.
; Out: carry set if there is no such timer. Clobbers A, Y. Stack 5. Interrupts may call it.
; 71 cycles if it was stopped.
.proc qp_timer_set_once
        cpx     #<NUMBERED
        bcs     done
        php
        sei
with_carry:
        ror     repeats,x
        sta     job_low,x
        tya
        sta     job_high,x
        jsr     qp_timer_unlink
        lda     #STOPPED
        sta     link,x
        plp
done:   rts
.endproc

; The same for a timer that repeats. 76 cycles.
.proc qp_timer_set_repeating
        cpx     #<NUMBERED
        bcs     qp_timer_set_once::done
        php
        sei
        sec
        bra     qp_timer_set_once::with_carry
.endproc

; Gives timer X the argument A/Y, running or not.
; Out: carry set if there is no such timer. Clobbers A. Stack 3. Interrupts may call it. 37 cycles.
.proc qp_timer_set_argument
        cpx     #<NUMBERED
        bcs     @done
        php
        sei
        sta     argument_low,x
        tya
        sta     argument_high,x
        plp
@done:  rts
.endproc
