/* Turns an idle pass that a probe has traced into a known wait loop. */
#include "sim/waits/loops.h"

enum { MOST_SIBLINGS = 8 };

void loops_init(Loops *loops) { loops->heads = g_array_new(false, false, sizeof(uint16_t)); }

/* With its later siblings. */
static void free_loop(Loop *loop) {
    for (Loop *next; loop; loop = next) {
        next = loop->sibling;
        replay_free(loop->replay);
        g_free(loop->jumps);
        g_free(loop->cells);
        g_free(loop->path);
        g_free(loop);
    }
}

void loops_deinit(Loops *loops) {
    for (guint i = 0; i < loops->heads->len; i++)
        free_loop(loops->by_head[g_array_index(loops->heads, uint16_t, i)]);
    g_array_unref(loops->heads);
}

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
    *loop = (Loop){.path = g_new(int32_t, length + 1),
                   .length = length,
                   .closer = pass[(head + length - 1) % length].pose.pc,
                   .jumps = g_new(uint16_t, length),
                   .cells = g_new(uint16_t, 2 * length)};
    loop->path[length] = -1;
    for (size_t i = 0; i < length; i++) {
        const TraceStep *step = &pass[(head + i) % length];
        loop->path[i] = step->pose.pc;
        if (opcode_jumps(step->opcode))
            loop->jumps[loop->jump_count++] = step->pose.pc;
        for (unsigned j = 0; j < step->write_count; j++)
            loop->cells[loop->cell_count++] = step->writes[j].address;
    }
    return loop;
}

static bool shares_steps(const Loop *loop, const Loop *other, size_t count) {
    return other->length >= count && !memcmp(loop->path, other->path, count * sizeof *loop->path);
}

/* Drops the siblings after a loop that have the same path, and those past the most that are kept.
 */
static void prune(Loop *loop) {
    size_t count = 1;
    for (Loop **link = &loop->sibling, *other; (other = *link);) {
        if (count < MOST_SIBLINGS &&
            (other->length != loop->length || !shares_steps(loop, other, loop->length))) {
            link = &other->sibling;
            count++;
        } else {
            *link = g_steal_pointer(&other->sibling);
            free_loop(other);
        }
    }
}

Loop *loops_learn(Loops *loops, CpuCore *core, const TraceStep *pass, size_t length,
                  size_t *index) {
    size_t head = find_head(pass, length);
    uint16_t address = pass[head].pose.pc;
    Loop *loop = make_loop(pass, length, head), *old = loops->by_head[address];
    if (!old)
        g_array_append_val(loops->heads, address);
    if (core->marks[address] & MARK_LOOP)
        loop->sibling = old;
    else
        free_loop(old);
    prune(loop);
    loops->by_head[address] = loop;
    core->marks[address] |= MARK_LOOP;
    costs_review(core, address);
    *index = head ? length - head : 0;
    return loop;
}

Loop *loops_fork(const Loops *loops, const Loop *loop, size_t count, uint16_t pc) {
    for (Loop *other = loops->by_head[loop->path[0]]; other; other = other->sibling)
        if (other != loop && shares_steps(loop, other, count) &&
            other->path[other->length == count ? 0 : count] == pc)
            return other;
    return NULL;
}
