/* `qprof play` as its user meets it: on a virtual display, with real key events. */
#include "sim/sound.h"
#include "tests/support/command.h"

#include <string.h>

static Sandbox *new_game(void) {
    Sandbox *box = sandbox_new();
    sandbox_copy(box, "display.sh", "tests/play/programs/display.sh");
    expect_status(qprof(box, "build", tree_path(box, "tests/play/programs/pad.c"), "-o", "pad.lnx"),
                  0);
    return box;
}

static void recording_replays_to_the_same_ram(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_game();
    sandbox_write(box, "title.txt", "20 a\n30 none\n");
    Outcome outcome = expect_status(
        sandbox_shell(box,
                      ". ./display.sh; start pad.lnx --input title.txt -o play.txt -o scene.json\n"
                      "xdotool keydown f; await ': fast'; xdotool keyup f key p; await paused\n"
                      "step 12; kept=$(frame); xdotool key Up; step 3\n"
                      "while [ $(frame) -ge $kept ]; do move r; done\n"
                      "xdotool key p; await ': playing'; xdotool key p; await paused\n"
                      "step 4; xdotool key m keydown Right keydown z; step 4\n"
                      "xdotool keyup Right keyup z key m key p; await ': playing'\n"
                      "xdotool key Escape; wait $player"),
        0);
    assert_contains(outcome.out, "pad.lnx on lynx2");
    assert_contains(outcome.err, "--input play.txt --from-picture");
    assert_true(json_number(sandbox_json(box, sandbox_read(box, "scene.json", NULL)),
                            "settings.pictures") >= 4);

    const char *script = sandbox_read(box, "play.txt", NULL), *ending = strstr(script, "# After ");
    assert_contains(script, " right b\n");
    assert_lacks(script, " up");
    assert_non_null(ending);
    g_auto(GStrv) words = g_strsplit(ending, " ", -1);
    expect_status(
        qprof(box, "run", "pad.lnx", "--input", "play.txt", "--frames", words[2], "-o", "end.ram"),
        0);
    size_t size = 0;
    const uint8_t *ram = (const uint8_t *)sandbox_read(box, "end.ram", &size);
    g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_SHA256, ram, size);
    assert_contains(ending, sum);
    assert_int_equal(ram[0xF2] & 0xF2, 0x12);
}

/* A sound device fills any gap with silence. */
static GArray *read_sound(Sandbox *box, const char *name, size_t header) {
    size_t size = 0;
    const char *data = sandbox_read(box, name, &size);
    GArray *samples = g_array_new(false, false, sizeof(Sample));
    for (size_t at = header; at + sizeof(Sample) <= size; at += sizeof(Sample))
        if (memcmp(data + at, &(Sample){{0}}, sizeof(Sample)) != 0)
            g_array_append_vals(samples, data + at, 1);
    return samples;
}

static void sound_is_that_of_the_wav_format(G_GNUC_UNUSED void **state) {
    enum { WAV_HEADER = 44 };
    g_autoptr(Sandbox) box = new_game();
    sandbox_write(box, "first.txt", "20 a\n30 up\n40 left\n");
    expect_status(
        sandbox_shell(box, "SDL_VIDEODRIVER=dummy SDL_AUDIODRIVER=disk ASAN_OPTIONS=detect_leaks=0 "
                           "SDL_DISKAUDIOFILE=heard qprof play pad.lnx --frames 50 "
                           "--input first.txt -o play.txt &&"
                           "qprof run pad.lnx --input play.txt --frames 50 -o a.wav"),
        0);
    g_autoptr(GArray) heard = read_sound(box, "heard", 0),
                      written = read_sound(box, "a.wav", WAV_HEADER);
    assert_in_range(heard->len, SOUND_RATE / 2, written->len);
    assert_memory_equal(heard->data, written->data, heard->len * sizeof(Sample));
}

static void mistakes_are_refused_before_any_play(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_game();
    sandbox_write(box, "old.txt", "0 a\n");
    box->environment = g_environ_setenv(box->environment, "SDL_VIDEODRIVER", "none", true);
    box->environment = g_environ_setenv(box->environment, "ASAN_OPTIONS", "detect_leaks=0", true);
    assert_refused(qprof(box, "play", "pad.lnx"), "-o play.txt");
    assert_refused(qprof(box, "play", "pad.lnx", "-o", "pad.lnx"), "would replace");
    assert_refused(qprof(box, "play", "pad.lnx", "--input", "old.txt", "-o", "old.txt"),
                   "would replace");
    assert_refused(qprof(box, "play", "pad.lnx", "-o", "gone/play.txt"), "cannot write");
    assert_refused(qprof(box, "play", "pad.lnx", "-o", "old.txt"), "no display");
    assert_string_equal(sandbox_read(box, "old.txt", NULL), "0 a\n");
}

static void qprof_itself_needs_no_display_library(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    assert_lacks(expect_status(sandbox_run(box, "ldd", qprof_path()), 0).out, "SDL");
    assert_refused(sandbox_shell(box, "cp \"$QPROF\" alone; ./alone play -o play.txt"),
                   "qprof-play is not installed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recording_replays_to_the_same_ram),
        cmocka_unit_test(sound_is_that_of_the_wav_format),
        cmocka_unit_test(mistakes_are_refused_before_any_play),
        cmocka_unit_test(qprof_itself_needs_no_display_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
