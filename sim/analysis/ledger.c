#include "sim/analysis/ledger.h"

#include <string.h>

/* Enough for most runs. Pages that are not used cost nothing. */
enum { FIRST_CAPACITY = 1 << 15 };

void ledger_init(Ledger *ledger) {
    *ledger = (Ledger){.entries = g_new(Entry, FIRST_CAPACITY),
                       .entry_count = 1,
                       .entry_capacity = FIRST_CAPACITY,
                       .charges = g_new(Charge, FIRST_CAPACITY),
                       .charge_count = 1,
                       .charge_capacity = FIRST_CAPACITY,
                       .runs = g_ptr_array_new_with_free_func(g_free)};
    ledger->entries[0] = (Entry){0};
    ledger->charges[0] = (Charge){0};
}

void ledger_deinit(Ledger *ledger) {
    g_free(ledger->entries);
    g_free(ledger->charges);
    g_ptr_array_unref(ledger->runs);
}

G_GNUC_NO_INLINE void ledger_add_run(Ledger *ledger) {
    Run *run = g_new(Run, 1);
    g_ptr_array_add(ledger->runs, run);
    ledger_free_run(ledger, run);
}

G_GNUC_NO_INLINE void ledger_grow(Ledger *ledger, size_t charges) {
    if (ledger->charge_count + charges > ledger->charge_capacity) {
        ledger->charge_capacity = 2 * (ledger->charge_count + charges);
        ledger->charges = g_renew(Charge, ledger->charges, ledger->charge_capacity);
    }
    if (ledger->entry_count == ledger->entry_capacity) {
        ledger->entry_capacity *= 2;
        ledger->entries = g_renew(Entry, ledger->entries, ledger->entry_capacity);
    }
}

/* Adds an entry after number `index`, with the same label. */
static Entry *insert_after(Ledger *ledger, size_t index, Time start) {
    Entry *entry = ledger_append(ledger, start);
    if (G_LIKELY(entry - 1 == ledger->entries + index))
        return entry;
    for (; entry - 1 > ledger->entries + index; entry--)
        *entry = entry[-1];
    *entry = (Entry){.start = start, .run = entry[-1].run, .flags = entry[-1].flags};
    ledger->tallied += index < ledger->tallied;
    return entry;
}

size_t ledger_split(Ledger *ledger, Time moment) {
    size_t index = ledger->entry_count - 1;
    while (index && ledger->entries[index].start.ticks > moment.ticks)
        index--;
    if (ledger->entries[index].start.ticks >= moment.ticks)
        return index;
    /* A moment inside an instruction has no cycle of its own. */
    if (index + 1 < ledger->entry_count)
        moment.cycles = MIN(moment.cycles, ledger->entries[index + 1].start.cycles);
    moment.cycles = MAX(moment.cycles, ledger->entries[index].start.cycles);
    insert_after(ledger, index, moment);
    return index + 1;
}

G_GNUC_NO_INLINE static Time mark_past(Ledger *ledger, Time start, Time end) {
    size_t first = ledger_split(ledger, start);
    size_t last = ledger_split(ledger, end);
    Time own = time_sub(end, start);
    uint32_t outermost = ledger->entries[last].flags & LABEL_NESTING;
    while (last-- > first) {
        Entry *entry = ledger->entries + last;
        entry->flags |= LABEL_STILL;
        outermost = MIN(outermost, entry->flags & LABEL_NESTING);
        if ((entry->flags & LABEL_NESTING) > outermost)
            own = time_sub(own, time_sub(entry[1].start, entry->start));
    }
    return own;
}

Time ledger_mark_waiting(Ledger *ledger, Time start, Time end) {
    uint64_t latest = ledger_last(ledger)->start.ticks;
    if (G_UNLIKELY(latest > start.ticks || start.ticks == end.ticks))
        return mark_past(ledger, start, end);
    if (latest < start.ticks)
        ledger_append(ledger, start);
    ledger_append(ledger, end)[-1].flags |= LABEL_STILL;
    return time_sub(end, start);
}

void ledger_mark_switch(Ledger *ledger, Run *run, uint32_t label, Time start) {
    for (size_t i = ledger_split(ledger, start); i < ledger->entry_count; i++) {
        Entry *entry = &ledger->entries[i];
        if ((entry->flags & (LABEL_THREAD | LABEL_NESTING)) == label &&
            (!(entry->flags & LABEL_STILL) || entry->run->task == run->task)) {
            entry->run = run;
            entry->flags = (entry->flags & ~(uint32_t)LABEL_IDLE) | LABEL_SWITCHING;
        }
    }
}

static void tally(Ledger *ledger, size_t until) {
    for (; ledger->tallied < until; ledger->tallied++) {
        const Entry *entry = ledger->entries + ledger->tallied;
        uint64_t ticks = entry[1].start.ticks - entry->start.ticks;
        if (entry->flags & LABEL_WAITING)
            ledger->spare.waiting += ticks;
        else if (entry->flags & LABEL_BACKGROUND)
            ledger->spare.background += ticks;
    }
}

Spare ledger_end_frame(Ledger *ledger, Time moment, bool presented) {
    size_t index = ledger_split(ledger, moment);
    Entry *entry = insert_after(ledger, index, ledger->entries[index].start);
    entry->frame_end = presented ? FRAME_ENDS_PRESENTED : FRAME_ENDS;
    tally(ledger, index + 1);
    return ledger->spare;
}

void ledger_release(Ledger *ledger, size_t entry, size_t charge) {
    tally(ledger, entry);
    ledger->entry_count -= entry;
    ledger->tallied -= entry;
    memmove(ledger->entries, ledger->entries + entry, ledger->entry_count * sizeof(Entry));
    ledger->charge_count -= charge - 1;
    memmove(ledger->charges, ledger->charges + charge - 1, ledger->charge_count * sizeof(Charge));
}
