/* Puts the report's parts in order, and notes the limits that the run has met. */
#include "sim/analysis/figures/figures.h"

#include "sim/analysis/guests/heap.h"
#include "sim/notes.h"

/* An interpreter keeps its calls in data of its own, so no return address shows its threads. */
static void note_interpreter(const Session *session, cJSON *root) {
    enum { FEWEST_JUMPS = 10000, MOST_CYCLES_APART = 200 };
    const Suspects *suspects = session->suspects;
    uint64_t fewest = MAX(FEWEST_JUMPS, session->course.end.time.cycles / MOST_CYCLES_APART);
    for (const Suspect *jump = suspects->list; jump < suspects->list + suspects->count; jump++)
        if (jump->varies && jump->count >= fewest)
            notes_add(root, "interpreter", NULL,
                      "the program runs like an interpreter, through the jump at $%04X; if "
                      "the code that it runs has threads, name the variable that tells them apart "
                      "with --current-thread",
                      jump->pc);
}

static bool stack_overflowed(const Accounts *accounts) {
    EACH (const Hazard, hazard, accounts->hazards.list) {
        if (hazard->kind == HAZARD_STACK_OVERFLOW)
            return true;
    }
    return false;
}

static void note_limits(const Figures *figures, cJSON *root) {
    const Session *session = figures->session;
    const Accounts *accounts = figures->accounts;
    if (session->hindsight->unsettled)
        notes_add(root, "flow-unsettled", "tasks switches functions.*.total_*",
                  "some returns lead into calls that seemed to be over, in a way that could not be "
                  "followed; name the switcher with --scheduler if the program has threads");
    if (!stack_overflowed(accounts)) /* a smashed stack looks like all kinds of tricks */
        flow_add_guesses(session->flow, root);
    flow_add_limits(session->flow, root);
    if (!accounts->switches.paths->len && !session->spec->current_thread.source)
        note_interpreter(session, root);
    if (accounts->tree.is_full)
        notes_add(root, "call-paths-cut", NULL,
                  "there are too many call paths to keep, so the deepest are shown without their "
                  "callers; every function's own and total cost is still exact");
    if (accounts->tasks.rows->len >= TASK_LIMIT)
        notes_add(root, "too-many-tasks", "tasks.other*",
                  "there are more than %d tasks, so the rest share the rows named \"other\"",
                  TASK_LIMIT);
    if (accounts->switches.lacks_paths)
        notes_add(root, "too-many-paths", "switches.paths",
                  "only the first %d pairs of threads are listed in switches.paths", PATH_LIMIT);
    if (session->taps->functions.merged || session->taps->code.merged)
        notes_add(root, "code-merged", NULL,
                  "the program writes so many different routines to one address that some share "
                  "a row");
    watchers_notes(session->watchers, root);
}

void figures_fill_in(Report *report, const Session *session) {
    guint function_count = session->taps->functions.all->len;
    g_autofree FunctionFacts *facts = g_new0(FunctionFacts, function_count + 1);
    g_autofree const FunctionFacts **listed = g_new0(const FunctionFacts *, function_count + 1);
    uint64_t ticks = session->course.end.time.ticks - session->course.start.time.ticks;
    Figures figures = {session,          books_accounts(session->books),
                       session->machine, report->symbols,
                       report,           facts,
                       listed,           ticks};
    cJSON *root = report->figures, *functions = figures_functions(&figures);
    figures_ownership(&figures);
    figures_callers(&figures, functions);
    figures_run(&figures, root);
    figures_tasks(&figures, root);
    figures_switches(&figures, root);
    figures_queues(&figures, root);
    figures_interrupts(&figures, root);
    figures_frames(&figures, root);
    figures_pictures(&figures, root);
    cJSON_AddItemToObject(root, "functions", functions);
    figures_lines(&figures, root);
    figures_sprites(&figures, root);
    uint16_t heap = session->taps->marks.heap;
    cJSON_AddItemToObject(root, "heap",
                          heap ? heap_describe(report->ram, heap) : cJSON_CreateNull());
    figures_zones(&figures, root);
    figures_watches(&figures, root);
    figures_hazards(&figures, root);
    note_limits(&figures, root);
    for (guint id = 1; id <= function_count; id++)
        g_free(figures.functions[id].name);
}
