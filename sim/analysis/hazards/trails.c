/* Steps as a debugger does, with a watch on each instruction that may come next. */
#include "sim/analysis/hazards/trails.h"

#include <glib.h>
#include <string.h>

enum { CARRY = 3, COMPUTED = 8 };

bool trails_know(const Trails *trails) {
    const Cpu *cpu = trails->watches->cpu;
    for (unsigned i = 0; trails->updating[cpu->pc] && i < trails->update_count; i++) {
        KnownUpdate update = trails->updates[i];
        if (update.pc == cpu->pc &&
            (!update.depth || cpu_stacked_word(cpu, update.depth) == update.call))
            return true;
    }
    return false;
}

static void learn_update(Trails *trails) {
    const Cpu *cpu = trails->watches->cpu;
    uint8_t depth = trails->call_s ? (uint8_t)(trails->call_s + 1 - cpu->s) : 0;
    if (trails->update_count < TRAIL_UPDATES && !trails_know(trails))
        trails->updates[trails->update_count++] = (KnownUpdate){cpu->pc, trails->call, depth};
    trails->updating[cpu->pc] = true;
}

static void watch_next(Trails *trails, bool on) {
    watches_set(trails->watches, trails->next[0], WATCHER_TRAIL, on);
    if (trails->next[1] != trails->next[0])
        watches_set(trails->watches, trails->next[1], WATCHER_TRAIL, on);
}

static void end_trail(Trails *trails) {
    watch_next(trails, false);
    while (trails->steps)
        trails->marks[trails->path[--trails->steps].cell] = 0;
    memset(trails->registers, 0, sizeof trails->registers);
    trails->marked = trails->open = trails->load_count = trails->call_s = 0;
}

/* Returns false if there is no telling where the instruction leads. */
static bool add_step(Trails *trails, Opcode opcode, uint16_t cell) {
    const Cpu *cpu = trails->watches->cpu;
    uint16_t next = (uint16_t)(cpu->pc + opcode.length), other = next;
    bool leaps = opcode.kind == KIND_JUMP || opcode.kind == KIND_CALL;
    if (opcode.kind == KIND_BRANCH || opcode.kind == KIND_TEST)
        other = (uint16_t)(next + (int8_t)cpu->memory[next - 1]);
    else if (opcode.kind == KIND_RETURN)
        next = other = cpu_stacked_word(cpu, 1) + 1;
    else if (leaps && opcode.mode != MODE_ABS)
        next = other = (uint16_t)(cpu->memory[cell + 1] << 8 | cpu->memory[cell]);
    else if (leaps)
        next = other = cell;
    watch_next(trails, false);
    trails->next[0] = next;
    trails->next[1] = other;
    watch_next(trails, true);
    trails->path[trails->steps].pc = cpu->pc;
    trails->path[trails->steps++].cell = cell;

    /* A far jump is taken for a call in tail position. */
    trails->call_s = cpu->s > trails->call_s ? 0 : trails->call_s;
    if (!trails->call_s &&
        (opcode.kind == KIND_CALL || (leaps && ABS(next - cpu->pc) > INT8_MAX))) {
        trails->call = opcode.kind == KIND_CALL ? cpu->pc + 2 : cpu_stacked_word(cpu, 1);
        trails->call_s = opcode.kind == KIND_CALL ? cpu->s - 2 : cpu->s;
    }
    return opcode.kind != KIND_SYSTEM || opcode.operation == OP_TSX;
}

static void set_marks(Trails *trails, uint16_t *place, unsigned marks) {
    trails->marked += (unsigned)(!*place - !marks);
    *place = (uint16_t)marks;
}

static unsigned marks_of_registers(const Trails *trails, unsigned registers) {
    unsigned marks = 0;
    for (unsigned i = 0; i < CARRY; i++)
        marks |= registers >> i & 1 ? trails->registers[i] : 0;
    return marks;
}

static unsigned worked_out(unsigned marks) { return (marks | marks << COMPUTED) & 0xFF00; }

/* Moves the marks as the present instruction moves values, and returns those of its result.
 * `loaded` is added to those of its cell. */
static unsigned move_marks(Trails *trails, Opcode opcode, uint16_t cell, unsigned loaded) {
    uint16_t pointer = spans_operand(trails->spans, trails->watches->cpu->pc);
    Effect effect = opcode_effect(opcode);
    unsigned marks = marks_of_registers(trails, effect.takes) | loaded;
    if (opcode.kind == KIND_PULL || (opcode_has_cell(opcode) && opcode.kind != KIND_STORE))
        marks |= trails->marks[cell] |
                 worked_out(marks_of_registers(trails, mode_index(opcode.mode)) |
                            (mode_has_pointer(opcode.mode) ? trails->marks[pointer] : 0U));
    if (opcode_takes_carry(opcode))
        marks |= trails->registers[CARRY];
    if (effect.computes || opcode.kind == KIND_MODIFY)
        marks = worked_out(marks);
    for (unsigned i = 0; i < CARRY && opcode.kind != KIND_CALL; i++)
        if (effect.gives >> i & 1)
            set_marks(trails, &trails->registers[i], marks);
    if (opcode.kind == KIND_SUM || opcode.kind == KIND_MODIFY || opcode.operation == OP_CLC ||
        opcode.operation == OP_SEC)
        trails->registers[CARRY] = (uint16_t)marks;
    if (opcode.kind == KIND_PUSH || opcode_writes(opcode))
        set_marks(trails, &trails->marks[cell], marks);
    return marks;
}

void trails_load(Trails *trails, unsigned owner, uint16_t cell) {
    Opcode opcode = spans_opcode(trails->spans, trails->watches->cpu->pc);
    if (owner != trails->owner || trails->steps > TRAIL_STEPS / 2 ||
        trails->load_count == TRAIL_LOADS)
        end_trail(trails);
    if (!trails->steps)
        add_step(trails, opcode, cell);
    trails->owner = owner;
    trails->open |= (uint8_t)(1U << trails->load_count);
    move_marks(trails, opcode, cell, 1U << trails->load_count);
    trails->loads[trails->load_count++] = (uint16_t)(trails->steps - 1);
}

unsigned trails_step(Trails *trails) {
    const Cpu *cpu = trails->watches->cpu;
    Opcode opcode = spans_opcode(trails->spans, cpu->pc);
    uint16_t cell = opcode.kind == KIND_PUSH || opcode.kind == KIND_PULL
                        ? STACK_PAGE + (uint8_t)(cpu->s + (opcode.kind == KIND_PULL))
                        : spans_cell(trails->spans, cpu);
    if (!trails->marked || !trails->open || trails->steps == TRAIL_STEPS ||
        !add_step(trails, opcode, cell)) {
        end_trail(trails);
        return 0;
    }
    unsigned sources = move_marks(trails, opcode, cell, 0) >> COMPUTED & trails->open;
    for (unsigned i = 0; sources >> i && opcode.kind == KIND_STORE; i++) {
        if (sources >> i & 1 && trails->path[trails->loads[i]].cell == cell) {
            trails->open ^= (uint8_t)(1U << i);
            learn_update(trails);
            return trails->loads[i] + 1U;
        }
    }
    return 0;
}
