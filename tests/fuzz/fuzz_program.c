/* Random code on each machine, with random places marked as jobs, schedulers, queues and zones. */
#include "tests/fuzz/harness.h"

#include <string.h>

enum { ORIGIN = 0x200, CODE_SIZE = 0x400, PROLOGUE_SIZE = 15 };

/* Places are offsets into the code; 0 leaves one out. */
typedef struct {
    uint8_t model, format, irq_period, handler;
    uint8_t task, scheduler, idle, thread;
    uint8_t queue[4], queue_style;
    uint8_t board, nmi_period, zone[2], watch;
} Choices;

static void add_queue(Options *options, const Choices *choices) {
    Values *queue = options->queues[options->queue_count++];
    values_append(&queue[QUEUE_NAME], "queue", "");
    const QueueField fields[] = {choices->queue_style & 2 ? QUEUE_DEPTH : QUEUE_POST,
                                 QUEUE_DISPATCH,
                                 choices->queue_style & 4 ? QUEUE_CALLER : QUEUE_DROP, QUEUE_FLUSH};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        int base = fields[i] == QUEUE_DEPTH ? 0 : ORIGIN;
        g_autofree char *place = g_strdup_printf("%d", base + choices->queue[i]);
        values_append(&queue[fields[i]], place, "");
    }
    if (choices->queue_style & 1)
        values_append(&queue[QUEUE_KEY], "X", "");
}

static void set_machine(Options *options, const Choices *choices) {
    static const char *const BOARDS[] = {"c64", "gecko", "py65"};
    CpuModel model = choices->model % 4;
    if (model_is_lynx(model) || choices->board % 4 == 0) {
        harness_set(options, OPTION_MACHINE, "%s", machine_name(model));
    } else {
        const char *board = BOARDS[choices->board % 4 - 1];
        const char script[] = "type \"ab\\r\"\n1 type \"c\"\n";
        harness_set(options, OPTION_MACHINE, "profiles/boards/%s.json", board);
        harness_set(options, OPTION_ENTRY, "%d", ORIGIN - PROLOGUE_SIZE);
        if (choices->board & 4)
            harness_set_file(options, OPTION_INPUT, script, strlen(script));
    }
    if (choices->irq_period && !model_is_lynx(model))
        harness_set(options, OPTION_IRQ_PERIOD, "%d", choices->irq_period * choices->irq_period);
    if (choices->nmi_period > 0x80 && !model_is_lynx(model))
        harness_set(options, OPTION_NMI_PERIOD, "%d", choices->nmi_period * 3);
    if (choices->board & 8)
        harness_set(options, OPTION_ALLOW_EMPTY_MEMORY, "true");
}

static Options *options_for(const Choices *choices) {
    Options *options = options_new();
    set_machine(options, choices);
    if (choices->zone[0])
        harness_set(options, OPTION_ZONE, "z=%d..%d", ORIGIN + choices->zone[0],
                    ORIGIN + choices->zone[1]);
    if (choices->watch)
        harness_set(options, OPTION_WATCH, "%s%d", choices->watch & 1 ? "word " : "",
                    choices->watch);
    const int marks[][2] = {{OPTION_TASK, choices->task},
                            {OPTION_SCHEDULER, choices->scheduler},
                            {OPTION_IDLE, choices->idle},
                            {OPTION_CURRENT_THREAD, choices->thread}};
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (marks[i][1])
            harness_set(options, marks[i][0], "%d", ORIGIN + marks[i][1]);
    if (choices->queue[0])
        add_queue(options, choices);
    return options;
}

/* Most jumps and calls are bent to land in the code, or nearly all would end at once. */
static void keep_jumps_near(uint8_t *code, size_t size) {
    for (size_t i = 0; i + 2 < size; i++)
        if ((code[i] == 0x20 || code[i] == 0x4C) && code[i + 2] < 0xF0)
            code[i + 2] = (uint8_t)((ORIGIN >> 8) + code[i + 2] % (size / 256 + 1));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Choices choices;
    if (size <= sizeof choices)
        return 0;
    memcpy(&choices, data, sizeof choices);
    size = MIN(size - sizeof choices, (size_t)CODE_SIZE);
    /* Maps RAM over the vectors, and points the interrupt into the code. */
    const uint8_t prologue[PROLOGUE_SIZE] = {
        0xA9, 0x0C, 0x8D,        0xF9, 0xFF, 0xA9, choices.handler, 0x8D, 0xFE,
        0xFF, 0xA9, ORIGIN >> 8, 0x8D, 0xFF, 0xFF};
    const int start = ORIGIN - sizeof prologue;
    uint8_t file[10 + sizeof prologue + CODE_SIZE] = {0x80, 8,   start >> 8, start & 0xFF, 0,
                                                      0,    'B', 'S',        '9',          '3'};
    memcpy(file + 10, prologue, sizeof prologue);
    memcpy(file + 10 + sizeof prologue, data + sizeof choices, size);
    keep_jumps_near(file + 10 + sizeof prologue, size);

    g_autoptr(Options) options = options_for(&choices);
    size_t skipped = model_is_lynx(choices.model % 4) ? 0 : 10;
    if (skipped)
        harness_set(options, OPTION_LOAD, "%d", start);
    harness_run(options, file + skipped, 10 + sizeof prologue + size - skipped, choices.format);
    return 0;
}
