; The loop. It patches itself, so that asking to exit costs the other jobs nothing.

        .include "qp_queue.inc"

        .import _qp_idle, qp_rest
        .importzp qp_queue_enter
        .export _qp_run := qp_run, _qp_exit := qp_exit, qp_job_loop

; Runs jobs, and the idle hook while there are none, until qp_exit is called. A job may call it.
; Out: A = the exit code, X = 0. Stack 4 beneath a job, 6 beneath the idle hook.
; 36 cycles from one job's RTS to the next job.
qp_run: jmp     qp_job_loop             ; a program whose C jobs sleep redirects this

.proc qp_job_loop
        jsr     stay
        bra     look
dispatch:
        sty     qp_queue_head
        lda     qp_queue_arguments,y
        ldx     qp_queue_arguments+1,y
        jsr     qp_queue_enter
look:   ldx     qp_queue_head
        ldy     qp_queue_next,x
test:   cpy     qp_queue_tail
branch: bne     dispatch                ; or forward, to `leave`
        jsr     qp_job_idle
        bmi     look
leave:  lda     #0                      ; the exit code
stay:   ldx     #<(dispatch - (branch + 2))
        stx     branch+1
        ldx     #0
        rts
.endproc

; For a program whose controls are scanned between jobs.
        .export qp_job_look := qp_job_loop::look, qp_job_test := qp_job_loop::test

; Waits for a job or an exit. Out: N clear for an exit.
.proc qp_job_idle
        bra     @look
@again: jsr     _qp_idle
        lda     #<has_work
        ldx     #>has_work
        jsr     qp_rest
@look:  jsr     has_work
        beq     @again
        bit     qp_job_loop::branch+1
        rts
.endproc

; Out: Z clear if a job waits or an exit is asked for. Keeps Y.
.proc has_work
        lda     qp_job_loop::branch+1
        bpl     @done
        ldx     qp_queue_head
        lda     qp_queue_next,x
        cmp     qp_queue_tail
@done:  rts
.endproc

; Ends the innermost loop once the running job returns. Waiting jobs stay queued.
; In: A = the code for qp_run to return. Clobbers A. Stack 2. Interrupts may call it. 22 cycles.
.proc qp_exit
        sta     qp_job_loop::leave+1
        lda     #qp_job_loop::leave - (qp_job_loop::branch + 2)
        sta     qp_job_loop::branch+1
        rts
.endproc

        qp_marks
        qp_mark QP_MARK_SCHEDULER, qp_job_loop
        qp_mark QP_MARK_IDLE, qp_job_idle
        qp_mark QP_MARK_DISPATCH + QP_QUEUE_JOBS, qp_queue_enter
        qp_marks_end
