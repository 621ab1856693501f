/* Scores qprof on outside test suites that are already built. See `make conformance`. */
#include "cmd/cleanup.h"
#include "sim/symbols/symbols.h"

#include <cjson/cJSON.h>
#include <stdio.h>
#include <string.h>

static const char SUMMARY[] =
    "The expectations are JSON. Under \"suites\", each suite has a list of tests with a \"name\".\n"
    "A test's \"bytes\" maps offsets from _g_results to their allowed values, and its optional\n"
    "\"microseconds\" is [the offset of a 16-bit time, the lowest, the highest].";

typedef struct {
    char *qprof, *dormann, *lynx_tests, *expected;
    char *ram_path;
} Settings;

/* Returns its standard output, or NULL if it did not exit with 0. Its messages pass through. */
static char *run_qprof(const char *const *argv) {
    g_autoptr(GError) error = NULL;
    g_autofree char *out = NULL;
    int status = 0;
    if (g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &out, NULL, &status,
                     &error) &&
        g_spawn_check_wait_status(status, &error))
        return g_steal_pointer(&out);
    fprintf(stderr, "%s: %s\n", argv[2], error->message);
    return NULL;
}

/* Each binary halts at the place that says what failed, or that nothing did. */
static bool score_dormann(const Settings *settings) {
    static const struct {
        const char *file, *machine;
        int success;
    } runs[] = {{"6502_functional_test.bin", "6502", 0x3469},
                {"6502_functional_test.bin", "65c02", 0x3469},
                {"65C02_extended_opcodes_test.bin", "65c02", 0x24F1}};
    unsigned passed = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autofree char *path = g_build_filename(settings->dormann, runs[i].file, NULL);
        g_autofree char *out = run_qprof((const char *[]){
            settings->qprof, "run", path, "--machine", runs[i].machine, "--load", "0", "--entry",
            "0x400", "--cycles", "200000000", "--no-side-files", "-f", "json", NULL});
        cJSON *report = cJSON_Parse(out);
        const cJSON *pc = cJSON_GetObjectItem(cJSON_GetObjectItem(report, "run"), "pc");
        if (pc && pc->valueint == runs[i].success)
            passed++;
        else if (pc)
            printf("  %s on a %s stopped at $%04X\n", runs[i].file, runs[i].machine, pc->valueint);
        cJSON_Delete(report);
    }
    printf("Dormann's functional tests: %u of %zu\n", passed, G_N_ELEMENTS(runs));
    return passed == G_N_ELEMENTS(runs);
}

static int number_at(const cJSON *list, int index) {
    const cJSON *item = cJSON_GetArrayItem(list, index);
    return cJSON_IsNumber(item) ? item->valueint : -1;
}

/* The test of the bit instructions has one outcome for each model, the Lynx I's first. */
static bool has_passed(const cJSON *test, const uint8_t *ram, uint16_t results, int model) {
    bool is_by_model =
        g_strcmp0(cJSON_GetStringValue(cJSON_GetObjectItem(test, "name")), "RMB/SMB/BBx") == 0;
    const cJSON *bytes = cJSON_GetObjectItem(test, "bytes"),
                *time = cJSON_GetObjectItem(test, "microseconds");
    if (!cJSON_IsObject(bytes) || (!bytes->child && !time))
        return false;
    for (const cJSON *allowed = bytes->child; allowed; allowed = allowed->next) {
        uint64_t offset = 0;
        bool is_allowed = false, has_offset = text_to_number(allowed->string, &offset);
        for (int i = 0; has_offset && i < cJSON_GetArraySize(allowed); i++)
            is_allowed |= (!is_by_model || i == model) &&
                          number_at(allowed, i) == ram[(uint16_t)(results + offset)];
        if (!is_allowed)
            return false;
    }
    uint16_t at = (uint16_t)(results + number_at(time, 0));
    int microseconds = ram[at] | ram[(uint16_t)(at + 1)] << 8;
    return !time || (microseconds >= number_at(time, 1) && microseconds <= number_at(time, 2));
}

static bool find_results(const char *stem, Place *results, Place *screen, GError **error) {
    g_autofree char *path = g_strconcat(stem, ".sym", NULL);
    g_autoptr(Symbols) symbols = symbols_new();
    g_autoptr(GBytes) file = file_read(path, SYMBOL_FILE_LIMIT, error);
    if (!file || !symbols_parse(symbols, file, path, NULL, error))
        return false;
    symbols_index(symbols);
    return symbols_resolve(symbols, "_g_results", results, error) &&
           symbols_resolve(symbols, "_tgi_xres", screen, error);
}

