        .include "timers.inc"

; Stops and frees sleeper X. Out: carry clear. Clobbers A, Y.
.proc qp_sleeper_free
        php
        sei
        jsr     qp_timer_unlink
        plp
        stz     job_high,x
        inc     argument_high,x
        clc
        rts
.endproc
