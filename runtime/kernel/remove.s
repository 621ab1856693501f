        .include "kernel.inc"

        .export _qp_task_remove := qp_task_remove

; Stops task AX, and removes it and its dependencies.
; Out: QP_OK, QP_NOT_FOUND, or QP_DENIED for a system task.
.proc qp_task_remove
        ldy     #QP_NOT_FOUND
        jsr     qp_kernel_locate
        beq     @status
        ldy     #QP_DENIED
        bit     flags,x
        .assert QP_TASK_SYSTEM = $80, error
        bmi     @status
        jsr     qp_kernel_retire
        ldy     #QP_OK
@status:
        tya
        jmp     qp_kernel_status
.endproc
