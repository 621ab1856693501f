/* Keeps the calls with the highest totals, and as many as the remaining room allows. */
#include "cmd/report/digest.h"

#include "cmd/report/figures.h"
#include "cmd/report/varint.h"

enum { DIGEST_BYTES = 5000 * 1000, FEWEST_CALLS = 6, USUAL_CALL_BYTES = 5, GRADES = 256 };

/* A task or a call, in the stretch at hand. */
typedef struct {
    uint32_t above; /* its caller in the same task, or else that task; a task's is itself */
    uint64_t total;
    uint64_t ticks[2]; /* work and waiting */
} Holder;

typedef struct {
    uint32_t task_count, count;
    Holder *holders;
    uint32_t *places; /* of holders, by twice a context, plus 1 for its switches */
    uint64_t *marks;  /* a bit for each holder that has a total */
    uint32_t *active; /* those, in order */
    uint32_t active_count;
    GByteArray *entries;
} Digester;

static Digester digester_make(const Report *report) {
    const CallNode *calls = (const CallNode *)report->calls->data;
    uint32_t tasks = figure_length(report->figures, "tasks"), count = tasks + report->calls->len;
    uint32_t contexts = report->calls->len ? calls[report->calls->len - 1].context + 1 : 1;
    Digester digester = {tasks,
                         count,
                         g_new0(Holder, count),
                         g_new0(uint32_t, 2 * (size_t)contexts),
                         g_new0(uint64_t, count / 64 + 1),
                         g_new(uint32_t, count),
                         0,
                         g_byte_array_new()};
    for (uint32_t task = 0; task < tasks; task++)
        digester.holders[task].above = task;
    for (uint32_t i = 0; i < report->calls->len; i++) {
        const CallNode *call = &calls[i];
        bool is_inner = call->parent != NO_PARENT && calls[call->parent].task == call->task;
        digester.holders[tasks + i].above = is_inner ? tasks + (uint32_t)call->parent : call->task;
        uint32_t *place = &digester.places[2 * (size_t)call->context];
        place[0] = place[0] ? place[0] : tasks + i;
        place[1] = tasks + i;
    }
    return digester;
}

static void digester_clear(Digester *digester) {
    g_free(digester->holders);
    g_free(digester->places);
    g_free(digester->marks);
    g_free(digester->active);
    g_byte_array_unref(digester->entries);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Digester, digester_clear)

static void take_sums(Digester *digester, const uint8_t *in, const uint8_t *end) {
    while (in < end) {
        uint64_t key = varint_take(&in), kind = key & STINT_KIND_MASK;
        uint32_t place = digester->places[2 * (key >> STINT_SHIFT) + (kind == STINT_SWITCH)];
        digester->holders[place].ticks[kind == STINT_WAIT] += varint_take(&in);
        for (; !(digester->marks[place / 64] >> place % 64 & 1);
             place = digester->holders[place].above)
            digester->marks[place / 64] |= (uint64_t)1 << place % 64;
    }
    digester->active_count = 0;
    for (uint32_t word = 0; word <= digester->count / 64; word++)
        for (uint64_t *bits = &digester->marks[word]; *bits; *bits &= *bits - 1)
            digester->active[digester->active_count++] =
                word * 64 + (uint32_t)__builtin_ctzll(*bits);
}

/* Rises with the total, in four steps for each doubling. */
static unsigned grade_of(uint64_t total) {
    unsigned shift = g_bit_storage(total | 4) - 3;
    return 4 * shift + (unsigned)(total >> shift);
}

/* Returns how many calls remain, which is `most` at most. */
static uint32_t fold_small_calls(Digester *digester, uint64_t most, bool *is_cut) {
    uint32_t counts[GRADES] = {0}, kept = 0, index = digester->active_count;
    for (; index && digester->active[index - 1] >= digester->task_count; index--) {
        Holder *call = &digester->holders[digester->active[index - 1]];
        call->total += call->ticks[0] + call->ticks[1];
        digester->holders[call->above].total += call->total;
        counts[grade_of(call->total)]++;
    }
    unsigned least = GRADES;
    while (least && kept + counts[least - 1] <= most)
        kept += counts[--least];
    *is_cut = least;
    for (uint32_t i = digester->active_count; i > index; i--) {
        Holder *call = &digester->holders[digester->active[i - 1]];
        if (grade_of(call->total) >= least)
            continue;
        for (size_t use = 0; use < 2; use++) {
            digester->holders[call->above].ticks[use] += call->ticks[use];
            call->ticks[use] = 0;
        }
    }
    return kept;
}

static void put_entries(Digester *digester, GByteArray *out) {
    uint8_t *start =
        g_byte_array_set_size(digester->entries, digester->active_count * 4 * VARINT_BYTES + 1)
            ->data;
    uint8_t *end = start;
    uint32_t previous = 0, count = 0;
    for (uint32_t i = 0; i < digester->active_count; i++) {
        Holder *holder = &digester->holders[digester->active[i]];
        for (uint32_t use = 0; use < 2; use++) {
            uint32_t slot = 2 * digester->active[i] + use;
            if (!holder->ticks[use])
                continue;
            end = varint_put(varint_put(end, slot - previous), holder->ticks[use]);
            previous = slot;
            count++;
        }
        *holder = (Holder){.above = holder->above};
    }
    varint_append(out, count);
    g_byte_array_append(out, start, (guint)(end - start));
}

GByteArray *digest_make(const Recording *recording, const Report *report, GError **error) {
    const GArray *stretches = recording_stretches(recording);
    g_auto(Digester) digester = digester_make(report);
    g_autoptr(GByteArray) out = g_byte_array_new();
    uint64_t calls = 0, picture = 0;
    for (guint i = 0; i < stretches->len; i++) {
        const Stretch *stretch = &g_array_index(stretches, Stretch, i);
        const uint8_t *sums = spool_read(recording_spool(recording), stretch->sums, error);
        if (!sums)
            return NULL;
        uint64_t room = (DIGEST_BYTES - MIN(out->len, DIGEST_BYTES)) / (stretches->len - i);
        uint64_t most = room * (calls + 1) / (out->len + USUAL_CALL_BYTES);
        bool is_cut;
        take_sums(&digester, sums, sums + stretch->sums.size);
        calls += MAX(fold_small_calls(&digester, MAX(most, FEWEST_CALLS), &is_cut), 1);
        uint64_t head[] = {stretch->end_ticks - stretch->start_ticks, stretch->work_ticks,
                           stretch->picture - picture, stretch->frames, is_cut};
        for (size_t n = 0; n < G_N_ELEMENTS(head); n++)
            varint_append(out, head[n]);
        put_entries(&digester, out);
        picture = stretch->picture;
    }
    return g_steal_pointer(&out);
}
