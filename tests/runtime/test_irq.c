/* Interrupt dispatch, alone and beside cc65's interruptors. */
#include "tests/support/rig.h"

enum { SOURCES = 8, BLANK = 2, BUSY = 3, INVALID = 4, INTSET = 0xFD81 };

static Rig *plain(void) { return rig_new("tests/runtime/programs/sources.s"); }
static Rig *polled(void) { return rig_new("-D INTERRUPTORS=1 tests/runtime/programs/sources.s"); }

static uint8_t set(Rig *rig, const char *routine, unsigned source, uint16_t ax) {
    RigCall call = rig_ax(ax);
    call.y = (uint8_t)source;
    return rig_call(rig, routine, call).a;
}

static uint16_t bare(Rig *rig, unsigned source) {
    g_autofree char *name = g_strdup_printf("bare%u", source);
    return rig_address(rig, name);
}

static void set_all(Rig *rig) {
    for (unsigned source = 0; source < SOURCES; source++)
        assert_int_equal(set(rig, "qp_irq_set", source, bare(rig, source)), 0);
}

static void raise_and_check_registers(Rig *rig, unsigned sources) {
    RigResult result = rig_call(rig, "raise", (RigCall){.a = (uint8_t)sources, .x = 2, .y = 3});
    assert_true(result.a == sources && result.x == 2 && result.y == 3);
    assert_int_equal(rig_read(rig, INTSET), 0);
}

/* Expects a count of one for each of `sources` and none for the rest, and clears the counts. */
static void expect_once(Rig *rig, const char *counts, unsigned sources) {
    uint8_t *count = rig_ram(rig, counts);
    for (unsigned source = 0; source < SOURCES; source++)
        assert_int_equal(count[source], sources >> source & 1);
    memset(count, 0, SOURCES);
}

static void every_set_of_sources_is_served_once(void **state) {
    (void)state;
    g_autoptr(Rig) rig = plain();
    rig_boot(rig, CPU_LYNX1);
    set_all(rig);
    for (unsigned round = 0; round <= SOURCES + 1; round++) {
        for (unsigned sources = 1; sources <= 0xFF; sources++) {
            raise_and_check_registers(rig, sources);
            expect_once(rig, "tallies", sources);
        }
        if (round < SOURCES)
            set(rig, "qp_irq_set_first", round, bare(rig, round));
        for (unsigned source = 0; source < SOURCES && round == SOURCES; source++)
            set(rig, "qp_irq_call", source, rig_address(rig, "subroutine"));
    }
}

static void a_handler_can_be_removed(void **state) {
    (void)state;
    g_autoptr(Rig) rig = plain();
    set_all(rig);
    set(rig, "qp_irq_set_first", 3, bare(rig, 3));
    set(rig, "qp_irq_set", 3, 0);
    set(rig, "qp_irq_call", BLANK, 0);
    raise_and_check_registers(rig, 1 << 3);
    raise_and_check_registers(rig, 0xFF);
    expect_once(rig, "tallies", 0xF3);
    static const char *const routines[] = {"qp_irq_set", "qp_irq_set_first", "qp_irq_call"};
    for (size_t i = 0; i < G_N_ELEMENTS(routines); i++)
        assert_int_equal(set(rig, routines[i], SOURCES, bare(rig, 0)), INVALID);
}

/* From the first of the 7 entry cycles, without any that a branch loses by crossing a page. */
static uint64_t cycles_to_handler(Rig *rig, unsigned source) {
    Cpu *cpu = &rig_machine(rig)->cpu;
    uint16_t loop = rig_address(rig, "_main");
    rig_run_until(rig, "_main");
    cpu_clear_costs(cpu);
    rig_raise(rig, (uint8_t)(1 << source));
    while (cpu->pc != bare(rig, source))
        rig_step(rig);
    uint64_t cycles = 7;
    for (unsigned address = 0; address < MEMORY_SIZE; address++) {
        AddressCost cost = cpu_cost(cpu, (uint16_t)address);
        cycles += address == loop ? 0 : cost.cycles - cost.crossings;
    }
    return cycles;
}

static void handlers_are_reached_in_the_documented_cycles(void **state) {
    (void)state;
    static const uint64_t expected[SOURCES] = {34, 36, 35, 35, 39, 36, 38, 35};
    g_autoptr(Rig) rig = plain();
    set_all(rig);
    for (unsigned source = 0; source < SOURCES; source++)
        assert_int_equal(cycles_to_handler(rig, source), expected[source]);
    set(rig, "qp_irq_set_first", 5, bare(rig, 5));
    for (unsigned source = 0; source < SOURCES; source++)
        assert_int_equal(cycles_to_handler(rig, source), source == 5 ? 25 : expected[source] + 5);
}

