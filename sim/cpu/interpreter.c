/* Starts the handlers, and starts them again whenever they return: after an instruction that was
 * trapped or rare, and after each one while an interrupt, a tag or a wait needs attention. */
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

/* An instruction that is admitted but not free runs alone, with its counter lowered meanwhile. */
INLINE void run_handlers(Cpu *cpu, CpuCore *core, bool step) {
    size_t pc = cpu->pc;
    Tally now = core->elapsed, stint = now + tally_make(0, 0, STINT_TICKS);
    Tally loan = now == core->admitted && !costs_is_free(core, cpu->pc)
                     ? tally_make(0, 0, 2 * COSTS_ROOM_TICKS)
                     : 0;
    bool tagged = tags_in_registers(core);
    core->deadline = step || tagged || loan ? 0 : MIN(core->limit, stint);
    core->counters[pc] -= loan;
    Handler *handler = (tagged ? core->taggers : core->handlers)[cpu->memory[pc]];
    handler(cpu, core, pc, core->gaps[tally_ticks(now)], now, core->now + core->stream);
    core->counters[pc] += loan;
    Finisher *finisher = core->finisher;
    core->finisher = NULL;
    if (finisher)
        finisher(cpu);
}

INLINE bool keeps_to_track(const Cpu *cpu, CpuCore *core) {
    core->track_times[core->tracked] = core->elapsed;
    return core->track[core->tracked++] == cpu->pc;
}

G_GNUC_NO_INLINE void interpret(Cpu *cpu) {
    CpuCore *core = cpu->core;
    set_status(cpu, cpu->p);
    core->admitted = core->elapsed;
    do {
        if (G_LIKELY(!core->alerts)) {
            run_handlers(cpu, core, core->track);
        } else if (!core_interrupt_is_due(cpu, core->elapsed)) {
            bool due = core_is_interruptible(core, cpu->p);
            core->alerts |= due ? ALERT_DUE : 0;
            run_handlers(cpu, core, due || core->track);
        } else if (core->careful) {
            break;
        } else {
            core->bookmarked[cpu->s] &= core->elapsed == core->admitted;
            finish_interrupt(cpu);
        }
    } while (core->elapsed < core->limit && (!core->track || keeps_to_track(cpu, core)));
    cpu->p = status(cpu);
}
