/* The report's figures for tasks, switches, queues and interrupts. */
#include "sim/analysis/figures/figures.h"

#include "sim/analysis/inference/inference.h"
#include "sim/notes.h"

static void add_task(Figures *figures, cJSON *list, const Task *task) {
    cJSON *row = list_entry(list, task->name);
    put_text(row, "kind", task_kind_name(task->kind));
    put_optional(row, "entry", task->entry >= 0, (uint64_t)task->entry);
    put_count(row, "runs", task->runs);
    put_count(row, "cycles", task->spent.cycles);
    put_count(row, "ticks", task->spent.ticks);
    put_count(row, "wait_ticks", task->wait_ticks);
    put_count(row, "suzy_ticks", task->suzy_ticks);
    put_optional(row, "stack_bytes", task->stack_bytes >= 0, (uint64_t)task->stack_bytes);
    put_optional(row, "c_stack_bytes", task->c_stack_bytes >= 0, (uint64_t)task->c_stack_bytes);
    put_time_stats(figures, row, "run", &task->run);
    put_stats(figures, row, "frame_ticks", &task->frame_ticks);
    put_stats(figures, row, "period_ticks", &task->period_ticks);
    put_optional(row, "jitter_ticks", task->period_ticks.count,
                 task->period_ticks.max - task->period_ticks.min);
    put_stats(figures, row, "wake_ticks", &task->wake_ticks);
    put_blame(figures, row, "worst_wake", &task->worst_wake);
    cJSON *worst = put_object(row, "worst_run", task->run.cycles.count);
    if (worst)
        put_moment(figures, worst, task->run.cycles.max_tick);
}

void figures_tasks(Figures *figures, cJSON *root) {
    cJSON *list = cJSON_AddArrayToObject(root, "tasks");
    EACH_POINTER (const Task, task, figures->accounts->tasks.rows)
        add_task(figures, list, task);
}

static void add_switch_kind(Figures *figures, cJSON *switches, const char *key,
                            const TimeStats *cost) {
    cJSON *kind = cJSON_AddObjectToObject(switches, key);
    put_count(kind, "count", cost->cycles.count);
    put_time_stats(figures, kind, "cost", cost);
}

static void add_ends(cJSON *object, const Path *path) {
    put_text(object, "from", path->from->name);
    put_text(object, "to", path->to->name);
}

static void add_paths(Figures *figures, cJSON *switches, const GPtrArray *paths) {
    cJSON *list = cJSON_AddArrayToObject(switches, "paths");
    const Path *worst = NULL;
    EACH_POINTER (const Path, path, paths) {
        cJSON *row = list_entry(list, NULL);
        add_ends(row, path);
        put_count(row, "count", path->cycles.count);
        put_stats(figures, row, "cost_cycles", &path->cycles);
        if (!worst || path->cycles.max > worst->cycles.max)
            worst = path;
    }
    cJSON *object = put_object(switches, "worst", worst);
    if (!worst)
        return;
    put_moment(figures, object, worst->cycles.max_tick);
    add_ends(object, worst);
}

void figures_switches(Figures *figures, cJSON *root) {
    const Switches *switches = &figures->accounts->switches;
    Time spent = figures->accounts->turns.switching;
    TimeStats cost = {0};
    time_stats_merge(&cost, &switches->preempt);
    time_stats_merge(&cost, &switches->yield);
    cJSON *object = cJSON_AddObjectToObject(root, "switches");
    put_count(object, "count", cost.cycles.count);
    put_count(object, "cycles", spent.cycles);
    put_count(object, "ticks", spent.ticks);
    put_ratio(object, "share", (double)spent.ticks, (double)figures->run_ticks);
    put_time_stats(figures, object, "cost", &cost);
    add_switch_kind(figures, object, "preempt", &switches->preempt);
    add_switch_kind(figures, object, "yield", &switches->yield);
    add_paths(figures, object, switches->paths);
    put_text(object, "routine", figures->functions[switches_routine(switches)].name);
    time_stats_clear(&cost);
}

static const Blame *worse(const Blame *a, const Blame *b) {
    return !a->held_by || (b->held_by && b->ticks > a->ticks) ? b : a;
}

