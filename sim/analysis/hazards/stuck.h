/* Catches threads of our runtime that can never run: those that wait for each other's locks, and a
 * background thread that is left no time. */
#ifndef QPROF_STUCK_H
#define QPROF_STUCK_H

#include "sim/analysis/hazards/hazards.h"
#include "sim/analysis/present.h"

typedef struct {
    Scene scene; /* its task is NULL unless the thread waits */
    uint16_t lock;
    uint8_t owner;
} LockWait;

/* Threads go by the runtime's numbers here. */
typedef struct {
    Hazards *hazards;
    uint8_t numbers[256]; /* by the bytes of their stacks; 0 for main's */
    LockWait waits[256];
    Scene unstarted[256]; /* background threads, by their saved S */
} Stuck;

void stuck_declare(Stuck *stuck, uint8_t number, uint8_t top, uint8_t size);

/* For LOG_LOCK and LOG_BACKGROUND. */
void stuck_take(Stuck *stuck, const Record *record, const Present *present);

/* A thread has started. */
void stuck_begin(Stuck *stuck, const Present *present);
void stuck_close(Stuck *stuck, const Present *present, uint64_t second_ticks);

#endif
