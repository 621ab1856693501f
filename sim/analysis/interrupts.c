#include "sim/analysis/interrupts.h"

#include "sim/analysis/blame.h"
#include "sim/cpu/disassemble.h"
#include "sim/cpu/instructions.h"

enum { BRANCH_SEARCH = 64, DEVICE_PAGES = 0xFC00 };

static unsigned lowest_source(unsigned sources) { return (unsigned)__builtin_ctz(sources); }

const char *source_name(unsigned source) {
    static const char *const names[SOURCE_COUNT] = {"timer0", "timer1", "timer2", "timer3", "uart",
                                                    "timer5", "timer6", "timer7", "irq",    "brk"};
    return names[source];
}

char *sources_name(unsigned sources) {
    GString *name = g_string_new(NULL);
    for (; sources; sources &= sources - 1)
        g_string_append_printf(name, "%s%s", name->len ? "+" : "",
                               source_name(lowest_source(sources)));
    return g_string_free(name, false);
}

void interrupts_deinit(Interrupts *interrupts) {
    for (unsigned i = 0; i < SOURCE_COUNT; i++) {
        stats_clear(&interrupts->sources[i].latency);
        blame_clear(&interrupts->sources[i].worst);
    }
}

static void sample_latency(Interrupts *interrupts, Source *source, uint64_t tick) {
    uint64_t raised = MIN(source->raised_tick, tick);
    if (window_has(interrupts->window, raised)) {
        stats_add(&source->latency, tick - raised, raised);
        blame_offer(&source->worst, interrupts->open_blames, raised, tick);
    }
}

G_GNUC_NO_INLINE static void note_unacknowledged(Interrupts *interrupts, unsigned number,
                                                 const Event *entry, const Task *task) {
    hazards_raise(interrupts->hazards, HAZARD_UNACKNOWLEDGED_INTERRUPT, number, 1,
                  (Scene){entry->start.ticks, entry->target, task, NULL},
                  "%s was still pending when its handler returned", source_name(number));
}

void interrupts_enter(Interrupts *interrupts, const Event *entry, const Task *task, bool nested) {
    uint64_t tick = entry->start.ticks;
    unsigned again = entry->sources & interrupts->entered;
    /* A handler may serve one source at a time; the others then come back, and count once. */
    unsigned counted = interrupts->progress || nested ? entry->sources & ~again : entry->sources;
    for (; counted; counted &= counted - 1) {
        unsigned number = lowest_source(counted);
        Source *source = &interrupts->sources[number];
        source->count += window_has(interrupts->window, tick);
        if (again >> number & 1)
            note_unacknowledged(interrupts, number, entry, task);
        else if (interrupts->pending >> number & 1)
            sample_latency(interrupts, source, tick);
    }
    if (entry->sources >> SOURCE_BRK & 1)
        return;
    /* A bare machine's source needs no acknowledgement. */
    interrupts->pending &= ~(1U << SOURCE_IRQ);
    interrupts->seen |= entry->sources & interrupts->pending;
    interrupts->entered |= entry->sources & interrupts->pending;
    interrupts->progress = false;
}

G_GNUC_NO_INLINE static void lose(Interrupts *interrupts, unsigned sources, uint64_t times,
                                  const Event *event, const Task *task, const char *how) {
    Scene scene = {event->end.ticks, event->pc, task, NULL};
    for (; sources; sources &= sources - 1) {
        unsigned number = lowest_source(sources);
        if (window_has(interrupts->window, scene.tick))
            interrupts->sources[number].lost += times;
        hazards_raise(interrupts->hazards, HAZARD_LOST_INTERRUPT, number, times, scene, "%s %s",
                      source_name(number), how);
    }
}

/* Whether the code after `from` meets a branch before it gets to `to`. A return gets the benefit
 * of the doubt. */
G_GNUC_NO_INLINE static bool branch_between(const Machine *machine, uint16_t from, uint16_t to) {
    uint16_t pc = from;
    for (unsigned i = 0; i < BRANCH_SEARCH; i++) {
        Instruction instruction = instruction_decode(machine->model, pc, machine->cpu.memory + pc);
        if (instruction.control == CONTROL_JUMP || instruction.control == CONTROL_CALL)
            pc = instruction.address;
        else if (instruction.control == CONTROL_NONE)
            pc += instruction.length;
        else
            return true;
        if (pc == to)
            return false;
    }
    return true;
}