/* Raises `late` at each boundary of the service of `early`. Returns how often it was seen twice. */
static unsigned race(Rig *rig, const char *counts, unsigned early, unsigned late) {
    unsigned doubled = 0;
    uint8_t *count = rig_ram(rig, counts);
    for (unsigned at = 0;; at++) {
        rig_restore(rig);
        RigCall call = {.a = (uint8_t)(1 << early), .raise = (uint8_t)(1 << late), .boundary = at};
        if (!rig_call(rig, "raise", call).raised)
            return doubled;
        assert_int_equal(count[early], 1);
        assert_in_range(count[late], 1, 2);
        assert_int_equal(rig_peek(rig, "qp_hold"), 0);
        doubled += count[late] - 1;
    }
}

static void no_source_is_lost_while_another_is_served(void **state) {
    (void)state;
    g_autoptr(Rig) rig = plain();
    set_all(rig);
    set(rig, "qp_irq_set_first", 6, bare(rig, 6));
    rig_save(rig);
    for (unsigned early = 0; early < SOURCES; early++)
        for (unsigned late = 0; late < SOURCES; late++)
            assert_true(early == late || race(rig, "tallies", early, late) == 0);
}

static void interruptors_see_their_bits(void **state) {
    (void)state;
    g_autoptr(Rig) rig = polled();
    set(rig, "qp_irq_set", 1, bare(rig, 1));
    for (int round = 0; round < 2; round++) {
        for (unsigned sources = 1; sources <= 0xFF; sources++) {
            raise_and_check_registers(rig, sources);
            expect_once(rig, "seen", sources & 0xC4);
            expect_once(rig, "tallies", sources & (round ? 0x06 : 0x02));
        }
        set(rig, "qp_irq_set", BLANK, bare(rig, BLANK)); /* which the interruptors share */
    }
}

/* A source that comes between the library's look at INTSET and its interruptor's is seen twice:
 * those are 7 instructions at most. cc65's own stub loses one that comes at any time after. */
static void interruptors_lose_nothing(void **state) {
    (void)state;
    static const unsigned sources[] = {BLANK, 6, 7};
    g_autoptr(Rig) rig = polled();
    rig_save(rig);
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(sources); j++)
            if (i != j)
                assert_in_range(race(rig, "seen", sources[i], sources[j]), 0, 7);
}

static void timers_run_at_their_rates(void **state) {
    (void)state;
    static const struct {
        unsigned timer;
        uint16_t rate;
        unsigned calls; /* in a second */
    } cases[] = {{1, 0x069B, 100}, {6, 0x0581, 240}, {3, 0x071D, 30},
                 {5, 0x07E0, 4},   {7, 0x0711, 50},  {7, 0, 0}};
    g_autoptr(Rig) rig = plain();
    set_all(rig);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_int_equal(set(rig, "qp_irq_timer", cases[i].timer, cases[i].rate), 0);
        rig_ram(rig, "tallies")[cases[i].timer] = 0;
        rig_run_for(rig, 1.002);
        assert_int_equal(rig_ram(rig, "tallies")[cases[i].timer], cases[i].calls);
        if (cases[i].timer < 6)
            assert_int_equal(set(rig, "qp_irq_timer", cases[i].timer + 2, 0x071D), BUSY);
        assert_int_equal(set(rig, "qp_irq_timer", cases[i].timer, 0), 0);
    }
    static const unsigned bad[][2] = {{0, 0x0510}, {2, 0x0510}, {4, 0x0510}, {8, 0x0510},
                                      {1, 0x0710}, {6, 0x0710}, {3, 0xFF00}};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_int_equal(set(rig, "qp_irq_timer", bad[i][0], (uint16_t)bad[i][1]), INVALID);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_set_of_sources_is_served_once),
        cmocka_unit_test(a_handler_can_be_removed),
        cmocka_unit_test(handlers_are_reached_in_the_documented_cycles),
        cmocka_unit_test(no_source_is_lost_while_another_is_served),
        cmocka_unit_test(interruptors_see_their_bits),
        cmocka_unit_test(interruptors_lose_nothing),
        cmocka_unit_test(timers_run_at_their_rates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
