/* An entry is what an indexed or pointer store has left in a slot. A load takes it, and the next
 * dispatch serves it, just as the books will have it when they measure the queue. */
#include "sim/analysis/inference/trial.h"

#include "sim/analysis/taps/probes.h"
#include "sim/cpu/instructions.h"

/* Writes are watched this far on each side of a slot that has been read. */
enum { FIRST_MARGIN = 256, LATER_MARGIN = 16 };

/* A load cannot pass with fewer entries served, and has had its chance with that many. */
enum { FEWEST_ENTRIES = 3, AMPLE_ENTRIES = 32 };

typedef struct {
    Site site;
    uint64_t writes, served[SLICE_LOADS];
} StoreSite;

typedef struct {
    uint64_t written;  /* when it last was; 0 if that is not known */
    StoreSite *writer; /* NULL for a plain store */
    bool in_interrupt;
    uint64_t taken[SLICE_LOADS];      /* when each load last took it, or 0 */
    uint64_t superseded[SLICE_LOADS]; /* ... and when it next took another, or 0 */
} Slot;

typedef enum { HOLDS_NOTHING, HOLDS_STALE, HOLDS_UNKNOWN, HOLDS_ENTRY } SlotState;

/* One load, and what has come of the values that it read. */
typedef struct {
    Site site;
    bool refuted;
    SlotState holds;
    StoreSite *writer; /* of the entry that it holds */
    Slot *last, *first_of_burst;
    uint64_t last_take;
    uint64_t dispatches, unknown; /* that followed it; ... with a slot from before the trial */
    uint64_t entries;             /* that it took */
    uint64_t moved;               /* ... and were not put into the slot that had just been served */
    uint64_t waited;              /* ... and came from an interrupt, or from long before */
    uint64_t bursts, restarts;    /* ... and found no other waiting; ... in the first one's slot */
    uint64_t ages;
} Candidate;

typedef struct {
    Cpu *cpu;
    Sites sites;
    Site dispatch;
    Candidate candidates[SLICE_LOADS];
    unsigned count, margin;
    bool in_interrupt;
    GHashTable *slots, *writers;
    Tally last;
    uint64_t now; /* in half cycles, so that a load comes after the store just before it */
} Trial;

static void watch_around(Trial *trial, uint16_t slot) {
    unsigned start = slot - MIN(slot, trial->margin);
    cpu_trap(trial->cpu, (uint16_t)start, slot + trial->margin + 1 - start, WATCH_WRITE | WATCH_TAP,
             true);
}

static void *member(GHashTable *table, uint64_t key, size_t size) {
    void *value = g_hash_table_lookup(table, &key);
    if (!value)
        g_hash_table_insert(table, g_memdup2(&key, sizeof key), value = g_malloc0(size));
    return value;
}

/* Leaves Y in the `marks` of each load and store. After a store, only its pointer can tell. */
static void tap_access(void *context, TapReason reason, uint16_t address) {
    Cpu *cpu = ((Trial *)context)->cpu;
    if (reason == TAP_EXECUTE) {
        Record *load = cpu_append(cpu, LOG_RELEASE);
        load->target = probes_slot(cpu, ((Trial *)context)->sites.machine->model);
        load->marks = cpu->y;
    } else if (reason == TAP_WRITTEN) {
        Record *store = cpu->log.next - 1;
        store->marks = (uint8_t)(address - cpu->memory[cpu->memory[store->pc + 1]]);
    }
}

static void note_write(Trial *trial, const Record *record) {
    Opcode opcode = opcode_describe(trial->sites.machine->model, trial->cpu->memory[record->pc]);
    Slot *slot = member(trial->slots, record->target, sizeof *slot);
    slot->written = trial->now;
    slot->in_interrupt = trial->in_interrupt;
    slot->writer = NULL;
    if (opcode.kind != KIND_STORE || opcode.mode == MODE_ZP || opcode.mode == MODE_ABS)
        return;
    Site site = sites_at(&trial->sites, record->pc, record->marks);
    slot->writer = member(trial->writers, site, sizeof(StoreSite));
    slot->writer->site = site;
    slot->writer->writes++;
}

