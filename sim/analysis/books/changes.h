/* Keeps the changes to each cell of --watch, and counts them by who made them. */
#ifndef QPROF_CHANGES_H
#define QPROF_CHANGES_H

#include "sim/analysis/hazards/hazards.h"
#include "sim/analysis/records.h"

/* Of more than twice this many, the first and the last so many are kept. */
enum { CHANGES_KEPT = 5000 };

typedef struct {
    Scene scene;
    uint16_t value;
    uint16_t sprite; /* the control block that Suzy was drawing */
    Changer changer;
} Change;

/* One instruction or sprite, in one task. */
typedef struct {
    Change first;
    uint64_t count;
} Author;

typedef struct {
    uint64_t count;
    GArray *kept;       /* Change; the second half is a ring */
    GPtrArray *authors; /* Author, in the order of their first changes */
    GHashTable *by_key;
} CellHistory;

typedef struct {
    const Window *window;
    CellHistory *cells;
    size_t count;
    uint64_t drawing_tick; /* when Suzy began the list that she has yet to finish; else 0 */
} Changes;

void changes_init(Changes *changes, size_t count, const Window *window);
void changes_deinit(Changes *changes);

/* For a LOG_CHANGE. */
void changes_take(Changes *changes, const Record *record, Scene scene);

/* For a LOG_SLEEP. */
static inline void changes_sleep(Changes *changes, uint64_t start_tick, bool finished) {
    changes->drawing_tick = finished ? 0 : changes->drawing_tick ?: start_tick;
}

/* Those that were kept, in order. */
const Change *changes_kept(const CellHistory *cell, guint index);

#endif
