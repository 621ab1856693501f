; Finding a task's slot, calling its hooks and changing its state.

        .include "kernel.inc"

        .constructor qp_kernel_init, 20

        .assert LAST_SLOT >= 2 && LAST_SLOT <= 126, lderror, "the kernel holds 1 to 63 tasks"
        .assert EDGE_BYTES >= 0 && EDGE_BYTES <= 254, lderror, "at most 127 dependencies"

        .zeropage
qp_kernel_task: .res 2
qp_kernel_slot: .res 1          ; of the task being updated

        .bss
qp_kernel_stale: .res 1         ; not 0: the next frame must rebuild the chain

        .rodata
; By Change: the states that allow it, and the new state.
allowed:  .byte QP_TASK_STOPPED, QP_TASK_RUNNING, QP_TASK_SUSPENDED
          .byte QP_TASK_RUNNING | QP_TASK_SUSPENDED
becomes:  .byte QP_TASK_RUNNING, QP_TASK_SUSPENDED, QP_TASK_RUNNING, QP_TASK_STOPPED

        .segment "ONCE"
.proc qp_kernel_init
        stz     qp_kernel_slot
        rts
.endproc

        .code

; In: AX = a task. Out: X = its slot, or 0 with Z set. Keeps Y.
.proc qp_kernel_locate
        sta     qp_kernel_task
        stx     qp_kernel_task+1
        ldx     #<LAST_SLOT
@each:  lda     tasks,x
        cmp     qp_kernel_task
        bne     @next
        lda     tasks+1,x
        cmp     qp_kernel_task+1
        bne     @next
        lda     state,x
        bne     @done
@next:  dex
        dex
        bne     @each
@done:  rts
.endproc

; Points qp_kernel_task at the task in slot X.
.proc qp_kernel_point
        lda     tasks,x
        sta     qp_kernel_task
        lda     tasks+1,x
        sta     qp_kernel_task+1
        rts
.endproc

; Aims qp_kernel_call_hook at the hook of slot X whose high byte is at offset Y.
; Out: A = 0 and Z set if there is none.
.proc qp_kernel_find_hook
        jsr     qp_kernel_point
        dey
        lda     (qp_kernel_task),y
        sta     qp_kernel_call_hook+1
        iny
        lda     (qp_kernel_task),y
        sta     qp_kernel_call_hook+2
        rts
.endproc

qp_kernel_call_hook:
        jmp     $FFFF

; Calls that hook, if any, with the task. Out: A = its result, or 0. Keeps X.
.proc qp_kernel_hook
        jsr     qp_kernel_find_hook
        beq     @done
        phx
        lda     qp_kernel_task
        ldx     qp_kernel_task+1
        jsr     qp_kernel_call_hook
        plx
@done:  rts
.endproc

; Makes Change Y to slot X. Out: A = a status. Keeps X.
; The task leaves this frame's chain at once, and joins the next frame's if it is running then.
.proc qp_kernel_change
        lda     state,x
        and     allowed,y
        beq     @invalid
        lda     becomes,y
        sta     state,x
        sta     qp_kernel_stale
        tya
        asl
        adc     #QpTask::start + 1      ; the hooks lie in the order of the changes
        pha
        ldy     #<LAST_SLOT
@unlink:                                ; from every slot: the current one may have left the chain
        txa
        cmp     link,y
        bne     @next
        lda     link,x
        sta     link,y
@next:  dey
        dey
        bpl     @unlink
        ply
        jsr     qp_kernel_hook
        lda     #QP_OK
        rts
@invalid:
        lda     #QP_INVALID
        rts
.endproc

; Stops the task in slot X, and frees the slot and its dependencies.
.proc qp_kernel_retire
        ldy     #Change::stop
        jsr     qp_kernel_change
        stz     state,x
        txa
        ldx     #<EDGE_BYTES
        beq     @done
@each:  cmp     follower,x
        beq     @free
        cmp     leader,x
        bne     @next
@free:  stz     follower,x
        stz     leader,x
@next:  dex
        dex
        bne     @each
@done:  jmp     qp_kernel_sort
.endproc