static void count_entry(const Trial *trial, Candidate *load, Slot *slot, unsigned i) {
    bool overlaps = slot->written < load->last_take;
    load->entries++;
    load->ages += trial->now - slot->written;
    load->moved += !slot->taken[i] || (slot->superseded[i] && slot->superseded[i] < slot->written);
    load->waited += (slot->in_interrupt && !trial->in_interrupt) ||
                    trial->now - slot->written > 2 * SLICE_CYCLES;
    if (overlaps)
        return;
    load->first_of_burst = load->first_of_burst ?: slot;
    load->bursts++;
    load->restarts += slot == load->first_of_burst;
}

static void note_load(Trial *trial, unsigned i, uint16_t address) {
    Candidate *load = &trial->candidates[i];
    Slot *slot = member(trial->slots, address, sizeof *slot);
    if (slot->taken[i] > slot->written) {
        load->holds = MAX(load->holds, HOLDS_STALE);
        return;
    }
    if (!slot->taken[i])
        watch_around(trial, address);
    if (slot->writer)
        count_entry(trial, load, slot, i);
    load->holds = slot->writer ? HOLDS_ENTRY : slot->written ? HOLDS_STALE : HOLDS_UNKNOWN;
    load->writer = slot->writer;
    if (load->last)
        load->last->superseded[i] = trial->now;
    load->last = slot;
    load->last_take = slot->taken[i] = trial->now;
    slot->superseded[i] = 0;
}

static void note_dispatch(Trial *trial) {
    for (unsigned i = 0; i < trial->count; i++) {
        Candidate *load = &trial->candidates[i];
        load->dispatches += load->holds != HOLDS_NOTHING;
        load->unknown += load->holds == HOLDS_UNKNOWN;
        if (load->holds == HOLDS_ENTRY)
            load->writer->served[i]++;
        load->holds = HOLDS_NOTHING;
    }
}

static void try_record(void *context, const Record *record) {
    Trial *trial = context;
    trial->now = (trial->now & ~UINT64_C(1)) + 2 * tally_cycles(record->end - trial->last) +
                 (record->kind == LOG_RELEASE);
    trial->last = record->end;
    if (record->kind == LOG_WRITE) {
        note_write(trial, record);
    } else if (record->kind == LOG_RELEASE) {
        Site site = sites_at(&trial->sites, record->pc, record->marks);
        for (unsigned i = 0; i < trial->count; i++)
            if (trial->candidates[i].site == site && !trial->candidates[i].refuted)
                note_load(trial, i, record->target);
    } else if (record->kind == LOG_INTERRUPT || record->kind == LOG_RTI) {
        trial->in_interrupt = record->kind == LOG_INTERRUPT;
    } else if (record->kind < LOG_RTI && record->pc == site_pc(trial->dispatch) &&
               (!site_after(trial->dispatch) ||
                sites_at(&trial->sites, record->pc, record->marks) == trial->dispatch)) {
        note_dispatch(trial);
    }
    sites_follow(&trial->sites, record);
}

/* A store posts if most of what it writes is served, unlike one that loads or clears memory.
 * Returns how many entries such stores account for, and adds them to `posts` unless it is NULL. */
static uint64_t count_served(const Trial *trial, unsigned i, GArray *posts) {
    uint64_t served = 0;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, trial->writers);
    for (StoreSite *writer; g_hash_table_iter_next(&iterator, NULL, (void **)&writer);) {
        if (2 * writer->served[i] < writer->writes)
            continue;
        served += writer->served[i];
        if (posts)
            g_array_append_val(posts, writer->site);
    }
    return served;
}

static bool is_most(uint64_t part, uint64_t whole) { return 10 * part >= 9 * whole; }

/* A state machine writes the slot that was just served, and scratch memory never holds two entries
 * or keeps one for long. */
static bool passes(const Candidate *load, uint64_t served) {
    return served >= FEWEST_ENTRIES && is_most(served, load->dispatches - load->unknown) &&
           4 * load->moved >= load->entries &&
           (load->bursts < load->entries || 4 * load->waited >= load->entries);
}

