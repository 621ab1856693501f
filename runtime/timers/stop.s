        .include "timers.inc"

; Stops timer X. A job that it has already posted still runs.
; Out: carry set if it was not running. Clobbers A, Y. Stack 5. Interrupts may call it.
; 85 cycles if it is first in its slot.
.proc qp_timer_stop
        cpx     #<NUMBERED
        bcs     @done
        php
        sei
        jsr     qp_timer_unlink
        bcs     @was_not
        plp
        rts
@was_not:
        plp
        sec
@done:  rts
.endproc
