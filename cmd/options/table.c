/* Every option, in the order of --help. */
#include "cmd/options/options.h"

/* The largest count that a report's numbers spell out in full. */
#define MOST_EXACT 999999999999999U

/* About a day on a Lynx. */
#define MOST_SECONDS 86400U
#define MOST_FRAMES 5000000U
#define MOST_CYCLES 300000000000U

enum {
    UNATTENDED = COMMAND_RUN | COMMAND_COMPARE | COMMAND_SWEEP | COMMAND_SEARCH,
    RUNS = UNATTENDED | COMMAND_PLAY,
    ALL = RUNS | COMMAND_BUILD,
};

static const char *const machines[] = {[CPU_6502] = "6502",
                                       [CPU_65C02] = "65c02",
                                       [CPU_LYNX1] = "lynx1",
                                       [CPU_LYNX2] = "lynx2",
                                       "breadboard",
                                       "c64",
                                       "gecko",
                                       "py65",
                                       NULL};

/* In the order of the LNX header's numbers, from 1; then the same with 8-bit cells. */
static const char *const chips[] = {"93c46",   "93c56",   "93c66",   "93c76",   "93c86", "93c46x8",
                                    "93c56x8", "93c66x8", "93c76x8", "93c86x8", NULL};

static const char *const page_sizes[] = {"256", "512", "1024", "2048", NULL};

static const char *const rankings[] = {"self", "total", NULL};

/* What follows cc65's -O. */
static const char *const optimizations[] = {"none", "basic", "i",  "r",   "s",
                                            "ir",   "is",    "rs", "irs", NULL};

const char *machine_name(CpuModel model) { return machines[model]; }

