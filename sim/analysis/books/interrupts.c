/* Follows each request from its source to its acknowledgement. */
#include "sim/analysis/books/interrupts.h"

#include "sim/analysis/hazards/losses.h"
#include "sim/cpu/disassemble.h"
#include "sim/cpu/instructions.h"

enum { BRANCH_SEARCH = 64 };

static unsigned lowest_source(unsigned sources) { return (unsigned)__builtin_ctz(sources); }

void interrupts_init(Interrupts *interrupts, const Machine *machine, const Code *code,
                     Hazards *hazards, History *history) {
    *interrupts = (Interrupts){hazards->window, hazards, history, code, .machine = machine};
    for (unsigned i = 0; i < machine->source_count; i++) {
        interrupts->levels |= (unsigned)machine->sources[i].level << i;
        interrupts->self_clearing |= (unsigned)machine->sources[i].self_clearing << i;
        interrupts->read_clears |= (unsigned)machine->sources[i].read_clears << i;
        interrupts->software |= (unsigned)machine->sources[i].software << i;
    }
}

void interrupts_deinit(Interrupts *interrupts) {
    for (size_t i = 0; i < G_N_ELEMENTS(interrupts->sources); i++) {
        stats_clear(&interrupts->sources[i].latency);
        blame_clear(&interrupts->sources[i].worst);
    }
}

static const char *source_name(const Interrupts *interrupts, unsigned source) {
    return interrupts->machine->sources[source].name;
}

char *interrupts_name(const Interrupts *interrupts, unsigned sources) {
    GString *name = g_string_new(sources ? NULL : "irq");
    for (; sources; sources &= sources - 1)
        g_string_append_printf(name, "%s%s", name->len ? "+" : "",
                               source_name(interrupts, lowest_source(sources)));
    return g_string_free(name, false);
}

static void sample_latency(Interrupts *interrupts, Source *source, uint64_t tick) {
    uint64_t raised = MIN(source->raised_tick, tick);
    if (window_has(interrupts->window, raised)) {
        stats_add(&source->latency, tick - raised, raised);
        blame_offer(&source->worst, interrupts->history, raised, tick);
    }
}

G_GNUC_NO_INLINE static void note_unacknowledged(Interrupts *interrupts, HazardKind kind,
                                                 unsigned number, Scene scene) {
    hazards_raise(interrupts->hazards, kind, kind == HAZARD_REENTERED_HANDLER ? scene.pc : number,
                  1, scene, "%s was still pending when its handler %s",
                  source_name(interrupts, number),
                  kind == HAZARD_REENTERED_HANDLER ? "let interrupts in, so it was entered again"
                                                   : "returned");
}

/* No harm is done if a dispatcher acknowledges before it calls the routine again. */
static void judge_reentry(Interrupts *interrupts) {
    Reentry *reentry = &interrupts->reentry;
    if (G_UNLIKELY(reentry->calls) && *reentry->calls > reentry->calls_before)
        note_unacknowledged(interrupts, HAZARD_REENTERED_HANDLER, reentry->source, reentry->scene);
    reentry->calls = NULL;
}

void interrupts_enter(Interrupts *interrupts, unsigned sources, Scene scene,
                      const uint64_t *nested) {
    unsigned again = sources & interrupts->entered;
    judge_reentry(interrupts);
    if (G_UNLIKELY(nested && again && again == sources && !interrupts->progress))
        interrupts->reentry = (Reentry){nested, *nested, lowest_source(again), scene};
    /* A handler may serve one source at a time; the others then come back, and count once. */
    unsigned counted = interrupts->progress || nested ? sources & ~again : sources;
    for (; counted; counted &= counted - 1) {
        unsigned number = lowest_source(counted);
        Source *source = &interrupts->sources[number];
        source->count += window_has(interrupts->window, scene.tick);
        if (again >> number & 1)
            note_unacknowledged(interrupts, HAZARD_UNACKNOWLEDGED_INTERRUPT, number, scene);
        else if (interrupts->pending >> number & 1)
            sample_latency(interrupts, source, scene.tick);
    }
    if (sources & interrupts->software)
        return;
    interrupts->pending &= ~(sources & interrupts->self_clearing);
    interrupts->seen |= sources & interrupts->pending;
    interrupts->entered |= sources & interrupts->pending;
    interrupts->served |= sources & interrupts->self_clearing;
    interrupts->handler = scene.pc;
    interrupts->progress = false;
}

