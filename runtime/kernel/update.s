; A frame: the walk along the chain of running tasks.

        .include "kernel.inc"
        .include "qp_marks.inc"

        .export _qp_kernel_update := qp_kernel_update, _qp_kernel_failed := qp_kernel_failed

        .bss
qp_kernel_failed: .res 2
first_error:      .res 1
chain_flags:      .res 1        ; of all the chain's tasks together

        .code

; Updates each running task. Out: the first error that no hook handled; QP_INVALID from a task.
; Stack 4 beneath a task. 58 cycles, and 29 for each task, while no task changes its state.
.proc qp_kernel_update
        lda     #QP_INVALID
        ldy     qp_kernel_slot
        bne     qp_kernel_status
        stz     first_error
        lda     qp_kernel_stale
        beq     @next
        jsr     rebuild_chain
@next:  ldy     qp_kernel_slot
        ldx     link,y
        stx     qp_kernel_slot
        beq     @done
        jsr     enter
        tay
        beq     @next
        jsr     fail
        bra     @next
@done:  bit     chain_flags
        bvc     @result
        jsr     retire_once
@result:
        lda     first_error
.endproc

; Returns the status in A, to assembly or C.
.proc qp_kernel_status
        ldx     #0
        cmp     #1
        rts
.endproc

enter:  jmp     (updates,x)

.proc rebuild_chain
        stz     qp_kernel_stale
        stz     chain_flags
        stz     link
        ldy     #<TABLE_SIZE
@each:  ldx     sorted-2,y
        lda     state,x
        cmp     #QP_TASK_RUNNING
        bne     @next
        lda     link
        sta     link,x
        stx     link
        lda     flags,x
        tsb     chain_flags
@next:  dey
        dey
        bne     @each
        rts
.endproc

; In: A = the error from the current task's update.
.proc fail
        pha
        ldx     qp_kernel_slot
        ldy     #QpTask::error + 1
        jsr     qp_kernel_find_hook
        beq     @unhandled
        pla
        pha
        ldx     #0
        jsr     qp_kernel_call_hook
        tay
        bne     @unhandled
        pla
        rts
@unhandled:
        ldx     qp_kernel_slot
        pla
        ldy     first_error
        bne     @retire
        sta     first_error
        lda     tasks,x
        sta     qp_kernel_failed
        lda     tasks+1,x
        sta     qp_kernel_failed+1
@retire:
        jmp     qp_kernel_retire
.endproc

; Removes the run-once tasks that this frame updated.
.proc retire_once
@next:  ldy     qp_kernel_slot
        ldx     link,y
        stx     qp_kernel_slot
        beq     @done
        bit     flags,x
        .assert QP_TASK_ONCE = $40, error
        bvc     @next
        jsr     qp_kernel_retire
        bra     @next
@done:  rts
.endproc

        qp_marks
        qp_mark QP_MARK_SCHEDULER, qp_kernel_update
        qp_mark QP_MARK_CALL, enter
        qp_marks_end
