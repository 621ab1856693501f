/* The machine is advanced by one cycle at a time, so that it can be asked where its beam is. */
#include "sim/analysis/steps.h"

#include "sim/cpu/disassemble.h"

#include <string.h>

typedef struct {
    const Machine *machine;
    const Symbols *symbols;
    GArray *steps;
    TracedStep next; /* the machine as it was before this advance */
} Tracer;

static void trace_record(void *context, const Record *record) {
    Tracer *tracer = context;
    GArray *steps = tracer->steps;
    TracedStep step = tracer->next;
    TracedStep *last = steps->len ? &g_array_index(steps, TracedStep, steps->len - 1) : NULL;
    if (record->kind == LOG_STEP) {
        StepData data;
        memcpy(&data, &record->data, sizeof data);
        step.bytes[0] = record->value;
        memcpy(step.bytes + 1, data.operand, sizeof data.operand);
    } else if (record->kind == LOG_INTERRUPT) {
        if (record->data & tracer->machine->cpu.brk_sources) /* it has had its LOG_STEP */
            return;
    } else if ((record->kind != LOG_SLEEP && record->kind != LOG_FIRMWARE) ||
               (last && last->kind == record->kind)) { /* a pause comes in pieces */
        return;
    }
    step.kind = record->kind;
    g_array_append_val(steps, step);
}

static TracedStep look(const Tracer *tracer, Machine *machine) {
    const Cpu *cpu = &machine->cpu;
    return (TracedStep){.time = cpu_now(cpu),
                        .frame = (uint32_t)machine->frames,
                        .line = (int16_t)(machine->ops->line ? machine->ops->line(machine) : 0),
                        .pc = cpu->pc,
                        .overlay = symbols_overlay_at(tracer->symbols, cpu->pc, cpu->memory),
                        .a = cpu->a,
                        .x = cpu->x,
                        .y = cpu->y,
                        .s = cpu->s,
                        .p = cpu->p};
}

GArray *steps_trace(const Waypoints *waypoints, const Symbols *symbols, Time from, Time to,
                    guint most) {
    g_autoptr(Rerun) rerun = rerun_new(waypoints);
    Machine *machine = rerun_machine(rerun);
    Tracer tracer = {machine, symbols, .steps = array_of(TracedStep)};
    rerun_seek(rerun, from.cycles);
    cpu_trace(&machine->cpu, true);
    for (bool goes_on = true; goes_on && tracer.steps->len < most;) {
        tracer.next = look(&tracer, machine);
        Time now = tracer.next.time;
        bool has_begun = now.ticks >= from.ticks;
        goes_on = rerun_advance(rerun, (Time){now.cycles + 1, has_begun ? to.ticks : from.ticks},
                                (RerunReader){&tracer, has_begun ? trace_record : NULL, NULL});
    }
    return tracer.steps;
}

char *steps_text(const TracedStep *step, const Report *report) {
    if (step->kind != LOG_STEP)
        return g_strdup(step->kind == LOG_INTERRUPT ? "(interrupt)"
                        : step->kind == LOG_SLEEP   ? "(Suzy draws)"
                                                    : "(boot ROM)");
    Instruction instruction = instruction_decode(report->model, step->pc, step->bytes);
    const char *operand = instruction.has_address
                              ? symbols_name(report->symbols, instruction.address, step->overlay)
                              : NULL;
    return instruction_text(report->model, step->pc, step->bytes, operand);
}
