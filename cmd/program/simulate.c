/* Running: from a Program to a Report that says what was run, and how. */
#include "cmd/program/program.h"

#include "cmd/program/board_notes.h"
#include "cmd/program/layout.h"
#include "cmd/report/alerts.h"
#include "sim/boards/lynx/lynx.h"
#include "sim/boards/script.h"
#include "sim/notes.h"

#include <math.h>
#include <string.h>

/* A kernel never exits, so a run on a board is this long unless it is given a length. */
enum { BOARD_SECONDS = 10 };

static cJSON *checksum_of(GBytes *bytes) {
    g_autofree char *sum = bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;
    return sum ? cJSON_CreateString(sum) : cJSON_CreateNull();
}

static cJSON *checksum_of_script(const Script *script) {
    char *text = script ? script_essence(script) : NULL;
    g_autoptr(GBytes) bytes = text ? g_bytes_new_take(text, strlen(text)) : NULL;
    return checksum_of(bytes);
}

static cJSON *valid_string(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return cJSON_CreateString(valid);
}

static cJSON *setting_of(const Options *options, OptionId id) {
    const Option *option = &OPTIONS[id];
    if (option->traits & REPEATS) {
        cJSON *list = cJSON_CreateArray();
        for (const char *const *text = option_list(options, id); *text; text++)
            cJSON_AddItemToArray(list, valid_string(*text));
        return list;
    }
    if (!option_given(options, id))
        return cJSON_CreateNull();
    if (option->kind == VALUE_WHOLE)
        return cJSON_CreateNumber((double)option_whole(options, id));
    if (option->kind == VALUE_REAL)
        return cJSON_CreateNumber(option_real(options, id));
    return valid_string(option->kind == VALUE_CHOICE ? option->choices[option_choice(options, id)]
                                                     : option_text(options, id));
}

static cJSON *describe_settings(const Program *program, const MachineSetup *setup) {
    static const struct {
        const char *key;
        OptionId id;
    } shown[] = {{"seconds", OPTION_SECONDS},       {"frames", OPTION_FRAMES},
                 {"pictures", OPTION_PICTURES},     {"cycles", OPTION_CYCLES},
                 {"until", OPTION_UNTIL},           {"from", OPTION_FROM},
                 {"from_frame", OPTION_FROM_FRAME}, {"from_picture", OPTION_FROM_PICTURE},
                 {"frame_rate", OPTION_FRAME_RATE}, {"irq_period", OPTION_IRQ_PERIOD},
                 {"arguments", OPTION_ARG},         {"defines", OPTION_DEFINE}};
    cJSON *settings = cJSON_CreateObject();
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        cJSON_AddItemToObject(settings, shown[i].key, setting_of(program->options, shown[i].id));
    cJSON_AddItemToObject(settings, "seed",
                          setup->seeded ? cJSON_CreateNumber((double)setup->seed)
                                        : cJSON_CreateNull());
    cJSON_AddItemToObject(settings, "input", checksum_of_script(program->script));
    cJSON_AddItemToObject(settings, "eeprom", checksum_of(program->save));
    cJSON_AddItemToObject(settings, "boot_rom", checksum_of(program->boot_rom));
    if (setup->nmi_period)
        cJSON_AddNumberToObject(settings, "nmi_period", (double)setup->nmi_period);
    return settings;
}

static void add_preamble(Report *report, const Program *program, const MachineSetup *setup) {
    cJSON *figures = cJSON_CreateObject();
    cJSON_AddNumberToObject(figures, "schema", REPORT_SCHEMA);
    cJSON *about = cJSON_AddObjectToObject(figures, "program");
    cJSON_AddStringToObject(about, "file", program->name);
    cJSON_AddStringToObject(about, "machine", program->machine);
    cJSON_AddItemToObject(about, "sha256", checksum_of(program->image.file));
    cJSON_AddNumberToObject(about, "method", REPORT_METHOD);
    cJSON_AddItemToObject(figures, "settings", describe_settings(program, setup));
    notes_copy(figures, program->notes);
    notes_copy(figures, report->figures);
    cJSON_DeleteItemFromObject(report->figures, "notes");
    while (report->figures->child) {
        cJSON *section = cJSON_DetachItemViaPointer(report->figures, report->figures->child);
        cJSON_AddItemToObject(figures, section->string, section);
    }
    cJSON_Delete(report->figures);
    report->figures = figures;
}

MachineSetup program_setup(const Program *program, const Observers *observers) {
    const Options *options = program->options;
    return (MachineSetup){
        .model = program->model,
        .print = observers->print,
        .print_context = observers->context,
        .irq_period = option_whole(options, OPTION_IRQ_PERIOD),
        .nmi_period = option_whole(options, OPTION_NMI_PERIOD),
        .board = program->board,
        .arguments = program->arguments,
        .host_dir = option_text(options, OPTION_HOST_DIR),
        .script = observers->script ? observers->script : program->script,
        .seeded = !observers->script && (observers->seed || option_given(options, OPTION_SEED)),
        .seed = observers->seed ? *observers->seed : option_whole(options, OPTION_SEED),
        .boot_delay_ticks = observers->boot_delay_ticks,
        .eeprom = option_eeprom_chip(options),
        .save = program->save,
        .boot_rom = program->boot_rom,
        .pictures = observers->pictures,
        .sound = observers->sound,
    };
}