static bool is_in_handler(Scene scene) { return scene.task && scene.task->kind == TASK_INTERRUPT; }

/* Keeps the stretch with interrupts off that has held up the pending sources for longest. */
static void weigh_stretch(Interrupts *interrupts, uint64_t tick) {
    Scene start = interrupts->masked_since;
    uint64_t since = MAX(start.tick, interrupts->pending_tick);
    if (!interrupts->masked || tick < since + interrupts->holdup.ticks)
        return;
    start.pc = is_in_handler(start) ? interrupts->handler : start.pc;
    interrupts->holdup = (Masked){tick - since, start};
}

G_GNUC_NO_INLINE static void count_losses(Interrupts *interrupts, unsigned sources, uint64_t times,
                                          uint64_t tick) {
    for (; sources && window_has(interrupts->window, tick); sources &= sources - 1)
        interrupts->sources[lowest_source(sources)].lost += times;
}

/* It is no hazard until a handler has served the source: a driver often starts its timer some time
 * before it is ready, and a source may be only polled. */
G_GNUC_NO_INLINE static void lose_refired(Interrupts *interrupts, unsigned sources, uint64_t times,
                                          Scene scene) {
    count_losses(interrupts, sources, times, scene.tick);
    weigh_stretch(interrupts, scene.tick);
    Scene holder = interrupts->holdup.start.task ? interrupts->holdup.start : scene;
    holder.tick = scene.tick;
    losses_refired(interrupts->hazards, interrupts->machine, sources & interrupts->served, times,
                   holder);
}

static bool is_serving(const Interrupts *interrupts, Scene scene) {
    return is_in_handler(scene) || (interrupts->masked && is_in_handler(interrupts->masked_since));
}

/* A request that a running handler finds and clears is taken with no entry of its own. */
G_GNUC_NO_INLINE static void count_found(Interrupts *interrupts, unsigned sources, Scene scene) {
    if (is_serving(interrupts, scene) && window_has(interrupts->window, scene.tick))
        for (; sources; sources &= sources - 1)
            interrupts->sources[lowest_source(sources)].count++;
}

/* Code outside a handler that clears a request means to discard it. */
G_GNUC_NO_INLINE static void lose_unseen(Interrupts *interrupts, unsigned sources, Scene scene) {
    count_losses(interrupts, sources, 1, scene.tick);
    if (is_serving(interrupts, scene))
        losses_unseen(interrupts->hazards, interrupts->machine, sources, interrupts->handler,
                      scene);
}

/* Whether the code after `from` meets a branch before it gets to `to`. A return gets the benefit
 * of the doubt. */
