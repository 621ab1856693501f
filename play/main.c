/* qprof-play, which `qprof play` starts: lets the user play, writes the script, and reports on the
 * scene by running that script. It is a program of its own so that qprof needs no display library.
 */
#include "cmd/cleanup.h"
#include "cmd/commands.h"
#include "cmd/console.h"
#include "cmd/destinations.h"
#include "cmd/options/arguments.h"
#include "cmd/options/inputs.h"
#include "cmd/program/run_spec.h"
#include "cmd/run.h"
#include "play/stage.h"
#include "sim/boards/script.h"

/* The first -o is the script's. The others are for the report, which is text unless -f says not. A
 * profile's own script is left out, since it may be the one that is being recorded anew. */
static Options *options_for_report(const Options *command_line, GError **error) {
    const char *const *outputs = option_list(command_line, OPTION_OUTPUT);
    if (!outputs[0]) {
        fail(error, "name the script to write: qprof play INPUT -o play.txt");
        return NULL;
    }
    g_autoptr(Options) options = inputs_resolve(command_line, NULL, error);
    if (!options)
        return NULL;
    if (!option_given(command_line, OPTION_INPUT))
        options_unset(options, OPTION_INPUT);
    options_unset(options, OPTION_OUTPUT);
    while (*++outputs)
        if (!options_set(options, OPTION_OUTPUT, *outputs, NULL, error))
            return NULL;
    if (!option_given(options, OPTION_FORMAT))
        options_set(options, OPTION_FORMAT, "text", NULL, NULL);
    return g_steal_pointer(&options);
}

/* Nobody should learn only after playing that a file cannot be written. */
static Output *open_script(const Program *program, const char *path, GError **error) {
    g_autoptr(GArray) destinations = destinations_choose(program->options, error);
    if (!destinations)
        return NULL;
    g_autoptr(GPtrArray) paths = destinations_paths(destinations);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, (void *)path);
    program_list_inputs(program, inputs);
    return output_check_paths(paths, inputs, error) ? output_open(path, error) : NULL;
}

static Take *play(const Program *program, uint64_t last_frame, Console *console, GError **error) {
    g_autoptr(Stage) stage = stage_open(program, error);
    if (!stage)
        return NULL;
    Observers observers = {.context = console, .print = console_print, .sound = stage_sound(stage)};
    Take *take = take_new(program, &observers, error);
    cleanup_hold_interrupt(true);
    if (take)
        stage_play(stage, take, last_frame);
    cleanup_hold_interrupt(false);
    console_finish(console);
    return take;
}

static Status record_and_report(Program *program, const Options *command_line, GError **error) {
    const char *path = option_list(command_line, OPTION_OUTPUT)[0];
    g_autoptr(Output) output = open_script(program, path, error);
    Console console = console_start();
    g_autoptr(Take) take =
        output ? play(program, option_whole(command_line, OPTION_FRAMES), &console, error) : NULL;
    if (!take)
        return STATUS_BAD_INPUT;
    g_autofree char *scene = take_frame_scene(take, program->options);
    g_autofree char *text = take_script(take, scene);
    fputs(text, output_stream(output));
    if (!output_commit(output, error))
        return STATUS_BAD_INPUT;
    console_message("to measure this scene again, give qprof run: --input %s %s", path, scene);
    if (cleanup_interrupted())
        return STATUS_INTERRUPTED;
    script_free(program->script);
    program->script = script_parse(text, path, SCRIPT_BUTTONS, program->symbols, error);
    g_autoptr(Options) replay = options_copy(command_line);
    if (!program->script || !options_set(replay, OPTION_INPUT, path, NULL, error) ||
        !run_spec_resolve(program, error))
        return STATUS_BAD_INPUT;
    return run_loaded(replay, program, error);
}

static Status play_main(int argc, char **argv, GError **error) {
    argv[0] = "play";
    g_autoptr(Options) command_line = arguments_parse(COMMAND_PLAY, argc, argv, error);
    if (command_line && option_given(command_line, OPTION_HELP)) {
        puts("This program is started by qprof play; see qprof play --help.");
        return STATUS_FINE;
    }
    g_autoptr(Options) options = command_line ? options_for_report(command_line, error) : NULL;
    g_autoptr(Program) program = options ? program_load(options, error) : NULL;
    if (!program)
        return STATUS_BAD_INPUT;
    if (!model_is_lynx(program->model)) {
        fail(error, "%s: only a Lynx program can be played", program->name);
        return STATUS_BAD_INPUT;
    }
    console_lines(program->warnings->str);
    g_string_truncate(program->warnings, 0);
    return record_and_report(program, command_line, error);
}

int main(int argc, char **argv) {
    output_hold_standard_streams();
    cleanup_watch_signals();
    g_autoptr(GError) error = NULL;
    Status status = play_main(argc, argv, &error);
    if (error)
        console_message("%s", error->message);
    return (int)status;
}
