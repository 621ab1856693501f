/* The command line and profiles, up to the point of running anything. */
#include "cmd/options/arguments.h"
#include "cmd/options/inputs.h"
#include "cmd/options/profile.h"
#include "tests/support/command.h"

#include <string.h>

static Options *parse(const char *line, GError **error) {
    g_auto(GStrv) words = g_strsplit(line, " ", -1);
    return arguments_parse(COMMAND_RUN, (int)g_strv_length(words), words, error);
}

static void assert_list(const Options *options, OptionId id, const char *expected) {
    g_autofree char *joined = g_strjoinv(" ", (char **)option_list(options, id));
    assert_string_equal(joined, expected);
}

static void options_mix_with_inputs(G_GNUC_UNUSED void **state) {
    g_autoptr(Options) options = parse(
        "run a.s --seconds=.5 -DX=1 b.c -D Y -D X=2 --cycles 1e6 -Oirs --machine LYNX1 -- -c.s",
        NULL);
    assert_list(options, OPTION_PROGRAM, "a.s b.c -c.s");
    assert_list(options, OPTION_DEFINE, "Y X=2");
    assert_list(options, OPTION_OPTIMIZE, "irs");
    assert_true(option_real(options, OPTION_SECONDS) == 0.5);
    assert_int_equal(option_whole(options, OPTION_CYCLES), 1000000);
    assert_int_equal(option_choice(options, OPTION_MACHINE), CPU_LYNX1);
}