/* clang-format off */
const Option OPTIONS[OPTION_COUNT] = {
    [OPTION_PROGRAM] = {"program", .kind = VALUE_PATH, .traits = REPEATS | IS_READ},

    [OPTION_SECONDS] = {"seconds", NULL, "S", "stop after S machine seconds (10 on a Lynx or a board)",
        .heading = "Length of the run (it stops at the first limit reached)",
        .kind = VALUE_REAL, UNATTENDED, IS_LENGTH, .most = MOST_SECONDS},
    [OPTION_FRAMES] = {"frames", NULL, "N", "stop after N frames",
        .kind = VALUE_WHOLE, RUNS, IS_LENGTH | ONLY_LYNX, 1, MOST_FRAMES},
    [OPTION_PICTURES] = {"pictures", NULL, "N", "stop after N of the game's own pictures",
        .kind = VALUE_WHOLE, UNATTENDED, IS_LENGTH | ONLY_LYNX, 1, MOST_FRAMES},
    [OPTION_CYCLES] = {"cycles", NULL, "N", "stop after N CPU cycles",
        .kind = VALUE_WHOLE, UNATTENDED, IS_LENGTH, 1, MOST_CYCLES},
    [OPTION_UNTIL] = {"until", NULL, "ADDR", "stop on reaching ADDR",
        .kind = VALUE_ADDRESS, UNATTENDED, IS_LENGTH},
    [OPTION_FROM] = {"from", NULL, "ADDR", "start counting on reaching ADDR",
        .kind = VALUE_ADDRESS, UNATTENDED, IS_START},
    [OPTION_FROM_FRAME] = {"from-frame", NULL, "N", "start counting at frame N",
        .kind = VALUE_WHOLE, UNATTENDED, IS_START | ONLY_LYNX, 0, MOST_FRAMES},
    [OPTION_FROM_PICTURE] = {"from-picture", NULL, "N", "start counting after N pictures",
        .kind = VALUE_WHOLE, UNATTENDED, IS_START | ONLY_LYNX, 0, MOST_FRAMES},

    [OPTION_FORMAT] = {"format", "f", "F", "the format on standard output",
        .heading = "Results",
        .kind = VALUE_TEXT, RUNS},
    [OPTION_OUTPUT] = {"output", "o", "[F:]FILE", "write a file; its extension implies the format",
        .kind = VALUE_TEXT, ALL | COMMAND_PACK, REPEATS | NOT_IN_PROFILES},
    [OPTION_SORT] = {"sort", NULL, "BY", "rank the text's routines by self or total time",
        .kind = VALUE_CHOICE, COMMAND_RUN, NOT_IN_PROFILES, .choices = rankings},
    [OPTION_CALLERS] = {"callers", NULL, "ROUTINE", "list in the text who calls a routine",
        .kind = VALUE_TEXT, COMMAND_RUN, NOT_IN_PROFILES},
    [OPTION_BUDGET] = {"budget", NULL, "'METRIC<=N'", "exit with status 1 if this is broken",
        .kind = VALUE_BUDGET, RUNS, REPEATS},
    [OPTION_TOLERANCE] = {"tolerance", NULL, "METRIC=N[%]", "how far a metric may worsen",
        .kind = VALUE_TEXT, COMMAND_COMPARE, REPEATS},
    [OPTION_METRIC] = {"metric", NULL, "METRIC", "a column of the table",
        .kind = VALUE_TEXT, COMMAND_SWEEP, REPEATS},
    [OPTION_SEEDS] = {"seeds", NULL, "LIST", "run once for each seed: 1-100 or 1,5,9",
        .kind = VALUE_TEXT, COMMAND_SWEEP},
    [OPTION_WORST] = {"worst", NULL, "METRIC", "drive this up, instead of looking for a fault",
        .kind = VALUE_TEXT, COMMAND_SEARCH, NOT_IN_PROFILES},
    [OPTION_TRIES] = {"tries", NULL, "N", "how long to search (default: 10000)",
        .kind = VALUE_WHOLE, COMMAND_SEARCH, NOT_IN_PROFILES, 1, 1000000000},
    [OPTION_JOBS] = {"jobs", "j", "N", "runs at a time (default: one for each core)",
        .kind = VALUE_WHOLE, COMMAND_SWEEP | COMMAND_SEARCH, 0, 1, 256},

    [OPTION_PROFILE] = {"profile", NULL, "FILE", "take options and queues from a profile",
        .heading = "Reading the program",
        .kind = VALUE_PATH, ALL, NOT_IN_PROFILES | IS_READ},
    [OPTION_SYMBOLS] = {"symbols", NULL, "FILE", "a debug, label, map or ELF file, or a listing",
        .kind = VALUE_PATH, RUNS, REPEATS | IS_READ},
    [OPTION_NO_SIDE_FILES] = {"no-side-files", NULL, NULL, "ignore the files beside INPUT",
        .kind = VALUE_NONE, ALL},
    [OPTION_TRUST_SYMBOLS] = {"trust-symbols", NULL, NULL, "use symbols that seem not to fit",
        .kind = VALUE_NONE, RUNS},
    [OPTION_SOURCE_DIR] = {"source-dir", NULL, "FOLDER", "look here for a debug file's sources",
        .kind = VALUE_PATH, RUNS, REPEATS},
    [OPTION_TASK] = {"task", NULL, "ADDR", "report this routine as a job",
        .kind = VALUE_ADDRESS, RUNS, REPEATS},
    [OPTION_SCHEDULER] = {"scheduler", NULL, "ADDR", "charge this routine to the scheduler row",
        .kind = VALUE_ADDRESS, RUNS, REPEATS},
    [OPTION_IDLE] = {"idle", NULL, "ADDR", "charge this routine to the idle row",
        .kind = VALUE_ADDRESS, RUNS, REPEATS},
    [OPTION_CURRENT_THREAD] = {"current-thread", NULL, "CELL", "the variable naming the thread",
        .kind = VALUE_ADDRESS, RUNS},
    [OPTION_ACCEPT] = {"accept", NULL, "KIND@ADDR", "this hazard is meant here",
        .kind = VALUE_TEXT, RUNS, REPEATS},
    [OPTION_FRAME_RATE] = {"frame-rate", NULL, "HZ", "pictures a second that count as on time",
        .kind = VALUE_REAL, RUNS, ONLY_LYNX, .most = 1000},
    [OPTION_FRAME_END] = {"frame-end", NULL, "ADDR", "a picture is done here, not at a swap",
        .kind = VALUE_ADDRESS, RUNS, REPEATS | ONLY_LYNX},
    [OPTION_ZONE] = {"zone", NULL, "NAME=FROM..TO", "time each passage between two places",
        .kind = VALUE_TEXT, RUNS, REPEATS},
    [OPTION_WATCH] = {"watch", NULL, "CELL", "list each change to a byte or word, and its writer",
        .kind = VALUE_ADDRESS, RUNS, REPEATS},

    [OPTION_MACHINE] = {"machine", NULL, "M", "lynx2 (the default), lynx1, 65c02, 6502 or a board",
        .heading = "Machine",
        .kind = VALUE_CHOICE, ALL, OR_JSON_FILE, .choices = machines},
    [OPTION_LOAD] = {"load", NULL, "ADDR", "where a raw binary goes",
        .kind = VALUE_ADDRESS, ALL},
    [OPTION_ENTRY] = {"entry", NULL, "ADDR", "where a raw binary starts",
        .kind = VALUE_ADDRESS, RUNS},
    [OPTION_ALLOW_EMPTY_MEMORY] = {"allow-empty-memory", NULL, NULL, "running it is no crash",
        .kind = VALUE_NONE, RUNS},
    [OPTION_INPUT] = {"input", NULL, "FILE", "press buttons or type from a script",
        .kind = VALUE_PATH, RUNS, IS_READ},

    [OPTION_SEED] = {"seed", NULL, "N", "press buttons at random",
        .heading = "Lynx",
        .kind = VALUE_WHOLE, UNATTENDED, ONLY_LYNX, 0, MOST_EXACT},
    [OPTION_EEPROM] = {"eeprom", NULL, "FILE", "load a saved game",
        .kind = VALUE_PATH, RUNS, ONLY_LYNX},
    [OPTION_EEPROM_CHIP] = {"eeprom-chip", NULL, "CHIP", "attach a 93c46, 93c56 ... 93c86x8",
        .kind = VALUE_CHOICE, ALL | COMMAND_PACK, ONLY_LYNX, .choices = chips},
    [OPTION_SAVE_EEPROM] = {"save-eeprom", NULL, "FILE", "write the saved game after the run",
        .kind = VALUE_PATH, COMMAND_RUN, ONLY_LYNX | NOT_IN_PROFILES},
    [OPTION_BOOT_ROM] = {"boot-rom", NULL, "FILE", "boot through this 512-byte ROM",
        .kind = VALUE_PATH, RUNS, ONLY_LYNX | IS_READ},
    [OPTION_PAGE_SIZE] = {"page-size", NULL, "N", "the page size of a cart with no header",
        .kind = VALUE_CHOICE, RUNS, ONLY_LYNX, .choices = page_sizes},

    [OPTION_IRQ_PERIOD] = {"irq-period", NULL, "CYCLES", "a periodic interrupt",
        .heading = "Boards and bare machines",
        .kind = VALUE_WHOLE, UNATTENDED, ONLY_BARE, 1, MOST_CYCLES},
    [OPTION_NMI_PERIOD] = {"nmi-period", NULL, "CYCLES", "a periodic non-maskable interrupt",
        .kind = VALUE_WHOLE, UNATTENDED, ONLY_BARE, 1, MOST_CYCLES},
    [OPTION_ARG] = {"arg", NULL, "TEXT", "an argument for a sim65 program",
        .kind = VALUE_TEXT, UNATTENDED, REPEATS | ONLY_BARE},
    [OPTION_HOST_DIR] = {"host-dir", NULL, "FOLDER", "let a sim65 program use this folder's files",
        .kind = VALUE_PATH, UNATTENDED & ~COMMAND_SEARCH, ONLY_BARE | NOT_IN_PROFILES},

    [OPTION_DEFINE] = {"define", "D", "NAME=VALUE", "define a symbol for ca65 and cc65",
        .heading = "Sources",
        .kind = VALUE_DEFINE, ALL, REPEATS | ONLY_SOURCES},
    [OPTION_INCLUDE_DIR] = {"include-dir", "I", "FOLDER", "look here for included files",
        .kind = VALUE_PATH, ALL, REPEATS | ONLY_SOURCES},
    [OPTION_CONFIG] = {"config", "C", "FILE", "link with this ld65 configuration",
        .kind = VALUE_PATH, ALL, IS_READ | ONLY_SOURCES},
    [OPTION_OPTIMIZE] = {"optimize", "O", "HOW", "none, basic (the default), or any of cc65's irs",
        .kind = VALUE_CHOICE, ALL, ONLY_SOURCES, .choices = optimizations},
    [OPTION_STATIC_LOCALS] = {"static-locals", NULL, NULL, "make C's local variables static",
        .kind = VALUE_NONE, ALL, ONLY_SOURCES},

    [OPTION_HELP] = {"help", "h", NULL, "show this page",
        .heading = "Other",
        .kind = VALUE_NONE, ALL | COMMAND_PACK, NOT_IN_PROFILES},
};
/* clang-format on */
