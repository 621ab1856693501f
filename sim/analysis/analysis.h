/* Runs a machine and explains where its time went. */
#ifndef QPROF_ANALYSIS_H
#define QPROF_ANALYSIS_H

#include "sim/analysis/report.h"
#include "sim/analysis/timeline.h"
#include "sim/machine.h"
#include "sim/symbols/symbols.h"

typedef struct {
    const Place *at;
    size_t count;
} Places;

typedef enum { KEY_NONE, KEY_A, KEY_X, KEY_Y, KEY_AX, KEY_BYTE, KEY_WORD, KEY_SLOT } KeySource;
typedef enum { INDEX_NONE, INDEX_X, INDEX_Y } KeyIndex;

/* A value read from a register or a memory cell, just before an instruction runs. KEY_SLOT is the
 * address that the instruction is about to read or write. */
typedef struct {
    KeySource source;
    uint16_t address; /* KEY_BYTE and KEY_WORD */
    KeyIndex index;
} Key;

typedef struct {
    const char *name;
    Places post, dispatch, drop, flush;
    Places depth;  /* instead of `post`: a byte that counts the waiting entries */
    Places take;   /* if any: the loads that read the slots which the posts wrote */
    Places caller; /* if any: a dispatch counts only when made by one of these routines */
    Key post_key, dispatch_key; /* KEY_NONE for first in, first out */
} QueueSpec;

/* A hazard that the program's author means. */
typedef struct {
    unsigned kind; /* HazardKind */
    Place place;
} Accepted;

typedef struct {
    const char *name;
    Place from, to;
} ZoneSpec;

typedef struct {
    const char *name;
    uint16_t address;
    unsigned size; /* 1 or 2 */
} WatchSpec;

enum { ZONE_LIMIT = 256, WATCH_LIMIT = 16 };

typedef struct {
    /* Lengths, counted from the start; 0 means not given. See the man page for the defaults. */
    uint64_t ticks, frames, cycles;
    const Place *until, *from; /* may be NULL */
    uint64_t from_frame;
    uint64_t picture_count, from_picture;
    bool polls_are_pictures; /* for those two, in a program that shows none */

    Places scheduler, idle, tasks, frame_end;
    const QueueSpec *queues;
    size_t queue_count;
    const ZoneSpec *zones;
    const WatchSpec *watches;
    size_t zone_count, watch_count;
    Key current_thread;
    double frame_rate;       /* pictures a second that count as on time; 0 for the display's rate */
    bool allow_empty_memory; /* running it is no crash */
    const Accepted *accepted;
    size_t accepted_count;

    const Timeline *timelines;
    size_t timeline_count;
    bool pictures;  /* fill in the report's screens; needs MachineSetup.pictures */
    bool snapshots; /* ... and its snapshots too */
    bool closeups;  /* ... and its closeups */
    bool steps;     /* fill in the report's steps */

    /* Called now and then with the share done, from 0 to 1. False cuts the run short. May be NULL.
     */
    bool (*progress)(void *context, double share, Time now);
    void *progress_context;
} RunSpec;

/* Runs to the end. The report borrows `symbols`. */
Report *analysis_run(Machine *machine, const Symbols *symbols, const RunSpec *spec);

#endif
