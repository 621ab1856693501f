; The frame kernel's cost: 100 frames of four tasks, after one frame that builds the chain.
; `draw` has the lowest number, but depends on `physics`.

        .include "qp_kernel.inc"
        .include "../verdict.inc"

        .export _main

FRAMES = 100

        qp_kernel 4, 1

        .rodata
draw_task:    qp_task "draw", QP_ORDER_FIRST, 0, draw
physics_task: qp_task "physics", QP_ORDER_PHYSICS, 0, physics
logic_task:   qp_task "logic", QP_ORDER_LOGIC, 0, logic
input_task:   qp_task "input", QP_ORDER_INPUT, QP_TASK_SYSTEM, input

        .bss
updates: .res   2
frame:   .res   1

.macro call routine, task
        lda     #<task
        ldx     #>task
        jsr     routine
.endmacro

        .code
.proc _main
        call    launch, draw_task
        call    launch, physics_task
        call    launch, logic_task
        call    launch, input_task
        call    qp_task_id, draw_task
        tay
        call    qp_task_depend, physics_task
        jsr     qp_kernel_update
        jsr     steady
        expect_word updates, 4 * (FRAMES + 1), "a task was left out"
        pass
.endproc

.proc steady
@frame: jsr     qp_kernel_update
        inc     frame
        lda     frame
        cmp     #FRAMES
        bne     @frame
        rts
.endproc

.proc launch
        pha
        phx
        jsr     qp_task_add
        plx
        pla
        jmp     qp_task_start
.endproc

input:  lda     #0
        bra     take_turn
logic:  lda     #1
        bra     take_turn
physics:
        lda     #2
        bra     take_turn
draw:   lda     #3

; In: A = the task's place in a frame.
.proc take_turn
        eor     updates
        and     #3
        fail_unless_equal "a task ran out of order"
        inc     updates
        bne     @done
        inc     updates+1
@done:  rts
.endproc