static void slips_on_the_command_line_are_explained(G_GNUC_UNUSED void **state) {
    const char *const cases[][2] = {
        {"run --frmaes 3", "'--frmaes'; did you mean '--frames'?"},
        {"run --second=3", "'--second'; did you mean '--seconds'?"},
        {"run -frames 3", "did you mean '--frames'?"},
        {"run -z", "unknown option '-z'"},
        {"run --frames", "needs a value"},
        {"run --no-side-files=1", "takes no value"},
        {"run --seeds 1-3", "has no option --seeds"},
        {"run --frames 0", "from 1 to"},
        {"run --frames -1", "whole number"},
        {"run --frames 1.5", "whole number"},
        {"run --cycles 99999999999999999999", "whole number"},
        {"run --seconds nan", "number"},
        {"run --seconds 1,5", "such as 2.5"},
        {"run --seconds 1e9", "up to 86400"},
        {"run --machine lnyx1", "did you mean 'lynx1'?"},
        {"run -D -o/tmp/x", "NAME=VALUE"},
        {"run --budget nonsense", "--budget"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(parse(cases[i][0], &error));
        assert_contains(error->message, cases[i][1]);
    }
}

static void slips_in_profiles_are_placed(G_GNUC_UNUSED void **state) {
    const char *const cases[][2] = {
        {"{\n\"task\": [\"a\\\":\",\n 1],\n\"fames\": 3}",
         "p.json:4: unknown key 'fames'; did you mean 'frames'?"},
        {"{\"queues\": [{\n\"dispach\": 1}]}",
         "p.json:2: unknown key 'dispach'; did you mean 'dispatch'?"},
        {"{\"task\": [\"a\",\n {}]}", "p.json:2: task: expected a string"},
        {"{\"frames\": [1]}", "expected a number"},
        {"{\"frames\": 1.5}", "whole number"},
        {"{\"from_frame\": 1, \"from-frame\": 2}", "twice"},
        {"{\"schema\": 2}", "schema 1"},
        {"{\"queues\": [{\"name\": \"q\", \"post\": 1}]}", "needs name, dispatch, and either post"},
        {"{\"queues\": [{\"name\": \"q\", \"post\": 1, \"dispatch\": 2, \"post_key\": \"X\"}]}",
         "together"},
        {"{\"frames\": 1,\n}", "p.json:2:2: not valid JSON: look for a comma too many"},
        {"{\"task\": [1,]}", "comma too many"},
        {"{// note\n}", "no comments"},
        {"{\"frames\": 1} {}", "not valid JSON"},
        {"[]", "JSON object"},
        {" \n", "empty"},
        {"{\"schema\": 1, \"run\": {}}", "is a report"},
        {"[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "32 deep"},
        {"{\"output\": \"x.json\"}", "may not"},
        {"{\"save_eeprom\": \"x\"}", "may not"},
        {"{\"host-dir\": \".\"}", "may not"},
        {"{\"profile\": \"p.json\"}", "may not"},
        {"{\"optimize\": \"-o x\"}", "none of"},
        {"{\"define\": \"@flags\"}", "NAME=VALUE"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(profile_parse(cases[i][0], "p.json", &error));
        assert_contains(error->message, cases[i][1]);
    }
}

static void command_line_wins(G_GNUC_UNUSED void **state) {
    g_autoptr(Options) options = profile_parse(
        "{\"program\": [\"a.s\", \"src\\\\b.s\"], \"frames\": 600, \"from\": 512, \"seed\": 1,"
        " \"define\": {\"A\": 1, \"AB\": 2}, \"task\": \"draw\","
        " \"budget\": [\"run.cycles<=1\", \"run.ticks<=1\"]}",
        "games/p.json", NULL);
    g_autoptr(Options) given =
        parse("run --seconds 9 --seed 2 -D A=3 --task step --budget run.cycles<=5", NULL);
    options_override(options, given);
    assert_list(options, OPTION_PROGRAM, "games/a.s games/src/b.s");
    assert_list(options, OPTION_FRAMES, "");
    assert_list(options, OPTION_FROM, "512");
    assert_list(options, OPTION_SEED, "2");
    assert_list(options, OPTION_DEFINE, "AB=2 A=3");
    assert_list(options, OPTION_TASK, "draw step");
    assert_list(options, OPTION_BUDGET, "run.ticks<=1 run.cycles<=5");
}

static void manual_and_schema_know_every_option(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const char *manual = sandbox_read(box, tree_path(box, "man/qprof.1"), NULL);
    const cJSON *schema = sandbox_json(
        box, sandbox_read(box, tree_path(box, "profiles/schema/profile.schema.json"), NULL));
    const cJSON *keys = json_find(schema, "properties");
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        g_autofree char *flag = g_strconcat(" -", option->name, NULL);
        g_autofree char *key = g_strdelimit(g_strdup(option->name), "-", '_');
        if (option->commands)
            assert_contains(manual, flag);
        bool is_key = !(option->traits & NOT_IN_PROFILES);
        assert_int_equal(cJSON_HasObjectItem(keys, option->name), is_key);
        assert_int_equal(cJSON_HasObjectItem(keys, key), is_key);
        if (is_key && option->most)
            assert_true(json_number(cJSON_GetObjectItem(keys, key), "maximum") == option->most);
    }
}

static void shipped_profiles_are_sound(G_GNUC_UNUSED void **state) {
    g_autoptr(GDir) folder = g_dir_open("profiles", 0, NULL);
    for (const char *name = NULL; (name = g_dir_read_name(folder));) {
        if (!path_has_extension(name, ".json"))
            continue;
        g_autofree char *path = g_build_filename("profiles", name, NULL);
        g_autoptr(GError) error = NULL;
        g_autoptr(Options) options = profile_read(path, &error);
        if (!options)
            fail_msg("%s", error->message);
        for (const char *const *file = option_list(options, OPTION_PROGRAM); *file; file++)
            assert_true(g_file_test(*file, G_FILE_TEST_IS_REGULAR));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_mix_with_inputs),
        cmocka_unit_test(slips_on_the_command_line_are_explained),
        cmocka_unit_test(slips_in_profiles_are_placed),
        cmocka_unit_test(command_line_wins),
        cmocka_unit_test(manual_and_schema_know_every_option),
        cmocka_unit_test(shipped_profiles_are_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