/* Whether the code from the LDA at `pc` on tests what that has read, or puts it aside. */
G_GNUC_NO_INLINE static bool uses_reading(const Machine *machine, uint16_t pc) {
    const uint8_t *memory = machine->cpu.memory;
    if (opcode_describe(machine->model, memory[pc]).operation != OP_LDA)
        return false;
    bool in_flags = true;
    Instruction instruction = instruction_decode(machine->model, pc, memory + pc);
    for (unsigned i = 0; i < BRANCH_SEARCH && instruction.control == CONTROL_NONE; i++) {
        pc += instruction.length;
        instruction = instruction_decode(machine->model, pc, memory + pc);
        Opcode opcode = opcode_describe(machine->model, memory[pc]);
        switch (opcode.operation) {
        case OP_LDA:
        case OP_PLA:
        case OP_TXA:
        case OP_TYA:
            return false;
        case OP_STA:
            if (instruction.address < DEVICE_PAGES)
                return true;
            break;
        case OP_PHA:
        case OP_TAX:
        case OP_TAY:
        case OP_TSB:
            return true;
        case OP_AND:
        case OP_ORA:
        case OP_BIT:
        case OP_CMP:
            in_flags = true;
            break;
        case OP_ASL:
        case OP_LSR:
        case OP_ROL:
        case OP_ROR:
            in_flags = opcode.mode == MODE_ACC;
            break;
        default:
            in_flags &= instruction.control == CONTROL_BRANCH;
        }
    }
    return in_flags && instruction.control == CONTROL_BRANCH;
}

/* What the last poll found counts as seen if the code has acted on it by `pc`, or is going to. */
static void resolve_poll(Interrupts *interrupts, uint16_t pc) {
    if (interrupts->polled & ~interrupts->seen && pc != interrupts->poll_pc &&
        (branch_between(interrupts->machine, interrupts->poll_pc, pc) ||
         uses_reading(interrupts->machine, interrupts->poll_pc)))
        interrupts->seen |= interrupts->polled;
}

static void raise_sources(Interrupts *interrupts, const Event *event) {
    for (unsigned sources = event->sources; sources; sources &= sources - 1)
        interrupts->sources[lowest_source(sources)].raised_tick = event->start.ticks;
    interrupts->pending |= event->sources;
    /* The UART's request is a level: if it comes straight back, nothing was acknowledged. */
    unsigned back = event->sources & interrupts->acknowledged & 1U << SOURCE_UART;
    if (back && event->start.ticks <= interrupts->acknowledged_tick) {
        interrupts->seen |= back;
        interrupts->entered |= back;
    }
}

void interrupts_acknowledge(Interrupts *interrupts, const Event *event, const Task *task) {
    resolve_poll(interrupts, event->pc);
    unsigned unseen =
        event->sources & interrupts->pending & ~interrupts->seen & ~(1U << SOURCE_UART);
    if (unseen)
        lose(interrupts, unseen, 1, event, task, "was acknowledged unseen");
    interrupts->acknowledged = event->sources & interrupts->entered;
    interrupts->acknowledged_tick = event->end.ticks;
    interrupts->progress |= (event->sources & ~(1U << SOURCE_UART)) != 0;
    unsigned kept = ~(unsigned)event->sources;
    interrupts->pending &= kept;
    interrupts->seen &= kept;
    interrupts->entered &= kept;
    interrupts->polled &= kept;
}

void interrupts_poll(Interrupts *interrupts, const Event *poll) {
    resolve_poll(interrupts, poll->pc);
    interrupts->polled = poll->sources & interrupts->pending;
    interrupts->poll_pc = poll->pc;
}

void interrupts_fire(Interrupts *interrupts, const Event *event, const Task *task) {
    /* A bare machine's interrupt runs from power-on, before the program has asked for it. */
    if (event->sources == 1U << SOURCE_IRQ && !interrupts->enabled)
        return;
    if (event->kind == EVENT_RAISE)
        raise_sources(interrupts, event);
    if (event->count)
        lose(interrupts, event->sources, event->count, event, task,
             "fired again while still pending");
}

void interrupts_mask(Interrupts *interrupts, uint64_t tick, uint16_t pc, const Task *task) {
    if (!interrupts->masked && interrupts->enabled) {
        interrupts->masked = true;
        interrupts->masked_since = (Scene){tick, pc, task, NULL};
    }
}

void interrupts_unmask(Interrupts *interrupts, uint64_t tick) {
    const Scene *since = &interrupts->masked_since;
    if (interrupts->masked && window_has(interrupts->window, since->tick) &&
        tick - since->tick > interrupts->longest.ticks)
        interrupts->longest = (Masked){tick - since->tick, *since};
    interrupts->masked = false;
    interrupts->enabled = true;
}
