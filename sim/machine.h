/* A computer with a program in it: a Lynx, a board of a few chips, or a bare CPU with RAM. */
#ifndef QPROF_MACHINE_H
#define QPROF_MACHINE_H

#include "sim/cpu/cpu.h"
#include "sim/delays.h"
#include "sim/image/image.h"
#include "sim/sound.h"

enum { SCREEN_WIDTH = 160, SCREEN_HEIGHT = 102 };

/* A picture as the player saw it. A rotated cart swaps width and height. */
typedef struct {
    unsigned width, height;
    uint8_t rgb[SCREEN_WIDTH * SCREEN_HEIGHT * 3];
} Screen;

/* Hears of each pixel that a sprite engine writes: its control block, and its place in a Screen. */
typedef struct {
    void (*take)(void *context, uint16_t block, size_t pixel);
    void *context;
} PixelWatcher;

/* Where the ticks since power-on went. They sum to cpu_now().ticks. */
typedef struct {
    uint64_t cpu, suzy, sleep, video, refresh;
} BusTicks;

typedef struct BoardPlan BoardPlan;
typedef struct Script Script;

typedef struct {
    CpuModel model;
    unsigned shortcuts_off; /* Shortcut bits */

    /* Receives what the program prints; may be NULL. */
    void (*print)(void *context, const char *text, size_t size);
    void *print_context;

    const Script *script; /* may be NULL */

    /* Bare machines */
    const BoardPlan *board;          /* NULL for 64 KiB of RAM */
    uint64_t irq_period, nmi_period; /* cycles; 0 for none */
    const char *host_dir;   /* the one folder that a sim65 program may reach; NULL for none */
    char *const *arguments; /* a sim65 program's argv, ending in NULL; may be NULL */

    /* Lynx */
    bool seeded;
    uint64_t seed;
    uint64_t boot_delay_ticks; /* a cart starts this much later, as a longer one would */
    uint8_t eeprom;            /* a chip to attach, as in the LNX header; 0 keeps the image's */
    GBytes *save;              /* the EEPROM's contents; may be NULL */
    GBytes *boot_rom;          /* may be NULL */
    bool pictures;             /* whether machine_screen() will be called */
    SoundSink sound;           /* with no `play`, no sound is made */
} MachineSetup;

typedef enum {
    MACHINE_RUNNING,
    MACHINE_EXITED, /* with `exit_code` */
    MACHINE_HALTED, /* or switched off */
    MACHINE_FAULT,  /* described by `fault` */
} MachineState;

/* Something that can interrupt the CPU. */
typedef struct {
    const char *name;
    bool level;         /* it comes straight back while its cause lasts */
    bool self_clearing; /* the entry to the handler acknowledges it */
    bool read_clears;   /* the read that shows it acknowledges it */
    bool software;      /* BRK */
} InterruptSource;

enum { MOST_SOURCES = 16 };

/* How often a source has fired since power-on, and when it last did, before any delay. */
typedef struct {
    uint64_t count, tick;
} Firing;

typedef struct Machine Machine;

typedef struct {
    /* Runs one slice or one sleep, not past the first boundary at or after either limit. */
    void (*advance)(Machine *machine, Time limit);
    BusTicks (*bus)(Machine *machine);
    /* The last whole frame displayed. NULL on a machine with no screen. */
    void (*screen)(Machine *machine, Screen *screen);
    /* The line that the display is on: 0 at the top, and less in the blank. Likewise. */
    int (*line)(Machine *machine);
    /* Sets or clears the watcher, and returns the Screen's width. NULL with no sprite engine. */
    unsigned (*watch_pixels)(Machine *machine, PixelWatcher watcher);
    /* Plays the sound up to the present; else it comes late, in blocks. NULL with no sound chip. */
    void (*play)(Machine *machine);
    /* The EEPROM's contents, or NULL if there is none. NULL on a machine that never has one. */
    GBytes *(*save)(Machine *machine);
    /* Logs the records that lazy devices still owe. May be NULL. */
    void (*settle)(Machine *machine);
    /* The line of a wait that the script has not got past, or 0. */
    unsigned (*awaited_line)(const Machine *machine);
    /* The board's own state, after the CPU's; see snapshot.h. */
    void (*transfer)(Machine *machine, Transfer *transfer);
    void (*free)(Machine *machine);
} MachineOps;

struct Machine {
    const MachineOps *ops;
    CpuModel model;
    const GArray *delays; /* the script's; may be NULL */
    const Image *image;
    MachineState state;
    int exit_code;
    char fault[160];
    uint64_t ticks_per_second; /* with no board, a bare machine counts as 1 MHz */
    bool has_frames;
    InterruptSource sources[MOST_SOURCES]; /* bit i of a mask of sources stands for sources[i] */
    unsigned source_count;
    Firing firings[MOST_SOURCES]; /* of those that can be delayed */
    uint16_t entry;               /* where the program's own code starts */
    uint64_t frames;              /* ended so far */
    uint64_t swaps;               /* LOG_SWAP records so far */
    uint64_t pausing_swap;        /* the caller's to set: an advance ends when `swaps` gets to it */
    uint64_t polls;               /* frames so far in which the program read its buttons */
    uint16_t shown_buffer;        /* as in the last LOG_FRAME */
    Cpu cpu;                      /* set cpu.log before the first advance */
};

/* The image and everything that the setup points to must outlive the machine. */
Machine *machine_new(const MachineSetup *setup, const Image *image, GError **error);

/* Between slices. Running on from a restored snapshot gives the same bytes, but prints nothing and
 * does nothing to the host's files a second time. It may be restored into any machine made from the
 * same image and setup. That clears what belongs to the reader of the log: watches, costs, tags,
 * what has run, and the waits that were learnt. `cpu.log` stays. */
MachineSnapshot *machine_snapshot(const Machine *machine);
void machine_restore(Machine *machine, const MachineSnapshot *snapshot);
void machine_snapshot_free(MachineSnapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MachineSnapshot, machine_snapshot_free)

/* For boards: describes the next source, and returns its bit. */
static inline uint16_t machine_add_source(Machine *machine, InterruptSource source) {
    g_assert(machine->source_count < MOST_SOURCES);
    uint16_t bit = (uint16_t)(1U << machine->source_count);
    machine->sources[machine->source_count++] = source;
    if (source.software)
        machine->cpu.brk_sources = bit;
    return bit;
}

/* For boards: counts that a source fired `times`, first at `tick`. Returns for how many ticks the
 * script holds it back. */
static inline uint64_t machine_count_firing(Machine *machine, unsigned source, uint64_t times,
                                            uint64_t tick) {
    Firing *firing = &machine->firings[source];
    *firing = (Firing){firing->count + times, tick};
    return G_UNLIKELY(machine->delays) && times == 1
               ? delays_find(machine->delays, machine->sources[source].name, firing->count)
               : 0;
}

/* For boards: logs that sources fired `times`, first at `tick`, when they were `pending` or not. */
static inline void machine_log_firing(Machine *machine, uint16_t sources, bool pending,
                                      uint64_t times, uint64_t tick) {
    if (!pending) {
        Record *raise = cpu_append(&machine->cpu, LOG_RAISE);
        raise->target = sources;
        raise->data = tick;
        times--;
    }
    if (times) {
        Record *refire = cpu_append(&machine->cpu, LOG_REFIRE);
        refire->target = sources;
        refire->data = times;
    }
}

#endif
