; Eight tasks, 32 bytes apart, whose hooks log a letter and the task's number.

        .include "qp_kernel.inc"

        .export _main, pool, trail, trail_length, refusals, failures, handled
        .export actions, targets, quiet
        .forceimport qp_kernel_update, qp_task_add, qp_task_remove, qp_task_start, qp_task_id
        .forceimport qp_task_depend_id, __STARTUP__

        qp_kernel 6, 5

.ifdef PAD
        .code
        .res    PAD
        .bss
        .res    PAD
.endif

        .bss
trail_length: .res 1
trail:    .res  256
; By task:
refusals: .res  8               ; what its add hook returns
failures: .res  8               ; what its update returns
handled:  .res  8               ; the error that its error hook handles
actions:  .res  16              ; a kernel routine that its update calls, or 0
targets:  .res  16              ; ... on this task

        .data
pool:
    .repeat 7, n
        qp_task .sprintf("task%d", n), 0, 0, update, add, start, suspend, resume, stop, error
        .res    32 * (n + 1) - (* - pool)
    .endrepeat
        qp_task "task", 0, 0, update

        .code
_main:  bra     _main

quiet:  lda     #0
        rts

; In: A = the low byte of a task, Y = a letter. Out: X = the task's number.
log:    sec
        sbc     #<pool
    .repeat 5
        lsr
    .endrepeat
        pha
        ldx     trail_length
        ora     #'0'
        sta     trail+1,x
        tya
        sta     trail,x
        inx
        inx
        stx     trail_length
        plx
        rts

add:    ldy     #'a'
        jsr     log
        lda     refusals,x
        rts
start:  ldy     #'b'
        bra     log
suspend:
        ldy     #'s'
        bra     log
resume: ldy     #'r'
        bra     log
stop:   ldy     #'x'
        bra     log

error:  pha
        lda     running
        ldy     #'e'
        jsr     log
        pla
        eor     handled,x
        rts

update: jsr     qp_task_current
        sta     running
        ldy     #'u'
        jsr     log
        phx
        txa
        asl
        tay
        lda     actions+1,y
        beq     @done
        sta     @call+2
        lda     actions,y
        sta     @call+1
        lda     targets,y
        ldx     targets+1,y
@call:  jsr     $FFFF
@done:  plx
        lda     failures,x
        rts

        .bss
running: .res   1
