; The task queue and its loop. qprof-jobs(3) is the reference.
;
; A job is a routine that takes a 16-bit argument in A (low) and X (high), and ends with RTS.

.ifndef QP_QUEUE_INC
QP_QUEUE_INC = 1

        .include "qp.inc"
        .include "qp_marks.inc"

        .global qp_run, qp_exit, qp_post_pushed, qp_queue_flush, qp_stop_all
        .global qp_random, qp_random_seed, qp_random_stir, qp_comlynx_listen, qp_comlynx_poll

; For the macros below.
        .globalzp qp_queue_head, qp_queue_tail
        .global qp_queue_jobs, qp_queue_arguments, qp_queue_next

QP_QUEUE_MAX = 62

; Makes room for `capacity` waiting jobs. Without it there are 16.
.macro qp_queue capacity
        .assert (capacity) >= 1 && (capacity) <= QP_QUEUE_MAX, error, "a queue holds 1 to 62 jobs"
        .export _qp_queue_first, _qp_queue_rest
        .pushseg
        .bss
_qp_queue_first: .res 2 * ((capacity) + 2)
_qp_queue_rest:  .res 4 * ((capacity) + 2)
        .popseg
.endmacro

; Replaces the idle hook with calls to up to four routines, or to none.
.macro qp_idle first, second, third, fourth
        .export _qp_idle
        .pushseg
        .code
_qp_idle:
    .ifnblank first
        jsr     first
    .endif
    .ifnblank second
        jsr     second
    .endif
    .ifnblank third
        jsr     third
    .endif
    .ifnblank fourth
        jsr     fourth
    .endif
        rts
        .popseg
.endmacro

; `load` the low or the high byte of a word, given as #value or as the address that holds it.
.macro qp_low load, word
    .if .match(.left(1, {word}), #)
        load    #<(.right(.tcount({word}) - 1, {word}))
    .else
        load    word
    .endif
.endmacro

.macro qp_high load, word
    .if .match(.left(1, {word}), #)
        load    #>(.right(.tcount({word}) - 1, {word}))
    .else
        load    1 + (word)
    .endif
.endmacro

; Posts `job` (#routine, or the address of a pointer) with the argument in AX.
; Out: carry set if the queue is full. Clobbers A, X, Y. 9 bytes. Interrupts may use it.
.macro qp_post job
        qp_low  ldy, job
        phy
        qp_high ldy, job
        jsr     qp_post_pushed
        ply
.endmacro

; The same in 53 cycles. Clobbers A, Y. 38 bytes, and 11 of marks.
.macro qp_post_inline job
        .local  @accepted, @refused, @done
        clc
        php
        sei
        ldy     qp_queue_tail           ; always a spare slot, so it can be filled before the test
        sta     qp_queue_arguments,y
        txa
        sta     qp_queue_arguments+1,y
        qp_low  lda, job
        sta     qp_queue_jobs,y
        qp_high lda, job
        sta     qp_queue_jobs+1,y
        lda     qp_queue_next,y
        cmp     qp_queue_head
        bne     @accepted
@refused:
        plp
        sec
        bra     @done
@accepted:
        sta     qp_queue_tail
        plp
@done:
        qp_marks
        qp_mark QP_MARK_POST + QP_QUEUE_JOBS, @accepted
        qp_mark QP_MARK_DROP + QP_QUEUE_JOBS, @refused
        qp_marks_end
.endmacro

.endif
