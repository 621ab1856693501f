; Each changes the state of task AX, then calls the hook of the same name.
; Out: QP_OK, QP_NOT_FOUND, or QP_INVALID if its state does not allow that.

        .include "kernel.inc"

        .export _qp_task_start := qp_task_start, _qp_task_suspend := qp_task_suspend
        .export _qp_task_resume := qp_task_resume, _qp_task_stop := qp_task_stop

qp_task_suspend:
        ldy     #Change::suspend
        bra     change
qp_task_resume:
        ldy     #Change::resume
        bra     change
qp_task_stop:
        ldy     #Change::stop
        bra     change
qp_task_start:
        ldy     #Change::start
.proc change
        jsr     qp_kernel_locate
        beq     @unknown
        jsr     qp_kernel_change
        bra     @status
@unknown:
        lda     #QP_NOT_FOUND
@status:
        jmp     qp_kernel_status
.endproc
