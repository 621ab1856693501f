/* Interrupts at every instruction boundary: of the scheduler's calls, and of C code. */
#include "tests/support/rig.h"

enum { TICK = 1 << 1, BLANK = 1 << 2, HANDLER = 1 << 5, SIGNAL = 1 << 7, WORK = 2 * 2 };

static void expect_balance(Rig *rig, uint8_t sources) {
    int handled = (sources & HANDLER) != 0, signalled = (sources & SIGNAL) != 0;
    assert_int_equal(rig_peek(rig, "handled"), handled);
    assert_int_equal(rig_peek(rig, "beats_given"), WORK + handled);
    assert_int_equal(rig_peek(rig, "beats_taken"), WORK + handled + signalled);
    assert_int_equal(rig_peek(rig, "tokens_taken") + rig_peek(rig, "tokens+1"), WORK + handled);
    assert_int_equal(rig_peek(rig, "letters_taken") + rig_peek(rig, "letters+1"),
                     rig_peek(rig, "letters_given"));
    assert_int_equal(rig_peek(rig, "letters+1") + rig_peek(rig, "letters+3"), 2);
    assert_int_equal(rig_peek(rig, "in_critical"), WORK);
    assert_int_equal(rig_peek(rig, "in_lock"), WORK);
    assert_int_equal(rig_peek(rig, "received"), WORK);
    assert_int_equal(rig_peek(rig, "qp_hold"), 0);
}

/* Steps through the scene. From each boundary, raises `sources` and plays the scene out. */
static void search(Rig *rig, uint8_t sources) {
    enum { INTSET = 0xFD81 };
    rig_boot(rig, CPU_LYNX1);
    rig_run_until(rig, "scene");
    const Cpu *cpu = &rig_machine(rig)->cpu;
    unsigned boundaries = 0;
    for (uint16_t last = rig_address(rig, "ending"); cpu->pc != last; boundaries++) {
        uint8_t pending = rig_read(rig, INTSET);
        rig_save(rig);
        rig_raise(rig, sources);
        rig_run_until(rig, "finished");
        expect_balance(rig, sources);
        rig_restore(rig);
        rig_raise(rig, pending);
        rig_step(rig);
        if (pending && !(cpu->p & FLAG_I))
            rig_step(rig); /* the CPU takes an interrupt one instruction after it sees it */
        assert_true(boundaries < 20000);
    }
    assert_true(boundaries > 2000);
}

static void search_scene(int option, bool in_c, bool tick, bool sources) {
    g_autoptr(Rig) rig = rig_new("-D OPTION=%d -D IN_C=%d -D TICK=%d -D SOURCES=%d %s", option,
                                 in_c, tick, sources, "tests/runtime/programs/races.s");
    if (tick)
        search(rig, TICK);
    if (sources) {
        search(rig, HANDLER);
        search(rig, SIGNAL);
    }
    if (tick && sources)
        search(rig, TICK | HANDLER | SIGNAL | BLANK);
}

static void the_ordinary_scheduler_loses_nothing(void **state) {
    (void)state;
    search_scene(0, false, true, false);
    search_scene(0, false, true, true);
}

static void the_fast_pair_loses_nothing(void **state) {
    (void)state;
    search_scene(1, false, true, false);
    search_scene(1, false, false, true);
    search_scene(1, false, true, true);
}

static void slot_tables_lose_nothing(void **state) {
    (void)state;
    search_scene(2, false, true, true);
    search_scene(3, false, true, true);
}

static void c_threads_lose_nothing(void **state) {
    (void)state;
    search_scene(0, true, true, true);
    search_scene(4, true, true, true);
}

/* Wherever the interrupt falls, main gets its own result, and the other has checked its own. */
static void search_c(const char *options, uint8_t source) {
    g_autoptr(Rig) rig = rig_new("-Or %s tests/runtime/programs/c_compute.c", options);
    rig_run_until(rig, "ready");
    rig_save(rig);
    uint32_t expected = (((5 * 3 + 0x01234567) * 3 + 0x7654321) * 3 + 0x0BADCAFE) * 2U;
    uint8_t others = rig_peek(rig, "_others");
    unsigned at = 0;
    for (; rig_call(rig, "_first", (RigCall){.raise = source, .boundary = at}).raised; at++) {
        assert_int_equal(rig_peek16(rig, "_result") | rig_peek16(rig, "_result+2") << 16, expected);
        assert_int_equal(rig_peek(rig, "_others"), others + 1);
        rig_restore(rig);
    }
    assert_true(at > 500);
}

static void c_threads_compute_what_they_compute_alone(void **state) {
    (void)state;
    search_c("", TICK);
    search_c("-D FAST=1", TICK);
}

static void the_zero_page_may_be_anywhere(void **state) {
    (void)state;
    search_c("tests/runtime/programs/zero_page_first.s", TICK);
    search_c("-D FAST=1 tests/runtime/programs/zero_page_first.s", TICK);
}

static void a_c_handler_disturbs_no_c_code(void **state) {
    (void)state;
    search_c("tests/runtime/programs/zero_page_first.s", HANDLER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ordinary_scheduler_loses_nothing),
        cmocka_unit_test(the_fast_pair_loses_nothing),
        cmocka_unit_test(slot_tables_lose_nothing),
        cmocka_unit_test(c_threads_lose_nothing),
        cmocka_unit_test(c_threads_compute_what_they_compute_alone),
        cmocka_unit_test(the_zero_page_may_be_anywhere),
        cmocka_unit_test(a_c_handler_disturbs_no_c_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
