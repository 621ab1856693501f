/* Spends a page's room on chunks of spans and on stretches' stints. */
#include "cmd/report/excerpt.h"

enum { ENTRY_BYTES = 24 }; /* for the numbers and the punctuation around each */

typedef struct {
    Excerpt excerpt;
    const GArray *chunks, *stretches;
    uint64_t room;
} Chooser;

static const Chunk *chunk_at(const Chooser *chooser, guint index) {
    return &g_array_index(chooser->chunks, Chunk, index);
}

static const Stretch *stretch_at(const Chooser *chooser, guint index) {
    return &g_array_index(chooser->stretches, Stretch, index);
}

/* The first of a list that ends after a tick, or else the last. `end` is an offset into each. */
static guint find_tick(const GArray *list, size_t end, uint64_t tick) {
    size_t size = g_array_get_element_size((GArray *)list);
    guint low = 0, high = MAX(list->len, 1) - 1;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (G_STRUCT_MEMBER(uint64_t, list->data + middle * size, end) > tick)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void buy(Chooser *chooser, bool *is_kept, Extent extent) {
    if (*is_kept || !extent.size || extent.size + ENTRY_BYTES > chooser->room)
        return;
    *is_kept = true;
    chooser->room -= extent.size + ENTRY_BYTES;
}

/* A span is sent some time after its end, so the next chunk is kept too. */
static void keep_spans(Chooser *chooser, uint64_t from, uint64_t until) {
    guint last = find_tick(chooser->chunks, offsetof(Chunk, end_ticks), until) + 1;
    for (guint i = find_tick(chooser->chunks, offsetof(Chunk, end_ticks), from);
         i <= last && i < chooser->chunks->len; i++)
        buy(chooser, &chooser->excerpt.chunks[i], chunk_at(chooser, i)->extent);
}

static void keep_stretch(Chooser *chooser, guint index) {
    if (index >= chooser->stretches->len)
        return;
    const Stretch *stretch = stretch_at(chooser, index);
    buy(chooser, &chooser->excerpt.stretches[index], stretch->stints);
    keep_spans(chooser, stretch->start_ticks, stretch->end_ticks);
}

static void list_moments(const cJSON *node, GArray *ticks) {
    double tick = figure_number(node, "tick");
    if (!isnan(tick))
        g_array_append_vals(ticks, &(uint64_t){(uint64_t)tick}, 1);
    for (const cJSON *child = node->child; child; child = child->next)
        list_moments(child, ticks);
}

static void keep_moments(Chooser *chooser, const cJSON *linked) {
    g_autoptr(GArray) ticks = g_array_new(false, false, sizeof(uint64_t));
    list_moments(linked, ticks);
    const uint64_t *tick = (const uint64_t *)ticks->data;
    for (guint i = 0; i < ticks->len; i++)
        keep_spans(chooser, tick[i], tick[i]);
    keep_stretch(chooser, chooser->stretches->len - 1);
    for (guint after = 0; after < 2; after++) /* a frame lies across two pictures */
        for (guint i = 0; i < ticks->len; i++)
            keep_stretch(chooser, after + find_tick(chooser->stretches,
                                                    offsetof(Stretch, end_ticks), tick[i]));
}

static gint compare_work(const void *left, const void *right) {
    const Stretch *a = *(Stretch *const *)left, *b = *(Stretch *const *)right;
    return (a->work_ticks < b->work_ticks) - (a->work_ticks > b->work_ticks);
}

static void keep_late(Chooser *chooser, uint64_t interval) {
    g_autoptr(GPtrArray) late = g_ptr_array_new();
    for (guint i = 0; i < chooser->stretches->len; i++) {
        const Stretch *stretch = stretch_at(chooser, i);
        if (stretch->picture && stretch->frames > interval && stretch->stints.size)
            g_ptr_array_add(late, (void *)stretch);
    }
    g_ptr_array_sort(late, compare_work);
    for (guint i = 0; i < late->len; i++) {
        guint index = (guint)((const Stretch *)late->pdata[i] - stretch_at(chooser, 0));
        if (stretch_at(chooser, index)->stints.size < chooser->room)
            keep_stretch(chooser, index);
    }
}

Excerpt excerpt_choose(const Recording *recording, const GArray *chunks, const cJSON *linked,
                       uint64_t interval, uint64_t room) {
    const GArray *stretches = recording_stretches(recording);
    Chooser chooser = {
        {g_new0(bool, chunks->len), g_new0(bool, stretches->len)}, chunks, stretches, room};
    keep_moments(&chooser, linked);
    keep_late(&chooser, interval);
    chooser.room = MIN(chooser.room, PLAIN_DETAIL_BYTES);
    for (guint i = 0; i < stretches->len && stretch_at(&chooser, i)->stints.size < chooser.room;
         i++)
        keep_stretch(&chooser, i);
    return chooser.excerpt;
}

void excerpt_clear(Excerpt *excerpt) {
    g_free(excerpt->chunks);
    g_free(excerpt->stretches);
}
