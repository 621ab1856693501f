/* cc65's zero page: whether each thread gets its own values back, and how deep its C stack goes. */
#include "sim/analysis/probes.h"

#include <string.h>

static const char *const cell_names[C_CELLS] = {
    "sp",   "sp",   "sreg",    "sreg",    "regsave", "regsave", "regsave", "regsave", "ptr1",
    "ptr1", "ptr2", "ptr2",    "ptr3",    "ptr3",    "ptr4",    "ptr4",    "tmp1",    "tmp2",
    "tmp3", "tmp4", "regbank", "regbank", "regbank", "regbank", "regbank", "regbank"};

enum { PTR1_OFFSET = 8 };

/* Stores this far beneath a C stack's deepest point are watched. A frame of locals is smaller. */
enum { C_STACK_MARGIN = 288 };

static const uint8_t *cell_memory(const Tracker *tracker) {
    return tracker->machine->cpu.memory + tracker->cells.address;
}

uint16_t cells_stack_pointer(const Tracker *tracker) {
    const uint8_t *sp = cell_memory(tracker);
    return (uint16_t)(sp[1] << 8 | sp[0]);
}

static void set_watched(Tracker *tracker, uint32_t watched) {
    Cells *cells = &tracker->cells;
    for (uint32_t changed = cells->watched ^ watched; changed; changed &= changed - 1) {
        int cell = __builtin_ctz(changed);
        watches_set(&tracker->watches, (uint16_t)(cells->address + cell), WATCHER_CELL,
                    watched >> cell & 1);
    }
    cells->watched = watched;
}

/* The first cell stays watched until the thread has shown where its C stack starts. */
static uint32_t stack_cell(const Tracker *tracker) {
    return tracker->cells.has_stack && !tracker->thread->cells.stack_top;
}

void cells_init(Tracker *tracker) {
    Place ptr1;
    if (symbols_resolve(tracker->symbols, "ptr1", &ptr1, NULL) && ptr1.address >= PTR1_OFFSET &&
        ptr1.address - PTR1_OFFSET + C_CELLS <= STACK_PAGE)
        tracker->cells = (Cells){.known = true, .address = (uint8_t)(ptr1.address - PTR1_OFFSET)};
}

void cells_scan(Tracker *tracker) {
    /* The end of cc65's pushax, and where in the routine the stack pointer's address comes. */
    static const uint8_t store[] = {0xA0, 0x01, 0x8A, 0x91};
    enum { LOAD = -10, BORROW = -1, STORE = sizeof store };
    const uint8_t *memory = tracker->machine->cpu.memory, *end = memory + MEMORY_SIZE;
    for (const uint8_t *at = memory + STACK_PAGE;
         !tracker->cells.has_stack && (at = memchr(at + 1, store[2], (size_t)(end - at - 1)));) {
        const uint8_t *code = at - 2;
        uint8_t sp = code[STORE];
        if (memcmp(code, store, sizeof store) != 0 || code[LOAD] != sp || code[BORROW] != sp + 1 ||
            sp + C_CELLS > STACK_PAGE)
            continue;
        set_watched(tracker, 0);
        tracker->cells = (Cells){.known = true, .has_stack = true, .address = sp};
        set_watched(tracker, stack_cell(tracker));
    }
}

bool cells_has_stack(const Tracker *tracker, const Thread *thread) {
    const ThreadCells *own = &thread->cells;
    const uint8_t *sp = thread == tracker->thread ? own->entered : own->values;
    return tracker->cells.has_stack && (own->saved || thread == tracker->thread) &&
           memcmp(sp, cell_memory(tracker), sizeof(uint16_t)) == 0;
}

uint16_t cells_new_stack(const Tracker *tracker) {
    bool set = tracker->cells.has_stack && tracker->thread->cells.saved &&
               !cells_has_stack(tracker, tracker->thread);
    return set ? cells_stack_pointer(tracker) : 0;
}

void cells_save(Tracker *tracker) {
    ThreadCells *own = &tracker->thread->cells;
    if (!tracker->cells.known)
        return;
    memcpy(own->entered, cell_memory(tracker), C_CELLS);
    own->entered_tick = tracker->thread->top->start.ticks;
}

