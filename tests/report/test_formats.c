/* Each format, read by a program that its users would read it with. */
#include "cmd/report/varint.h"
#include "tests/support/game.h"
#include "tests/support/known.h"

#include <png.h>

/* No space, which would end the name in a label file. */
#define HOSTILE "a\"b'<i>&;`|*_[x](y)%0A,:\\</script>"
#define CONTROLS "\033[31m\n\t\x7f\xc2\x9b\xe2\x80\xae\xe2\x80\xac"
#define CONTROLS_SPELLED "\\x1b[31m\\x0a\\x09\\x7f\\u009b\\u202e\\u202c"

typedef struct {
    Sandbox *box;
    const cJSON *report;
    const char *text;
} Fixture;

static const char *output_of(Outcome outcome) {
    assert_string_equal(expect_status(outcome, 0).err, "");
    return outcome.out;
}

/* The game with `draw` and its queue renamed, in a file with a hostile name, in every format. */
static int run_hostile_game(void **state) {
    Sandbox *box = sandbox_new();
    static const char QUEUE[] = HOSTILE CONTROLS;
    static const char CART[] = "<b>\"'&;" CONTROLS "\xff.lnx";
    expect_status(sandbox_run(box, "cp", game_build(box, "game", NULL), CART), 0);
    g_autoptr(GString) labels = g_string_new(sandbox_read(box, "game.lbl", NULL));
    assert_int_equal(g_string_replace(labels, ".draw\n", "." HOSTILE "\n", 0), 1);
    sandbox_write(box, "hostile.lbl", labels->str);
    sandbox_write(box, "hostile.json",
                  output_of(sandbox_run(box, "jq", "--arg", "name", QUEUE,
                                        ".queues[0].name = $name", "game.qprof.json")));
    Outcome outcome =
        qprof(box, "run", CART, "--symbols", "hostile.lbl", "--profile", "hostile.json", "--budget",
              "switches.cost_cycles.max<=24", "--budget", "queues.*.max_depth<=1", "-o", "r.json",
              "-o", "r.md", "-o", "r.xml", "-o", "r.callgrind", "-o", "r.folded", "-o", "r.lst",
              "-o", "r.trace.json", "-o", "r.bencher.json", "-o", "benchmark-action:action.json",
              "-o", "github:r.github", "-o", "r.baseline.json", "-o", "r.html", "-o", "r.png", "-o",
              "r.sheet.png", "-o", "R.RAM");
    sandbox_write(box, "r.txt", expect_status(outcome, 1).out);
    sandbox_write(box, "r.err", outcome.err);
    Fixture fixture = {box, sandbox_json(box, sandbox_read(box, "r.json", NULL)), outcome.out};
    *state = g_memdup2(&fixture, sizeof fixture);
    return 0;
}

static int free_fixture(void **state) {
    sandbox_free(((Fixture *)*state)->box);
    g_free(*state);
    return 0;
}

static void assert_jq(Sandbox *box, const char *file, const char *test) {
    Outcome outcome = sandbox_run(box, "jq", "-e", "--slurpfile", "reports", "r.json", test, file);
    if (outcome.status != 0)
        fail_msg("%s: not true: %s\n%s", file, test, outcome.err);
}

static void no_format_holds_a_raw_control_character(void **state) {
    const Fixture *fixture = *state;
    const char *const files[] = {"r.txt",          "r.err",          "r.json",   "r.md",
                                 "r.xml",          "r.folded",       "r.lst",    "r.trace.json",
                                 "r.bencher.json", "action.json",    "r.github", "r.html",
                                 "r.callgrind",    "r.baseline.json"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        const char *text = sandbox_read(fixture->box, files[i], NULL);
        assert_true(g_utf8_validate(text, -1, NULL));
        for (; *text; text = g_utf8_next_char(text)) {
            gunichar c = g_utf8_get_char(text);
            if (c != '\n' && (g_unichar_iscntrl(c) || c == 0x202E))
                fail_msg("%s holds U+%04X", files[i], c);
        }
    }
    assert_string_equal(json_string(fixture->report, "queues.0.name"), HOSTILE CONTROLS);
    assert_contains(fixture->text, HOSTILE CONTROLS_SPELLED);
}

static void markdown_shows_names_as_they_are(void **state) {
    Sandbox *box = ((Fixture *)*state)->box;
    const char *html = output_of(sandbox_run(box, "cmark-gfm", "--unsafe", "-e", "table", "-e",
                                             "autolink", "-e", "strikethrough", "r.md"));
    g_autofree char *page = g_strconcat("<r>", html, "</r>", NULL);
    sandbox_write(box, "md.xml", page);
    assert_string_equal(output_of(sandbox_run(box, "xmllint", "--xpath",
                                              "string(//tr[td[2]='job'][1]/td[1])", "md.xml")),
                        HOSTILE "\n");
    assert_string_equal(output_of(sandbox_run(box, "xmllint", "--xpath",
                                              "count(//a|//i|//b|//em|//code)", "md.xml")),
                        "0\n");
    assert_contains(html, "24 cycles");
}

