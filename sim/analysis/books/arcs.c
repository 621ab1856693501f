/* An instruction that calls several functions, or that several functions share, needs the table. */
#include "sim/analysis/books/arcs.h"

static guint hash_arc(const void *arc) {
    return (guint)(((const Arc *)arc)->key * 0x9E3779B97F4A7C15U >> 32);
}

void arcs_init(Arcs *arcs) {
    arcs->others = g_hash_table_new_full(hash_arc, g_int64_equal, g_free, NULL);
    arcs->all = g_ptr_array_new();
}

void arcs_deinit(Arcs *arcs) {
    g_hash_table_unref(arcs->others);
    g_ptr_array_unref(arcs->all);
}

G_GNUC_NO_INLINE static Arc *look_up_arc(Arcs *arcs, uint64_t key) {
    Arc model = {.key = key}, *arc = &arcs->at[arc_site(&model)];
    if (!arc->key) {
        *arc = model;
    } else if ((arc = g_hash_table_lookup(arcs->others, &model))) {
        return arc;
    } else {
        arc = g_memdup2(&model, sizeof model);
        g_hash_table_add(arcs->others, arc);
    }
    g_ptr_array_add(arcs->all, arc);
    return arc;
}

G_GNUC_NO_INLINE Arc *arcs_find_slowly(Arcs *arcs, uint64_t key) {
    Arc **recent = &arcs->recent[hash_arc(&(Arc){.key = key}) % G_N_ELEMENTS(arcs->recent)];
    if (!*recent || (*recent)->key != key)
        *recent = look_up_arc(arcs, key);
    return *recent;
}

void arcs_reset(Arcs *arcs) {
    for (guint i = 0; i < arcs->all->len; i++) {
        Arc *arc = arcs->all->pdata[i];
        *arc = (Arc){.key = arc->key};
    }
}
