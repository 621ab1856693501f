/* Keeps the facts from pass to pass. */
#include "sim/analysis/hindsight.h"

Hindsight *hindsight_new(void) {
    Hindsight *hindsight = g_new0(Hindsight, 1);
    hindsight->starts = g_hash_table_new(NULL, NULL);
    hindsight->yielders = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    hindsight->early_yields = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    return hindsight;
}

void hindsight_free(Hindsight *hindsight) {
    g_hash_table_unref(hindsight->starts);
    g_hash_table_unref(hindsight->yielders);
    g_hash_table_unref(hindsight->early_yields);
    g_clear_pointer(&hindsight->queues, g_array_unref);
    g_free(hindsight);
}

bool hindsight_spoil(Hindsight *hindsight, Spoilt how) {
    if (hindsight->frozen)
        hindsight->unsettled = true;
    else
        hindsight->spoilt = MAX(hindsight->spoilt, how);
    return !hindsight->frozen;
}

/* What a flow finds after it has gone astray is not to be believed. */
static bool can_learn(Hindsight *hindsight, Fact fact, Spoilt how) {
    bool astray = hindsight->spoilt > (fact == FACT_HOLDS ? SPOILT_FRAMES : SPOILT_BOOKS);
    return hindsight_spoil(hindsight, how) && !astray;
}

G_GNUC_NO_INLINE bool hindsight_learn(Hindsight *hindsight, Fact fact, uint16_t address,
                                      Spoilt how) {
    if (hindsight_knows(hindsight, fact, address))
        return false;
    if (can_learn(hindsight, fact, how))
        hindsight->facts[address] |= (uint16_t)fact;
    return true;
}

static void *start_key(uint16_t pc, uint16_t context) {
    return GUINT_TO_POINTER((guint)pc << 16 | context);
}

bool hindsight_starts(const Hindsight *hindsight, uint16_t pc, uint16_t context) {
    return hindsight_knows(hindsight, FACT_STARTS, pc) &&
           g_hash_table_contains(hindsight->starts, start_key(pc, context));
}

bool hindsight_learn_start(Hindsight *hindsight, uint16_t pc, uint16_t context) {
    if (hindsight_starts(hindsight, pc, context))
        return false;
    if (can_learn(hindsight, FACT_STARTS, SPOILT_WHOLLY)) {
        hindsight->facts[pc] |= FACT_STARTS;
        g_hash_table_add(hindsight->starts, start_key(pc, context));
    }
    return true;
}

G_GNUC_NO_INLINE Yielder *hindsight_yielder(Hindsight *hindsight, uint16_t entry) {
    Yielder *yielder = g_hash_table_lookup(hindsight->yielders, GUINT_TO_POINTER(entry));
    if (!yielder)
        g_hash_table_insert(hindsight->yielders, GUINT_TO_POINTER(entry),
                            yielder = g_new0(Yielder, 1));
    return yielder;
}

static gboolean is_wrapped(G_GNUC_UNUSED void *entry, void *yielder, G_GNUC_UNUSED void *unused) {
    return ((const Yielder *)yielder)->wrappers > 0 || ((const Yielder *)yielder)->is_shared;
}

bool hindsight_has_wrappers(const Hindsight *hindsight) {
    return g_hash_table_find(hindsight->yielders, is_wrapped, NULL);
}

G_GNUC_NO_INLINE void hindsight_learn_early_yield(Hindsight *hindsight, Tally end) {
    g_hash_table_add(hindsight->early_yields, g_memdup2(&end, sizeof end));
}

bool hindsight_yields_early(const Hindsight *hindsight, Tally end) {
    return g_hash_table_contains(hindsight->early_yields, &end);
}

void hindsight_begin_pass(Hindsight *hindsight, bool last) {
    /* These two describe the switches of threads that have now changed. */
    if (hindsight->spoilt > SPOILT_BOOKS) {
        g_hash_table_remove_all(hindsight->yielders);
        g_hash_table_remove_all(hindsight->early_yields);
    }
    hindsight->spoilt = SPOILT_NOT;
    hindsight->frozen = last;
    hindsight->unsettled = false;
}