static void junit_has_a_case_for_each_budget(void **state) {
    Sandbox *box = ((Fixture *)*state)->box;
    /* junitparser counts the cases for itself when it merges. */
    output_of(sandbox_run(box, "/usr/bin/python3", "-m", "junitparser", "merge", "r.xml", "m.xml"));
    const char *const files[] = {"r.xml", "m.xml"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_contains(
            output_of(sandbox_run(box, "xmllint", "--xpath",
                                  "concat(/*/@tests, ' ', /*/@failures, ' ', //failure/@message)",
                                  files[i])),
            "2 1 queues." HOSTILE CONTROLS_SPELLED ".max_depth is 2, 1 over");
}

static void callgrind_annotate_finds_the_same_totals(void **state) {
    const Fixture *fixture = *state;
    g_autoptr(GString) table = g_string_new(output_of(sandbox_run(
        fixture->box, "callgrind_annotate", "--threshold=100", "--show-percs=no", "r.callgrind")));
    g_string_replace(table, ",", "", 0);
    g_auto(GStrv) lines = g_strsplit(table->str, "\n", -1);
    double cycles = 0, ticks = 0;
    for (char **line = lines; *line; line++) {
        char *rest = *line;
        double line_cycles = g_ascii_strtod(rest, &rest), line_ticks = g_ascii_strtod(rest, &rest);
        if (strstr(rest, "???:")) {
            cycles += line_cycles;
            ticks += line_ticks;
        }
    }
    assert_int_equal(cycles, json_number(fixture->report, "run.cycles"));
    assert_int_equal(ticks, json_number(fixture->report, "run.ticks"));
}

static void callgrind_has_calls_and_source_lines(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    /* Four pictures: `post` runs 18 cycles twice in each, and `score` reads across a page. */
    expect_status(qprof(box, "run", game_profile(box), "--until", "play#5", "-o", "callgrind.out"),
                  0);
    g_autofree char *include =
        g_strconcat("--include=", tree_path(box, "tests/report/programs"), NULL);
    const char *table = output_of(sandbox_run(box, "callgrind_annotate", "--show=Cycles",
                                              "--sort=Cycles", "--threshold=100", "--show-percs=no",
                                              "--tree=calling", include, "callgrind.out"));
    assert_true(
        g_regex_match_simple("^ *144 +> +game.s:post \\(8x\\)", table, G_REGEX_MULTILINE, 0));
    assert_true(g_regex_match_simple("^ *20\\s+lda +\\$02FF,x", table, G_REGEX_MULTILINE, 0));
}

static void flamegraph_reads_every_stack(void **state) {
    const Fixture *fixture = *state;
    g_autoptr(GString) svg = g_string_new(
        output_of(sandbox_run(fixture->box, "perl", "/usr/share/perl5/Devel/NYTProf/flamegraph.pl",
                              "--minwidth", "0", "r.folded")));
    g_string_replace(svg, ",", "", 0);
    const cJSON *task;
    cJSON_ArrayForEach (task, json_find(fixture->report, "tasks")) {
        g_autofree char *title = g_strdup_printf(" (%.0f samples", json_number(task, "cycles"));
        if (json_number(task, "cycles") > 0)
            assert_contains(svg->str, title);
    }
    g_autofree char *all =
        g_strdup_printf("all (%.0f samples", json_number(fixture->report, "run.cycles"));
    assert_contains(svg->str, all);
}

static void the_trace_tiles_the_run_and_pairs_its_events(void **state) {
    Sandbox *box = ((Fixture *)*state)->box;
    assert_jq(
        box, "r.trace.json",
        "[.traceEvents[] | select(.cat == \"task\")] | group_by(.name)"
        " | map([.[0].name, (map(.args.cycles) | add), (map(.dur) | add) * 16])"
        " == ($reports[0].tasks | map(select(.ticks > 0) | [.name, .cycles, .ticks]) | sort)");
    assert_jq(box, "r.trace.json",
              "[.traceEvents[] | select(.ph == \"X\")] | group_by(.tid)"
              " | all(. as $s | all(range(1; length); $s[. - 1].ts + $s[. - 1].dur <= $s[.].ts))");
    assert_jq(box, "r.trace.json",
              "[.traceEvents[] | select(.cat == \"switch\").args.cost_cycles]"
              " == [range($reports[0].switches.count) | 24]");
    assert_jq(
        box, "r.trace.json",
        "[.traceEvents[] | select(.cat == \"queue\")] | group_by(.id)"
        " | all(map(.ph) == [\"b\", \"e\", \"s\", \"f\"])"
        " and length == $reports[0].queues[0].dispatched"
        " and (map(.[1].ts - .[0].ts) | max) * 16 == $reports[0].queues[0].latency_ticks.max");
    assert_jq(box, "r.trace.json",
              "[.traceEvents[] | select(.cat == \"wait\").dur] | add * 16"
              " == ([$reports[0].tasks[].wait_ticks] | add)");
}

static void benchmark_services_get_costs_and_no_shares(void **state) {
    Sandbox *box = ((Fixture *)*state)->box;
    assert_jq(box, "r.bencher.json",
              ".[\"switches.cost_cycles.max\"] == {cycles: {value: 24}}"
              " and .[\"tasks.score.run_cycles.mean\"].cycles.value == 13"
              " and all(.[][]; keys == [\"value\"] and (.value | type) == \"number\")");
    assert_jq(
        box, "action.json",
        "all(keys == [\"name\", \"unit\", \"value\"]) and (map(.name) | unique | length) == length"
        " and all(.name | test(\"tasks.main|share|wait\") | not)"
        " and any(. == {name: \"switches.cost_cycles.max\", unit: \"cycles\", value: 24})");
}

static png_image read_png(Sandbox *box, const char *name, uint8_t **rgb) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, sandbox_path(box, name)));
    image.format = PNG_FORMAT_RGB;
    *rgb = g_malloc(PNG_IMAGE_SIZE(image));
    assert_true(png_image_finish_read(&image, NULL, *rgb, 0, NULL));
    return image;
}

