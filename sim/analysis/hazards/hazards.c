/* Names the kinds of hazard, and keeps those that a run has raised. */
#include "sim/analysis/hazards/hazards.h"

#include <string.h>

/* The widest number, and the most code that works on one in a go. */
enum { VARIABLE_BYTES = 4, STRETCH_BYTES = 64 };

/* Addresses at which a kind of hazard is accepted. */
typedef struct {
    HazardKind kind;
    unsigned first, bytes;
} Pardon;

static const struct {
    const char *name, *advice;
} kinds[] = {
    [HAZARD_UNACKNOWLEDGED_INTERRUPT] = {"unacknowledged-interrupt",
                                         "Clear the source's bit in INTRST before returning. For "
                                         "the UART, first remove or disable the cause."},
    [HAZARD_LOST_INTERRUPT] =
        {"lost-interrupt",
         "Keep handlers and stretches with interrupts off shorter than the period."},
    [HAZARD_STACK_OVERFLOW] = {"stack-overflow",
                               "Give the task a larger stack, with room for the deepest "
                               "interrupt, or nest calls less deeply."},
    [HAZARD_SHARED_ZERO_PAGE] =
        {"shared-zero-page", "Give each task cells of its own, or save and restore them: all of "
                             "cc65's zero page and jmpvec around a handler or a thread in C. Call "
                             "a routine with static variables from one task at a time."},
    [HAZARD_LOST_UPDATE] =
        {"lost-update", "Mask interrupts or hold a lock from the read to the store, change the "
                        "cell with one instruction such as INC, or let only one task write it."},
    [HAZARD_TORN_ACCESS] = {"torn-access",
                            "Mask interrupts or hold a lock from the first byte to the last, or "
                            "read the value until it comes out the same twice."},
    [HAZARD_HEAP_DAMAGE] = {"heap-damage",
                            "Claim a larger block or write less into it, and leave the pointer "
                            "that owns a block alone until the block is released."},
    [HAZARD_DEADLOCK] = {"deadlock", "Take locks in the same order in every thread."},
    [HAZARD_EEPROM_BUSY] = {"eeprom-busy", "After each write, select the chip and wait for its "
                                           "output to go high before the next command."},
    [HAZARD_REENTERED_HANDLER] = {"reentered-handler",
                                  "Acknowledge the source before the handler's CLI."},
    [HAZARD_INTERRUPTED_MATH] = {"interrupted-math",
                                 "Hold off other users of the math unit, and drawing, from the "
                                 "first operand until the result is read."},
    [HAZARD_INTERRUPTED_CART] = {"interrupted-cart",
                                 "Hold a lock on the cart during a load, or seek again after "
                                 "another task has used it."},
    [HAZARD_INTERRUPTED_SPRITES] = {"interrupted-sprites",
                                    "Hold a lock on Suzy during a draw, and update a shared "
                                    "sprite block inside a critical section."},
    [HAZARD_QUEUE_OVERFLOW] = {"queue-overflow",
                               "Enlarge the queue, post less often, or shorten the jobs."},
    [HAZARD_STARVATION] = {"starvation", "Make the task that holds the CPU yield, block or return "
                                         "sooner, or give the starved one a slot."},
};

const char *hazard_name(HazardKind kind) { return kinds[kind].name; }
const char *report_hazard_kind(unsigned number) {
    return number < G_N_ELEMENTS(kinds) ? kinds[number].name : NULL;
}

static void hazard_clear(void *data) {
    Hazard *hazard = data;
    g_free(hazard->message);
    g_free(hazard->variable);
}

void hazards_init(Hazards *hazards, const Window *window, const Symbols *symbols) {
    *hazards = (Hazards){window, symbols, g_array_new(false, false, sizeof(Hazard)),
                         .accepted = g_array_new(false, false, sizeof(Pardon)),
                         .rows = g_hash_table_new(NULL, NULL)};
    g_array_set_clear_func(hazards->list, hazard_clear);
}

void hazards_deinit(Hazards *hazards) {
    g_array_unref(hazards->list);
    g_array_unref(hazards->accepted);
    g_hash_table_unref(hazards->rows);
}

/* Whether the routine, labelled stretch or source line at `first` goes on at `next`. */
static bool goes_on(const Symbols *symbols, uint16_t first, uint16_t next) {
    SourceLine line = symbols_line(symbols, first, NO_OVERLAY);
    SourceLine other = symbols_line(symbols, next, NO_OVERLAY);
    if (symbols_is_function(symbols, first, NO_OVERLAY))
        return !symbols_is_function(symbols, next, NO_OVERLAY);
    if (symbols_name(symbols, first, NO_OVERLAY))
        return !symbols_name(symbols, next, NO_OVERLAY);
    return line.file && other.file && line.source == other.source && line.line == other.line;
}

void hazards_accept(Hazards *hazards, HazardKind kind, uint16_t address) {
    Pardon pardon = {kind, address, 1};
    while (address + pardon.bytes <= UINT16_MAX &&
           goes_on(hazards->symbols, address, (uint16_t)(address + pardon.bytes)))
        pardon.bytes++;
    g_array_append_val(hazards->accepted, pardon);
}

