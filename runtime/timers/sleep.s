; Sleep and spawn for assembly jobs.

        .include "timers.inc"

KEPT_BYTES = 6                  ; X, the return address, Y, A and P, as they lie on the stack

; The bodies of the qp_job_sleep and qp_job_spawn macros, which push P, A and Y.
; In: A/Y = ticks. Only the loop's thread may call them. With the macro: stack 10,
; and 245 or 247 cycles, and 14 more for each sleeper that is taken.
qp_job_spawn_pushed:
        sec                             ; the macro cleared it
.proc qp_job_sleep_pushed
        phx
        php
        jsr     qp_sleeper_find
        bcs     @no_room
        plp
        ror     repeats,x
        pha
        lda     #<qp_job_resume
        sta     job_low,x
        lda     #>qp_job_resume
        sta     job_high,x
        pla
        jsr     qp_sleeper_start
    .repeat ::KEPT_BYTES, n
        pla
        sta     kept {n},x
    .endrepeat
        rts
@no_room:
        plp
        tsx
        inc     $0100 + KEPT_BYTES,x    ; the carry in the pushed P
        plx
        rts
.endproc

.proc qp_job_resume
        jsr     qp_sleeper_wake
        bcs     stale
    .repeat ::KEPT_BYTES, n
        lda     kept {KEPT_BYTES - 1 - n},x
        pha
    .endrepeat
        plx
enter:  rts
stale:  rts

        qp_marks
        qp_mark QP_MARK_SCHEDULER, qp_job_resume
        qp_mark QP_MARK_CALL, enter
        qp_marks_end
.endproc
