/* Runs a fuzzer's bytes as a program, and checks that the books balance. */
#include "tests/fuzz/harness.h"

#include "cmd/report/budget.h"
#include "cmd/report/writer.h"

#include <sys/mman.h>
#include <unistd.h>

static const char *fill_file(OptionId id, const void *data, size_t size) {
    static char paths[OPTION_COUNT][32];
    static int files[OPTION_COUNT];
    if (!files[id])
        files[id] = memfd_create("input", 0);
    g_assert_true(ftruncate(files[id], 0) == 0 &&
                  pwrite(files[id], data, size, 0) == (ssize_t)size);
    g_snprintf(paths[id], sizeof paths[id], "/proc/self/fd/%d", files[id]);
    return paths[id];
}

const char *harness_file(const void *data, size_t size) {
    return fill_file(OPTION_PROGRAM, data, size);
}

void harness_set_file(Options *options, OptionId id, const void *data, size_t size) {
    values_append(&options->of[id], fill_file(id, data, size), "file");
}

FILE *harness_sink(void) {
    static FILE *sink;
    if (!sink)
        sink = fopen("/dev/null", "w");
    return sink;
}

void harness_set(Options *options, OptionId id, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_assert_true(options_set(options, id, text, NULL, NULL));
}

static double number_in(const cJSON *object, const char *key) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, key));
}

static double sum_over(const cJSON *list, const char *key) {
    double sum = 0;
    for (const cJSON *entry = list->child; entry; entry = entry->next)
        sum += key ? number_in(entry, key) : entry->valuedouble;
    return sum;
}

static void check_books(const cJSON *figures) {
    const cJSON *run = cJSON_GetObjectItem(figures, "run");
    const cJSON *tasks = cJSON_GetObjectItem(figures, "tasks");
    const cJSON *functions = cJSON_GetObjectItem(figures, "functions");
    double cycles = number_in(run, "cycles"), ticks = number_in(run, "ticks");
    g_assert_cmpfloat(sum_over(tasks, "cycles"), ==, cycles);
    g_assert_cmpfloat(sum_over(tasks, "ticks"), ==, ticks);
    g_assert_cmpfloat(sum_over(functions, "self_cycles"), ==, cycles);
    g_assert_cmpfloat(sum_over(functions, "self_ticks"), ==, ticks);
    g_assert_cmpfloat(sum_over(cJSON_GetObjectItem(figures, "bus"), NULL), ==, ticks);
}

static const Format *choose_format(const Program *program, unsigned choice) {
    const Format *format = FORMATS;
    for (choice %= 32; choice > 0; choice--)
        format = format[1].name ? format + 1 : FORMATS;
    return format->needs_screen && !model_is_lynx(program->model) ? FORMATS : format;
}

void harness_run(Options *options, const void *data, size_t size, unsigned choice) {
    harness_set(options, OPTION_PROGRAM, "%s", harness_file(data, size));
    harness_set(options, OPTION_NO_SIDE_FILES, "true");
    /* Most faults show early, but some need a few frames. */
    if (!option_given(options, OPTION_SECONDS))
        harness_set(options, OPTION_SECONDS, size % 8 == 0 ? "0.04" : "0.003");
    g_autoptr(Program) program = program_load(options, NULL);
    if (!program)
        return;
    const Format *format = choose_format(program, choice);
    Writer *writer = writer_new(format, harness_sink(), (WriterOptions){0});
    Observers observers = {.timelines = &writer->timeline,
                           .timeline_count = format->listens,
                           .pictures = format->pictures,
                           .snapshots = format->snapshots,
                           .steps = format->steps};
    Report *report = program_run(program, &observers, NULL);
    if (report) {
        check_books(report->figures);
        budgets_check(report, NULL, NULL);
        writer_write(writer, report, NULL);
        report_free(report);
    }
    writer_free(writer);
}
