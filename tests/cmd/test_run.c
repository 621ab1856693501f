/* `qprof run`: inputs, side files, outputs and exit statuses. */
#include "tests/support/command.h"

#include <string.h>

static Sandbox *new_project(void) {
    Sandbox *box = sandbox_new();
    sandbox_copy(box, "counter.s", "tests/cmd/programs/counter.s");
    expect_status(qprof(box, "build", "counter.s", "-o", "game.lnx"), 0);
    return box;
}

#define SHORT "--frames", "6"

static void source_runs_on_every_machine(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    const char *const machines[] = {"lynx2", "lynx1", "65c02", "6502"};
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        const cJSON *report = qprof_json(box, "run", "counter.s", "--machine", machines[i], "-D",
                                         "PASSES=5", "--task", "work", "--until", "finished");
        assert_string_equal(json_string(report, "program.machine"), machines[i]);
        assert_string_equal(json_string(report, "run.stop"), "until");
        assert_string_equal(json_string(report, "settings.defines.0"), "PASSES=5");
        assert_int_equal(json_number(report, "tasks.work.runs"), 5);
        assert_int_equal(json_number(report, "tasks.work.cycles"), 50);
    }
}

static void report_is_the_same_from_any_folder(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "src/main.c", "#include <stdlib.h>\nint main(void) { return abs(0); }\n");
    const char *const formats[] = {"json", "listing", "callgrind"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        const char *near =
            expect_status(qprof(box, "run", "src/main.c", SHORT, "-f", formats[i]), 0).out;
        assert_string_equal(
            qprof(box, "run", sandbox_path(box, "src/main.c"), SHORT, "-f", formats[i]).out, near);
        assert_lacks(near, g_get_tmp_dir());
        assert_lacks(near, "/usr/");
    }
}

static void side_files_are_picked_up(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    sandbox_write(box, "game.qprof.json",
                  "\357\273\277{\r\n\"program\": \"other.lnx\",\r\n\r\n\"task\": \"work\", "
                  "\"frames\": 6}\r\n");
    assert_int_equal(json_number(qprof_json(box, "run", "game.lnx"), "tasks.work.runs"), 3);
    assert_null(
        json_find(qprof_json(box, "run", "game.lnx", SHORT, "--no-side-files"), "tasks.work"));

    expect_status(
        sandbox_shell(box, "mkdir 'é x'; cp game.lnx 'é x/GAME.LNX'; cp game.lbl 'é x/GAME.LBL';"
                           "echo 'a level' > 'é x/GAME.MAP'"),
        0);
    Outcome outcome = expect_status(qprof(box, "run", "é x/GAME.LNX", SHORT, "--task", "work"), 0);
    assert_contains(outcome.err, "ignoring é x/GAME.MAP");
    assert_string_equal(json_string(sandbox_json(box, outcome.out), "program.file"), "GAME.LNX");
    assert_refused(qprof(box, "run", "game.lnx", "--task", "wrok"),
                   "--task: no symbol is named 'wrok'; did you mean 'work'?");
}

static void padding_and_headers_change_no_figure(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    expect_status(sandbox_shell(box, "cp game.lnx padded.o; truncate -s 262208 padded.o;"
                                     "tail -c +65 game.lnx > bare.lnx"),
                  0);
    const cJSON *plain = qprof_json(box, "run", "game.lnx", SHORT, "--symbols", "game.dbg");
    for (const char **name = (const char *[]){"padded.o", "bare.lnx", NULL}; *name; name++) {
        const cJSON *other = qprof_json(box, "run", *name, SHORT, "--symbols", "game.dbg");
        assert_true(cJSON_Compare(json_find(plain, "functions"), json_find(other, "functions"), 1));
    }
}

