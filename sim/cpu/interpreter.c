/* Starts the handlers, and starts them again whenever they return: after an instruction that was
 * trapped or rare, and after each one while an interrupt or a wait needs attention. */
#include "sim/cpu/interpreter.h"

#include "sim/cpu/costs.h"
#include "sim/cpu/finish.h"
#include "sim/cpu/tags.h"

/* Where a compiler keeps the handlers' calls, this bounds the depth of the host's stack. */
enum { STINT_TICKS = 1 << 13 };

extern const HandlerPair plain_handlers[], timed_handlers[];

void interpreter_init(CpuCore *core, bool timed) {
    for (size_t code = 0; code < OPCODE_COUNT; code++) {
        core->opcodes[code] = opcode_describe(core->model, (uint8_t)code);
        HandlerPair pair = (timed ? timed_handlers : plain_handlers)[core->opcodes[code].row];
        core->handlers[code] = pair.usual;
        core->taggers[code] = pair.tagging;
    }
}

INLINE void run_handlers(Cpu *cpu, CpuCore *core, bool step) {
    size_t pc = cpu->pc;
    Tally now = core->elapsed;
    bool has_tags = tags_in_registers(core);
    Handler *const *handlers = has_tags ? core->taggers : core->handlers;
    core->stint_end = step ? 0 : MIN(core->limit, now + tally_make(0, 0, STINT_TICKS));
    core->deadline = has_tags ? 0 : core->stint_end;
    handlers[cpu->memory[pc]](cpu, core, pc, core->gaps[tally_ticks(now)], now,
                              core->now + core->stream);
}

/* An instruction that is admitted but not free runs alone, with its counter lowered meanwhile. */
INLINE void run_from_pc(Cpu *cpu, CpuCore *core, bool step, bool admitted) {
    const Tally loan = tally_make(0, 0, 2 * COSTS_ROOM_TICKS);
    if (admitted && !costs_is_free(core, cpu->pc)) {
        Tally *counter = &core->counters[cpu->pc];
        *counter -= loan;
        run_handlers(cpu, core, true);
        *counter += loan;
    } else {
        run_handlers(cpu, core, step);
    }
    Finisher *finisher = core->finisher;
    if (finisher) {
        core->finisher = NULL;
        finisher(cpu);
    }
}

INLINE bool keeps_to_track(const Cpu *cpu, CpuCore *core) {
    core->track_times[core->tracked] = core->elapsed;
    return core->track[core->tracked++] == cpu->pc;
}

/* Takes an interrupt, or runs some instructions. */
INLINE void attend(Cpu *cpu, CpuCore *core, bool first) {
    if (G_LIKELY(!core->alerts)) {
        run_from_pc(cpu, core, core->track, first);
    } else if (!core_interrupt_is_due(cpu, core->elapsed)) {
        bool due = core_is_interruptible(core, cpu->p);
        core->alerts |= due ? ALERT_DUE : 0;
        run_from_pc(cpu, core, due || core->track, first);
    } else if (core->careful) {
        core_stop(core);
    } else {
        core->bookmarked[cpu->s] &= first;
        finish_interrupt(cpu);
    }
}

G_GNUC_NO_INLINE void interpret(Cpu *cpu) {
    CpuCore *core = cpu->core;
    set_status(cpu, cpu->p);
    core->admitted = core->elapsed;
    attend(cpu, core, true);
    while (core->elapsed < core->limit && (!core->track || keeps_to_track(cpu, core)))
        attend(cpu, core, false);
    cpu->p = status(cpu);
}
