/* Words a row of lost interrupts, and again whenever it gains a source. */
#include "sim/analysis/hazards/losses.h"

static const char unseen_advice[] =
    "Acknowledge only the sources that were served. The interrupt code of cc65's own library "
    "acknowledges all that are pending.";
static const char both_advice[] =
    "Acknowledge each source before serving it, and no other. The interrupt code of cc65's own "
    "library acknowledges all that are pending, and only at its end.";

static void append_sources(GString *text, const Machine *machine, unsigned sources) {
    while (sources) {
        g_string_append(text, machine->sources[__builtin_ctz(sources)].name);
        sources &= sources - 1;
        g_string_append(text, !sources ? "" : sources & (sources - 1) ? ", " : " and ");
    }
}

static void describe_losses(const Hazards *hazards, const Machine *machine, Hazard *row) {
    GString *text = g_string_new(NULL);
    g_autofree char *start = hazards_place(hazards, (uint16_t)row->subject);
    append_sources(text, machine, row->unseen);
    if (row->unseen)
        g_string_append_printf(text, " %s acknowledged unseen by the handler at %s%s",
                               row->unseen & (row->unseen - 1) ? "were" : "was", start,
                               row->refired ? ", and " : "");
    append_sources(text, machine, row->refired);
    if (row->refired && row->unseen)
        g_string_append(text, " fired again while still pending there");
    else if (row->refired)
        g_string_append_printf(text,
                               " fired again while still pending, as %s had interrupts off from %s",
                               row->first.task->name, start);
    if (row->unseen)
        row->advice = row->refired ? both_advice : unseen_advice;
    g_free(row->message);
    row->message = g_string_free(text, false);
}

void losses_refired(Hazards *hazards, const Machine *machine, unsigned sources, uint64_t times,
                    Scene scene) {
    times *= (unsigned)__builtin_popcount(sources);
    Hazard *row =
        times ? hazards_count(hazards, HAZARD_LOST_INTERRUPT, scene.pc, times, scene, NULL) : NULL;
    if (row && sources & ~row->refired) {
        row->refired |= sources;
        describe_losses(hazards, machine, row);
    }
}

void losses_unseen(Hazards *hazards, const Machine *machine, unsigned sources, uint16_t handler,
                   Scene scene) {
    Hazard *row = hazards_count(hazards, HAZARD_LOST_INTERRUPT, handler,
                                (unsigned)__builtin_popcount(sources), scene, NULL);
    if (row && sources & ~row->unseen) {
        row->unseen |= sources;
        describe_losses(hazards, machine, row);
    }
}

void losses_forgive(Hazards *hazards, uint64_t tick) {
    for (guint i = hazards->list->len; i-- > 0;) {
        const Hazard *row = &g_array_index(hazards->list, Hazard, i);
        if (row->kind == HAZARD_LOST_INTERRUPT && row->first.tick >= tick)
            g_array_remove_index(hazards->list, i);
    }
}
