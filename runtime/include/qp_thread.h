/* Threads, semaphores, locks and message queues. See qprof-threads(3). */
#ifndef QP_THREAD_H
#define QP_THREAD_H

#include "qp_irq.h"

#include <stdarg.h>
#include <stddef.h>

/* Threads are numbered from 1, which is the one that the program starts in. */
#define QP_MAIN 1
#define QP_THREADS 4

#define QP_URGENT 0
#define QP_NORMAL 1
#define QP_BACKGROUND 3

typedef struct {
    unsigned char number, class, stack;
    void (*entry)(void);
} qp_thread;

typedef struct {
    qp_thread thread;
    unsigned char *c_stack_end;
    unsigned c_stack_bytes; /* for qprof; or 0 */
} qp_c_thread;

/* Links the place where a C thread of this number keeps its share of cc65's zero page. Nothing
 * calls the function: only inline assembly can make a symbol's name from an expression. */
#define QP_C_CONTEXT(name, number)                                                                 \
    void qp_link_c_context_##name(void) {                                                          \
        __asm__("jmp .ident(.sprintf(\"qp_c_context%%d\", %b))", (((number) + 3) & 3) + 1);        \
    }

/* Each defines `name`, at file scope. `stack` counts bytes of the stack page. */
#define QP_THREAD(name, number, entry, class, stack)                                               \
    const qp_thread name = {number, class, stack, entry}
#define QP_C_THREAD(name, number, entry, class, stack, c_stack)                                    \
    QP_C_CONTEXT(name, number)                                                                     \
    static unsigned char name##_c_stack[c_stack];                                                  \
    const qp_c_thread name = {{number, class, stack, entry}, name##_c_stack + (c_stack), c_stack}

/* For a thread in assembly that leaves cc65's zero page alone. */
qp_status __fastcall__ qp_thread_start(const qp_thread *thread);
qp_status __fastcall__ qp_c_thread_start(const qp_c_thread *thread);
void qp_thread_exit(void);
qp_status __fastcall__ qp_thread_sleep(unsigned ticks);
unsigned char qp_thread_self(void);
unsigned char __fastcall__ qp_thread_running(unsigned char number);
void qp_yield(void);

qp_status __fastcall__ qp_preempt(unsigned char timer, unsigned rate); /* QP_HZ(), or 0 to stop */
qp_status qp_preempt_default(void);                                    /* 30 Hz, on free timers */
qp_status __fastcall__ qp_slots(const char *table);                    /* such as "\1\1\1\2" */

/* Options that trade bytes for the quickest switches. */
qp_status qp_fast_pair(void);
qp_status qp_fast_c_pair(void);
qp_status __fastcall__ qp_fast_slots(const char *table);

void qp_critical_enter(void);
void qp_critical_leave(void);

/* A zeroed semaphore counts 0. */
typedef struct {
    unsigned char waiter, count;
} qp_semaphore;

#define QP_SEMAPHORE(count)                                                                        \
    { 0, count }

qp_status __fastcall__ qp_wait(qp_semaphore *semaphore);
qp_status __fastcall__ qp_try_wait(qp_semaphore *semaphore);
qp_status __fastcall__ qp_signal(qp_semaphore *semaphore);

/* Makes each interrupt of a source signal a semaphore. 0 removes its handler. */
qp_status __fastcall__ qp_irq_signal(unsigned char source, qp_semaphore *semaphore);

/* A zeroed lock is free. */
typedef struct {
    unsigned char waiter, owner, depth;
} qp_device_lock;

qp_status __fastcall__ qp_lock(qp_device_lock *lock);
qp_status __fastcall__ qp_unlock(qp_device_lock *lock);

/* For cc65's functions that threads cannot share. These four take it themselves. */
extern qp_device_lock qp_library_lock;

int qp_sprintf(char *buffer, const char *format, ...);
int qp_snprintf(char *buffer, size_t size, const char *format, ...);
int __fastcall__ qp_vsprintf(char *buffer, const char *format, va_list arguments);
int __fastcall__ qp_vsnprintf(char *buffer, size_t size, const char *format, va_list arguments);

#define sprintf qp_sprintf
#define snprintf qp_snprintf
#define vsprintf qp_vsprintf
#define vsnprintf qp_vsnprintf

typedef struct {
    qp_semaphore items, spaces;
    unsigned char head, tail, end;
} qp_messages;

/* Defines `name`, a pointer to a queue of 1 to 124 messages, at file scope. */
#define QP_MESSAGES(name, capacity)                                                                \
    static struct {                                                                                \
        qp_messages queue;                                                                         \
        unsigned cells[QP_BELOW(capacity, 125) * ((capacity) + 1) - 1];                            \
    } name##_storage = {{QP_SEMAPHORE(0), QP_SEMAPHORE(capacity), 7, 7, 7 + 2 * (capacity)}};      \
    qp_messages *const name = &name##_storage.queue

qp_status __fastcall__ qp_send(qp_messages *queue, unsigned message);
qp_status __fastcall__ qp_try_send(qp_messages *queue, unsigned message);
qp_status __fastcall__ qp_receive(qp_messages *queue, unsigned *message);
qp_status __fastcall__ qp_try_receive(qp_messages *queue, unsigned *message);

#endif
