/* Logs how the program uses Suzy and the cart, so that one task can be caught in another's way.
 *
 * Tasks can change places only at a turn of the CPU. So only the first write and the first read
 * after one are logged, and each record sums up the accesses since the one before it. */
#ifndef QPROF_USAGE_H
#define QPROF_USAGE_H

#include "sim/boards/lynx/cart.h"
#include "sim/cpu/cpu.h"

/* One more than Cpu.turns at the last write and read. */
typedef struct {
    uint32_t written, read;
} UsageTurns;

typedef struct {
    UsageTurns suzy_turns, cart_turns;
    SuzyUse suzy;
    CartUse cart;
    uint16_t chain;
    uint64_t ignored_commands;
} Usage;

/* Each comes before the access. `offset` is in Suzy's page. */
void usage_read_suzy(Usage *usage, Cpu *cpu, uint8_t offset);
void usage_write_suzy(Usage *usage, Cpu *cpu, uint8_t offset, uint8_t value);

/* These do the access too, as cart_access() and cart_strobe(). `bits` is how much of a block's
 * number a rising strobe stands for. */
uint8_t usage_access_cart(Usage *usage, Cpu *cpu, Cart *cart, unsigned bank, uint64_t now);
void usage_strobe_cart(Usage *usage, Cpu *cpu, Cart *cart, bool level, unsigned bits, uint64_t now);

#endif
