#include "sim/boards/lynx/audio.h"
#include "tests/support/lab.h"

enum { VOLUME, FEEDBACK, OUTPUT, SHIFT, BACKUP, CONTROL, COUNT, OTHER };

static void long_waits_equal_single_steps(G_GNUC_UNUSED void **state) {
    static const unsigned tap_bits[] = {0, 1, 2, 3, 4, 5, 10, 11};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 200; round++) {
        Timers timers;
        timers_init(&timers);
        Channel channel = {0};
        int volume = g_rand_int_range(random, -127, 128), output = 0;
        unsigned feedback = g_rand_int_range(random, 0, 256), shifter = 0;
        unsigned control = 0x18 | (g_rand_int(random) & 0xA0);
        audio_write(&channel, &timers, TIMER_AUDIO, VOLUME, (uint8_t)volume, 8);
        audio_write(&channel, &timers, TIMER_AUDIO, FEEDBACK, feedback, 8);
        audio_write(&channel, &timers, TIMER_AUDIO, CONTROL, control, 8);

        unsigned steps = g_rand_int_range(random, 1, 20000);
        for (unsigned i = 0; i < steps; i++) {
            unsigned bit = 1 ^ (control & shifter) >> 7;
            for (size_t tap = 0; tap < 8; tap++)
                bit ^= feedback >> tap & shifter >> tap_bits[tap] & 1;
            shifter = (shifter << 1 | bit) & 0xFFF;
            output = (control & 0x20 ? output : 0) + (bit ? volume : -volume);
            output = CLAMP(output, -128, 127);
        }
        uint64_t tick = 8 + 16 * steps;
        assert_int_equal(audio_read(&channel, &timers, TIMER_AUDIO, OUTPUT, tick), output & 0xFF);
        assert_int_equal(audio_read(&channel, &timers, TIMER_AUDIO, SHIFT, tick), shifter & 0xFF);
        assert_int_equal(audio_read(&channel, &timers, TIMER_AUDIO, OTHER, tick) >> 4,
                         shifter >> 8);
    }
}

static void a_one_shot_steps_once(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("poke AUD1VOL, $7F, $01, 0, $80 | poke AUD1BKUP, 9, 0, 3, $50 |"
                                 "poke AUD1CTLA, $08 | delay 50 | poke AUD1VOL, 1 | keep AUD1OUT |"
                                 "keep AUD1SHIFT | keep AUD1CNT | keep AUD1CTLB");
    lab_expect(lab, 0x7F, 0x01, 0, 0xB8);
}

static void the_integrator_saturates(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("poke AUD0VOL, 100 | poke AUD0CTLA, $38 | delay 9 | keep AUD0OUT |"
                                 "poke AUD0VOL, <-100 | delay 9 | keep AUD0OUT");
    lab_expect(lab, 0x7F, 0x80);
}

static void channels_are_links_in_the_ring(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("timer 1, 200, $1F | .repeat 4, n | poke AUD0CTLA + 8 * n, $1F |"
                                 ".endrepeat | timer 7, 9, $08 | delay 50 | keep TIM1CNT |"
                                 "keep AUD3SHIFT");
    lab_expect(lab, 199, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_waits_equal_single_steps),
        cmocka_unit_test(a_one_shot_steps_once),
        cmocka_unit_test(the_integrator_saturates),
        cmocka_unit_test(channels_are_links_in_the_ring),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
