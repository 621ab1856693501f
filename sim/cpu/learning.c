/* Turns an idle pass that a probe has traced into a known wait loop. */
#include "sim/cpu/waits.h"

/* Of the steps that a backward jump leads to, the outermost. */
static size_t find_head(const TraceStep *pass, size_t length) {
    size_t head = 0;
    for (size_t i = 1; i < length; i++) {
        Pose pose = pass[i].pose, best = pass[head].pose;
        if (opcode_jumps(pass[i - 1].opcode) && pose.pc <= pass[i - 1].pose.pc &&
            (pose.s == best.s ? pose.pc < best.pc : (int8_t)(pose.s - best.s) > 0))
            head = i;
    }
    return head;
}

static Loop *make_loop(const TraceStep *pass, size_t length, size_t head) {
    Loop *loop = g_new(Loop, 1);
    *loop = (Loop){.path = g_new(uint16_t, length),
                   .length = length,
                   .closer = pass[(head + length - 1) % length].pose.pc,
                   .jumps = g_new(uint16_t, length),
                   .cells = g_new(uint16_t, 2 * length),
                   .replay = replay_new(length)};
    for (size_t i = length; i--;) {
        const TraceStep *step = &pass[(head + i) % length];
        loop->path[i] = step->pose.pc;
        if (opcode_jumps(step->opcode))
            loop->jumps[loop->jump_count++] = step->pose.pc;
        for (unsigned j = 0; j < step->write_count; j++)
            loop->cells[loop->cell_count++] = step->writes[j].address;
    }
    return loop;
}

/* The wait began with the passes that led up to the idle one, and took the same path. */
static Tally find_start(const Trace *trace, const TraceStep *pass, size_t length) {
    const TraceStep *first = pass;
    while (first > trace->steps && (size_t)(pass - first) < 2 * length &&
           first[-1].pose.pc == first[length - 1].pose.pc)
        first--;
    return first->start;
}

void waits_learn(Cpu *cpu, const TraceStep *pass) {
    CpuCore *core = cpu->core;
    Waits *waits = core->waits;
    size_t length = (size_t)(waits->trace.steps + waits->trace.count - pass);
    size_t head = find_head(pass, length);
    uint16_t address = pass[head].pose.pc;
    waits_forget(cpu, address);
    Loop *loop = make_loop(pass, length, head);
    waits->loops[address] = loop;
    core->marks[address] |= MARK_LOOP;
    costs_review(core, address);
    waits_follow(cpu, loop, head ? length - head : 0, find_start(&waits->trace, pass, length));
    waits_make_sure(waits);
}
