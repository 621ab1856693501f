/* The worst pictures name their causes, and lines are charged with their calls. */
#include "tests/support/known.h"

#define SOURCE "tests/analysis/programs/slow_pictures.c"

enum { DIVISION = 18, WAIT = 61, CLEAR = 64 }; /* lines of it */

static const char *game(Sandbox *box) { return sandbox_copy(box, "game.c", SOURCE); }

static const cJSON *find_line(const cJSON *report, int number) {
    const cJSON *line = NULL;
    cJSON_ArrayForEach (line, json_find(report, "lines")) {
        if (json_number(line, "line") == number)
            break;
    }
    return line;
}

static void each_slow_picture_names_its_cause(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = qprof_json(box, "run", game(box), "--pictures", "100", "-f", "json");
    assert_books_balance(report);
    assert_figure(report, "pictures.worst.0.picture", 20);
    assert_true(cJSON_IsTrue(json_find(report, "pictures.worst.0.late")));
    assert_string_equal(json_string(report, "pictures.worst.0.causes.0.name"), "_freeze");
    assert_figure(report, "pictures.worst.0.causes.0.usual_ticks", 0);
    /* The division is a library routine's, and is charged to the line that asked for it. */
    assert_string_equal(json_string(report, "pictures.worst.1.causes.0.name"), "_stutter");
    assert_figure(report, "pictures.worst.1.causes.0.line", DIVISION);
    assert_string_equal(json_string(report, "pictures.worst.1.functions.0.name"), "udiv16");

    const char *text = expect_status(qprof(box, "run", "game.c", "-f", "text"), 0).out;
    assert_true(g_regex_match_simple("\\A.*\n\nPictures .*\nWorst +picture 20 .* over\\.[^()]*"
                                     "_freeze [^()]*\\(game.c:11\\)\nAlso [^:]*:\\s+_stutter",
                                     text, 0, 0));
}

static void a_picture_can_be_measured_alone(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *whole = qprof_json(box, "run", game(box), "--pictures", "30", "-f", "json");
    const cJSON *one =
        qprof_json(box, "run", "game.c", "--from-picture", "20", "--pictures", "1", "-f", "json");
    assert_figure(one, "pictures.worst.0.picture", 20);
    assert_figure(one, "pictures.worst.0.work_ticks",
                  json_number(whole, "pictures.worst.0.work_ticks"));
}

static void a_line_pays_for_its_calls_and_suzy_but_not_for_waiting(void **state) {
    (void)state;
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = qprof_json(box, "run", game(box), "--pictures", "100", "-f", "json");
    const cJSON *division = find_line(report, DIVISION), *wait = find_line(report, WAIT);
    assert_figure(division, "count", 8 * 300);
    assert_true(json_number(division, "library_ticks") > 5 * json_number(division, "self_ticks"));
    assert_true(json_number(find_line(report, CLEAR), "total_ticks") >
                json_number(report, "bus.suzy"));
    assert_true(json_number(wait, "total_ticks") <
                json_number(report, "tasks.main.wait_ticks") / 20);

    const char *text =
        expect_status(
            qprof(box, "run", "game.c", "--callers", "stutter", "--sort", "total", "-f", "text"), 0)
            .out;
    assert_true(g_regex_match_simple("^_play .* game.c:49$", text, G_REGEX_MULTILINE, 0));
    assert_true(g_regex_match_simple("^Routine +Total", text, G_REGEX_MULTILINE, 0));
}

static void the_lines_of_a_function_add_up_to_its_total(void **state) {
    (void)state;
    static const char *const names[] = {"_play", "_stutter", "_fibonacci",
                                        "_ping", "_pong",    "_main"};
    g_autoptr(Sandbox) box = sandbox_new();
    for (int seed = 1; seed <= 4; seed++) {
        g_autofree char *define = g_strdup_printf("SEED=%d", seed);
        g_autofree char *start = g_strdup_printf("%d", 7 * (seed - 1));
        const cJSON *report = qprof_json(box, "run", game(box), "-D", define, "--from-frame", start,
                                         "--frames", "90", "-f", "json");
        assert_books_balance(report);
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            g_autofree char *path = g_strdup_printf("functions.%s.total_busy_ticks", names[i]);
            const cJSON *line = NULL;
            double sum = 0;
            cJSON_ArrayForEach (line, json_find(report, "lines")) {
                if (g_str_equal(json_string(line, "function"), names[i]))
                    sum += json_number(line, "total_ticks");
            }
            assert_figure(report, path, sum);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_slow_picture_names_its_cause),
        cmocka_unit_test(a_picture_can_be_measured_alone),
        cmocka_unit_test(a_line_pays_for_its_calls_and_suzy_but_not_for_waiting),
        cmocka_unit_test(the_lines_of_a_function_add_up_to_its_total),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
