; Each returns a task in AX, or 0 with Z set.

        .include "kernel.inc"

        .export _qp_task_by_id := qp_task_by_id, _qp_task_by_name := qp_task_by_name
        .export _qp_task_current := qp_task_current

; In: AX = a name.
.proc qp_task_by_name
        jsr     qp_kernel_named
        bra     task_in_slot
.endproc

; The task whose update or error hook is running.
.proc qp_task_current
        ldx     qp_kernel_slot
        bra     task_in_slot
.endproc

; In: A = an id. Keeps Y.
.proc qp_task_by_id
        ldx     #0
        cmp     #<(TABLE_SIZE / 2)
        bcs     task_in_slot
        asl
        tax
.endproc

.proc task_in_slot
        lda     state,x
        bne     @known
        tax
@known: jsr     qp_kernel_point
        tax
        lda     qp_kernel_task
        cpx     #0
        rts
.endproc
