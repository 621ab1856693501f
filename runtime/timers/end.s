        .include "timers.inc"

        .export _qp_job_end := qp_job_end

; Makes this run of a spawned job its last.
; Out: carry set and A = QP_INVALID from any other job. Clobbers A, X, Y. Stack 7.
; 37 cycles from another job.
.proc qp_job_end
        ldy     qp_queue_head           ; still holds the running job and its argument
        ldx     qp_queue_arguments,y
        cpx     #<NUMBERED
        bcc     @other
        cpx     #<ALL
        bcs     @other
        lda     qp_queue_arguments+1,y
        cmp     argument_high,x
        bne     @other
        lda     qp_queue_jobs,y
        cmp     job_low,x
        bne     @other
        lda     qp_queue_jobs+1,y
        cmp     job_high,x
        bne     @other
        jsr     qp_sleeper_free
        bra     @status
@other: sec
@status:
        jmp     qp_timer_status
.endproc
