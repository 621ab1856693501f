/* Takes each switch's samples. */
#include "sim/analysis/books/switches.h"

static void path_free(void *path) {
    stats_clear(&((Path *)path)->cycles);
    g_free(path);
}

void switches_init(Switches *switches, const Window *window) {
    *switches = (Switches){.window = window,
                           .paths = g_ptr_array_new_with_free_func(path_free),
                           .path_index = g_hash_table_new(NULL, NULL),
                           .yields = g_array_new(false, true, sizeof(uint64_t))};
}

void switches_deinit(Switches *switches) {
    time_stats_clear(&switches->preempt);
    time_stats_clear(&switches->yield);
    g_ptr_array_unref(switches->paths);
    g_hash_table_unref(switches->path_index);
    g_array_unref(switches->yields);
}

/* NULL once there are too many. */
G_GNUC_NO_INLINE static Path *look_up_path(Switches *switches, const Task *from, const Task *to) {
    void *key = GUINT_TO_POINTER(from->index * TASK_ROOM + to->index);
    Path *path = g_hash_table_lookup(switches->path_index, key);
    if (!path && switches->paths->len < PATH_LIMIT) {
        path = g_memdup2(&(Path){.from = from, .to = to}, sizeof(Path));
        g_ptr_array_add(switches->paths, path);
        g_hash_table_insert(switches->path_index, key, path);
    }
    switches->lacks_paths |= !path;
    return path;
}

static Path *find_path(Switches *switches, const Task *from, const Task *to) {
    const size_t side = G_N_ELEMENTS(switches->recent_paths);
    Path **recent = &switches->recent_paths[from->index % side][to->index % side];
    if (G_UNLIKELY(!*recent || (*recent)->from != from || (*recent)->to != to))
        *recent = look_up_path(switches, from, to);
    return *recent;
}

void switches_add(Switches *switches, const Switch *one) {
    if (!window_has(switches->window, one->start_tick))
        return;
    time_stats_add(one->preempts ? &switches->preempt : &switches->yield, one->cost,
                   one->start_tick);
    Path *path = find_path(switches, one->from, one->to);
    if (path)
        stats_add(&path->cycles, one->cost.cycles, one->start_tick);
    if (!one->preempts) {
        if (G_UNLIKELY(one->routine >= switches->yields->len))
            g_array_set_size(switches->yields, one->routine + 1);
        g_array_index(switches->yields, uint64_t, one->routine)++;
    }
    window_span(switches->window, (Span){SPAN_SWITCH, one->to->index, one->from->index, 0,
                                         one->span_tick, one->end_tick, one->cost.cycles});
}

uint32_t switches_routine(const Switches *switches) {
    const uint64_t *yields = (const uint64_t *)switches->yields->data;
    uint32_t most = 0;
    for (uint32_t id = 1; id < switches->yields->len; id++)
        most = yields[id] > yields[most] ? id : most;
    return most;
}