G_GNUC_NO_INLINE static bool branch_between(const Interrupts *interrupts, uint16_t from,
                                            uint16_t to) {
    uint16_t pc = from;
    for (unsigned i = 0; i < BRANCH_SEARCH; i++) {
        Instruction instruction = code_instruction(interrupts->code, pc);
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
G_GNUC_NO_INLINE static bool uses_reading(const Interrupts *interrupts, uint16_t pc) {
    if (code_opcode(interrupts->code, pc).operation != OP_LDA)
        return false;
    bool in_flags = true;
    Instruction instruction = code_instruction(interrupts->code, pc);
    for (unsigned i = 0; i < BRANCH_SEARCH && instruction.control == CONTROL_NONE; i++) {
        pc += instruction.length;
        instruction = code_instruction(interrupts->code, pc);
        Opcode opcode = code_opcode(interrupts->code, pc);
        switch (opcode.operation) {
        case OP_LDA:
        case OP_PLA:
        case OP_TXA:
        case OP_TYA:
            return false;
        case OP_STA:
            if (!code_names_device(interrupts->code, pc))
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
        case OP_EOR:
        case OP_ADC:
        case OP_SBC:
            in_flags = true;
            break;
        case OP_ASL:
        case OP_LSR:
        case OP_ROL:
        case OP_ROR:
        case OP_INC:
        case OP_DEC:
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
        (branch_between(interrupts, interrupts->poll_pc, pc) ||
         uses_reading(interrupts, interrupts->poll_pc)))
        interrupts->seen |= interrupts->polled;
}

static void raise_sources(Interrupts *interrupts, unsigned raised, uint64_t tick) {
    for (unsigned sources = raised; sources; sources &= sources - 1)
        interrupts->sources[lowest_source(sources)].raised_tick = tick;
    if (!interrupts->pending) {
        interrupts->pending_tick = tick;
        interrupts->holdup.ticks = 0;
        interrupts->holdup.start.task = NULL;
    }
    interrupts->pending |= raised;
    /* If a level comes straight back, nothing was acknowledged. */
    unsigned back = raised & interrupts->acknowledged & interrupts->levels;
    if (back && tick <= interrupts->acknowledged_tick) {
        interrupts->seen |= back;
        interrupts->entered |= back;
    }
}

static void acknowledge(Interrupts *interrupts, unsigned sources, Scene scene) {
    judge_reentry(interrupts);
    interrupts->served |= sources & interrupts->entered;
    resolve_poll(interrupts, scene.pc);
    interrupts->seen |= sources & interrupts->read_clears;
    unsigned late = sources & interrupts->pending & ~interrupts->entered & ~interrupts->levels;
    if (late & ~interrupts->seen)
        lose_unseen(interrupts, late & ~interrupts->seen, scene);
    if (late & interrupts->seen)
        count_found(interrupts, late & interrupts->seen, scene);
    interrupts->acknowledged = sources & interrupts->entered;
    interrupts->acknowledged_tick = scene.tick;
    interrupts->progress |= (sources & ~interrupts->levels) != 0;
    interrupts->pending &= ~sources;
    interrupts->seen &= ~sources;
    interrupts->entered &= ~sources;
    interrupts->polled &= ~sources;
}

void interrupts_take(Interrupts *interrupts, const Record *record, Scene scene) {
    unsigned sources = record->target;
    /* A source that needs no setting up runs from power-on, before the program has asked for it. */
    unsigned fired = interrupts->enabled ? sources : sources & ~interrupts->self_clearing;
    if (record->kind == LOG_RAISE) {
        raise_sources(interrupts, fired, record->data);
    } else if (record->kind == LOG_ACKNOWLEDGE) {
        acknowledge(interrupts, sources, scene);
    } else if (record->kind == LOG_POLL) {
        resolve_poll(interrupts, scene.pc);
        interrupts->polled = sources & interrupts->pending;
        interrupts->poll_pc = scene.pc;
    } else if (record->data) {
        lose_refired(interrupts, fired, record->data, scene);
    }
}

void interrupts_mask(Interrupts *interrupts, Scene scene) {
    if (!interrupts->masked && interrupts->enabled) {
        interrupts->masked = true;
        interrupts->masked_since = scene;
    }
}

void interrupts_unmask(Interrupts *interrupts, uint64_t tick, uint64_t ignored_tick) {
    const Scene *since = &interrupts->masked_since;
    if (interrupts->masked && tick - since->tick > interrupts->longest.ticks &&
        window_has(interrupts->window, since->tick) && since->tick < ignored_tick)
        interrupts->longest = (Masked){tick - since->tick, *since};
    if (interrupts->pending)
        weigh_stretch(interrupts, tick);
    interrupts->masked = false;
    interrupts->enabled = true;
}
