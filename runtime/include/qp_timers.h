/* Timers that post jobs, and jobs that sleep. qprof-jobs(3) is the reference. */
#ifndef QP_TIMERS_H
#define QP_TIMERS_H

#include "qp_queue.h"

/* Makes timers 0 to `timers` - 1, and room for `sleepers` sleeping or spawned jobs: 1 to 64 in
 * all. Without it there are 4 of each. */
#define QP_TIMERS(timers, sleepers)                                                                \
    unsigned char qp_sleeper_fields[6 * (sleepers) + 1], qp_timer_links[(timers) + (sleepers)],    \
        qp_timer_fields[10 * ((timers) + (sleepers))]

/* The bytes that the sleepers share equally, for the stacks of C jobs. Without it there are 128. */
#define QP_SLEEP_BYTES(bytes) unsigned char qp_sleep_stacks[bytes], qp_sleep_stacks_end[1]

/* The ticks so far. */
extern volatile unsigned qp_ticks;
#pragma zpsym("qp_ticks")

void qp_timers_tick(void);                              /* with interrupts masked */
void __fastcall__ qp_timers_tick_job(unsigned ignored); /* from anywhere, or posted */

/* These return QP_OK, or QP_INVALID for a timer that does not exist or has no job. */
qp_status __fastcall__ qp_timer_once(unsigned char timer, qp_job job, unsigned argument,
                                     unsigned ticks);
qp_status __fastcall__ qp_timer_repeat(unsigned char timer, qp_job job, unsigned argument,
                                       unsigned ticks);
qp_status __fastcall__ qp_timer_start(unsigned char timer, unsigned ticks);
qp_status __fastcall__ qp_timer_retrigger(unsigned char timer);

/* QP_OK, or QP_INVALID if it was not running. */
qp_status __fastcall__ qp_timer_stop(unsigned char timer);

/* How many are running, those of sleepers included. */
unsigned char qp_timer_count(void);

/* Lets the loop go on, and returns QP_OK after `ticks`, with the job's locals and callers intact.
 * Returns at once with QP_FULL (no free sleeper), QP_NO_MEMORY (see QP_SLEEP_BYTES) or QP_INVALID
 * (no loop is running). */
qp_status __fastcall__ qp_job_sleep(unsigned ticks);

/* The same, but returns every `ticks`, each time with the locals as they were at the call. */
qp_status __fastcall__ qp_job_spawn(unsigned ticks);

/* Makes this run of a spawned job its last. QP_INVALID from any other job. */
qp_status qp_job_end(void);

#endif
