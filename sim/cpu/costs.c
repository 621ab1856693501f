/* The prices of instructions, and the books of each address.
 *
 * The interpreter adds to an address's counter, and stops if the sum is not negative. So one test
 * covers code that has not run (the counter is still 0), watched code (it is kept above 0), and
 * free code whose counter, started well below 0, must be emptied into the 64-bit totals. */
#include "sim/cpu/costs.h"

/* `shorts` has a bit for each of the first three cycles that may be short. */
static void set_price(const CpuCore *core, Prices *prices, unsigned row, unsigned column,
                      unsigned shorts, bool after_short) {
    unsigned cycles = row / 2, counted = cycles == 1 ? 1 : row % 2 ? 7 : 3;
    Tally cost = tally_make(1, 0, 0) + cycles * core->cycle;
    uint64_t slowed = 0;
    for (unsigned cycle = 0, from = after_short, start = STALL_LEAD; cycle < 3; cycle++) {
        if ((shorts & counted) >> cycle & 1) {
            cost -= ONE_TICK;
            slowed |= (ONE_TICK << (start + 1)) - (ONE_TICK << (from + 1));
        }
        from = start;
        start += core->timing->cycle_ticks - (shorts >> cycle & 1);
    }
    prices->costs[row][column] = cost;
    prices->slowed[row][column] = slowed;
}

void costs_set_prices(CpuCore *core) {
    const CpuTiming *timing = core->timing;
    g_assert(!timing->short_cycles || timing->cycle_ticks == STALL_LEAD);
    core->tick = ONE_TICK;
    core->cycle = tally_make(0, 1, timing->cycle_ticks);
    for (unsigned set = 0; set < 2 * 2 * STREAM_COUNT; set++) {
        bool page_mode = set & 1 && timing->short_cycles, irq = set & 2;
        Prices *prices = &core->prices[set & 1][irq][set / 4];
        prices->stream = set / 4;
        for (unsigned column = 0; column < TIMING_ROW_BYTES; column++) {
            Stream stream = prices->stream == STREAM_ANY_NEXT ? STREAM_NEXT : prices->stream;
            unsigned shorts = page_mode ? timing->short_cycles(column, stream, irq) : 0;
            unsigned before = column + TIMING_ROW_BYTES - (stream == STREAM_NEXT ? 2 : 1);
            bool after_short = page_mode && stream == prices->stream &&
                               timing->short_cycles(before, STREAM_CLOSED, false) & 2;
            for (unsigned row = 2; row < PRICE_ROWS; row++)
                set_price(core, prices, row, column, shorts, after_short);
        }
    }
}

static void cost_add(AddressCost *total, Tally tally) {
    total->count += tally_instructions(tally);
    total->cycles += tally_cycles(tally);
    total->ticks += tally_ticks(tally);
}

static Tally counter_start(const CpuCore *core, uint16_t address) {
    return core->marks[address] & MARK_FREE ? -tally_make(0, 0, 2 * COSTS_ROOM_TICKS) : 0;
}

static Tally counted(const CpuCore *core, uint16_t address) {
    return core->counters[address] - counter_start(core, address);
}

void costs_make_room(CpuCore *core, uint16_t address) {
    Tally tally = counted(core, address);
    if (tally_ticks(tally) < COSTS_ROOM_TICKS)
        return;
    cost_add(&core->totals[address], tally);
    core->counters[address] -= tally;
}

void costs_review(CpuCore *core, uint16_t address) {
    /* An instruction in the last two bytes may need its operand fetched from the first two. */
    bool free = (core->traps[address] & CODE_TRAPS) == TRAP_CODE &&
                !(core->marks[address] & MARK_LOOP) && address < MEMORY_SIZE - 2;
    if (free == (core->marks[address] & MARK_FREE))
        return;
    Tally tally = counted(core, address);
    core->marks[address] ^= MARK_FREE;
    core->counters[address] = counter_start(core, address) + tally;
}

void costs_forget(CpuCore *core, uint16_t address) {
    core->counters[address] = counter_start(core, address);
    core->totals[address] = (AddressCost){0};
}

AddressCost cpu_cost(const Cpu *cpu, uint16_t address) {
    if (!(cpu->core->marks[address] & MARK_SEEN))
        return (AddressCost){0};
    AddressCost total = cpu->core->totals[address];
    cost_add(&total, counted(cpu->core, address));
    total.wait_ticks = MIN(total.wait_ticks, total.ticks); /* if it was cleared within a wait */
    return total;
}

void cpu_clear_costs(Cpu *cpu) {
    for (size_t address = 0; address < MEMORY_SIZE; address++)
        if (cpu->core->marks[address] & MARK_SEEN)
            costs_forget(cpu->core, (uint16_t)address);
}
