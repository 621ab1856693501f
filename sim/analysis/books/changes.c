/* The memory that a cell's history takes does not grow with the run. */
#include "sim/analysis/books/changes.h"

void changes_init(Changes *changes, size_t count, const Window *window) {
    *changes = (Changes){window, g_new(CellHistory, count), count, 0};
    for (size_t i = 0; i < count; i++)
        changes->cells[i] =
            (CellHistory){0, array_of(Change), g_ptr_array_new_with_free_func(g_free),
                          g_hash_table_new(NULL, NULL)};
}

void changes_deinit(Changes *changes) {
    for (size_t i = 0; i < changes->count; i++) {
        g_array_unref(changes->cells[i].kept);
        g_ptr_array_unref(changes->cells[i].authors);
        g_hash_table_unref(changes->cells[i].by_key);
    }
    g_free(changes->cells);
}

static void count_author(CellHistory *cell, const Change *change) {
    guint place = change->changer == CHANGER_CPU    ? change->scene.pc
                  : change->changer == CHANGER_SUZY ? change->sprite
                                                    : 0;
    void *key = GUINT_TO_POINTER((change->scene.task->index * 4 + change->changer) << 16 | place);
    Author *author = g_hash_table_lookup(cell->by_key, key);
    if (!author) {
        author = g_memdup2(&(Author){*change, 0}, sizeof *author);
        g_ptr_array_add(cell->authors, author);
        g_hash_table_insert(cell->by_key, key, author);
    }
    author->count++;
}

static Change *place_of_change(const CellHistory *cell, uint64_t number) {
    return &g_array_index(cell->kept, Change,
                          number < CHANGES_KEPT ? number : CHANGES_KEPT + number % CHANGES_KEPT);
}

void changes_take(Changes *changes, const Record *record, Scene scene) {
    if (!window_has(changes->window, scene.tick))
        return;
    /* How a list is divided among sleeps is the machine's affair. */
    if (record->value == CHANGER_SUZY && changes->drawing_tick)
        scene.tick = changes->drawing_tick;
    CellHistory *cell = &changes->cells[record->target];
    Change change = {scene, (uint16_t)record->data, (uint16_t)(record->data >> 16), record->value};
    if (cell->count < 2 * (uint64_t)CHANGES_KEPT)
        g_array_set_size(cell->kept, cell->kept->len + 1);
    *place_of_change(cell, cell->count++) = change;
    count_author(cell, &change);
}

const Change *changes_kept(const CellHistory *cell, guint index) {
    return place_of_change(cell,
                           index < CHANGES_KEPT ? index : cell->count - cell->kept->len + index);
}
