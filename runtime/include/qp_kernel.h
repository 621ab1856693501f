/* The frame kernel. qprof-jobs(3) is the reference. */
#ifndef QP_KERNEL_H
#define QP_KERNEL_H

#include "qp.h"

#define QP_TASK_SYSTEM 0x80
#define QP_TASK_ONCE 0x40

#define QP_TASK_UNKNOWN 0
#define QP_TASK_STOPPED 1
#define QP_TASK_RUNNING 2
#define QP_TASK_SUSPENDED 4

#define QP_ORDER_FIRST 16
#define QP_ORDER_INPUT 48
#define QP_ORDER_LOGIC 80
#define QP_ORDER_PHYSICS 112
#define QP_ORDER_DRAW 144
#define QP_ORDER_SOUND 176
#define QP_ORDER_PRESENT 208
#define QP_ORDER_LAST 240

/* Makes room for 1 to 63 tasks and up to 127 dependencies. Without it there are 8 and 4. */
#define QP_KERNEL(tasks, dependencies)                                                             \
    unsigned char qp_kernel_edges[2 * (dependencies) + 1], qp_kernel_tasks[2 * ((tasks) + 1)],     \
        qp_kernel_fields[8 * ((tasks) + 1)]

/* The kernel never writes to a task. Hooks other than `update` may be NULL. */
typedef struct qp_task qp_task;
struct qp_task {
    const char *name;
    unsigned char order, flags;
    qp_status (*update)(void);                          /* QP_OK, or an error of the game's own */
    qp_status __fastcall__ (*add)(const qp_task *task); /* anything but QP_OK refuses */
    void __fastcall__ (*start)(const qp_task *task);
    void __fastcall__ (*suspend)(const qp_task *task);
    void __fastcall__ (*resume)(const qp_task *task);
    void __fastcall__ (*stop)(const qp_task *task);
    qp_status __fastcall__ (*error)(qp_status error); /* QP_OK if it is handled */
};

/* Updates each running task. Returns the first error that no hook handled, or QP_OK. */
qp_status qp_kernel_update(void);
extern const qp_task *qp_kernel_failed; /* the task that it came from */

qp_status __fastcall__ qp_task_add(const qp_task *task);
qp_status __fastcall__ qp_task_remove(const qp_task *task);
qp_status __fastcall__ qp_task_start(const qp_task *task);
qp_status __fastcall__ qp_task_stop(const qp_task *task);
qp_status __fastcall__ qp_task_suspend(const qp_task *task);
qp_status __fastcall__ qp_task_resume(const qp_task *task);

/* Makes `task` run after `other`. */
qp_status __fastcall__ qp_task_depend(const qp_task *task, const qp_task *other);
#define qp_task_depend_id(task, id) qp_task_depend(task, qp_task_by_id(id))
#define qp_task_depend_name(task, name) qp_task_depend(task, qp_task_by_name(name))

/* These return 0 for a task that is not in the kernel. */
const qp_task *__fastcall__ qp_task_by_id(unsigned char id);
const qp_task *__fastcall__ qp_task_by_name(const char *name);
const qp_task *qp_task_current(void);
unsigned char __fastcall__ qp_task_id(const qp_task *task);
unsigned char __fastcall__ qp_task_state(const qp_task *task);

#endif