void cells_suspend(Tracker *tracker, const Frame *start, Time now) {
    ThreadCells *own = &tracker->thread->cells;
    if (!tracker->cells.known)
        return;
    /* A later snapshot is that of an interrupt within the switcher, and may be too late. */
    own->saved = start && own->entered_tick == start->start.ticks;
    own->guessed = !own->saved && cpu_now(&tracker->machine->cpu).cycles == now.cycles;
    memcpy(own->values, own->saved ? own->entered : cell_memory(tracker), C_CELLS);
    tracker->cells.before_switch = own->saved ? own->values : NULL;
    if (!own->saved && start && start->kind != FRAME_INTERRUPT)
        probes_add(tracker->probes, (Probe){.kind = STEP_SWITCHER,
                                            .place = {.address = start->node->function->address}});
}

void cells_resume(Tracker *tracker) {
    ThreadCells *own = &tracker->thread->cells;
    if (!tracker->cells.known)
        return;
    const uint8_t *now = cell_memory(tracker);
    const uint8_t *before = tracker->cells.before_switch;
    bool known = own->saved || (own->guessed && before && memcmp(now, before, C_CELLS) == 0);
    if (known && memcmp(now, own->values, C_CELLS) != 0) {
        own->changed_by = tracker->switches.from;
        for (unsigned cell = 0; cell < C_CELLS; cell++)
            own->stale |= (uint32_t)(now[cell] != own->values[cell]) << cell;
    }
    /* Other threads' watches go only when they are in the way. */
    set_watched(tracker, tracker->cells.watched | own->stale | stack_cell(tracker));
}

static void watch_c_stack(Tracker *tracker, int from, int until, bool on) {
    for (int address = MAX(from, 2 * STACK_PAGE); address < until; address++)
        watches_set(&tracker->watches, (uint16_t)address, WATCHER_C_STACK, on);
}

static void deepen(Tracker *tracker, uint16_t sp) {
    Thread *thread = tracker->thread;
    ThreadCells *own = &thread->cells;
    bool first = sp == own->stack_top;
    watch_c_stack(tracker, sp - C_STACK_MARGIN, first ? sp : own->stack_low - C_STACK_MARGIN, true);
    watch_c_stack(tracker, sp, own->stack_low, false);
    own->stack_low = sp;
    thread->task->c_stack_bytes = MAX(thread->task->c_stack_bytes, own->stack_top - sp);
}

G_GNUC_NO_INLINE void cells_stack_written(Tracker *tracker, const Step *write) {
    const ThreadCells *own = &tracker->thread->cells;
    uint16_t sp = (uint16_t)write->count;
    watches_set(&tracker->watches, write->target, WATCHER_C_STACK, false);
    if (own->stack_top && sp <= write->target && write->target < own->stack_low &&
        own->stack_low - sp <= 2 * C_STACK_MARGIN)
        deepen(tracker, sp);
}

/* Handlers and switchers save the cells without caring what they hold. */
static bool is_saving(const Tracker *tracker) {
    const Thread *thread = tracker->thread;
    if (thread->context->interrupts || tracker_task(tracker)->kind == TASK_SCHEDULER)
        return true;
    for (const Frame *frame = thread->top; frame > thread->frames; frame--)
        if (frame->start.ticks == thread->cells.entered_tick)
            return true;
    return false;
}

G_GNUC_NO_INLINE void cells_access(Tracker *tracker, const Step *access) {
    const Cells *cells = &tracker->cells;
    Thread *thread = tracker->thread;
    ThreadCells *own = &thread->cells;
    unsigned cell = (uint8_t)(access->target - cells->address);
    uint32_t wanted = own->stale | stack_cell(tracker);
    if (cell >= C_CELLS || !(wanted >> cell & 1) || is_saving(tracker)) {
        set_watched(tracker, wanted);
        return;
    }
    if (access->kind == EVENT_READ && own->stale >> cell & 1)
        hazards_raise(&tracker->hazards, HAZARD_SHARED_ZERO_PAGE, thread->task->index, 1,
                      (Scene){access->end.ticks, access->pc, thread->task, own->changed_by},
                      "%s read back %s ($%02X), which changed while it was switched out",
                      thread->task->name, cell_names[cell], access->target);
    else if (access->kind == EVENT_READ && !cell && stack_cell(tracker))
        deepen(tracker, own->stack_low = own->stack_top = (uint16_t)access->count);
    own->stale &= ~(1U << cell);
    set_watched(tracker, own->stale | stack_cell(tracker));
}