/* Returns the profile's entry that describes the queue. */
static cJSON *explain_inferred(const Figures *figures, const Queue *queue) {
    cJSON *root = figures->report->figures;
    const char *name = queue->kind->name;
    const InferredQueue *inferred =
        (InferredQueue *)(void *)figures->session->hindsight->queues->data;
    while (!g_str_equal(inferred->spec.name, name))
        inferred++;
    g_autofree char *doubts = g_strconcat("queues.", name, NULL);
    if (inferred->unexplained)
        notes_add(root, "queue-incomplete", doubts,
                  "no post was found for %" G_GUINT64_FORMAT " of the dispatches of queue %s, so "
                  "they are left out; describe the queue in a profile",
                  inferred->unexplained, name);
    if (inferred->may_be_buffer)
        notes_add(root, "queue-or-buffer", NULL,
                  "%s is taken for a queue, but is always filled from its start and then run "
                  "through, so it may be only a buffer or a table",
                  name);
    return inference_profile(inferred, figures->symbols);
}

static void add_queue(Figures *figures, cJSON *list, const Queue *queue) {
    TimeStats latency = {0};
    time_stats_merge(&latency, &queue->unhandled.latency);
    const Blame *worst = &queue->unhandled.worst;
    cJSON *handlers = cJSON_CreateArray();
    EACH_POINTER (const QueueHandler, handler, queue->handlers) {
        if (!handler)
            continue;
        time_stats_merge(&latency, &handler->latency);
        worst = worse(worst, &handler->worst);
        cJSON *row = list_entry(handlers, handler->task->name);
        put_count(row, "dispatched", handler->dispatched);
        put_time_stats(figures, row, "latency", &handler->latency);
    }
    cJSON *row = list_entry(list, queue->kind->name);
    if (queue->lost_track)
        notes_add(figures->report->figures, "queue-too-deep", "queues",
                  "queue %s grew deeper than any 6502 can hold, so its entries must leave by a way "
                  "that its profile does not name",
                  queue->kind->name);
    if (queue->overwritten)
        notes_add(figures->report->figures, "queue-overwritten", NULL,
                  "%" G_GUINT64_FORMAT " entries of queue %s were never taken, and counted as "
                  "waiting until their slots were posted to again",
                  queue->overwritten, queue->kind->name);
    cJSON_AddBoolToObject(row, "inferred", queue->kind->inferred);
    if (queue->kind->inferred)
        cJSON_AddItemToObject(row, "profile", explain_inferred(figures, queue));
    put_count(row, "posted", queue->posted);
    put_count(row, "dispatched", queue->dispatched);
    put_optional(row, "dropped", queue->kind->counts_drops, queue->dropped);
    put_count(row, "max_depth", queue->max_depth);
    put_time_stats(figures, row, "latency", &latency);
    put_blame(figures, row, "worst", worst);
    cJSON_AddItemToObject(row, "handlers", handlers);
    time_stats_clear(&latency);
}

void figures_queues(Figures *figures, cJSON *root) {
    cJSON *list = cJSON_AddArrayToObject(root, "queues");
    if (figures->session->hindsight->has_unseen_queues)
        notes_add(root, "queue-search-cut", NULL,
                  "only the first %d indirect calls and jumps were searched for queues; describe "
                  "any other in a profile",
                  SUSPECT_LIMIT);
    EACH_POINTER (const Queue, queue, figures->accounts->queues.list)
        add_queue(figures, list, queue);
}

/* From every row that includes the source. */
static Stats handler_cost(const Tasks *tasks, unsigned source) {
    Stats cost = {0};
    EACH_POINTER (const Task, task, tasks->rows)
        if (task->sources >> source & 1)
            stats_merge(&cost, &task->run.cycles);
    return cost;
}

void figures_interrupts(Figures *figures, cJSON *root) {
    const Interrupts *interrupts = &figures->accounts->interrupts;
    cJSON *list = cJSON_AddArrayToObject(root, "interrupts");
    for (unsigned i = 0; i < figures->machine->source_count; i++) {
        const Source *source = &interrupts->sources[i];
        if (!source->count && !source->lost)
            continue;
        Stats cost = handler_cost(&figures->accounts->tasks, i);
        cJSON *row = list_entry(list, figures->machine->sources[i].name);
        put_count(row, "count", source->count);
        put_count(row, "lost", source->lost);
        put_stats(figures, row, "latency_ticks", &source->latency);
        put_stats(figures, row, "cost_cycles", &cost);
        put_blame(figures, row, "worst", &source->worst);
        stats_clear(&cost);
    }
    cJSON *off = put_object(root, "interrupts_off", interrupts->longest.ticks);
    if (!off)
        return;
    put_count(off, "ticks", interrupts->longest.ticks);
    put_scene(figures, off, &interrupts->longest.start);
}
