/* Each row belongs to the first value that it is seen with. A new thread may reuse the value of one
 * that has ended, so two rows have the same value if their entries differ. */
#include "sim/analysis/books/identities.h"

/* In a row's key, so that it is no thread's number. */
enum { ROW_BY_VALUE = 1 << 24 };

struct Identities {
    Tasks *tasks;
    const Symbols *symbols;
    bool by_value_alone; /* the threads start afresh at every switch */
    uint32_t value;
    GHashTable *rows;    /* by value and entry */
    GHashTable *claimed; /* those rows */
};

Identities *identities_new(Tasks *tasks, const Symbols *symbols, bool by_value_alone) {
    Identities identities = {tasks,
                             symbols,
                             by_value_alone,
                             0,
                             g_hash_table_new(NULL, NULL),
                             g_hash_table_new(NULL, NULL)};
    return g_memdup2(&identities, sizeof identities);
}

void identities_free(Identities *identities) {
    g_hash_table_unref(identities->rows);
    g_hash_table_unref(identities->claimed);
    g_free(identities);
}

void identities_note(Identities *identities, uint32_t value) { identities->value = value; }

static void *row_key_of(const Identities *identities, uint16_t entry) {
    return GUINT_TO_POINTER(identities->value << 16 | (identities->by_value_alone ? 0 : entry));
}

Task *identities_known_row(const Identities *identities, uint16_t entry) {
    return g_hash_table_lookup(identities->rows, row_key_of(identities, entry));
}

Task *identities_row(Identities *identities, Task *row) {
    uint16_t entry = (uint16_t)row->entry;
    Task *known = identities_known_row(identities, entry);
    if (known)
        return known;
    if (!g_hash_table_add(identities->claimed, row)) {
        g_autofree char *name = symbols_describe(identities->symbols, entry, NO_OVERLAY);
        row = tasks_add(identities->tasks, TASK_THREAD, ROW_BY_VALUE | identities->tasks->rows->len,
                        name, entry);
        g_hash_table_add(identities->claimed, row);
    }
    g_hash_table_insert(identities->rows, row_key_of(identities, entry), row);
    return row;
}
