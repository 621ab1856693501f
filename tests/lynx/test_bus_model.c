/* The fast core against the plain model, tick for tick, on random programs of every opcode. */
#include "sim/boards/lynx/lynx.h"
#include "tests/support/command.h"
#include "tests/support/observer.h"
#include "tests/support/twin.h"

#include <string.h>

enum { SEEDS = 48, RUN_TICKS = 80000, LINE_TICKS = 256 * 16 };
enum { ORIGIN = 0x0200, HANDLER = 0x0300, SUBROUTINE = 0x03F8, BODY = 0x0400, DATA = 0x1000 };
enum { END = DATA + 0x300, HEADER = ORIGIN - 10, POINTER = 0x40, FLAG = 0x2000 };

typedef struct {
    GRand *random;
    bool lynx2;
    uint16_t at, start;
    uint8_t memory[END];
} Program;

static unsigned below(Program *program, unsigned limit) {
    return g_rand_int_range(program->random, 0, (int)limit);
}

#define WORD(value) (uint8_t)(value), (uint8_t)((value) >> 8)
#define POKE(address, value) 0xA9, (value), 0x8D, WORD(address)
#define PUT(...)                                                                                   \
    do {                                                                                           \
        const uint8_t bytes[] = {__VA_ARGS__};                                                     \
        memcpy(program->memory + program->at, bytes, sizeof bytes);                                \
        program->at += sizeof bytes;                                                               \
    } while (0)

/* Somewhere that any instruction may use: mostly RAM, but also the backups and counts of timers 1,
 * 3 and 6, an audio channel's backup, a colour, one of Suzy's registers, INTRST and INTSET. */
static uint16_t pick_target(Program *program) {
    static const uint16_t registers[] = {0xFD04, 0xFD06, 0xFD0E, 0xFD18, 0xFD1A, 0xFD2C,
                                         0xFDB3, 0xFDAF, 0xFC05, 0xFD80, 0xFD81};
    return below(program, 4) ? DATA + 0x100 + below(program, 0x200)
                             : registers[below(program, G_N_ELEMENTS(registers))];
}

/* A branch's last byte, and the NOPs that it skips. */
static void put_distance(Program *program) {
    unsigned distance = below(program, 4) ? below(program, 3) : below(program, 30);
    PUT(distance);
    while (distance--)
        PUT(below(program, 2) ? 0xEA : 0x03);
}

static bool is_one_of(uint8_t opcode, const char *opcodes) {
    return opcode && strchr(opcodes, opcode);
}

static void put_transfer(Program *program, uint8_t opcode) {
    uint16_t next = program->at + 3, vector = DATA + below(program, 0xFF);
    uint8_t index = opcode == 0x7C ? below(program, 256) : 0;
    if (opcode == 0x00) {
        PUT(opcode, 0);
    } else if (opcode == 0x4C) {
        PUT(opcode, WORD(next));
    } else if (opcode == 0x6C || opcode == 0x7C) {
        next += 12;
        PUT(POKE(vector, (uint8_t)next), POKE(vector + 1, next >> 8), 0xA2, index, opcode,
            WORD(vector - index));
    } else {
        PUT(0x20, WORD(SUBROUTINE));
    }
}

/* The layout of the opcode matrix gives each instruction's mode. */
static void put_instruction(Program *program) {
    uint8_t opcode = below(program, 256), index = below(program, 256), column = opcode % 32;
    uint16_t target = pick_target(program), base = target - index;
    if (opcode == 0 || is_one_of(opcode, "\x20\x40\x60\x4C\x6C\x7C")) {
        put_transfer(program, opcode);
    } else if (column == 0x10 || opcode == 0x80) {
        PUT(opcode);
        put_distance(program);
    } else if (column % 16 == 15 && program->lynx2) {
        PUT(opcode, index);
        put_distance(program);
    } else if (column == 0x01 || column == 0x12) {
        PUT(POKE(POINTER, (uint8_t)target), POKE(POINTER + 1, target >> 8), 0xA2, index, opcode,
            column == 0x01 ? POINTER - index : POINTER);
    } else if (column == 0x11) {
        PUT(POKE(POINTER, (uint8_t)base), POKE(POINTER + 1, base >> 8), 0xA0, index, opcode,
            POINTER);
    } else if ((column >= 0x0C && column <= 0x0E) || is_one_of(opcode, "\x1C\x5C\x9C\xDC\xFC")) {
        PUT(opcode, WORD(target));
    } else if (column == 0x19 || (column >= 0x1C && column <= 0x1E)) {
        PUT(column == 0x19 || opcode == 0xBE ? 0xA0 : 0xA2, index, opcode, WORD(base));
    } else if (column % 16 == 8 || column % 16 == 10 || column % 8 == 3 || column % 16 == 15 ||
               (column % 16 == 7 && !program->lynx2)) {
        PUT(opcode);
    } else {
        PUT(opcode, index);
    }
}

