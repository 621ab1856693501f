; The timers of sleeping jobs. A sleeper's argument is its number and a count of its uses, so a
; wake-up that was still queued when a spawned job ended cannot rouse the next user.

        .include "timers.inc"

; Out: X = a free sleeper, or carry set if there is none. Keeps A and Y.
.proc qp_sleeper_find
        pha
        ldx     #<(NUMBERED - 1)
@next:  inx
        cpx     #<ALL
        bcs     @done
        lda     job_high,x
        bne     @next
@done:  pla
        rts
.endproc

; Starts sleeper X, whose job and `repeats` are set, for A/Y ticks.
.proc qp_sleeper_start
        pha
        txa
        sta     argument_low,x
        pla
        clc
        php
        sei
        jmp     qp_timer_arm
.endproc

; In: AX = a sleeper's argument. Out: X = that sleeper, now free unless it repeats; or carry set if
; the wake-up is stale.
.proc qp_sleeper_wake
        tay
        txa
        eor     argument_high,y
        cmp     #1
        bcs     @done
        tya
        tax
        bit     repeats,x
        bmi     @done
        jmp     qp_sleeper_free
@done:  rts
.endproc
