; What the kernel's modules share. A task's slot is twice its id, and indexes every table.
; Slot 0 stands for no task.

        .include "qp_kernel.inc"

        .import _qp_kernel_edges, _qp_kernel_tasks, _qp_kernel_fields
        .globalzp qp_kernel_task, qp_kernel_slot
        .global qp_kernel_stale, qp_kernel_locate, qp_kernel_point, qp_kernel_status
        .global qp_kernel_find_hook, qp_kernel_hook, qp_kernel_call_hook
        .global qp_kernel_change, qp_kernel_retire, qp_kernel_sort, qp_kernel_named

TABLE_SIZE = _qp_kernel_fields - _qp_kernel_tasks
LAST_SLOT  = TABLE_SIZE - 2
EDGE_BYTES = _qp_kernel_tasks - _qp_kernel_edges - 1

tasks   = _qp_kernel_tasks                              ; words
updates = _qp_kernel_fields                             ; words
state   = _qp_kernel_fields + 1 * TABLE_SIZE            ; QP_TASK_UNKNOWN in a free slot
link    = _qp_kernel_fields + 1 * TABLE_SIZE + 1        ; the next to update; slot 0 has the first
order   = _qp_kernel_fields + 2 * TABLE_SIZE
flags   = _qp_kernel_fields + 2 * TABLE_SIZE + 1
sorted  = _qp_kernel_fields + 3 * TABLE_SIZE            ; by position: every task's slot, then 0
waits   = _qp_kernel_fields + 3 * TABLE_SIZE + 1        ; while sorting

; Dependencies, indexed by 2, 4, ... EDGE_BYTES. A free one has 0 in both.
follower = _qp_kernel_edges - 2
leader   = _qp_kernel_edges - 1

.enum Change
        start
        suspend
        resume
        stop
.endenum
