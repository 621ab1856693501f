; As qp_task_depend, with the other task given by its id in A, or by its name in AX.

        .include "kernel.inc"

.proc qp_task_depend_id
        jsr     qp_task_by_id
        jmp     qp_task_depend
.endproc

.proc qp_task_depend_name
        phy
        jsr     qp_task_by_name
        ply
        jmp     qp_task_depend
.endproc
