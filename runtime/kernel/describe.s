; Each takes a task in AX, and returns a byte in A: 0 if the task is not in the kernel.

        .include "kernel.inc"

        .export _qp_task_id := qp_task_id, _qp_task_state := qp_task_state

.proc qp_task_id
        jsr     qp_kernel_locate
        txa
        lsr
        ldx     #0
        rts
.endproc

.proc qp_task_state
        jsr     qp_kernel_locate
        lda     state,x
        ldx     #0
        rts
.endproc
