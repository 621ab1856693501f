/* The threads that the flow has found: their chains, their numbers and their names. */
#ifndef QPROF_FLOW_THREADS_H
#define QPROF_FLOW_THREADS_H

#include "sim/analysis/flow/scraps.h"
#include "sim/analysis/tape.h"

/* Past this many alive at once, the one that has waited longest is forgotten. */
enum { THREAD_LIMIT = 1 << 12, UNNUMBERED = UINT16_MAX };

typedef struct {
    Chain chain;
    uint16_t number;
    uint32_t name;   /* the function that its row is named after */
    uint8_t base;    /* S at its start */
    uint8_t left_s;  /* ... and when it last gave up its stack */
    uint64_t serial; /* differs for each start of a thread */

    /* Record numbers */
    uint64_t resumed, suspended;
    uint64_t yielded; /* links older than this have been open during a yield */

    uint16_t left_by;    /* the routine or instruction by which it was last suspended */
    uint16_t yield_link; /* the index of the link in which it was, or 0 */
    uint16_t start_link; /* ... and of the one with which that switch began */
    uint16_t after_jump; /* where it would go on, if its last jump were a call; else 0 */
    bool by_save;        /* it was last resumed by its saved S alone */

    /* The indirect jump that it is named after, if any. */
    uint64_t named_in; /* the record of the link in which that was made; else 0 */
    uint16_t naming_pc;
    bool left_its_name; /* that link was over when it was last suspended */
} FlowThread;

enum { THREAD_HINTS = 1 << 10 };

typedef struct {
    Tape *tape;
    Hindsight *hindsight;
    Scraps *scraps;
    FlowThread *running;
    GPtrArray *all; /* by number; the running one may have none yet */
    uint64_t births;
    bool crowded;                 /* a thread has been forgotten for want of room */
    uint16_t hints[THREAD_HINTS]; /* by a hash of a tag: the thread that had it */
    bool comes_back[MEMORY_SIZE]; /* by FlowThread.left_by, as far as this pass has seen */
    uint32_t names[THREAD_LIMIT]; /* by number, for the books; each is written once */
} FlowThreads;

/* `threads` starts as zeros, and comes out with the first thread running. */
void threads_init(FlowThreads *threads, Tape *tape, Hindsight *hindsight, Scraps *scraps,
                  uint32_t function, uint16_t entry, uint8_t base);
void threads_deinit(FlowThreads *threads);

/* The suspended thread with a link or a save that has this tag, or NULL. */
FlowThread *threads_find(FlowThreads *threads, Tag tag);

/* The thread that last gave up its stack at `s`, or NULL. */
FlowThread *threads_find_by_s(const FlowThreads *threads, uint8_t s);

/* The running thread stops, and the next of these two calls says which goes on. */
void threads_suspend(FlowThreads *threads, uint8_t s, uint64_t record);
void threads_resume(FlowThreads *threads, FlowThread *thread, uint64_t record);
void threads_start(FlowThreads *threads, uint32_t function, uint16_t entry, uint8_t base,
                   uint64_t record);

/* Whether an indirect jump that the running thread has just made in `link` gives it its name. */
bool threads_is_naming(FlowThreads *threads, const Record *jump, const Link *link);
void threads_name(FlowThreads *threads, const Record *jump, const Link *link, uint32_t function);

/* Gives the running thread its number, if it has none, and writes that in the record of its birth.
 * This waits for its name, since a thread that starts again under one name keeps its number. */
void threads_number(FlowThreads *threads);

#endif
