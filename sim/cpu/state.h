/* The interpreter's state, which must stay in the host's registers, and the parts of instructions
 * that work on it. */
#ifndef QPROF_CPU_STATE_H
#define QPROF_CPU_STATE_H

#include "sim/cpu/tags.h"

#define RARELY(condition) __builtin_expect(!!(condition), 0)

/* Stops the compiler from keeping a counter or trap in a register, at every instruction, for a rare
 * use. */
#define FORGET_MEMORY() __asm__("" ::: "memory")

enum { CLOSED, OPEN };

typedef struct {
    Registers r;
    CpuCore *core;
    const CostTable *costs;
    size_t pc;   /* of the present instruction */
    Tally clock; /* the tally at its start less the deadline, so negative until then */
    Tally cost;
} State;

INLINE void charge(State *s, Tally extra) {
    FORGET_MEMORY();
    s->core->counters[s->pc] += extra;
    s->cost += extra;
}

INLINE void charge_crossing(State *s, Tally extra) {
    charge(s, extra);
    s->core->totals[s->pc].crossings++;
}

/* After an absolute address, the crossing's cycle reads the operand again, maybe in page mode. */
INLINE Tally crossing_cost(const State *s, Mode mode) {
    bool fast = mode != MODE_IZY && s->core->page_mode && (s->pc + 2) % PAGE_BYTES;
    return s->core->cycle - tally_make(0, 0, fast);
}

INLINE size_t add_index(State *s, Mode mode, size_t low, size_t high, bool pays_crossing) {
    low += index_of(&s->r, mode);
    if (!pays_crossing)
        return (uint16_t)(high + low);
    if (RARELY(low > 0xFF)) {
        charge_crossing(s, crossing_cost(s, mode));
        return (uint16_t)(high + low);
    }
    return high + low;
}

/* Finds the operand's address, and charges for a page crossing. False if the access is trapped. */
INLINE bool locate(State *s, Mode mode, bool pays_crossing, unsigned traps, size_t *address) {
    const uint8_t *table = s->core->traps, *memory = s->r.cpu->memory;
    if (mode_has_pointer(mode)) {
        size_t pointer = pointer_address(&s->r, mode, s->pc), low = memory[pointer];
        if (RARELY(table[pointer] & TRAP_POINTER)) {
            size_t high = (size_t)memory[(uint8_t)(pointer + 1)] << 8;
            *address = add_index(s, mode, low, high, pays_crossing);
            return false;
        }
        *address = add_index(s, mode, low, (size_t)memory[pointer + 1] << 8, pays_crossing);
    } else {
        *address = base_address(&s->r, mode, s->pc);
        if (mode == MODE_ABX || mode == MODE_ABY || mode == MODE_IAX)
            *address = add_index(s, mode, *address & 0xFF, *address & 0xFF00, pays_crossing);
    }
    return mode == MODE_IMM || !RARELY(table[*address] & traps);
}

/* Logs the present instruction. */
INLINE Record *log_instruction(const State *s, RecordKind kind, size_t target, uint64_t data) {
    Cpu *cpu = s->r.cpu;
    Record *record = cpu->log.next;
    Tally start = s->clock + s->core->deadline;
    *record = (Record){.start = core_moment(s->core, start),
                       .end = core_moment(s->core, start + s->cost),
                       .data = data,
                       .pc = (uint16_t)s->pc,
                       .target = (uint16_t)target,
                       .kind = (uint8_t)kind,
                       .s = cpu->s};
    cpu->log.next = record + 1;
    return record;
}

/* Returns the target. Its high byte is fetched after the pushes, which may have changed it. */
INLINE size_t call(const State *s) {
    Cpu *cpu = s->r.cpu;
    size_t high = stack_address(cpu, 0), low = stack_address(cpu, -1);
    size_t target = cpu->memory[s->pc + 1];
    bool wrapped = push_word(cpu, s->pc + 2);
    target |= (size_t)cpu->memory[s->pc + 2] << 8;
    s->core->tags[low] = 0;
    s->core->tags[high] = log_instruction(s, LOG_CALL, target, 0)->end;
    if (RARELY(wrapped))
        log_instruction(s, LOG_WRAP, 0, 0);
    return target;
}

/* Whether a trapped access needs only the device. Rare modes are left to finish_access(). */
INLINE bool is_direct(const State *s, Mode mode, size_t address, unsigned traps) {
    if (mode < MODE_ABS || mode > MODE_ABY)
        return false;
    FORGET_MEMORY();
    return (s->core->traps[address] & traps) == TRAP_DEVICE;
}

/* Before a call to the bus: returns the start of an access cycle, `cycles` before the end. What the
 * host would otherwise keep on its stack for good goes to memory now. */
INLINE Tally begin_access(const State *s, unsigned cycles) {
    CpuCore *core = s->core;
    s->r.cpu->pc = (uint16_t)s->pc;
    core->parked_carry = s->r.carry;
    core->parked_overflow = s->r.overflow;
    return s->clock + s->cost + core->deadline - cycles * core->cycle;
}

/* The device may have changed the deadline. Leaves in `cost` only what is not yet in `clock`. */
INLINE void end_access(State *s, unsigned cycles, uint64_t wait) {
    CpuCore *core = s->core;
    s->pc = s->r.cpu->pc;
    s->r.carry = core->parked_carry;
    s->r.overflow = core->parked_overflow;
    s->clock = core->elapsed - core->deadline;
    s->cost = cycles * core->cycle;
    charge(s, tally_make(0, 0, wait));
}

INLINE uint8_t read_bus(State *s, size_t address, unsigned cycles) {
    BusRead read = core_read(s->r.cpu, s->core, address, begin_access(s, cycles));
    end_access(s, cycles, read.wait);
    return s->core->value = (uint8_t)read.value;
}

INLINE void write_bus(State *s, size_t address, uint8_t value) {
    end_access(s, 1, core_write(s->r.cpu, s->core, address, value, begin_access(s, 1)));
}

/* Lets other code go on from `clock`. False if the interpreter must then stop. */
INLINE bool delegate(State *s, bool (*other)(Cpu *cpu, Registers *r)) {
    Cpu *cpu = s->r.cpu;
    CpuCore *core = s->core;
    Registers r = {cpu, s->r.a, s->r.x, s->r.y, s->r.nz, s->r.carry, s->r.overflow};
    cpu->pc = (uint16_t)s->pc;
    core->elapsed = s->clock + core->deadline;
    bool goes_on = other(cpu, &r);
    s->r = (Registers){cpu, r.a, r.x, r.y, r.nz, r.carry, r.overflow};
    s->pc = cpu->pc;
    s->clock = core->elapsed - core->deadline;
    s->costs = core->costs[core->open];
    return goes_on && (int64_t)s->clock < 0;
}

#endif
