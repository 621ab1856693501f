/* What the user asked for. One table describes each option for the command line, for profiles and
 * for --help. Values are checked as they are set, and kept as text. */
#ifndef QPROF_OPTIONS_H
#define QPROF_OPTIONS_H

#include "sim/cpu/cpu.h"
#include "sim/error.h"

typedef enum {
    COMMAND_RUN = 1,
    COMMAND_BUILD = 2,
    COMMAND_COMPARE = 4,
    COMMAND_SWEEP = 8,
    COMMAND_SEARCH = 32,
    COMMAND_PACK = 64,
    COMMAND_PLAY = 128,
} Command;

typedef enum {
    OPTION_PROGRAM, /* the INPUTs */
    OPTION_SECONDS,
    OPTION_FRAMES,
    OPTION_PICTURES,
    OPTION_CYCLES,
    OPTION_UNTIL,
    OPTION_FROM,
    OPTION_FROM_FRAME,
    OPTION_FROM_PICTURE,
    OPTION_FORMAT,
    OPTION_OUTPUT,
    OPTION_SORT,
    OPTION_CALLERS,
    OPTION_BUDGET,
    OPTION_TOLERANCE,
    OPTION_METRIC,
    OPTION_SEEDS,
    OPTION_WORST,
    OPTION_TRIES,
    OPTION_JOBS,
    OPTION_PROFILE,
    OPTION_SYMBOLS,
    OPTION_NO_SIDE_FILES,
    OPTION_TRUST_SYMBOLS,
    OPTION_SOURCE_DIR,
    OPTION_TASK,
    OPTION_SCHEDULER,
    OPTION_IDLE,
    OPTION_CURRENT_THREAD,
    OPTION_ACCEPT,
    OPTION_FRAME_RATE,
    OPTION_FRAME_END,
    OPTION_ZONE,
    OPTION_WATCH,
    OPTION_MACHINE,
    OPTION_LOAD,
    OPTION_ENTRY,
    OPTION_ALLOW_EMPTY_MEMORY,
    OPTION_INPUT,
    OPTION_SEED,
    OPTION_EEPROM,
    OPTION_EEPROM_CHIP,
    OPTION_SAVE_EEPROM,
    OPTION_BOOT_ROM,
    OPTION_PAGE_SIZE,
    OPTION_IRQ_PERIOD,
    OPTION_NMI_PERIOD,
    OPTION_ARG,
    OPTION_HOST_DIR,
    OPTION_DEFINE,
    OPTION_INCLUDE_DIR,
    OPTION_CONFIG,
    OPTION_OPTIMIZE,
    OPTION_STATIC_LOCALS,
    OPTION_HELP,
    OPTION_COUNT,
} OptionId;

typedef enum {
    VALUE_NONE,    /* a switch; `true` in a profile */
    VALUE_TEXT,    /* checked where it is used */
    VALUE_PATH,    /* in a profile, relative to the profile */
    VALUE_ADDRESS, /* resolved once the symbols are read */
    VALUE_WHOLE,   /* from `least` to `most` */
    VALUE_REAL,    /* above 0, up to `most` */
    VALUE_CHOICE,  /* one of `choices`, in any letter case */
    VALUE_DEFINE,
    VALUE_BUDGET,
} ValueKind;

typedef enum {
    REPEATS = 1,
    NOT_IN_PROFILES = 2,
    ONLY_LYNX = 4,
    ONLY_BARE = 8,
    IS_LENGTH = 16, /* one of these on the command line displaces all of a profile's */
    IS_START = 32,  /* likewise */
    IS_READ = 64,   /* it names a file that is read */
    ONLY_SOURCES = 128,
    OR_JSON_FILE = 256, /* a choice may be the path of a .json file instead */
} OptionTrait;

typedef struct {
    const char *name;
    const char *letter;   /* its short form, if any */
    const char *argument; /* as --help shows it */
    const char *summary;
    const char *heading; /* of the part of --help that starts here */
    ValueKind kind;
    unsigned commands; /* Command bits */
    unsigned traits;   /* OptionTrait bits */
    uint64_t least, most;
    const char *const *choices;
} Option;

extern const Option OPTIONS[OPTION_COUNT];

enum { MOST_VALUES = 4096, MOST_QUEUES = 32 };

typedef struct {
    char **text;   /* ends in NULL; NULL if there are none */
    char **origin; /* for messages: `--from`, or `game.json:3: from` */
    size_t count;
} Values;

typedef enum {
    QUEUE_NAME,
    QUEUE_POST,
    QUEUE_TAKE,
    QUEUE_DISPATCH,
    QUEUE_DEPTH,
    QUEUE_CALLER,
    QUEUE_DROP,
    QUEUE_FLUSH,
    QUEUE_KEY,
    QUEUE_POST_KEY,
    QUEUE_DISPATCH_KEY,
    QUEUE_FIELD_COUNT,
} QueueField;

typedef struct {
    Values of[OPTION_COUNT];
    Values queues[MOST_QUEUES][QUEUE_FIELD_COUNT];
    size_t queue_count;
    Values assets; /* each entry as JSON, its file already beside the profile */
} Options;

Options *options_new(void);
Options *options_copy(const Options *options);
void options_free(Options *options);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Options, options_free)

/* Checks a value and sets it. An option that repeats gains it, in place of any define of the same
 * name. `origin` may be NULL for the command line. */
bool options_set(Options *options, OptionId id, const char *text, const char *origin,
                 GError **error);
void options_unset(Options *options, OptionId id);

/* Lays the command line over a profile. Its budgets displace those on the same metric. */
void options_override(Options *profile, const Options *command_line);

void values_append(Values *values, const char *text, const char *origin);

bool option_given(const Options *options, OptionId id);
bool option_is_typed(const Options *options, OptionId id);    /* its last value is no profile's */
const char *option_text(const Options *options, OptionId id); /* NULL if not given */
const char *const *option_list(const Options *options, OptionId id); /* ends in NULL */
uint64_t option_whole(const Options *options, OptionId id);          /* 0 if not given */
double option_real(const Options *options, OptionId id);             /* 0 if not given */
int option_choice(const Options *options, OptionId id);              /* -1 if not given */

/* Whether this value of the option names a file or a folder. */
bool option_is_path(const Option *option, const char *text);

/* The first choices of OPTION_MACHINE, by CpuModel. The shipped boards follow them. */
const char *machine_name(CpuModel model);

/* As the LNX header has it; 0 if none was asked for. */
uint8_t option_eeprom_chip(const Options *options);

/* Splits `[FORMAT:]FILE`. Returns the file, and a *format to g_free() that is NULL if not named. */
const char *option_split_output(const char *text, char **format);

#endif
