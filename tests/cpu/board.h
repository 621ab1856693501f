/* A CPU on a test bench: one device page, and an observer that keeps all it hears. */
#ifndef QPROF_TESTS_BOARD_H
#define QPROF_TESTS_BOARD_H

#include "sim/boards/lynx/page_mode.h"
#include "sim/cpu/cpu.h"
#include "tests/support/command.h"
#include "tests/support/observer.h"

enum {
    ORIGIN = 0x0400,
    HANDLER = 0x0800,
    DEVICE_STATUS = 0xD000, /* reads 0 until `ready_tick`, and then 1 */
    DEVICE_STREAM = 0xD001, /* always reads 0, but reading has an effect */
    DEVICE_STRETCH = 3,     /* ticks, on a read of the stream */
};

typedef struct {
    Cpu cpu;
    Observer *observer;
    GArray *events;
    bool stops; /* at a watched instruction */
    uint64_t ready_tick;
    bool alarms;   /* a read that finds the device ready raises the IRQ line */
    Time accessed; /* when the device last was */
    uint8_t written;
    unsigned reads, writes;
} Board;

static inline BusRead board_read(void *context, uint16_t address, uint64_t now) {
    Board *board = context;
    board->accessed = cpu_now(&board->cpu);
    board->reads++;
    bool ready = address == DEVICE_STATUS && now >= board->ready_tick;
    if (ready && board->alarms)
        cpu_set_irq(&board->cpu, true);
    return (BusRead){ready, address == DEVICE_STREAM ? DEVICE_STRETCH : 0};
}

static inline uint64_t board_write(void *context, G_GNUC_UNUSED uint16_t address, uint8_t value,
                                   G_GNUC_UNUSED uint64_t now) {
    Board *board = context;
    board->accessed = cpu_now(&board->cpu);
    board->written = value;
    board->writes++;
    return 0;
}

static inline uint64_t board_steady_until(void *context, uint16_t address, uint64_t now) {
    Board *board = context;
    if (address == DEVICE_STREAM)
        return 0;
    return now < board->ready_tick ? board->ready_tick : UINT64_MAX;
}

static inline uint16_t board_pending(void *context) {
    cpu_set_irq(&((Board *)context)->cpu, false);
    return 1;
}

static inline uint16_t board_nmi_pending(G_GNUC_UNUSED void *context) { return 2; }

static inline void board_event(void *context, const Event *event) {
    Board *board = context;
    if (event->kind != LOG_TIME)
        g_array_append_vals(board->events, event, 1);
    if (event->kind == EVENT_EXECUTE && board->stops)
        cpu_end_slice(&board->cpu);
}

#define BYTES(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})

static inline void board_load(Board *board, uint16_t address, const uint8_t *bytes, size_t size) {
    memcpy(board->cpu.memory + address, bytes, size);
}

/* The program goes to ORIGIN. The handler is a lone RTI. */
static inline Board *board_new(CpuModel model, const uint8_t *program, size_t size) {
    Board *board = g_new0(Board, 1);
    cpu_init(&board->cpu, model,
             (CpuBus){.context = board,
                      .read = board_read,
                      .write = board_write,
                      .steady_until = board_steady_until,
                      .pending = board_pending,
                      .nmi_pending = board_nmi_pending},
             SHORTCUT_ALL);
    if (model >= CPU_LYNX1)
        cpu_set_timing(&board->cpu, &lynx_timing);
    board->cpu.never_halts = model >= CPU_LYNX1;
    board->events = g_array_new(false, false, sizeof(Event));
    board->ready_tick = UINT64_MAX;
    board->observer = observer_new(&board->cpu, board_event, board);
    board->cpu.pc = ORIGIN;
    cpu_trap(&board->cpu, DEVICE_STATUS, 2, TRAP_DEVICE, true);
    board_load(board, ORIGIN, program, size);
    board_load(board, HANDLER, BYTES(0x40));
    board_load(board, 0xFFFE, BYTES(HANDLER & 0xFF, HANDLER >> 8));
    return board;
}

static inline void board_free(Board *board) {
    cpu_deinit(&board->cpu);
    g_array_unref(board->events);
    observer_free(board->observer);
    g_free(board);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Board, board_free)

/* Runs to the first boundary at or past a cycle since power-on. */
static inline void board_run_to(Board *board, uint64_t cycles) {
    Cpu *cpu = &board->cpu;
    while (cpu_now(cpu).cycles < cycles && cpu->state <= CPU_WAITING)
        cpu_run(cpu, &(CpuSlice){CPU_SLICE_TICKS, cycles, NULL, 0, 0});
    cpu_settle(cpu);
    observer_flush(board->observer);
}

/* Runs instructions or interrupt entries, and returns the time that the last one took. */
static inline Time board_step(Board *board, unsigned count) {
    Time before = {0};
    while (count--) {
        before = cpu_now(&board->cpu);
        cpu_run(&board->cpu, &(CpuSlice){1, UINT64_MAX, NULL, 0, 0});
    }
    observer_flush(board->observer);
    return time_sub(cpu_now(&board->cpu), before);
}

/* The event of a kind with this index, or NULL. */
static inline const Event *board_find(const Board *board, unsigned kind, unsigned index) {
    for (guint i = 0; i < board->events->len; i++)
        if (g_array_index(board->events, Event, i).kind == kind && !index--)
            return &g_array_index(board->events, Event, i);
    return NULL;
}

static inline unsigned board_count(const Board *board, unsigned kind) {
    unsigned count = 0;
    while (board_find(board, kind, count))
        count++;
    return count;
}

#endif