/* A script that is stuck has not reached the scene that it was meant to measure. */
static void check_script(Machine *machine, const Program *program, Report *report) {
    unsigned line = program->script ? machine->ops->awaited_line(machine) : 0;
    cJSON *run = cJSON_GetObjectItem(report->figures, "run");
    const char *stop = cJSON_GetStringValue(cJSON_GetObjectItem(run, "stop"));
    if (line == 0 || program_failure(report) || g_strcmp0(stop, "interrupted") == 0)
        return;
    g_autofree char *message =
        g_strdup_printf("the wait on line %u of the input script never ended", line);
    cJSON_ReplaceItemInObject(run, "error", cJSON_CreateString(message));
}

/* The caller goes after what happened, and before any advice. */
static void name_caller(Report *report) {
    const cJSON *caller = alerts_known_call(report->figures, 1);
    const char *failure = program_failure(report);
    if (!caller || !figure_is(report->figures, "run.stop", "fault"))
        return;
    int length = (int)strcspn(failure, ";");
    g_autofree char *place = alerts_call_text(caller);
    g_autofree char *message =
        g_strdup_printf("%.*s, called from %s%s", length, failure, place, failure + length);
    cJSON_ReplaceItemInObject(cJSON_GetObjectItem(report->figures, "run"), "error",
                              valid_string(message));
}

static void add_trail(const Machine *machine, const Program *program, Report *report) {
    cJSON *run = cJSON_GetObjectItem(report->figures, "run");
    if (!model_is_lynx(program->model)) {
        cJSON_AddNullToObject(run, "trail");
        return;
    }
    const Trail *trail = &lynx_player(machine)->trail;
    g_autofree char *marks = trail_text(trail);
    cJSON *object = cJSON_AddObjectToObject(run, "trail");
    figure_add(object, "stride", ldexp(1, (int)trail->shift));
    cJSON_AddStringToObject(object, "marks", marks);
}

/* Takes a first look at the program, unseen. One that only sets its display up shows none. */
static bool shows_pictures(const Program *program, MachineSetup setup) {
    enum { SET_UP_SWAPS = 2, PATIENT_SECONDS = 20 };
    setup.print = NULL;
    Machine *machine = machine_new(&setup, &program->image, NULL);
    RunSpec spec = {.picture_count = SET_UP_SWAPS + 1,
                    .ticks = PATIENT_SECONDS * machine->ticks_per_second,
                    .allow_empty_memory = true};
    report_free(analysis_run(machine, program->symbols, &spec));
    bool shows = machine->swaps > SET_UP_SWAPS || !machine->polls;
    machine->ops->free(machine);
    return shows;
}

static bool has_length(const Options *options) {
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if ((OPTIONS[id].traits & IS_LENGTH) && option_given(options, id))
            return true;
    return false;
}

static RunSpec spec_of(const Program *program, const Observers *observers, const Machine *machine,
                       const MachineSetup *setup) {
    RunSpec spec = program->spec;
    double seconds = option_real(program->options, OPTION_SECONDS);
    if (program->board && !has_length(program->options))
        seconds = BOARD_SECONDS;
    if (seconds > 0)
        spec.ticks = (uint64_t)fmax(1, round(seconds * (double)machine->ticks_per_second));
    if (observers->picture_count) {
        spec.from = spec.until = NULL;
        spec.ticks = spec.frames = spec.cycles = spec.from_frame = 0;
        spec.from_picture = observers->from_picture;
        spec.picture_count = observers->picture_count;
    } else if ((spec.picture_count || spec.from_picture) && !spec.frame_end.count) {
        spec.polls_are_pictures = !shows_pictures(program, *setup);
    }
    spec.timelines = observers->timelines;
    spec.timeline_count = observers->timeline_count;
    spec.pictures = observers->pictures;
    spec.snapshots = observers->snapshots;
    spec.closeups = observers->closeups;
    spec.steps = observers->steps;
    spec.progress = observers->progress;
    spec.progress_context = observers->context;
    return spec;
}

static Report *run_machine(Machine *machine, const Program *program, const Observers *observers,
                           const MachineSetup *setup, GError **error) {
    g_autoptr(GBytes) blank = observers->save ? machine->ops->save(machine) : NULL;
    if (observers->save && !blank) {
        fail(error, "%s: has no EEPROM to save; attach one with --eeprom-chip", program->name);
        return NULL;
    }
    RunSpec spec = spec_of(program, observers, machine, setup);
    Report *report = analysis_run(machine, program->symbols, &spec);
    if (observers->sound.play)
        machine->ops->play(machine);
    check_script(machine, program, report);
    name_caller(report);
    if (!model_is_lynx(program->model))
        board_notes_add(report, machine, program, setup);
    add_trail(machine, program, report);
    layout_add(report);
    if (machine->delays && machine->delays->len)
        notes_add(
            report->figures, "delays", NULL,
            "the input script delays interrupts, which stands for a small change in the code");
    if (spec.polls_are_pictures)
        notes_add(report->figures, "no-pictures", NULL,
                  "the program swaps no buffers, so --pictures and --from-picture counted the "
                  "frames in which it read the buttons; --frame-end can name the end of a picture");
    if (observers->save)
        *observers->save = machine->ops->save(machine);
    return report;
}

Report *program_run(const Program *program, const Observers *observers, GError **error) {
    MachineSetup setup = program_setup(program, observers);
    Machine *machine = machine_new(&setup, &program->image, error);
    if (!machine) {
        g_prefix_error(error, "%s: ", option_text(program->options, OPTION_PROGRAM));
        return NULL;
    }
    Report *report = run_machine(machine, program, observers, &setup, error);
    machine->ops->free(machine);
    if (report)
        add_preamble(report, program, &setup);
    return report;
}

const char *program_failure(const Report *report) {
    return cJSON_GetStringValue(
        cJSON_GetObjectItem(cJSON_GetObjectItem(report->figures, "run"), "error"));
}
