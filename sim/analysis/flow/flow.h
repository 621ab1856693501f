/* Reads the log at its head, and marks each record with what it does: which thread, task and
 * function has the CPU after it. It counts no time. */
#ifndef QPROF_FLOW_H
#define QPROF_FLOW_H

#include "sim/analysis/analysis.h"
#include "sim/analysis/hindsight.h"
#include "sim/analysis/inference/suspects.h"
#include "sim/analysis/tape.h"
#include "sim/analysis/taps/functions.h"

typedef struct Flow Flow;

/* The first thread starts at `entry`, with the stack pointer at `s`. */
Flow *flow_new(Tape *tape, Hindsight *hindsight, Functions *functions, Suspects *suspects,
               uint16_t entry, uint8_t s);
void flow_free(Flow *flow);

/* A dispatch of this queue counts only when one of these routines makes it. */
void flow_require_callers(Flow *flow, uint16_t queue, Places callers);

/* Stores to these bytes, which are watched, change the variable of --current-thread. */
void flow_heed_variable(Flow *flow, uint16_t address, unsigned size);

/* Takes every record that it has not yet had. */
void flow_catch_up(Flow *flow);

/* Completes the marks on the records before this one, which the books are about to get. */
void flow_release(Flow *flow, uint64_t until);

/* The function that a thread's row is named after. */
const Function *flow_thread_name(const Flow *flow, uint16_t number);

/* An open call: the function that made it, and where. */
typedef struct {
    const Function *function;
    uint16_t address;
} CallSite;

/* Those of the running thread, innermost first. The caller frees the array. */
GArray *flow_backtrace(const Flow *flow);

/* These add a note for each thing that may be read in two ways, and each limit that was met. */
void flow_add_guesses(const Flow *flow, cJSON *figures);
void flow_add_limits(const Flow *flow, cJSON *figures);

#endif
