; The frame kernel. qprof-jobs(3) is the reference.
;
; Routines take a task in AX. Those that can fail return a status in A, with carry set unless it is
; QP_OK. All clobber A, X and Y, and none is for interrupts or for a second thread. The manual
; has their cycles and stack use.

.ifndef QP_KERNEL_INC
QP_KERNEL_INC = 1

        .include "qp.inc"

        .global qp_kernel_update, qp_kernel_failed
        .global qp_task_add, qp_task_remove
        .global qp_task_start, qp_task_stop, qp_task_suspend, qp_task_resume
        .global qp_task_depend, qp_task_depend_id, qp_task_depend_name
        .global qp_task_by_id, qp_task_by_name, qp_task_id, qp_task_state, qp_task_current

; The kernel never writes to a task. Hooks other than `update` may be 0.
.struct QpTask
        name    .addr
        order   .byte
        flags   .byte
        update  .addr           ; returns A = 0, or an error
        add     .addr           ; AX = the task; returns A = 0, or anything else to refuse
        start   .addr           ; AX = the task, as for the next three
        suspend .addr
        resume  .addr
        stop    .addr
        error   .addr           ; A = the error; returns A = 0 if it is handled
.endstruct

QP_TASK_SYSTEM = $80
QP_TASK_ONCE   = $40

QP_TASK_UNKNOWN   = 0
QP_TASK_STOPPED   = 1
QP_TASK_RUNNING   = 2
QP_TASK_SUSPENDED = 4

QP_ORDER_FIRST   = 16
QP_ORDER_INPUT   = 48
QP_ORDER_LOGIC   = 80
QP_ORDER_PHYSICS = 112
QP_ORDER_DRAW    = 144
QP_ORDER_SOUND   = 176
QP_ORDER_PRESENT = 208
QP_ORDER_LAST    = 240

; Makes room for 1 to 63 tasks and up to 127 dependencies. Without it there are 8 and 4.
.macro qp_kernel tasks, dependencies
        .export _qp_kernel_edges, _qp_kernel_tasks, _qp_kernel_fields
        .pushseg
        .bss
_qp_kernel_edges:  .res 2 * (dependencies) + 1
_qp_kernel_tasks:  .res 2 * ((tasks) + 1)
_qp_kernel_fields: .res 8 * ((tasks) + 1)
        .popseg
.endmacro

.macro qp_task_hook hook
    .ifblank hook
        .addr   0
    .else
        .addr   hook
    .endif
.endmacro

; Lays out a QpTask, followed by its name. Hooks after `update` may be left out.
.macro qp_task name, order, flags, update, add, start, suspend, resume, stop, error
        .addr   * + .sizeof(QpTask)
        .byte   order, flags
        .addr   update
        qp_task_hook add
        qp_task_hook start
        qp_task_hook suspend
        qp_task_hook resume
        qp_task_hook stop
        qp_task_hook error
        .asciiz name
.endmacro

.endif
