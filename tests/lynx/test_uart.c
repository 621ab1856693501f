/* Mikey's serial port. */
#include "tests/support/lab.h"

#define FAST "timer 4, 1, $18 |"  /* 62,500 baud */
#define SLOW "timer 4, 12, $18 |" /* 9,600 baud */
#define READY "await SERCTL, $80 |"
#define HEARD "await SERCTL, $40 |"
#define EMPTY "await SERCTL, $20 |"

enum { SLOW_BIT_TICKS = 13 * 8 * 16 };

static void assert_bits(const Lab *lab, size_t lap, uint64_t bits, uint64_t bit_ticks) {
    assert_int_equal((lab_lap(lab, lap).ticks + bit_ticks / 2) / bit_ticks, bits);
}

static void a_lone_byte_takes_13_bit_clocks(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new(SLOW "mark | poke SERDAT, $A5 |" READY "mark |" HEARD
                                      "mark |" EMPTY "mark | keep SERDAT | keep SERCTL");
    lab_expect(lab, 0xA5, 0xA0);
    assert_bits(lab, 0, 2, SLOW_BIT_TICKS);
    assert_bits(lab, 1, 10, SLOW_BIT_TICKS);
    assert_bits(lab, 2, 1, SLOW_BIT_TICKS);
}

static void a_queued_byte_follows_with_no_gap(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new(SLOW "poke SERDAT, 1 |" READY "mark | poke SERDAT, 2 |"
                                      "poke SERDAT, 3 |" READY "mark | keep SERDAT |" HEARD
                                      "mark | keep SERCTL, $20 | keep SERDAT");
    lab_expect(lab, 1, 0, 3);
    assert_bits(lab, 0, 11, SLOW_BIT_TICKS);
    assert_bits(lab, 1, 10, SLOW_BIT_TICKS);
}

/* The same few instructions are a small part of a slow bit, but half of a fast one. */
static void a_second_byte_waits_until_its_stop_bit_ends(G_GNUC_UNUSED void **state) {
#define PAIR                                                                                       \
    "poke SERDAT, 1 |" READY "poke SERDAT, 2 |" EMPTY "delay 4 | keep SERCTL | keep SERDAT |"
    g_autoptr(Lab) lab = lab_new(SLOW PAIR "keep SERDAT | delay 200 | keep SERCTL |" FAST PAIR
                                           "keep SERCTL | poke SERCTL, 8 | keep SERCTL |" SLOW
                                           "poke SERDAT, 3 |" READY "poke SERDAT, 4 |" EMPTY
                                           "delay 30 | keep SERCTL | keep SERDAT");
    lab_expect(lab, 0xE0, 1, 2, 0xA0, 0xE8, 2, 0xA8, 0xA0, 0xE8, 4);
}

static void the_ninth_bit_is_parity_or_fixed(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab =
        lab_new(FAST ".macro try mode, value | poke SERCTL, mode |"
                     "poke SERDAT, value |" EMPTY
                     "keep SERCTL, $11 | lda SERDAT | .endmacro | try $11, $55 |"
                     "try $11, 1 | try $10, $55 | try $10, 1 | try 0, 1 | try 1, 0");
    lab_expect(lab, 0, 1, 1, 0, 0, 1);
}

static void a_break_holds_up_the_transmitter(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new(FAST "poke SERCTL, 2 | poke SERDAT, 9 | mark | await SERCTL, 2 |"
                                      "mark | keep SERCTL | poke SERCTL, 8 |" EMPTY "keep SERDAT");
    lab_expect(lab, 0x02, 9);
    assert_in_range(lab_lap(lab, 0).ticks, 23 * 256, 25 * 256);
}

static void the_test_register_sets_a_megabit(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab =
        lab_new(SLOW "delay 0 | poke MTEST0, $10 | mark | sta SERDAT |" EMPTY "mark");
    lab_run(lab);
    assert_in_range(lab_lap(lab, 0).ticks, 12 * 16, 13 * 16 + 100);
}

static void the_interrupt_is_a_latched_level(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new(
        SLOW "poke SERCTL, $80 | poke INTRST, $10 | keep INTSET |"
             "sta SERDAT | keep INTSET | poke INTRST, $10 | keep INTSET |" READY "keep INTSET");
    lab_expect(lab, 0x10, 0x10, 0, 0x10);
    assert_int_equal(lab_count(lab, LOG_RAISE), 3);
    assert_int_equal(lab_count(lab, LOG_REFIRE), 0);
}

static void a_storm_runs_to_the_limit(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("handler irq | poke SERCTL, $80 | cli | bra * | irq: rti");
    lab_run_until(lab, FRAME_TICKS);
    assert_int_equal(lab->machine->state, MACHINE_RUNNING);
    assert_int_equal(lab_event(lab, LOG_INTERRUPT, 2000)->data, 0x10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_byte_takes_13_bit_clocks),
        cmocka_unit_test(a_queued_byte_follows_with_no_gap),
        cmocka_unit_test(a_second_byte_waits_until_its_stop_bit_ends),
        cmocka_unit_test(the_ninth_bit_is_parity_or_fixed),
        cmocka_unit_test(a_break_holds_up_the_transmitter),
        cmocka_unit_test(the_test_register_sets_a_megabit),
        cmocka_unit_test(the_interrupt_is_a_latched_level),
        cmocka_unit_test(a_storm_runs_to_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
