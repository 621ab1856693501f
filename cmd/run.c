/* qprof run */
#include "cmd/run.h"

#include "cmd/cleanup.h"
#include "cmd/console.h"
#include "cmd/destinations.h"
#include "cmd/options/arguments.h"
#include "cmd/options/inputs.h"
#include "cmd/output.h"
#include "cmd/program/program.h"
#include "cmd/report/alerts.h"
#include "cmd/report/budget.h"
#include "cmd/report/writer.h"

static bool check_destinations(const Program *program, const GArray *destinations, GError **error) {
    g_autoptr(GPtrArray) paths = destinations_paths(destinations);
    for (unsigned i = 0; i < destinations->len; i++) {
        const Destination *destination = &g_array_index(destinations, Destination, i);
        const Format *format = destination->format;
        if ((format->needs_screen || format->needs_sound) && !model_is_lynx(program->model))
            return fail(error, "the format %s needs a %s, and a bare machine has none",
                        format->name, format->needs_screen ? "screen" : "sound chip");
    }
    if (option_given(program->options, OPTION_SAVE_EEPROM))
        g_ptr_array_add(paths, (void *)option_text(program->options, OPTION_SAVE_EEPROM));
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    if (paths->len > 0)
        program_list_inputs(program, inputs);
    return output_check_paths(paths, inputs, error);
}

static void play_to_destinations(void *context, uint64_t first, const Sample *samples,
                                 size_t count) {
    const GArray *destinations = context;
    for (unsigned i = 0; i < destinations->len; i++) {
        SoundSink sink = g_array_index(destinations, Destination, i).writer->sound;
        if (sink.play)
            sink.play(sink.context, first, samples, count);
    }
}

static bool open_destinations(WriterOptions wishes, GArray *destinations, GArray *timelines,
                              Observers *observers, GError **error) {
    for (unsigned i = 0; i < destinations->len; i++) {
        Destination *destination = &g_array_index(destinations, Destination, i);
        destination->output = output_open(destination->path, error);
        if (!destination->output)
            return false;
        FILE *stream = output_stream(destination->output);
        wishes.colour = console_has_colour(stream);
        destination->writer = writer_new(destination->format, stream, wishes);
        if (destination->format->listens)
            g_array_append_val(timelines, destination->writer->timeline);
        if (destination->format->needs_sound)
            observers->sound = (SoundSink){play_to_destinations, destinations};
        observers->pictures |= destination->format->pictures;
        observers->closeups |= destination->format->closeups;
        observers->snapshots |= destination->format->snapshots;
        observers->steps |= destination->format->steps;
    }
    return true;
}

static bool write_report(const Destination *destination, const void *report, GError **error) {
    return writer_write(destination->writer, report, error);
}

static Status fail_budget(const Options *options, const GError *cause, GError **error) {
    fail(error, "%s", cause->message);
    if (!option_is_typed(options, OPTION_BUDGET))
        g_prefix_error(error, "a budget in %s: ", option_text(options, OPTION_PROFILE));
    return STATUS_BAD_INPUT;
}

/* A run that failed or was cut short may well lack a metric, and its report is wanted anyway. */
static Status conclude(const Options *options, const GArray *destinations, Report *report,
                       GError **error) {
    bool interrupted = cleanup_interrupted();
    const char *failure = program_failure(report);
    g_autoptr(GError) unmatched = NULL;
    BudgetVerdict verdict = budgets_check(report, option_list(options, OPTION_BUDGET),
                                          failure || interrupted ? NULL : &unmatched);
    if (unmatched && verdict == BUDGETS_MISSPELT)
        return fail_budget(options, unmatched, error);
    if (!destinations_write(destinations, write_report, report, error))
        return STATUS_BAD_INPUT;
    if (!destinations_show_text(destinations)) {
        alerts_print_notes(stderr, "qprof: note: ", report->figures);
        alerts_print_crash(stderr, report->figures);
    }
    budgets_print_broken(report->figures, stderr);
    if (interrupted) {
        console_message("interrupted; the report covers the run so far");
        return STATUS_INTERRUPTED;
    }
    if (failure) {
        console_message("%s", failure);
        return STATUS_PROGRAM_FAILED;
    }
    if (unmatched)
        return fail_budget(options, unmatched, error);
    return verdict == BUDGETS_BROKEN ? STATUS_BROKEN : STATUS_FINE;
}

static Status run_program(const Options *command_line, const Program *program, GArray *destinations,
                          GError **error) {
    bool has_frames = model_is_lynx(program->model);
    g_autofree char *command = arguments_replay_command(command_line, !has_frames);
    WriterOptions wishes = {.by_total = option_choice(program->options, OPTION_SORT) > 0,
                            .callers_of = option_text(program->options, OPTION_CALLERS),
                            .command = command,
                            .has_frames = has_frames};
    const char *save_path = option_text(program->options, OPTION_SAVE_EEPROM);
    g_autoptr(Output) save_file = save_path ? output_open(save_path, error) : NULL;
    g_autoptr(GBytes) save = NULL;
    g_autoptr(GArray) timelines = g_array_new(false, false, sizeof(Timeline));
    Console console = console_start();
    Observers observers = {.save = save_path ? &save : NULL,
                           .context = &console,
                           .print = console_print,
                           .progress = console_progress};
    if ((save_path && !save_file) ||
        !open_destinations(wishes, destinations, timelines, &observers, error))
        return STATUS_BAD_INPUT;
    observers.timelines = (const Timeline *)timelines->data;
    observers.timeline_count = timelines->len;

    cleanup_hold_interrupt(true);
    console_lines(program->warnings->str);
    Report *report = program_run(program, &observers, error);
    cleanup_hold_interrupt(false);
    console_finish(&console);
    if (!report)
        return STATUS_BAD_INPUT;
    Status status = conclude(program->options, destinations, report, error);
    report_free(report);
    if (save && status <= STATUS_BROKEN) {
        output_put(save_file, save);
        return output_commit(save_file, error) ? status : STATUS_BAD_INPUT;
    }
    return status;
}

Status run_loaded(const Options *command_line, const Program *program, GError **error) {
    g_autoptr(GArray) destinations = destinations_choose(program->options, error);
    return destinations && check_destinations(program, destinations, error)
               ? run_program(command_line, program, destinations, error)
               : STATUS_BAD_INPUT;
}

Status run_main(const Options *command_line, GError **error) {
    g_autoptr(Options) options = inputs_resolve(command_line, NULL, error);
    g_autoptr(GArray) destinations = options ? destinations_choose(options, error) : NULL;
    if (!destinations)
        return STATUS_BAD_INPUT;
    g_autoptr(Program) program = program_load(options, error);
    if (!program || !check_destinations(program, destinations, error))
        return STATUS_BAD_INPUT;
    return run_program(command_line, program, destinations, error);
}
