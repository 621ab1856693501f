/* What a search looks for, and how a route does by it in a whole run, as `qprof run` would make. */
#ifndef QPROF_GOAL_H
#define QPROF_GOAL_H

#include "cmd/program/program.h"
#include "cmd/search/route.h"

typedef struct {
    const Program *program;
    const char *metric; /* to drive up; NULL to look for a failure, a hazard or a broken budget */
} Goal;

/* A route and what became of it. */
typedef struct {
    Route *route;
    bool is_measured; /* the run got to its start and its end */
    bool has_failed;  /* the program crashed or exited badly */
    double value;     /* of the metric; NAN if the run lacks it */
    char *finding;    /* "failure", a kind of hazard or a budget's metric; NULL for none */
    char *message;    /* that explains it */
    double frame;     /* where the finding or the highest value is; NAN if unknown */
} Attempt;

/* Takes the route. */
Attempt *attempt_new(Route *route);
void attempt_free(Attempt *attempt);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Attempt, attempt_free)

/* Runs the route. The report, which the caller frees, has its budgets. */
Report *goal_run(const Goal *goal, const Route *route, GError **error);

/* Fills in the rest of an attempt from the report of its route. */
void goal_assess(const Goal *goal, Report *report, Attempt *attempt);

/* Both of those. */
void goal_judge(const Goal *goal, Attempt *attempt);

/* Whether `attempt` is more of what is looked for than `other`, and whether it is no less. */
bool goal_prefers(const Goal *goal, const Attempt *attempt, const Attempt *other);
bool goal_is_kept(const Goal *goal, const Attempt *attempt, const Attempt *other);

/* Whether late interrupts can tell anything about it, and whether two that are brought together
 * can. */
bool goal_heeds_delays(const Goal *goal);
bool goal_heeds_bunches(const Goal *goal);

#endif