static void profile_keys_pair_posts_with_dispatches(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_copy(box, "src/mailbox.s", "tests/cmd/programs/mailbox.s");
    const struct {
        const char *keys;
        int least, most;
    } cases[] = {{"", 40 - 8, 57 - 24},
                 {", \"post_key\": \"x\", \"dispatch_key\": \"slots, Y\"", 40 - 24, 57 - 8}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *profile = g_strdup_printf(
            "{\"program\": \"../src/mailbox.s\", \"machine\": 6502, \"load\": \"$200\", \"queues\":"
            " [{\"name\": \"mail\", \"post\": [\"post\"], \"dispatch\": \"serve\"%s}]}",
            cases[i].keys);
        sandbox_write(box, "ci/mail.JSON", profile);
        const cJSON *report = qprof_json(box, "run", "ci/mail.JSON");
        assert_string_equal(json_string(report, "program.file"), "mail");
        assert_int_equal(json_number(report, "queues.mail.latency_cycles.min"), cases[i].least);
        assert_int_equal(json_number(report, "queues.mail.latency_cycles.max"), cases[i].most);
    }
}

static void statuses_come_with_a_report(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    sandbox_write(box, "stuck.txt", "0 wait $8000\n");
    const struct {
        Outcome outcome;
        int status;
    } cases[] = {
        {qprof(box, "run", "game.lnx", SHORT, "--budget", "frames.count<=6"), 0},
        {qprof(box, "run", "game.lnx", SHORT, "--budget", "frames.count<=5"), 1},
        {qprof(box, "run", "game.lnx", SHORT, "--until", "work#4"), 3},
        {qprof(box, "run", "game.lnx", SHORT, "--input", "stuck.txt"), 3},
        {qprof(box, "run", "counter.s", "--machine", "6502", "-DSTATUS=1", "--budget",
               "run.cycles<=1"),
         3},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Outcome outcome = expect_status(cases[i].outcome, cases[i].status);
        assert_int_equal(json_number(sandbox_json(box, outcome.out), "schema"), 1);
        assert_int_equal(outcome.err[0] != '\0', cases[i].status != 0);
    }
    assert_refused(qprof(box, "run", "game.lnx", SHORT, "--budget", "tasks.main.gone<=1"), "gone");
}

static void pipes_and_unnamed_json_are_read(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    sandbox_write(box, "settings", "\357\273\277 {\r\n\"frames\": 6}");
    sandbox_write(box, "stuck.json", "{\"program\": \"/dev/stdout\"}");
    expect_status(sandbox_shell(box, "qprof run game.lnx settings > old &&"
                                     "qprof compare old <(cat old) &&"
                                     "qprof run <(cat game.lnx) --input <(echo 1 a) --frames 1"),
                  0);
    assert_refused(sandbox_shell(box, "yes | qprof run /dev/stdin"), "4 MiB");
    assert_refused(sandbox_shell(box, "qprof compare game.lnx game.lnx --input <(echo 1 a)"),
                   "read already");
    assert_contains(sandbox_shell(box, "qprof run stuck.json | cat").err, "is a pipe");
}

static void slips_get_the_nearest_word(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    assert_refused(qprof(box, "run", "game.lnx", "-f", "jsno"), "did you mean 'json'");
    assert_refused(qprof(box, "run", "game.lnx", SHORT, "--budget", "run.cylces<=1e3"),
                   "did you mean 'cycles'");
}

static void sweep_cut_short_at_once_keeps_the_old_table(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    sandbox_write(box, "table.md", "old");
    sandbox_write(box, "bin/ca65", "#!/bin/sh\nkill -INT $PPID\nsleep 0.2\nexit 1\n");
    expect_status(sandbox_shell(box, "chmod +x bin/ca65; PATH=bin:$PATH "
                                     "qprof sweep counter.s -D PASSES=1 -o table.md"),
                  130);
    assert_string_equal(sandbox_read(box, "table.md", NULL), "old");
}

static void compare_gives_defines_to_the_sources(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    expect_status(qprof(box, "compare", "game.lnx", "counter.s", "-D", "UNUSED=1", SHORT), 0);
    assert_refused(qprof(box, "compare", "game.lnx", "game.lnx", "-DX=1"), "already built");
}

