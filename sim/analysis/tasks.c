/* Keeps the rows, and gives each a name of its own. */
#include "sim/analysis/tasks.h"

const char *task_kind_name(TaskKind kind) {
    static const char *const names[] = {"thread", "job", "interrupt", "scheduler", "idle", "boot"};
    return names[kind];
}

char *name_unique(GHashTable *taken, const char *name) {
    unsigned uses = GPOINTER_TO_UINT(g_hash_table_lookup(taken, name)) + 1;
    g_hash_table_insert(taken, g_strdup(name), GUINT_TO_POINTER(uses));
    return uses == 1 ? g_strdup(name) : g_strdup_printf("%s#%u", name, uses);
}

void blame_clear(Blame *blame) { g_clear_pointer(&blame->held_by, g_array_unref); }

static void task_free(void *data) {
    Task *task = data;
    g_free(task->name);
    time_stats_clear(&task->run);
    stats_clear(&task->frame_ticks);
    stats_clear(&task->period_ticks);
    stats_clear(&task->wake_ticks);
    blame_clear(&task->worst_wake);
    g_free(task);
}

void tasks_init(Tasks *tasks) {
    *tasks = (Tasks){.rows = g_ptr_array_new_with_free_func(task_free),
                     .by_key = g_hash_table_new(NULL, NULL),
                     .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    /* A routine called `idle` must not take the name of the idle row. */
    for (TaskKind kind = TASK_SCHEDULER; kind <= TASK_BOOT; kind++)
        g_free(name_unique(tasks->names, task_kind_name(kind)));
}

void tasks_deinit(Tasks *tasks) {
    g_ptr_array_unref(tasks->rows);
    g_hash_table_unref(tasks->by_key);
    g_hash_table_unref(tasks->names);
}

static void *row_key(TaskKind kind, uint32_t key) { return GUINT_TO_POINTER(key << 3 | kind); }

Task *tasks_find(const Tasks *tasks, TaskKind kind, uint32_t key) {
    return g_hash_table_lookup(tasks->by_key, row_key(kind, key));
}

static Task *append(Tasks *tasks, TaskKind kind, char *name, int32_t entry) {
    Task *task = g_new(Task, 1);
    *task = (Task){.index = tasks->rows->len,
                   .kind = kind,
                   .name = name,
                   .entry = entry,
                   .stack_bytes = -1,
                   .c_stack_bytes = -1};
    g_ptr_array_add(tasks->rows, task);
    return task;
}

Task *tasks_shared(Tasks *tasks, TaskKind kind) {
    if (!tasks->shared[kind]) {
        const char *prefix = kind < TASK_SCHEDULER ? "other " : "";
        tasks->shared[kind] =
            append(tasks, kind, g_strconcat(prefix, task_kind_name(kind), NULL), -1);
    }
    return tasks->shared[kind];
}

G_GNUC_NO_INLINE Task *tasks_add(Tasks *tasks, TaskKind kind, uint32_t key, const char *name,
                                 int32_t entry) {
    if (tasks->rows->len >= TASK_LIMIT)
        return tasks_shared(tasks, kind);
    Task *task = append(tasks, kind, name_unique(tasks->names, name), entry);
    g_hash_table_insert(tasks->by_key, row_key(kind, key), task);
    return task;
}
