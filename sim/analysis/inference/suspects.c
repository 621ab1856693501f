/* Counts each suspect's runs, and remembers when a few of them were. */
#include "sim/analysis/inference/suspects.h"

enum { FEWEST_RUNS = 4 };

static Suspect *find_suspect(Suspects *suspects, uint16_t pc, const uint16_t sites[static 2]) {
    for (unsigned hash = pc + 31U * sites[0] + 173U * sites[1];; hash++) {
        Suspect **place = &suspects->table[hash % G_N_ELEMENTS(suspects->table)], *found = *place;
        if (found &&
            (found->pc != pc || found->sites[0] != sites[0] || found->sites[1] != sites[1]))
            continue;
        if (found || suspects->count == SUSPECT_LIMIT)
            return found;
        *place = &suspects->list[suspects->count++];
        **place = (Suspect){.pc = pc, .sites = {sites[0], sites[1]}};
        return *place;
    }
}

void suspects_notice(Suspects *suspects, const Record *record, uint16_t target,
                     const uint16_t sites[static 2]) {
    if (suspects->explained) {
        suspects->explained = false;
        return;
    }
    Suspect *suspect = find_suspect(suspects, record->pc, sites);
    if (!suspect) {
        suspects->crowded = true;
        return;
    }
    if (!suspect->count++)
        suspect->target = target;
    suspect->varies |= target != suspect->target;
    if (suspect->count > 1U << (SUSPECT_MOMENTS - 1))
        return;
    suspect->last_cycle = suspects->cycle + tally_cycles(record->start - suspects->moment);
    if (!(suspect->count & (suspect->count - 1)))
        suspect->cycles[g_bit_nth_msf(suspect->count, -1)] = suspect->last_cycle;
}

bool suspects_is_likely(const Suspects *suspects, const Suspect *suspect) {
    bool varies = false;
    for (const Suspect *other = suspects->list; other < suspects->list + suspects->count; other++)
        if (other->pc == suspect->pc && other->sites[0] == suspect->sites[0])
            varies |= other->varies || other->target != suspect->target;
    return varies && suspect->count >= FEWEST_RUNS;
}

bool suspects_want(const Suspects *suspects, uint64_t from_cycle, uint64_t to_cycle) {
    for (unsigned i = 0; i < suspects->count; i++) {
        uint64_t start = suspect_slice_start(&suspects->list[i], 0);
        if (start > from_cycle && start <= to_cycle)
            return true;
    }
    return false;
}
