        .include "kernel.inc"

        .export _qp_task_depend
        .import popax

; qp_status qp_task_depend(const qp_task *task, const qp_task *other)
.proc _qp_task_depend
        pha
        phx
        jsr     popax
        jsr     qp_task_id
        tay
        plx
        pla
        jmp     qp_task_depend
.endproc
