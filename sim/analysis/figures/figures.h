/* Turns a finished session into the report. */
#ifndef QPROF_FIGURES_H
#define QPROF_FIGURES_H

#include "sim/analysis/session.h"

typedef struct {
    const Session *session;
    const Accounts *accounts;
    Report *report;
    char **function_names; /* by Function id; NULL for one that is not in the report */
} Figures;

/* values.c: each adds one member to `object`. */
void put_count(cJSON *object, const char *key, uint64_t count);
void put_optional(cJSON *object, const char *key, bool known, uint64_t count);
void put_ratio(cJSON *object, const char *key, double part, double whole);
void put_text(cJSON *object, const char *key, const char *text); /* null for NULL */
void put_stats(Figures *figures, cJSON *object, const char *key, const Stats *stats);
/* NAME_cycles and NAME_ticks */
void put_time_stats(Figures *figures, cJSON *object, const char *name, const TimeStats *stats);
void put_moment(const Figures *figures, cJSON *object, uint64_t tick); /* tick and frame */
void put_scene(const Figures *figures, cJSON *object, const Scene *scene);
void put_holdings(cJSON *object, const char *key, const char *name_key, const GArray *holdings);
void put_blame(const Figures *figures, cJSON *object, const char *key, const Blame *blame);
Overlay figures_overlay_at(const Figures *figures, uint16_t pc); /* of what ran there last */
cJSON *list_entry(cJSON *list, const char *name);                /* a new object in the list */

/* functions.c: returns the list, and fills in the report's calls and code. */
cJSON *figures_functions(Figures *figures);

/* scheduling.c */
void figures_tasks(Figures *figures, cJSON *root);
void figures_switches(Figures *figures, cJSON *root);
void figures_queues(Figures *figures, cJSON *root);
void figures_interrupts(Figures *figures, cJSON *root);

/* requests.c */
void figures_zones(Figures *figures, cJSON *root);
void figures_watches(Figures *figures, cJSON *root);
void figures_last_instructions(const Figures *figures, cJSON *list); /* runs the machine again */

/* run.c */
void figures_run(Figures *figures, cJSON *root);
void figures_frames(Figures *figures, cJSON *root);
void figures_pictures(Figures *figures, cJSON *root);
void figures_hazards(Figures *figures, cJSON *root);

void figures_fill_in(Report *report, const Session *session);

static inline uint64_t figures_run_ticks(const Figures *figures) {
    return figures->session->course.end.time.ticks - figures->session->course.start.time.ticks;
}

#endif
