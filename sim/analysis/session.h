/* One run: listens to the machine, feeds the tracker, and knows when to start and stop. */
#ifndef QPROF_SESSION_H
#define QPROF_SESSION_H

#include "sim/analysis/discovery.h"
#include "sim/analysis/pictures.h"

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
} Reading;

typedef struct {
    Machine *machine;
    const RunSpec *spec;
    Tracker *tracker;
    Probes probes;
    Discovery discovery;
    Pictures pictures;

    bool until_passed; /* the hit that was to end the run came before its start */
    bool started;
    Reading start;
    Time limit;
    uint64_t frame, last_frame;     /* the present one, and the one whose start ends the run */
    uint64_t picture, last_picture; /* those so far, and the one that ends the run */
    uint64_t picture_tick;          /* when the latest was noticed */
    Stop stop;
    uint64_t swaps; /* of the machine, as far as they have been passed on */
    bool crashed;
    uint16_t pc;      /* where the run stopped or crashed */
    cJSON *backtrace; /* from there */
} Session;

Session *session_new(Machine *machine, const Symbols *symbols, const RunSpec *spec);
void session_free(Session *session);

/* Runs to the end and closes the tracker. */
void session_run(Session *session);

/* Whether only a picture can start the run, or end it. */
bool session_awaits_picture(const Session *session);

Reading session_reading(const Session *session);

#endif