/* Returns how many tests passed. A suite shows its results when it is done, and so one that has not
 * set up the screen passes nothing. */
static unsigned score_suite(const Settings *settings, const cJSON *suite, int model) {
    static const uint8_t screen_size[] = {160, 0, 102, 0};
    g_autofree char *stem =
        g_build_filename(settings->lynx_tests, suite->string, suite->string, NULL);
    g_autofree char *cart = g_strconcat(stem, ".lnx", NULL);
    g_autofree char *out = run_qprof(
        (const char *[]){settings->qprof, "run", cart, "--machine", model ? "lynx2" : "lynx1",
                         "--seconds", "5", "--no-side-files", "-o", settings->ram_path, NULL});
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) dump = out ? file_read(settings->ram_path, MEMORY_SIZE, &error) : NULL;
    Place results = {0}, screen = {0};
    bool is_read = dump && find_results(stem, &results, &screen, &error);
    const uint8_t *ram = is_read ? g_bytes_get_region(dump, 1, 0, MEMORY_SIZE) : NULL;
    const void *size = ram ? g_bytes_get_region(dump, 1, screen.address, sizeof screen_size) : NULL;
    if (!size || memcmp(size, screen_size, sizeof screen_size) != 0) {
        printf("  %s: %s\n", suite->string, error ? error->message : "did not finish");
        return 0;
    }
    unsigned passed = 0;
    for (const cJSON *test = suite->child; test; test = test->next) {
        const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(test, "name"));
        if (has_passed(test, ram, results.address, model))
            passed++;
        else
            printf("  %s: %s failed\n", suite->string, name ? name : "a test");
    }
    return passed;
}

static bool score_lynx_tests(const Settings *settings, const cJSON *suites) {
    bool is_perfect = true;
    for (int model = 0; model < 2; model++) {
        unsigned passed = 0, count = 0;
        for (const cJSON *suite = suites->child; suite; suite = suite->next) {
            passed += score_suite(settings, suite, model);
            count += (unsigned)cJSON_GetArraySize(suite);
        }
        printf("lynx-tests on a Lynx %s: %u of %u\n", model ? "II" : "I", passed, count);
        is_perfect &= count > 0 && passed == count;
    }
    return is_perfect;
}

static bool score(Settings *settings, GError **error) {
    if (!settings->qprof || (!settings->dormann && !settings->lynx_tests) ||
        !settings->lynx_tests != !settings->expected)
        return fail(error, "give DORMANN, or LYNX_TESTS with EXPECTED, or all three");
    bool is_perfect = !settings->dormann || score_dormann(settings);
    if (!settings->lynx_tests)
        return is_perfect;
    g_autofree char *text = text_read(settings->expected, MIB, error);
    g_autofree char *folder = text ? cleanup_make_folder(error) : NULL;
    if (!folder)
        return false;
    g_autofree char *ram_path = settings->ram_path = g_build_filename(folder, "end.ram", NULL);
    cJSON *expected = cJSON_Parse(text);
    const cJSON *suites = cJSON_GetObjectItem(expected, "suites");
    is_perfect &= cJSON_IsObject(suites)
                      ? score_lynx_tests(settings, suites)
                      : fail(error, "%s: is not JSON with \"suites\"", settings->expected);
    cJSON_Delete(expected);
    cleanup_remove(folder);
    return is_perfect;
}

int main(int argc, char **argv) {
    Settings settings = {0};
    const GOptionEntry entries[] = {
        {"qprof", 0, 0, G_OPTION_ARG_FILENAME, &settings.qprof, "the program to score", "FILE"},
        {"dormann", 0, 0, G_OPTION_ARG_FILENAME, &settings.dormann, "Klaus Dormann's bin_files",
         "FOLDER"},
        {"lynx-tests", 0, 0, G_OPTION_ARG_FILENAME, &settings.lynx_tests,
         "holds NAME/NAME.lnx and NAME/NAME.sym", "FOLDER"},
        {"expected", 0, 0, G_OPTION_ARG_FILENAME, &settings.expected,
         "what those must leave in RAM", "FILE"},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_add_main_entries(context, entries, NULL);
    g_option_context_set_description(context, SUMMARY);
    g_autoptr(GError) error = NULL;
    bool is_perfect =
        g_option_context_parse(context, &argc, &argv, &error) && score(&settings, &error);
    if (error)
        fprintf(stderr, "%s\n", error->message);
    return error ? 2 : !is_perfect;
}
