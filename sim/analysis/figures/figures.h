/* Turns a finished session into the report. */
#ifndef QPROF_FIGURES_H
#define QPROF_FIGURES_H

#include "sim/analysis/session.h"

typedef struct {
    char *name;        /* NULL for a function that is not in the report */
    uint32_t place;    /* in the report's list */
    bool is_own;       /* the program's, and not a library's */
    bool leads_to_own; /* it is, or somewhere calls one that is */
} FunctionFacts;

typedef struct {
    const Session *session;
    const Accounts *accounts;
    const Machine *machine;
    const Symbols *symbols;
    Report *report;
    FunctionFacts *functions;     /* by Function id */
    const FunctionFacts **listed; /* by place */
    uint64_t run_ticks;
} Figures;

/* values.c: each adds one member to `object`. */
void put_count(cJSON *object, const char *key, uint64_t count);
void put_optional(cJSON *object, const char *key, bool known, uint64_t count);
void put_ratio(cJSON *object, const char *key, double part, double whole);
void put_text(cJSON *object, const char *key, const char *text); /* null for NULL */
/* Returns the new object; or adds null and returns NULL. */
cJSON *put_object(cJSON *object, const char *key, bool known);
void put_line(cJSON *object, SourceLine line); /* file and line */
/* The place's name, file and line */
void put_place(const Figures *figures, cJSON *object, uint16_t address, Overlay overlay);
void put_stats(Figures *figures, cJSON *object, const char *key, const Stats *stats);
/* NAME_cycles and NAME_ticks */
void put_time_stats(Figures *figures, cJSON *object, const char *name, const TimeStats *stats);
void put_moment(const Figures *figures, cJSON *object, uint64_t tick); /* tick and frame */
void put_scene(const Figures *figures, cJSON *object, const Scene *scene);
void put_holdings(cJSON *object, const char *key, const char *name_key, const GArray *holdings);
void put_blame(const Figures *figures, cJSON *object, const char *key, const Blame *blame);
Overlay figures_overlay_at(const Figures *figures, uint16_t pc); /* of what ran there last */
cJSON *list_entry(cJSON *list, const char *name);                /* a new object in the list */

/* functions.c: returns the list, and fills in the report's calls, arcs and code. */
cJSON *figures_functions(Figures *figures);

/* ownership.c. A node's owner is the nearest that is the program's own, or else its root. */
void figures_ownership(Figures *figures);
const Node *figures_owner(const Figures *figures, const Node *node);

/* The calls between one line and one function, or the draws that one line made. */
typedef struct {
    SourceLine line;
    uint32_t function; /* a place in the report's list */
    uint64_t count, ticks;
    guint order; /* set by line_costs_sum() */
} LineCost;

/* lines.c. The first joins the LineCosts of each line and function, and puts the dearest first. */
void line_costs_sum(GArray *costs);
void figures_callers(Figures *figures, cJSON *functions);
void figures_lines(Figures *figures, cJSON *root);

/* worst_pictures.c. `interval` is how many frames a picture may take. */
void figures_worst_pictures(Figures *figures, cJSON *object, uint64_t interval);

/* sprites.c: adds to `pictures` too, and runs the machine again. */
void figures_sprites(Figures *figures, cJSON *root);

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

#endif
