/* Profiles a program with known costs, and checks that its report balances. */
#include "tests/support/known.h"

static double sum_of(const cJSON *list, const char *key) {
    double sum = 0;
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, list) {
        sum += key ? json_number(entry, key) : cJSON_GetNumberValue(entry);
    }
    return sum;
}

void assert_books_balance(const cJSON *report) {
    const cJSON *tasks = json_find(report, "tasks"), *functions = json_find(report, "functions");
    assert_figure(report, "run.cycles", sum_of(tasks, "cycles"));
    assert_figure(report, "run.ticks", sum_of(tasks, "ticks"));
    assert_figure(report, "run.cycles", sum_of(functions, "self_cycles"));
    assert_figure(report, "run.ticks", sum_of(functions, "self_ticks"));
    assert_figure(report, "run.ticks", sum_of(json_find(report, "bus"), NULL));
    assert_figure(report, "bus.suzy", sum_of(tasks, "suzy_ticks"));
    assert_figure(report, "bus.suzy", sum_of(functions, "suzy_ticks"));
    assert_figure(report, "bus.suzy", sum_of(json_find(report, "sprites"), "ticks"));
    assert_figure(report, "switches.cycles", sum_of(functions, "switch_cycles"));
    assert_int_equal(sum_of(tasks, "wait_ticks"), sum_of(functions, "wait_ticks"));
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, json_find(report, "pictures.worst")) {
        assert_figure(entry, "work_ticks", sum_of(json_find(entry, "tasks"), "ticks"));
    }
    /* One total comes from the call tree, and the other from the calls of each instruction. */
    double waiting = sum_of(functions, "wait_ticks");
    cJSON_ArrayForEach (entry, functions) {
        double total = json_number(entry, "total_ticks");
        assert_in_range(json_number(entry, "total_busy_ticks"), MAX(total - waiting, 0), total);
    }
}

void assert_stats(const cJSON *report, const char *path, double count, double min, double max) {
    const cJSON *stats = json_find(report, path);
    if (!cJSON_IsObject(stats))
        fail_msg("%s has no samples", path);
    if (json_number(stats, "count") != count || json_number(stats, "min") != min ||
        json_number(stats, "max") != max)
        fail_msg("%s has %.0f samples from %.0f to %.0f, not %.0f from %.0f to %.0f", path,
                 json_number(stats, "count"), json_number(stats, "min"), json_number(stats, "max"),
                 count, min, max);
}

int count_of_kind(const cJSON *report, const char *list, const char *kind) {
    int count = 0;
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, json_find(report, list)) {
        count += !kind || g_str_equal(json_string(entry, "kind"), kind);
    }
    return count;
}

const char *known_profile(Sandbox *box, const char *members) {
    g_autofree char *text = g_strdup_printf("{\"schema\": 1, %s}", members);
    return sandbox_write(box, "profile.json", text);
}

static Outcome run_built(Sandbox *box, GStrvBuilder *builder) {
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return expect_status(sandbox_run_argv(box, (const char *const *)argv), 0);
}

const cJSON *known_run(Sandbox *box, const char *machine, const char *const *arguments) {
    g_autofree char *source = g_strdup_printf("tests/analysis/programs/%s.s", *arguments++);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, "ca65", "-g", "--cpu", "65c02", "-o", "guest.obj",
                            tree_path(box, source), "-I", tree_path(box, "runtime/include"), NULL);
    for (; *arguments && g_str_has_prefix(*arguments, "-D"); arguments++)
        g_strv_builder_add(command, *arguments);
    run_built(box, command);
    expect_status(sandbox_run(box, "ld65", "-C",
                              tree_path(box, "tests/analysis/programs/guest.cfg"), "-o",
                              "guest.bin", "--dbgfile", "guest.dbg", "guest.obj"),
                  0);
    g_strv_builder_add_many(command, qprof_path(), "run", "guest.bin", "--machine", machine, NULL);
    if (!g_str_has_prefix(machine, "lynx"))
        g_strv_builder_add_many(command, "--load", "0x200", "--entry", "0x200", NULL);
    g_strv_builder_addv(command, (const char **)arguments);
    const cJSON *report = sandbox_json(box, run_built(box, command).out);
    assert_books_balance(report);
    return report;
}
