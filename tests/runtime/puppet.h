/* Drives programs/puppet.s, whose threads each call whatever the test names next. */
#ifndef QPROF_TESTS_PUPPET_H
#define QPROF_TESTS_PUPPET_H

#include "tests/support/rig.h"

enum { URGENT = 0, NORMAL = 1, BACKGROUND = 3 };
enum { OK = 0, FULL = 1, EMPTY = 2, BUSY = 3, INVALID = 4 };
enum { IDLE = 0, THREADS = 4, BLOCKED = 0x80 };
enum { TICK = 1 << 1, BLANK = 1 << 2, SIGNALLER = 1 << 5 };
enum { TIM1CTLA = 0xFD05, INTSET = 0xFD81 };

/* Runs until a thread asks what to do, and returns its number, or IDLE if none can run. */
static inline int puppet_settle(Rig *rig) {
    const Cpu *cpu = &rig_machine(rig)->cpu;
    uint16_t ask = rig_address(rig, "ask"), idle = rig_address(rig, "qp_idle+1");
    const uint8_t *ranks = rig_ram(rig, "qp_rank+1");
    for (unsigned steps = 0; steps < 100000; steps++) {
        rig_step(rig);
        if (cpu->pc == ask)
            return rig_peek(rig, "who");
        if (cpu->pc == idle && ranks[0] & ranks[1] & ranks[2] & ranks[3] & BLOCKED &&
            !rig_read(rig, INTSET))
            return IDLE;
    }
    fail_msg("no thread came to ask, and the program is at $%04X", cpu->pc);
    return IDLE;
}

static inline void puppet_boot(Rig *rig, CpuModel model) {
    rig_boot(rig, model);
    assert_int_equal(puppet_settle(rig), 1);
}

static inline void puppet_order(Rig *rig, const char *routine, unsigned ax, unsigned y) {
    rig_poke16(rig, "routine", rig_address(rig, routine));
    rig_poke16(rig, "arguments", (uint16_t)ax);
    rig_poke(rig, "arguments+2", (uint8_t)y);
}

/* The thread that is asking calls a routine. Returns the next to ask. */
static inline int act(Rig *rig, const char *routine, unsigned ax, unsigned y) {
    puppet_order(rig, routine, ax, y);
    return puppet_settle(rig);
}

static inline int act_on(Rig *rig, const char *routine, const char *object) {
    return act(rig, routine, rig_address(rig, object), 0);
}

/* What the last call of the thread that is asking returned. The Z flag must agree. */
static inline int status(Rig *rig) {
    uint8_t a = rig_peek(rig, "results");
    assert_int_equal(!!(rig_peek(rig, "results+3") & FLAG_Z), a == OK);
    return a;
}

/* Raises sources, whether a thread is asking or none can run. */
static inline int interrupt(Rig *rig, uint8_t sources) {
    if (rig_machine(rig)->cpu.pc == rig_address(rig, "ask"))
        return act(rig, "raise", sources, 0);
    rig_raise(rig, sources);
    return puppet_settle(rig);
}

static inline void describe(Rig *rig, int number, int class, int stack) {
    g_autofree char *entry = g_strdup_printf("entry%d", CLAMP(number, 1, THREADS));
    memcpy(rig_ram(rig, "thread"), (uint8_t[]){(uint8_t)number, (uint8_t) class, (uint8_t)stack},
           3);
    rig_poke16(rig, "thread+3", rig_address(rig, entry));
}

static inline int start(Rig *rig, int number, int class) {
    describe(rig, number, class, 40);
    return act_on(rig, "qp_thread_start", "thread");
}

/* Makes timer 1 the tick, and stops it counting, so that ticks come only when they are raised. */
static inline void use_ticks(Rig *rig) {
    act(rig, "qp_preempt", 0x06FF, 1);
    rig_write(rig, TIM1CTLA, 0x80);
}

static inline int use_table(Rig *rig, const char *routine, const char *table) {
    memcpy(rig_ram(rig, "table"), table, strlen(table) + 1);
    return act_on(rig, routine, "table");
}

/* Makes source 5 signal a semaphore. */
static inline void use_signaller(Rig *rig, const char *semaphore) {
    rig_poke16(rig, "target", rig_address(rig, semaphore));
    act(rig, "qp_irq_call", rig_address(rig, "signaller"), 5);
}

#endif
