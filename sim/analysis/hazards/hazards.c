#include "sim/analysis/hazards/hazards.h"

/* Past this many rows, a new subject is counted in the first row of its kind. */
enum { ROW_LIMIT = 64 };

static const struct {
    const char *name, *advice;
} kinds[] = {
    [HAZARD_UNACKNOWLEDGED_INTERRUPT] = {"unacknowledged-interrupt",
                                         "Clear the source's bit in INTRST before returning. For "
                                         "the UART, first remove or disable the cause."},
    [HAZARD_LOST_INTERRUPT] = {"lost-interrupt",
                               "Acknowledge only the sources that were served, and keep handlers "
                               "and stretches with interrupts off shorter than the period."},
    [HAZARD_STACK_OVERFLOW] = {"stack-overflow",
                               "Give the thread a larger stack, with room for the deepest "
                               "interrupt, or nest calls less deeply."},
    [HAZARD_SHARED_ZERO_PAGE] = {"shared-zero-page",
                                 "Save and restore all of cc65's zero page and jmpvec when "
                                 "switching between C threads."},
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
const char *hazard_advice(HazardKind kind) { return kinds[kind].advice; }

static void hazard_clear(void *hazard) { g_free(((Hazard *)hazard)->message); }

void hazards_init(Hazards *hazards, const Window *window) {
    *hazards = (Hazards){window, g_array_new(false, false, sizeof(Hazard))};
    g_array_set_clear_func(hazards->list, hazard_clear);
}

void hazards_deinit(Hazards *hazards) { g_array_unref(hazards->list); }

static Hazard *find_row(const Hazards *hazards, HazardKind kind, uint32_t subject) {
    Hazard *first = NULL;
    for (guint i = 0; i < hazards->list->len; i++) {
        Hazard *hazard = &g_array_index(hazards->list, Hazard, i);
        if (hazard->kind == kind && hazard->subject == subject)
            return hazard;
        if (hazard->kind == kind && !first)
            first = hazard;
    }
    return hazards->list->len >= ROW_LIMIT ? first : NULL;
}

G_GNUC_NO_INLINE void hazards_raise(Hazards *hazards, HazardKind kind, uint32_t subject,
                                    uint64_t times, Scene scene, const char *format, ...) {
    if (!window_has(hazards->window, scene.tick))
        return;
    Hazard *row = find_row(hazards, kind, subject);
    if (row) {
        row->count += times;
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    Hazard hazard = {kind, subject, times, g_strdup_vprintf(format, arguments), scene};
    va_end(arguments);
    g_array_append_val(hazards->list, hazard);
}
