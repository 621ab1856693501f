/* The threads and locks of our runtime, as runtime/include/qp_thread.inc lays them out. */
#ifndef QPROF_RUNTIME_H
#define QPROF_RUNTIME_H

#include <stdbool.h>
#include <stdint.h>

/* The low nibbles of their marks, which are the `value` of a LOG_THREAD and of a LOG_LOCK. */
enum { THREAD_ANY, THREAD_IN_C, THREAD_STACK_TOP };
enum { LOCK_WAIT, LOCK_GIVE };

/* A thread's share of the stack page is this much more than it asks for. */
enum { RUNTIME_MAIN = 1, RUNTIME_EXIT_BYTES = 2 };

/* The `data` of those records: bytes of the object at `target`. */
typedef union {
    uint64_t data;
    struct {
        uint8_t waiter, owner;
    };
    struct {
        uint8_t number, stack_bytes;
        uint16_t entry, c_stack_top, c_stack_bytes;
    };
} RuntimeObject;

static inline RuntimeObject runtime_object(const uint8_t *memory, uint16_t address, bool is_lock) {
    uint8_t at[9];
    for (unsigned i = 0; i < sizeof at; i++)
        at[i] = memory[(uint16_t)(address + i)];
    RuntimeObject object = {0};
    object.number = at[0];
    object.stack_bytes = at[is_lock ? 1 : 2];
    object.entry = (uint16_t)(at[4] << 8 | at[3]);
    object.c_stack_top = (uint16_t)(at[6] << 8 | at[5]);
    object.c_stack_bytes = (uint16_t)(at[8] << 8 | at[7]);
    return object;
}

#endif
