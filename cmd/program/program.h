/* From options to a report, in two steps: load once, then run as often as needed.
 *
 *     Options *options = inputs_resolve(command_line, NULL, &error);
 *     Program *program = program_load(options, &error);
 *     Report *report = program_run(program, &(Observers){0}, &error);
 *
 * Both steps are thread-safe, print nothing, and may share one Program between threads. */
#ifndef QPROF_PROGRAM_H
#define QPROF_PROGRAM_H

#include "cmd/options/options.h"
#include "sim/analysis/analysis.h"

enum { REPORT_SCHEMA = 1 };

/* A report's `program.method`. It rises with each release that gives the same program other
 * figures; cmd/compare/method.c says which of them can still be compared. */
enum { REPORT_METHOD = 2 };

typedef struct {
    Options *options;
    char *name;       /* of the first file, or of a profile that lists sources; no folder */
    char **arguments; /* a sim65 program's argv */
    Image image;
    Symbols *symbols;
    Script *script;
    CpuModel model;
    BoardPlan *board; /* may be NULL */
    char *machine;    /* its name */
    GBytes *save, *boot_rom;
    RunSpec spec;      /* its places belong to `owned` */
    GPtrArray *owned;  /* freed with the program */
    GPtrArray *files;  /* the paths of all that was read */
    GString *warnings; /* for the user; whole lines */
    cJSON *notes;      /* for notes_add(): every report of the program gets them */
} Program;

/* Builds or reads the program, and everything else that the options name. Copies `options`. */
Program *program_load(const Options *options, GError **error);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

/* Who follows one run. All of it may be zero. */
typedef struct {
    const uint64_t *seed;      /* in place of OPTION_SEED */
    const Script *script;      /* in place of the program's, and of random play */
    uint64_t boot_delay_ticks; /* as in MachineSetup */
    uint64_t from_picture,
        picture_count; /* in place of the start and length, if there is a count */
    const Timeline *timelines;
    size_t timeline_count;
    bool pictures, snapshots, closeups, steps;
    GBytes **save; /* receives the EEPROM's contents; an error if there is no EEPROM */

    void *context;
    void (*print)(void *context, const char *text, size_t size); /* as in MachineSetup */
    bool (*progress)(void *context, double share, Time now);     /* as in RunSpec */
    SoundSink sound;                                             /* for a Lynx; may be empty */
} Observers;

/* What a machine for the program is made from, less a sim65 program's arguments. */
MachineSetup program_setup(const Program *program, const Observers *observers);

/* The figures have all but `budgets`. The report borrows from the program. */
Report *program_run(const Program *program, const Observers *observers, GError **error);

/* Why the simulated program failed, which means STATUS_PROGRAM_FAILED; else NULL. */
const char *program_failure(const Report *report);

static inline bool model_is_lynx(CpuModel model) {
    return model == CPU_LYNX1 || model == CPU_LYNX2;
}

/* Adds the paths of the files that the options name for reading. */
void program_list_files(const Options *options, GPtrArray *files);

/* Adds the paths that no output may replace: all that was read, and the program's sources. */
void program_list_inputs(const Program *program, GPtrArray *files);

#endif
