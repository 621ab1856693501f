; Timers that post jobs, and jobs that sleep. qprof-jobs(3) is the reference.
;
; Timer routines take the timer's number in X and a word in A (low) and Y (high).

.ifndef QP_TIMERS_INC
QP_TIMERS_INC = 1

        .include "qp_queue.inc"

        .global qp_timers_tick, qp_timers_tick_job, qp_timer_count
        .global qp_timer_set_once, qp_timer_set_repeating, qp_timer_set_argument
        .global qp_timer_start, qp_timer_stop, qp_timer_retrigger
        .global qp_job_sleep_pushed, qp_job_spawn_pushed, qp_job_end
        .globalzp qp_ticks      ; a word: the ticks so far

QP_TIMERS_MAX = 64

; Makes timers 0 to `timers` - 1, and room for `sleepers` sleeping or spawned jobs.
; Without it there are 4 of each.
.macro qp_timers timers, sleepers
        .export _qp_sleeper_fields, _qp_timer_links, _qp_timer_fields
        .pushseg
        .bss
_qp_sleeper_fields: .res 6 * (sleepers) + 1
_qp_timer_links:    .res (timers) + (sleepers)
_qp_timer_fields:   .res 10 * ((timers) + (sleepers))
        .popseg
.endmacro

; In the macros below, a word is #value or the address that holds it.

.macro qp_timer_call routine, word
        qp_low  lda, word
        qp_high ldy, word
        jsr     routine
.endmacro

; Sets up and starts a timer. Out: carry set if there is no such timer. Clobbers A, X, Y.
.macro qp_timer_once timer, job, argument, ticks
        ldx     timer
        qp_timer_call qp_timer_set_once, job
        qp_timer_call qp_timer_set_argument, argument
        qp_timer_call qp_timer_start, ticks
.endmacro

.macro qp_timer_repeat timer, job, argument, ticks
        ldx     timer
        qp_timer_call qp_timer_set_repeating, job
        qp_timer_call qp_timer_set_argument, argument
        qp_timer_call qp_timer_start, ticks
.endmacro

.macro qp_job_park routine, ticks
        clc
        php
        pha
        phy
        qp_timer_call routine, ticks
        ply
        pla
        plp
.endmacro

; Returns to this routine's caller now, and runs the rest as a job after `ticks`, with A, X, Y and
; the flags as they are, but carry clear. With no room to sleep it goes on at once, with carry set.
; The routine must have nothing of its own on the stack.
.macro qp_job_sleep ticks
        qp_job_park qp_job_sleep_pushed, ticks
.endmacro

; The same, every `ticks`, until that job calls qp_job_end.
.macro qp_job_spawn ticks
        qp_job_park qp_job_spawn_pushed, ticks
.endmacro

.endif
