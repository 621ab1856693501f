        .include "kernel.inc"

        .export _qp_task_add := qp_task_add

; Adds task AX, stopped, then calls its add hook. Out: QP_OK, QP_EXISTS (the name is taken),
; QP_FULL, QP_DENIED (by the hook) or QP_INVALID (it has no name or no update hook).
.proc qp_task_add
        phx
        pha
        sta     qp_kernel_task
        stx     qp_kernel_task+1
        ldy     #QpTask::update + 1
        lda     (qp_kernel_task),y
        beq     @invalid
        ldy     #QpTask::name + 1
        lda     (qp_kernel_task),y
        beq     @invalid
        tax
        lda     (qp_kernel_task)
        jsr     qp_kernel_named
        bne     @exists
@slot:  inx
        inx
        cpx     #<TABLE_SIZE
        beq     @full
        cpx     qp_kernel_slot          ; a task that removed itself keeps its slot until it returns
        beq     @slot
        lda     state,x
        bne     @slot

        pla
        sta     tasks,x
        pla
        sta     tasks+1,x
        jsr     qp_kernel_point
        ldy     #QpTask::order
        lda     (qp_kernel_task),y
        sta     order,x
        iny
        lda     (qp_kernel_task),y
        sta     flags,x
        iny
        lda     (qp_kernel_task),y
        sta     updates,x
        iny
        lda     (qp_kernel_task),y
        sta     updates+1,x
        .assert QpTask::flags = QpTask::order + 1 && QpTask::update = QpTask::order + 2, error
        .assert QP_TASK_STOPPED = QP_TASK_UNKNOWN + 1, error
        inc     state,x
        phx
        jsr     qp_kernel_sort
        plx
        ldy     #QpTask::add + 1
        jsr     qp_kernel_hook
        tay
        beq     @status
        jsr     qp_kernel_retire
        lda     #QP_DENIED
        bra     @status

@invalid:
        lda     #QP_INVALID
        bra     @refuse
@exists:
        lda     #QP_EXISTS
        bra     @refuse
@full:  lda     #QP_FULL
@refuse:
        ply
        ply
@status:
        jmp     qp_kernel_status
.endproc

; In: AX = a name. Out: X = the slot of the task that has it, or 0 with Z set.
.proc qp_kernel_named
        sta     @wanted+1
        stx     @wanted+2
        ldx     #<LAST_SLOT
@each:  lda     state,x
        beq     @next
        jsr     qp_kernel_point
        ldy     #QpTask::name + 1
        lda     (qp_kernel_task),y
        pha
        lda     (qp_kernel_task)
        sta     qp_kernel_task
        pla
        sta     qp_kernel_task+1
        ldy     #$FF
@letter:
        iny
@wanted:
        lda     $FFFF,y
        cmp     (qp_kernel_task),y
        bne     @next
        cpy     #$FF                    ; 256 characters are enough to tell by
        beq     @found
        cmp     #0
        bne     @letter
@found: txa
        rts
@next:  dex
        dex
        bne     @each
        rts
.endproc
