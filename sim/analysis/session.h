/* One pass over the run: drives the machine from power-on, passes its log through the flow to the
 * books, and knows when to start measuring and when to stop. */
#ifndef QPROF_SESSION_H
#define QPROF_SESSION_H

#include "sim/analysis/books/books.h"
#include "sim/analysis/rerun.h"
#include "sim/analysis/taps/screens.h"
#include "sim/analysis/taps/taps.h"

typedef enum {
    STOP_NONE,
    STOP_SECONDS,
    STOP_FRAMES,
    STOP_CYCLES,
    STOP_UNTIL,
    STOP_EXIT,
    STOP_HALT,
    STOP_FAULT,
    STOP_INTERRUPTED,
    STOP_PICTURES,
} Stop;

/* The machine's counters at one moment. */
typedef struct {
    Time time;
    uint64_t instructions, frame;
    BusTicks bus;
} Counters;

/* How the run went. */
typedef struct {
    bool started;
    bool until_passed; /* the hit that was to end the run came before its start */
    bool crashed;
    Stop stop;
    uint16_t pc; /* where it stopped or crashed */
    Counters start, end;
} Course;

typedef struct {
    Machine *machine;
    const RunSpec *spec;
    Hindsight *hindsight;
    Course course;
    Time limit;
    uint64_t frame, last_frame;     /* the present one, and the one whose start ends the run */
    uint64_t picture, last_picture; /* those so far, and the one that ends the run */
    uint64_t picture_tick;          /* when the latest was noticed */
    uint64_t frame_ends;   /* visits to the places that the user named as a picture's end */
    uint64_t clock_tick;   /* of the last LOG_TIME */
    uint64_t give_up_tick; /* once the pass is spoilt, it scouts on until then */
    uint64_t last_tick;    /* where the user cut an earlier pass short; else UINT64_MAX */

    Tape tape;
    Taps *taps;
    Flow *flow;
    Books *books;
    Clerk clerk;
    Spoilt spoilt; /* as hindsight had it when the clerk was last met */
    bool has_pictures;
    Watchers *watchers;
    Screens screens;
    Suspects *suspects;
    Waypoints waypoints;
} Session;

/* The machine is at power-on. */
Session *session_new(Machine *machine, const MachineSnapshot *power_on, const Symbols *symbols,
                     const RunSpec *spec, Hindsight *hindsight);
void session_free(Session *session);

/* Runs to the end and closes the books, unless hindsight spoils the pass. */
void session_run(Session *session);

/* Whether only a picture can start the run, or end it. */
bool session_awaits_picture(const Session *session);

#endif