static void bad_input_names_its_cause(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    expect_status(sandbox_shell(box,
                                "touch empty.lnx; head -c 100 game.lnx > cut.lnx; mkfifo pipe.lnx;"
                                "ca65 counter.s; truncate -s 20G huge.json;"
                                "{ head -c 70 game.lnx; head -c 200 /dev/zero; } > scrambled.lnx"),
                  0);
    const char *const cases[][2] = {
        {"gone.lnx", "No such file"}, {"empty.lnx", "empty"},  {"cut.lnx", "truncated"},
        {"pipe.lnx", "pipe"},         {"/dev/zero", "device"}, {"counter.o", "link it first"},
        {"game.lbl", "not a Lynx"},   {"huge.json", "1 MiB"},  {"scrambled.lnx", "scrambled.lnx: "},
        {"swtich", "'switch'"},       {".", "folder"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(qprof(box, "run", cases[i][0]), cases[i][1]);
    assert_refused(qprof(box, "run", "game.lnx", "--machine", "6502"), "Lynx program");
    assert_refused(qprof(box, "run", "game.lnx", "--irq-period", "9"), "only for a bare");
    assert_refused(qprof(box, "run", "game.lnx", "-DX=1"), "already built");
    assert_refused(qprof(box, "run", "counter.s", "--machine", "6502", SHORT), "only for a Lynx");
    assert_refused(qprof(box, "run", "counter.s", "--machine", "6502", "-o", "a.png"), "screen");
    assert_refused(qprof(box, "rnu"), "did you mean 'run'?");
}

static void outputs_appear_whole_or_not_at_all(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    sandbox_write(box, "old.json", "old");
    assert_refused(qprof(box, "run", "game.lnx", SHORT, "-o", "old.json", "--budget", "no.such<=1"),
                   "no");
    assert_refused(qprof(box, "run", "game.lnx", "-o", "old.json", "-o", "gone/a.json"),
                   "gone/a.json");
    assert_refused(qprof(box, "run", "game.lnx", SHORT, "-o", "old.json", "-o", "json:/dev/full"),
                   "No space");
    assert_refused(sandbox_shell(box, "ulimit -f 1; qprof run game.lnx --frames 6 -o ram:old.json"),
                   "too large");
    assert_refused(sandbox_shell(box, "qprof run game.lnx --frames 6 >/dev/full"), "No space");
    assert_refused(sandbox_shell(box, "qprof --help >/dev/full"), "No space");
    assert_string_equal(sandbox_shell(box, "mkfifo p; exec 3<>p 4>p 3<&-;"
                                           "qprof run game.lnx --frames 6 >&4; echo $?")
                            .out,
                        "2\n");
    assert_string_equal(sandbox_read(box, "old.json", NULL), "old");

    Outcome outcome = sandbox_shell(box, "chmod 600 old.json; ln -s old.json link.JSON;"
                                         "qprof run game.lnx --frames 6 -o link.JSON >text;"
                                         "stat -c %a old.json; ls -A | grep -c qprof");
    assert_string_equal(outcome.out, "600\n0\n");
    assert_int_equal(
        json_number(sandbox_json(box, sandbox_read(box, "old.json", NULL)), "frames.count"), 6);
    assert_int_not_equal(sandbox_read(box, "text", NULL)[0], '{');
}

static void outputs_never_replace_inputs(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    sandbox_write(box, "game.qprof.json", "{}");
    expect_status(sandbox_shell(box, "ln -s game.lnx soft; ln game.lnx hard"), 0);
    const char *const outputs[] = {"ram:game.lnx",  "ram:soft",        "ram:hard",
                                   "text:game.dbg", "game.qprof.json", "text:counter.s"};
    for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++)
        assert_refused(qprof(box, "run", "game.lnx", "-o", outputs[i]), "would replace");
    assert_refused(qprof(box, "run", "game.lnx", "-o", "a.json", "-o", "./a.json"), "twice");
}

static void save_is_written_only_when_asked(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    char save[128] = "a saved game";
    sandbox_write_bytes(box, "in.sav", save, sizeof save);
    assert_refused(qprof(box, "run", "game.lnx", "--save-eeprom", "out.sav"), "--eeprom-chip");
#define WITH_SAVE "run", "game.lnx", SHORT, "--eeprom-chip", "93C46", "--eeprom", "in.sav"
    expect_status(qprof(box, WITH_SAVE, "--save-eeprom", "out.sav", "--until", "0x8000"), 3);
    assert_false(sandbox_has(box, "out.sav"));
    assert_refused(qprof(box, WITH_SAVE, "-o", "ram:in.sav"), "would replace");
    expect_status(qprof(box, WITH_SAVE, "--save-eeprom", "in.sav"), 0);
    expect_status(qprof(box, WITH_SAVE, "--save-eeprom", "out.sav"), 0);
    assert_memory_equal(sandbox_read(box, "out.sav", NULL), save, sizeof save);
}

static void program_output_is_harmless_and_on_stderr(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "say.c",
                  "#include <stdio.h>\nint main(int n, char **v) {\n"
                  "printf(\"%s %s\\r\\n\\033[2J\\302\\233\\377\", v[0], v[1]); return n - 2; }\n");
    Outcome outcome =
        expect_status(qprof(box, "run", "say.c", "--machine", "65c02", "--arg", "é"), 0);
    assert_string_equal(outcome.err, "say.c é\n\\x1B[2J\\xC2\\x9B\\xFF\n");
    assert_string_equal(json_string(sandbox_json(box, outcome.out), "run.stop"), "exit");
    assert_refused(qprof(box, "run", "\033[2J.lnx"), "\\x1B[2J.lnx");
}

