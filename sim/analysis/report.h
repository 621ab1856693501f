/* Everything that a run found. Writers read this and nothing else. */
#ifndef QPROF_REPORT_H
#define QPROF_REPORT_H

#include "sim/arrays.h"
#include "sim/machine.h"
#include "sim/order.h"
#include "sim/symbols/symbols.h"

#include <cjson/cJSON.h>

enum { NO_PARENT = -1 };

/* One function in one calling context. Parents come before their children. */
typedef struct {
    int32_t parent;    /* NO_PARENT for a thread's entry or an interrupt handler */
    uint32_t function; /* index into `functions` of the figures */
    uint32_t task;     /* index into `tasks` of the figures */
    uint64_t calls;
    Time self;           /* over all nodes these sum to the run, and by task to each task's row */
    uint64_t wait_ticks; /* of those */
    uint32_t context;    /* its number in stints. A second node with it has its time in switches. */
    bool is_background;
} CallNode;

/* The calls from one instruction to one function. Their cost ends where the caller is entered
 * again, so a recursion counts once. Sorted by caller, then address. */
typedef struct {
    uint32_t caller, callee; /* indices into `functions` of the figures */
    uint16_t address;
    Overlay overlay;
    uint64_t calls;
    Time spent;
    uint64_t busy_ticks; /* without waiting */
} CallArc;

/* One instruction that ran. Sorted by overlay, then address. */
typedef struct {
    uint16_t address;
    Overlay overlay;
    uint8_t bytes[3];
    uint32_t function; /* the first that ran it */
    AddressCost cost;
    uint64_t early_count; /* of its runs, those before the first picture */
    uint64_t busy_ticks;  /* with its sleep for Suzy and its share of the stalls, without waiting */
} CodeCost;

/* How often a value occurred. */
typedef struct {
    uint64_t value, count;
} Bin;

/* The values behind a stats entry of the figures, in rising order. Of very many, neighbours
 * share the bin of the least; the largest keeps its own. */
typedef struct {
    const cJSON *stats;
    Bin *bins;
    size_t count;
    uint64_t max_tick, max_frame; /* when the largest first occurred */
} Histogram;

/* One of the evenly spaced pictures of a run. */
typedef struct {
    uint64_t frame;
    Screen screen;
} Snapshot;

/* An instruction, an interrupt's entry or a pause of the CPU, and the machine just before it. */
typedef struct {
    Time time;
    uint32_t frame;
    int16_t line;
    uint16_t pc;
    Overlay overlay;
    uint8_t kind; /* LOG_STEP, LOG_INTERRUPT, LOG_SLEEP or LOG_FIRMWARE */
    uint8_t bytes[3], a, x, y, s, p;
} TracedStep;

enum { STEP_LIMIT = 1000000 };

/* How often Suzy wrote each pixel in one picture, laid out as in a Screen. */
typedef struct {
    unsigned width;
    uint32_t writes[SCREEN_WIDTH * SCREEN_HEIGHT];
} Overdraw;

/* How much one instruction ran within one picture. */
typedef struct {
    uint32_t code; /* index into Report.code */
    uint64_t count, cycles;
} CodeShare;

/* A late or bad picture that has been run again. */
typedef struct {
    uint64_t start_tick, end_tick, work_ticks;
    Screen *screen;     /* as it was shown; NULL if the run ended first */
    Overdraw *overdraw; /* NULL if Suzy drew nothing in the whole run */
    GArray *code;       /* CodeShare */
} Closeup;

typedef struct {
    cJSON *figures; /* as qprof-report(5) describes them */
    CpuModel model;
    const Symbols *symbols;
    GArray *calls;      /* CallNode */
    GArray *arcs;       /* CallArc */
    GArray *code;       /* CodeCost */
    GArray *histograms; /* Histogram */
    GArray *snapshots;  /* Snapshot; empty without RunSpec.snapshots */
    GArray *steps;      /* TracedStep, timed from the start; NULL without RunSpec.steps. If the run
                           had over STEP_LIMIT, there is one more than that */
    GArray *closeups;   /* Closeup, most work first; NULL without RunSpec.closeups */
    Screen *screen;     /* at the end; NULL without RunSpec.pictures or on a bare machine */
    Overdraw *overdraw; /* of the worst picture; NULL if there is none */
    uint8_t ram[MEMORY_SIZE];
} Report;

void report_free(Report *report);

/* An instruction's index in `code`; the length of that if it never ran. */
guint report_code_index(const Report *report, uint16_t address, Overlay overlay);

/* The kinds of hazard that a report can hold, by number from 0; NULL past the last. */
const char *report_hazard_kind(unsigned number);

#endif