/* Loops that the core may skip: one that counts, and waits for a line, a frame and a handler. */
static void put_loop(Program *program) {
    unsigned kind = below(program, 4);
    if (kind == 0)
        PUT(0xA2, below(program, 100), 0xCA, 0xD0, -3);
    else if (kind == 1)
        PUT(0xAD, WORD(0xFD0A), 0xCD, WORD(0xFD0A), 0xF0, -5);
    else if (kind == 2)
        PUT(0xAD, WORD(0xFD02), 0x29, 0x20, 0xD0, -7);
    else
        PUT(0x58, 0x9C, WORD(FLAG), 0xAD, WORD(FLAG), 0xF0, -5);
}

/* Sets the machine up, and lets the display settle for two frames. */
static void put_setup(Program *program) {
    static const uint8_t line_backups[] = {158, 158, 126, 189, 120, 121, 122, 123};
    PUT(POKE(0xFFFE, (uint8_t)HANDLER), POKE(0xFFFF, HANDLER >> 8));
    PUT(POKE(0xFFF9, below(program, 6) ? 0x0C : 0x8C),
        POKE(0xFD92, below(program, 6) ? 0x0D : 0x0C));
    PUT(POKE(0xFD00, line_backups[below(program, G_N_ELEMENTS(line_backups))]));
    PUT(0xA0, 100, 0xCA, 0xD0, -3, 0x88, 0xD0, -6);
    PUT(0x4C, WORD(program->start));
}

static void write_program(Program *program) {
    for (unsigned i = DATA; i < END; i++)
        program->memory[i] = below(program, 256);
    program->at = HEADER;
    PUT(0x80, 0x08, ORIGIN >> 8, (uint8_t)ORIGIN, (END - HEADER) >> 8, (uint8_t)(END - HEADER), 'B',
        'S', '9', '3');
    program->start = BODY + below(program, 0x100);
    put_setup(program);

    program->at = HANDLER;
    PUT(0x48, 0xEE, WORD(FLAG), 0xBD, WORD(DATA + 0x80), POKE(0xFD80, 0xFF), 0x68, 0x40);
    program->at = SUBROUTINE;
    PUT(0xC8, 0x60);

    program->at = program->start;
    PUT(POKE(0xFD01, below(program, 2) ? 0x18 : 0x98),
        POKE(0xFD09, below(program, 2) ? 0x1F : 0x9F));
    PUT(POKE(0xFD04, 20 + below(program, 200)), POKE(0xFD0C, 3), POKE(0xFD0D, 0x9F));
    PUT(POKE(0xFD05, 0x9A + below(program, 2)), POKE(0xFD19, 0x18 + below(program, 7)));
    uint16_t loop = program->at;
    for (unsigned count = 5 + below(program, 100); count; count--)
        (below(program, 40) ? put_instruction : put_loop)(program);
    PUT(0x4C, WORD(loop));
}

typedef struct {
    Image image;
    Machine *machine;
    Model model;
    uint64_t seed, end;
    uint64_t fetch_tick; /* of the model's last step */
    uint64_t steps;
} Pair;

static void note_fetch(void *context, const BusCycle *cycle) {
    Pair *pair = context;
    if (!pair->fetch_tick && cycle->kind != CYCLE_BURST && cycle->kind != CYCLE_REFRESH)
        pair->fetch_tick = cycle->tick;
}

