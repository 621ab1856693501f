/* A reader of the log for tests: it gives each record, and each tap, its time since power-on. */
#ifndef QPROF_TESTS_OBSERVER_H
#define QPROF_TESTS_OBSERVER_H

#include "sim/cpu/cpu.h"

enum {
    EVENT_FIRST = LOG_TAP + TAP_FIRST,
    EVENT_EXECUTE = LOG_TAP + TAP_EXECUTE,
    EVENT_OVERWRITE = LOG_TAP + TAP_OVERWRITE,
    EVENT_WRITTEN = LOG_TAP + TAP_WRITTEN,
};

/* As a Record. A LOG_RAISE or LOG_FRAME starts when it happened. A tap's address is its `target`.
 */
typedef struct {
    Time start, end;
    uint64_t data;
    uint64_t repeats; /* how many passes it stands for: 1, unless it is within a LOG_REPEAT */
    Tag tag;          /* that it gives to a byte, if it gives one */
    uint16_t pc, target;
    uint8_t kind, s, value;
} Event;

typedef void EventHandler(void *context, const Event *event);

typedef struct Observer Observer;

/* Becomes the CPU's reader. Tap events are handled at once, and so may end the slice. */
Observer *observer_new(Cpu *cpu, EventHandler *handler, void *context);
void observer_free(Observer *observer);

/* Handles all that has been logged. */
void observer_flush(Observer *observer);

#endif