static void pictures_and_memory_are_those_of_the_game(void **state) {
    Sandbox *box = ((Fixture *)*state)->box;
    g_autofree uint8_t *screen = NULL, *sheet = NULL;
    png_image image = read_png(box, "r.png", &screen);
    assert_int_equal(image.width, 160);
    assert_int_equal(image.height, 102);
    assert_memory_equal(screen + 3 * (160 * 102 - 1), "\0\xFF\0", 3);

    image = read_png(box, "r.sheet.png", &sheet);
    unsigned green = 0, white = 0;
    for (size_t i = 0; i < PNG_IMAGE_SIZE(image); i += 3) {
        green += memcmp(sheet + i, "\0\xFF\0", 3) == 0;
        white += memcmp(sheet + i, "\xFF\xFF\xFF", 3) == 0;
    }
    assert_true(green >= 12 * 160 * 102);
    assert_true(white > 0); /* the frame numbers */

    size_t size;
    const char *ram = sandbox_read(box, "R.RAM", &size);
    assert_int_equal(size, 0x10000);
    assert_non_null(memmem(ram, size, "\xA2\x01\xBD\xFF\x02\x60", 6)); /* score */
}

static void assert_line(const char *text, const char *pattern) {
    if (!g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0))
        fail_msg("no line like %s in\n%s", pattern, text);
}

static void the_listing_shows_source_or_else_disassembly(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *cart = game_build(box, "game", NULL);
    const char *source =
        output_of(qprof(box, "run", game_profile(box), "--until", "play#5", "-f", "listing"));
    assert_line(source, "^ +4 +20 +\\S+ +\\+4 +\\d+ +lda +\\$02FF,x +; 4, and 1");
    assert_lacks(source, "disassembly");

    const char *code = output_of(
        qprof(box, "run", cart, "--symbols", "game.lbl", "--until", "play#5", "-f", "listing"));
    assert_line(code, "score:\n +4 +8 +\\S+ +\\$\\w{4} +ldx +#\\$01\n +4 +20 +\\S+ +\\+4 "
                      "+\\$\\w{4} +lda +\\$02FF,x$");
    assert_line(code, "jsr +yield$");
}

static void the_listing_keeps_overlays_apart(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    known_bare(box, "overlays", "-o", "r.lst", "-f", "json");
    const char *listing = sandbox_read(box, "r.lst", NULL);
    assert_line(listing, "^== .*overlay FIRST:[^=]*^ +6 +\\d+ ");
    assert_line(listing, "^== .*overlay SECOND:[^=]*^ +3 +\\d+ ");
}

