/* Mikey's audio channels and the sound that they make. */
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

static void keep_samples(void *context, uint64_t first, const Sample *samples, size_t count) {
    GArray *heard = context;
    assert_int_equal(first, heard->len);
    g_array_append_vals(heard, samples, count);
}

static GArray *listen_to(Lab *lab, uint64_t ticks) {
    GArray *heard = g_array_new(false, false, sizeof(Sample));
    lab->setup.sound = (SoundSink){keep_samples, heard};
    lab_boot(lab);
    for (uint64_t part = 1; part <= 7; part++) {
        lab_run_until(lab, ticks * part / 7);
        lab->machine->ops->play(lab->machine);
    }
    assert_int_equal(heard->len, cpu_now(&lab->machine->cpu).ticks * SOUND_RATE / 16000000);
    return heard;
}

/* With tap 0 alone the wave changes sign at every borrow, here each 500 us: 1 kHz, 48 samples. */
static void a_square_wave_has_its_pitch_and_level(G_GNUC_UNUSED void **state) {
    static const char *const clocks[] = {"poke AUD0BKUP, 249, $19",
                                         "poke AUD0BKUP, 4, $1F | timer 7, 99, $18"};
    for (size_t i = 0; i < G_N_ELEMENTS(clocks); i++) {
        g_autoptr(Lab) lab =
            lab_new("poke AUD0VOL, 100, 1 | %s | wait: poke AUD1VOL, 5 | bra wait", clocks[i]);
        g_autoptr(GArray) heard = listen_to(lab, 1600000);
        const Sample *samples = (const Sample *)heard->data;
        unsigned full = 0;
        for (unsigned at = 100; at < 100 + 48 * 90; at++) {
            assert_int_equal(samples[at].sides[0], -samples[at + 24].sides[1]);
            full += samples[at].sides[0] == 100 * 64;
        }
        assert_in_range(full, 23 * 90, 24 * 90);
    }
}

static void only_a_lynx_2_pans_and_mutes(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab =
        lab_new("poke AUD0OUT, 16 | poke AUD1OUT, <-32 | poke AUD2OUT, 1 | poke AUD3OUT, 2 |"
                "poke $FD40, $4C, $08, $00, $00 | poke $FD44, $13 | poke MSTEREO, $48 | bra *");
    g_autoptr(GArray) stereo = listen_to(lab, 16000);
    assert_int_equal(g_array_index(stereo, Sample, 40).sides[0], 64 * (4 - 32 + 2));
    assert_int_equal(g_array_index(stereo, Sample, 40).sides[1], 64 * (12 - 16 + 1));
    lab->setup.model = CPU_LYNX1;
    g_autoptr(GArray) mono = listen_to(lab, 16000);
    for (unsigned side = 0; side < SOUND_SIDES; side++)
        assert_int_equal(g_array_index(mono, Sample, 40).sides[side], 64 * (16 - 32 + 1 + 2));
}

static void a_pulse_shorter_than_a_sample_keeps_its_area(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("delay 50 | lda #125 | sta AUD2OUT | stz AUD2OUT | bra *");
    g_autoptr(GArray) heard = listen_to(lab, 2500);
    int area = 0;
    for (unsigned i = 0; i < heard->len; i++)
        area += g_array_index(heard, Sample, i).sides[0];
    assert_int_equal(area,
                     125 * 64 * 32 * 3 / 1000); /* the stores are two turns, 32 ticks, apart */
}

static void the_wav_format_holds_the_run(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("poke AUD3OUT, <-2 | poke MSTEREO, $08 | bra *");
    expect_status(qprof(lab->box, "run", "lab.bin", "--seconds", "0.5", "-o", "tone.wav"), 0);
    size_t size;
    const char *wav = sandbox_read(lab->box, "tone.wav", &size);
    assert_int_equal(size, 44 + 4 * 24000);
    assert_memory_equal(wav,
                        "RIFF\x24\x77\x01\0WAVEfmt \x10\0\0\0\1\0\2\0\x80\xBB\0\0"
                        "\0\xEE\2\0\4\0\x10\0data\0\x77\1\0",
                        44);
    assert_memory_equal(wav + size - 4, "\x80\xFF\0\0", 4);
    sandbox_write(lab->box, "raw.bin", "\xDB");
    assert_refused(
        qprof(lab->box, "run", "raw.bin", "--machine", "65c02", "--load", "512", "-o", "none.wav"),
        "needs a sound chip");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_waits_equal_single_steps),
        cmocka_unit_test(a_one_shot_steps_once),
        cmocka_unit_test(the_integrator_saturates),
        cmocka_unit_test(channels_are_links_in_the_ring),
        cmocka_unit_test(a_square_wave_has_its_pitch_and_level),
        cmocka_unit_test(only_a_lynx_2_pans_and_mutes),
        cmocka_unit_test(a_pulse_shorter_than_a_sample_keeps_its_area),
        cmocka_unit_test(the_wav_format_holds_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