/* Refutes the loads that cannot explain the suspect's `runs`. Of those that pass, returns the one
 * with most entries, and then the one whose entries were written last; or -1. */
static int judge(Trial *trial, uint64_t runs) {
    int best = -1;
    uint64_t most = 0;
    for (unsigned i = 0; i < trial->count; i++) {
        Candidate *load = &trial->candidates[i];
        uint64_t served = count_served(trial, i, NULL), known = load->dispatches - load->unknown;
        uint64_t fresh = MIN(load->entries, known);
        load->refuted |= !is_most(load->dispatches, runs) || !is_most(fresh, known) ||
                         (known >= AMPLE_ENTRIES && !passes(load, served));
        if (!load->refuted && passes(load, served) &&
            (served > most || (served == most && load->ages < trial->candidates[best].ages))) {
            best = (int)i;
            most = served;
        }
    }
    return best;
}

static bool has_hope(const Trial *trial) {
    for (unsigned i = 0; i < trial->count; i++)
        if (!trial->candidates[i].refuted)
            return true;
    return false;
}

static Trial *trial_new(Machine *machine, Site dispatch, unsigned margin) {
    Trial trial = {&machine->cpu,
                   {.machine = machine},
                   dispatch,
                   .margin = margin,
                   .slots = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free),
                   .writers = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free),
                   .last = cpu_tally(&machine->cpu),
                   .now = 1};
    return g_memdup2(&trial, sizeof trial);
}

static void trial_free(Trial *trial) {
    g_hash_table_unref(trial->slots);
    g_hash_table_unref(trial->writers);
    g_free(trial);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trial, trial_free)

static void add_candidate(Trial *trial, Site site) {
    trial->candidates[trial->count++].site = site;
    cpu_trap(trial->cpu, site_pc(site), 1, WATCH_EXECUTE, true);
}

static bool confirm(Rerun *rerun, const Trial *first, Finding *finding) {
    rerun_seek(rerun, 0);
    g_autoptr(Trial) trial = trial_new(rerun_machine(rerun), first->dispatch, LATER_MARGIN);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, first->slots);
    for (void *address, *slot; g_hash_table_iter_next(&iterator, &address, &slot);)
        for (unsigned i = 0; i < first->count; i++)
            if (((Slot *)slot)->taken[i] && !first->candidates[i].refuted)
                watch_around(trial, (uint16_t) * (uint64_t *)address);
    for (unsigned i = 0; i < first->count; i++)
        if (passes(&first->candidates[i], count_served(first, i, NULL)))
            add_candidate(trial, first->candidates[i].site);
    rerun_read(rerun, UINT64_MAX, (RerunReader){trial, try_record, tap_access});
    int best = judge(trial, 0);
    if (best < 0)
        return false;
    const Candidate *load = &trial->candidates[best];
    *finding = (Finding){load->site, trial->dispatch, array_of(Site),
                         .may_be_buffer = load->bursts > 1 && load->restarts == load->bursts};
    finding->unexplained =
        load->dispatches - load->unknown - count_served(trial, (unsigned)best, finding->posts);
    return true;
}

bool trial_run(Rerun *rerun, const Suspect *suspect, const Slice *slice, Finding *finding) {
    g_autoptr(Trial) trial = trial_new(rerun_machine(rerun), slice->dispatch, FIRST_MARGIN);
    for (unsigned i = 0; i < slice->count; i++) {
        add_candidate(trial, slice->loads[i].site);
        note_load(trial, i, slice->loads[i].slot);
    }
    note_dispatch(trial);
    for (unsigned moment = 1; moment < SUSPECT_MOMENTS && has_hope(trial); moment++) {
        uint64_t runs = MIN(1U << moment, suspect->count);
        bool is_last = runs == suspect->count;
        rerun_read(rerun, (is_last ? suspect->last_cycle : suspect->cycles[moment]) + 1,
                   (RerunReader){trial, try_record, tap_access});
        if (judge(trial, runs - 1) >= 0 && (is_last || runs >= AMPLE_ENTRIES))
            return confirm(rerun, trial, finding);
        if (is_last)
            break;
    }
    return false;
}