static bool is_accepted(const Hazards *hazards, HazardKind kind, unsigned address) {
    for (guint i = 0; i < hazards->accepted->len; i++) {
        const Pardon *pardon = &g_array_index(hazards->accepted, Pardon, i);
        if (pardon->kind == kind && address - pardon->first < pardon->bytes)
            return true;
    }
    return false;
}

bool hazards_have(const Hazards *hazards, HazardKind kind) { return hazards->raised >> kind & 1; }

uint32_t hazards_parties(Scene scene) {
    return scene.task->kind == TASK_INTERRUPT || scene.other->kind == TASK_INTERRUPT;
}

static void *row_key(HazardKind kind, uint32_t subject) {
    return GSIZE_TO_POINTER((size_t)subject * HAZARD_KINDS + kind);
}

G_GNUC_NO_INLINE Hazard *hazards_count(Hazards *hazards, HazardKind kind, uint32_t subject,
                                       uint64_t times, Scene scene, const Clash *clash) {
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(hazards->rows, row_key(kind, subject)));
    if (!window_has(hazards->window, scene.tick) || is_accepted(hazards, kind, scene.pc) ||
        (clash && (is_accepted(hazards, kind, clash->address) ||
                   is_accepted(hazards, kind, clash->other_pc))))
        return NULL;
    if (place) {
        g_array_index(hazards->list, Hazard, place - 1).count += times;
        return &g_array_index(hazards->list, Hazard, place - 1);
    }
    if (hazards->wrecked || (kind == HAZARD_STARVATION && hazards_have(hazards, HAZARD_DEADLOCK)))
        return NULL;
    hazards->wrecked |= kind <= HAZARD_HEAP_DAMAGE;
    hazards->raised |= 1U << kind;
    Hazard hazard = {kind,           subject,
                     times,          .advice = kinds[kind].advice,
                     .first = scene, .clash = clash ? *clash : (Clash){0}};
    g_array_append_val(hazards->list, hazard);
    g_hash_table_insert(hazards->rows, row_key(kind, subject),
                        GUINT_TO_POINTER(hazards->list->len));
    return &g_array_index(hazards->list, Hazard, hazards->list->len - 1);
}

G_GNUC_NO_INLINE void hazards_raise(Hazards *hazards, HazardKind kind, uint32_t subject,
                                    uint64_t times, Scene scene, const char *format, ...) {
    Hazard *row = hazards_count(hazards, kind, subject, times, scene, NULL);
    va_list arguments;
    va_start(arguments, format);
    if (row && !row->message)
        row->message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

static int by_harm(const void *a, const void *b) {
    return (int)((const Hazard *)a)->kind - (int)((const Hazard *)b)->kind;
}

/* Whether two races are for one cell, or for bytes of one variable in one stretch of code. */
static bool race_for_one_variable(const Symbols *symbols, Clash a, Clash b) {
    unsigned low = MIN(a.address, b.address), high = MAX(a.address, b.address);
    if (low != high && (high - low >= VARIABLE_BYTES || ABS(a.own_pc - b.own_pc) > STRETCH_BYTES))
        return false;
    while (low < high && !symbols_name(symbols, (uint16_t)(low + 1), NO_OVERLAY))
        low++;
    return low == high;
}

/* All that starves is starved by whatever keeps the CPU. */
static bool have_one_cause(const Symbols *symbols, const Hazard *a, const Hazard *b) {
    if (a->variable && b->variable)
        return race_for_one_variable(symbols, a->clash, b->clash);
    return a->kind == HAZARD_STARVATION && b->kind == HAZARD_STARVATION;
}

static void absorb(Hazard *row, const Hazard *other) {
    row->count += other->count;
    if (row->variable || strstr(row->message, other->message))
        return;
    g_autofree char *before = row->message;
    row->message = g_strdup_printf("%s; %s", before, other->message);
}

void hazards_close(Hazards *hazards) {
    g_array_sort(hazards->list, by_harm);
    Hazard *rows = (Hazard *)(void *)hazards->list->data;
    g_autofree guint *causes = g_new(guint, hazards->list->len);
    for (guint i = 0; i < hazards->list->len; i++) {
        guint kin = 0;
        while (kin < i && !have_one_cause(hazards->symbols, &rows[kin], &rows[i]))
            kin++;
        causes[i] = kin < i ? causes[kin] : i;
        if (kin < i)
            absorb(&rows[causes[i]], &rows[i]);
    }
    for (guint i = hazards->list->len; i-- > 0;)
        if (causes[i] != i)
            g_array_remove_index(hazards->list, i);
}

char *hazards_place(const Hazards *hazards, uint16_t pc) {
    SourceLine line = symbols_line(hazards->symbols, pc, NO_OVERLAY);
    return line.file ? g_strdup_printf("%s:%u", line.file, line.line)
                     : symbols_describe(hazards->symbols, pc, NO_OVERLAY);
}