/* digest.h describes the encoding. */
static void a_pages_stretches_add_up_to_each_task(void **state) {
    enum { MOST_TASKS = 16 };
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report =
        qprof_json(box, "run", game_profile(box), "-D", "SPIKE=10", "-o", "r.html", "-f", "json");
    const char *data = strstr(sandbox_read(box, "r.html", NULL), "{\"figures\":");
    g_autofree char *json = g_strndup(data, (size_t)(strstr(data, "</script>") - data));
    const cJSON *page = sandbox_json(box, json), *tasks = json_find(report, "tasks");
    uint64_t count = (uint64_t)cJSON_GetArraySize(tasks), sums[MOST_TASKS][2] = {0};
    size_t size = 0;
    g_autofree uint8_t *digest = g_base64_decode(json_find(page, "digest")->valuestring, &size);
    for (const uint8_t *in = digest; in < digest + size;) {
        uint64_t unexplained = varint_take(&in);
        for (int skipped = 0; skipped < 4; skipped++)
            varint_take(&in);
        for (uint64_t left = varint_take(&in), slot = 0; left; left--) {
            slot += varint_take(&in);
            uint64_t task = slot / 2, ticks = varint_take(&in);
            if (task >= count)
                task = (uint64_t)json_number(
                    cJSON_GetArrayItem(json_find(page, "calls"), (int)(task - count)), "2");
            sums[task][slot % 2] += ticks;
            unexplained -= ticks;
        }
        assert_int_equal(unexplained, 0);
    }
    assert_in_range(count, 5, MOST_TASKS);
    for (int i = 0; i < (int)count; i++) {
        assert_int_equal(sums[i][0] + sums[i][1],
                         json_number(cJSON_GetArrayItem(tasks, i), "ticks"));
        assert_int_equal(sums[i][1], json_number(cJSON_GetArrayItem(tasks, i), "wait_ticks"));
    }
}

static void the_text_opens_with_the_answer_and_fits_a_screen(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *text =
        output_of(qprof(box, "run", game_profile(box), "-D", "SPIKE=10", "-f", "text"));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    assert_true(g_str_has_prefix(lines[2], "Pictures "));
    assert_line(text, "^Switch   24 cycles");
    assert_in_range(g_strv_length(lines), 20, 40);
    for (char **line = lines; *line; line++)
        assert_in_range(g_utf8_strlen(*line, -1), 0, 80);
    assert_line(text, "^draw +job .* 206 +206$");
    assert_line(text, "1 of 30 missed");
    assert_line(text, "^Worst +picture \\d+ .* over[^:]*:\\s+explode");
}

static void the_text_says_what_to_add(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *text = output_of(qprof(box, "run", game_build(box, "game", NULL), "--no-side-files",
                                       "--frames", "9", "-f", "text"));
    assert_contains(text, "\"queues\" in a profile");
    assert_contains(text, "--symbols");
}

static void a_failed_run_shows_in_each_summary(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    Outcome outcome = qprof(box, "run", game_profile(box), "-D", "QUIT=7", "-D", "FAULTY=1", "-o",
                            "r.xml", "-o", "github:r.github");
    assert_line(expect_status(outcome, 3).out, "^Failed .* 7");
    assert_line(outcome.out, "^Hazard +stack-overflow");
    assert_contains(sandbox_read(box, "r.xml", NULL), "<error ");
    assert_line(sandbox_read(box, "r.github", NULL),
                "^::error title=Program failed::.*\n::warning "
                "title=Hazard,file=game.s,line=\\d+::stack-overflow");
}

static void a_timeline_with_nowhere_to_wait_is_an_error(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const char *cart = game_build(box, "game", NULL);
    box->environment =
        g_environ_setenv(box->environment, "TMPDIR", sandbox_path(box, "none"), true);
    assert_refused(qprof(box, "run", cart, "-o", "r.html"), "TMPDIR");
    assert_false(sandbox_has(box, "r.html"));
}

int main(void) {
    const struct CMUnitTest hostile[] = {
        cmocka_unit_test(no_format_holds_a_raw_control_character),
        cmocka_unit_test(markdown_shows_names_as_they_are),
        cmocka_unit_test(junit_has_a_case_for_each_budget),
        cmocka_unit_test(callgrind_annotate_finds_the_same_totals),
        cmocka_unit_test(flamegraph_reads_every_stack),
        cmocka_unit_test(the_trace_tiles_the_run_and_pairs_its_events),
        cmocka_unit_test(benchmark_services_get_costs_and_no_shares),
        cmocka_unit_test(pictures_and_memory_are_those_of_the_game),
    };
    const struct CMUnitTest others[] = {
        cmocka_unit_test(callgrind_has_calls_and_source_lines),
        cmocka_unit_test(the_listing_shows_source_or_else_disassembly),
        cmocka_unit_test(the_listing_keeps_overlays_apart),
        cmocka_unit_test(a_pages_stretches_add_up_to_each_task),
        cmocka_unit_test(the_text_opens_with_the_answer_and_fits_a_screen),
        cmocka_unit_test(the_text_says_what_to_add),
        cmocka_unit_test(a_failed_run_shows_in_each_summary),
        cmocka_unit_test(a_timeline_with_nowhere_to_wait_is_an_error),
    };
    return cmocka_run_group_tests(hostile, run_hostile_game, free_fixture) +
           cmocka_run_group_tests(others, NULL, NULL);
}