/* Every second pair starts just before a frame's blank lines. */
static Pair *pair_new(unsigned seed) {
    Pair *pair = g_new0(Pair, 1);
    g_autofree Program *program = g_new0(Program, 1);
    g_autoptr(GRand) random = program->random = g_rand_new_with_seed(seed);
    program->lynx2 = seed % 3;
    write_program(program);
    g_autoptr(GBytes) file = g_bytes_new(program->memory + HEADER, END - HEADER);
    assert_true(image_parse(&pair->image, file, "random", NULL, NULL));
    pair->seed = seed;
    pair->machine = lynx_new(&(MachineSetup){.model = program->lynx2 ? CPU_LYNX2 : CPU_LYNX1},
                             &pair->image, NULL);
    twin_run(pair->machine, 120000);
    assert_true(twin_run_to(pair->machine, program->start));

    Model *model = &pair->model;
    model_init(model, program->lynx2);
    twin_copy_timers(model, pair->machine);
    model_idle_until(model, model->now + LINE_TICKS + below(program, LINE_TICKS));
    while (seed % 2 && model->timers[2].count != 4)
        model_idle_until(model, model->now + 1001);
    twin_hold(pair->machine, model->now);
    twin_copy_program(model, pair->machine);
    model->observe = note_fetch;
    model->context = pair;
    pair->end = model->now + RUN_TICKS;
    return pair;
}

static void pair_free(Pair *pair) {
    pair->machine->ops->free(pair->machine);
    image_deinit(&pair->image);
    g_free(pair);
}

static void expect_equal(const Pair *pair, const char *what, uint64_t core, uint64_t model) {
    if (core != model)
        fail_msg("seed %u, near $%04X at tick %" G_GUINT64_FORMAT ": %s is %" G_GUINT64_FORMAT
                 " in the core and %" G_GUINT64_FORMAT " in the model",
                 (unsigned)pair->seed, pair->model.pc, pair->model.now, what, core, model);
}

static void compare_step(void *context, const Event *event) {
    Pair *pair = context;
    Model *model = &pair->model;
    if (event->kind != LOG_STEP)
        return;
    if (model->interrupting)
        model_step(model);
    expect_equal(pair, "pc", event->pc, model->pc);
    expect_equal(pair, "the cycle", event->start.cycles, model->cycles);
    pair->fetch_tick = 0;
    model_step(model);
    expect_equal(pair, "the tick of the fetch", event->start.ticks, pair->fetch_tick);
    pair->steps++;
}

static void every_traced_instruction_starts_at_the_models_tick(G_GNUC_UNUSED void **state) {
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        Pair *pair = pair_new(seed);
        Cpu *cpu = &pair->machine->cpu;
        Observer *observer = observer_new(cpu, compare_step, pair);
        cpu_trace(cpu, true);
        while (cpu_now(cpu).ticks < pair->end)
            pair->machine->ops->advance(pair->machine, (Time){UINT64_MAX, pair->end});
        observer_flush(observer);
        assert_true(pair->steps > RUN_TICKS / 50);
        observer_free(observer);
        pair_free(pair);
    }
}

static void compare_state(const Pair *pair) {
    const Cpu *cpu = &pair->machine->cpu;
    const Model *model = &pair->model;
    expect_equal(pair, "the cycle", cpu_now(cpu).cycles, model->cycles);
    expect_equal(pair, "pc", cpu->pc, model->pc);
    expect_equal(pair, "A, X, Y and S",
                 cpu->a | cpu->x << 8 | cpu->y << 16 | (uint64_t)cpu->s << 24,
                 model->a | model->x << 8 | model->y << 16 | (uint64_t)model->s << 24);
    expect_equal(pair, "P", cpu->p | FLAG_B | FLAG_ONE, model->p);
    expect_equal(pair, "memory's order", !!memcmp(cpu->memory, model->memory, FLAG + 1), 0);
}

/* With every shortcut, in slices of any length. */
static void a_free_run_keeps_to_the_model(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned seed = SEEDS; seed < 2 * SEEDS; seed++) {
        Pair *pair = pair_new(seed);
        Model *model = &pair->model;
        uint64_t cpu_start = cpu_ticks(&pair->machine->cpu), start = model->now;
        while (model->now < pair->end) {
            for (int steps = 1 << g_rand_int_range(random, 0, 12); steps || model->interrupting;
                 steps -= steps > 0)
                model_step(model);
            twin_run(pair->machine, model->cycles);
            compare_state(pair);
            expect_equal(pair, "the CPU's time", cpu_ticks(&pair->machine->cpu) - cpu_start,
                         model->now - start - model->video_ticks - model->refresh_ticks);
        }
        pair_free(pair);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_traced_instruction_starts_at_the_models_tick),
        cmocka_unit_test(a_free_run_keeps_to_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
