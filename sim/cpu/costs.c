/* What instructions cost, and what each address has cost so far.
 *
 * The interpreter adds to an address's counter, and stops if the sum is not negative. So one test
 * covers code that has not run (the counter is still 0), watched code (it is kept above 0), and
 * free code whose counter, started well below 0, must be emptied into the 64-bit totals. */
#include "sim/cpu/check.h"

enum { SLOW_TICKS = 5, ROOM_TICKS = 1 << 19 };

static Tally lynx_cost(Opcode opcode, unsigned nibble, bool open) {
    uint8_t offsets[4];
    unsigned count = opcode_stream_cycles(opcode, offsets);
    unsigned ticks = opcode.cycles * SLOW_TICKS;
    for (unsigned i = open ? 0 : 1; i < count; i++)
        ticks -= (nibble + offsets[i]) % PAGE_BYTES != 0;
    return tally_make(1, opcode.cycles, ticks);
}

void costs_init(CpuCore *core) {
    core->cycle = tally_make(0, 1, core_is_lynx(core) ? SLOW_TICKS : 1);
    for (unsigned code = 0; code < OPCODE_COUNT; code++) {
        Opcode opcode = core->opcodes[code] = opcode_describe(core->model, (uint8_t)code);
        Tally slow = tally_make(1, 0, 0) + opcode.cycles * core->cycle;
        for (unsigned open = 0; open < 2; open++)
            for (unsigned nibble = 0; nibble < PAGE_BYTES; nibble++) {
                core->cost_tables[false][open][code][nibble] = slow;
                if (core_is_lynx(core))
                    core->cost_tables[true][open][code][nibble] = lynx_cost(opcode, nibble, open);
            }
    }
}

static Tally counter_start(const CpuCore *core, uint16_t address) {
    return core->marks[address] & MARK_FREE ? -tally_make(0, 0, 2 * ROOM_TICKS) : 0;
}

static Tally counted(const CpuCore *core, uint16_t address) {
    return core->counters[address] - counter_start(core, address);
}

void costs_make_room(CpuCore *core, uint16_t address) {
    Tally tally = counted(core, address);
    if (tally_ticks(tally) < ROOM_TICKS)
        return;
    costs_add(core, address, tally, 1);
    core->counters[address] -= tally;
}

void costs_review(CpuCore *core, uint16_t address) {
    /* An instruction in the last two bytes may need its operand fetched from the first two. */
    bool free = (core->traps[address] & CODE_TRAPS) == TRAP_CODE &&
                !(core->marks[address] & MARK_LOOP) && address < MEMORY_SIZE - 2;
    if (free == !!(core->marks[address] & MARK_FREE))
        return;
    Tally tally = counted(core, address);
    core->marks[address] ^= MARK_FREE;
    core->counters[address] = counter_start(core, address) + tally;
}

void costs_forget(CpuCore *core, uint16_t address) {
    replay_settle(core);
    core->counters[address] = counter_start(core, address);
    core->totals[address] = (AddressCost){0};
}

AddressCost cpu_cost(const Cpu *cpu, uint16_t address) {
    if (!(cpu->core->marks[address] & MARK_SEEN))
        return (AddressCost){0};
    replay_settle(cpu->core);
    AddressCost total = cpu->core->totals[address];
    cost_add(&total, counted(cpu->core, address), 1);
    return total;
}

void cpu_clear_costs(Cpu *cpu) {
    for (size_t address = 0; address < MEMORY_SIZE; address++)
        if (cpu->core->marks[address] & MARK_SEEN)
            costs_forget(cpu->core, (uint16_t)address);
}