static void signals_keep_the_report_or_leave_nothing(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "spin.c",
                  "#include <stdio.h>\nlong n;\n"
                  "int main(void) { puts(\"running\"); for (;;) n++; }\n");
    Outcome outcome = sandbox_shell(
        box, "mkfifo p; for signal in INT TERM; do\n"
             "qprof run spin.c --machine 6502 --cycles 1e11 -o $signal.json >/dev/null 2>p &\n"
             "exec 3<p; read -u 3; kill -$signal $!; wait $!; echo $?; done; LC_ALL=C ls -A");
    assert_string_equal(outcome.out, "130\n143\nINT.json\np\nspin.c\n");
    const cJSON *report = sandbox_json(box, sandbox_read(box, "INT.json", NULL));
    assert_string_equal(json_string(report, "run.stop"), "interrupted");
}

static void terminal_gets_text_and_no_binary(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = new_project();
    Outcome text =
        sandbox_shell(box, "NO_COLOR=1 script -qec 'qprof run game.lnx --frames 6' /dev/null");
    assert_contains(expect_status(text, 0).out, "game.lnx on lynx2");
    Outcome ram = sandbox_shell(box, "script -qec 'qprof run game.lnx -f ram' /dev/null");
    assert_contains(expect_status(ram, 2).out, "not for a terminal");
}

static void help_shows_options_and_examples(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    assert_contains(expect_status(qprof(box, "--help"), 0).out, "qprof run game.lnx");
    assert_contains(expect_status(qprof(box, "run", "--help"), 0).out, "--from-frame N");
    assert_lacks(expect_status(qprof(box, "help", "build"), 0).out, "--from-frame");
    assert_contains(expect_status(qprof(box, "--version"), 0).out, "qprof 0.");
    assert_contains(expect_status(qprof(box, "list"), 0).out, "\nswitch\t");
    assert_refused(sandbox_run(box, qprof_path()), "Usage");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(source_runs_on_every_machine),
        cmocka_unit_test(report_is_the_same_from_any_folder),
        cmocka_unit_test(side_files_are_picked_up),
        cmocka_unit_test(padding_and_headers_change_no_figure),
        cmocka_unit_test(profile_keys_pair_posts_with_dispatches),
        cmocka_unit_test(statuses_come_with_a_report),
        cmocka_unit_test(pipes_and_unnamed_json_are_read),
        cmocka_unit_test(slips_get_the_nearest_word),
        cmocka_unit_test(sweep_cut_short_at_once_keeps_the_old_table),
        cmocka_unit_test(compare_gives_defines_to_the_sources),
        cmocka_unit_test(bad_input_names_its_cause),
        cmocka_unit_test(outputs_appear_whole_or_not_at_all),
        cmocka_unit_test(outputs_never_replace_inputs),
        cmocka_unit_test(save_is_written_only_when_asked),
        cmocka_unit_test(program_output_is_harmless_and_on_stderr),
        cmocka_unit_test(signals_keep_the_report_or_leave_nothing),
        cmocka_unit_test(terminal_gets_text_and_no_binary),
        cmocka_unit_test(help_shows_options_and_examples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
