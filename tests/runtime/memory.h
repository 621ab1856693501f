/* What the suites of the heap and the object tables share. */
#ifndef QPROF_TESTS_MEMORY_H
#define QPROF_TESTS_MEMORY_H

#include "tests/support/rig.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { OK, FULL, EMPTY, BUSY, INVALID, NOT_FOUND, EXISTS, NO_MEMORY = 9, DAMAGED };
enum { STATIC, MESSY, TIDY };
enum { AREA = 0x4003 };

extern Rig *rig;

static inline uint8_t *ram(unsigned address) { return rig_ram(rig, "$0") + address; }
static inline unsigned word(unsigned address) { return ram(address)[0] | ram(address)[1] << 8; }

static inline void set_word(unsigned address, unsigned value) {
    ram(address)[0] = (uint8_t)value;
    ram(address)[1] = (uint8_t)(value >> 8);
}

static inline RigResult call(const char *name, unsigned ax, unsigned y) {
    RigCall registers = rig_ax((uint16_t)ax);
    registers.y = (uint8_t)y;
    return rig_call(rig, name, registers);
}

static inline int status(RigResult result) { return result.p & FLAG_C ? result.a : OK; }

/* The cycles lost to page crossings since the costs were cleared. They depend on where the code is
 * linked, and the documented figures leave them out. */
static inline uint64_t crossings(void) {
    const Cpu *cpu = &rig_machine(rig)->cpu;
    uint64_t cycles = 0;
    for (unsigned address = 0; address < MEMORY_SIZE; address++)
        cycles += cpu_cost(cpu, (uint16_t)address).crossings;
    return cycles;
}

#define assert_cost(call, most_cycles, most_stack_bytes)                                           \
    do {                                                                                           \
        cpu_clear_costs(&rig_machine(rig)->cpu);                                                   \
        RigResult cost = (call);                                                                   \
        if (cost.cycles > (most_cycles))                                                           \
            cost.cycles -= crossings();                                                            \
        assert_in_range(cost.cycles, 1, most_cycles);                                              \
        assert_in_range(cost.stack_bytes, 2, most_stack_bytes);                                    \
    } while (0)

/* Puts the program back as it booted, with an empty heap at AREA. */
static inline void start_heap(unsigned size, unsigned mode) {
    rig_restore(rig);
    rig_poke16(rig, "qp_heap_size", (uint16_t)size);
    assert_int_equal(status(call("qp_heap_init", AREA, 0)), OK);
    assert_int_equal(status(call("qp_heap_set_mode", mode, 0)), OK);
}

static inline int free_rig(void **state) {
    (void)state;
    g_clear_pointer(&rig, rig_free);
    return 0;
}

#endif
