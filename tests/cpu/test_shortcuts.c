/* Random programs full of waits give the same results with shortcuts and without, and wherever the
 * slices end. */
#include "sim/analysis/analysis.h"
#include "tests/cpu/board.h"

enum { SEEDS = 150, CYCLES = 120000, SUBROUTINES = 0x0A00, SUBROUTINE_BYTES = 0x40, FLAG = 0x10 };

typedef struct {
    GRand *random;
    bool lynx;
    uint16_t at;
    uint64_t irq_period;
    uint8_t memory[0x0C00];
} Program;

static unsigned below(Program *program, unsigned limit) {
    return (unsigned)g_rand_int_range(program->random, 0, (int)limit);
}

static void put(Program *program, const uint8_t *bytes, size_t size) {
    memcpy(program->memory + program->at, bytes, size);
    program->at += size;
}

#define PUT(...)                                                                                   \
    do {                                                                                           \
        const uint8_t bytes[] = {__VA_ARGS__};                                                     \
        put(program, bytes, sizeof bytes);                                                         \
    } while (0)
#define WORD(value) (uint8_t)(value), (uint8_t)((value) >> 8)

/* The joystick, the math unit, the line counter, a done bit, the interrupts and the I/O pins. */
static const uint16_t polled[] = {0xFCB0, 0xFC92, 0xFD0A, 0xFD07, 0xFD81, 0xFD8B};

/* Up to six bytes that mostly leave things as they were. Calls go to subroutines below `callees`.
 */
static void put_filler(Program *program, unsigned callees) {
    uint8_t cell = 0x20 + below(program, 3), number = below(program, 256);
    uint16_t device = program->lynx ? polled[below(program, G_N_ELEMENTS(polled))] : 0x0020;
    uint16_t callee = SUBROUTINES + SUBROUTINE_BYTES * below(program, MAX(callees, 1));
    uint16_t next = program->at + 3;
    const uint8_t fillers[][7] = {
        {2, 0xA5, cell},                          /* lda */
        {2, 0x85, cell},                          /* sta */
        {2, 0xA2, number},                        /* ldx # */
        {3, 0xBD, 0xF0, 0x30},                    /* lda abs,x, across a page or not */
        {2, 0x91, 0x30},                          /* sta (zp),y */
        {4, 0xE6, cell, 0xC6, cell},              /* inc; dec */
        {3, 0x48, 0x8A, 0x68},                    /* pha; txa; pla */
        {3, 0x08, 0x78, 0x28},                    /* php; sei; plp */
        {4, 0xF8, 0x69, 0x00, 0xD8},              /* sed; adc #0; cld */
        {4, 0x0F, cell, 0x01, 0x03},              /* bbr0 over a NOP */
        {3, 0x4C, WORD(next)},                    /* jmp */
        {3, 0x2C, WORD(device)},                  /* bit */
        {5, 0xAD, WORD(device), 0x85, cell},      /* lda; sta */
        {6, 0x8D, WORD(next + 1), 0xAE, 0, 0x30}, /* an operand that is written */
        {callees ? 3 : 0, 0x20, WORD(callee)},
        {callees ? 3 : 0, 0x20, WORD(callee)},
    };
    const uint8_t *filler = fillers[below(program, G_N_ELEMENTS(fillers))];
    put(program, filler + 1, filler[0]);
}

static void put_fillers(Program *program, unsigned most, unsigned callees) {
    for (unsigned count = below(program, most + 1); count; count--)
        put_filler(program, callees);
}

static void put_wait(Program *program) {
    unsigned kind = below(program, program->lynx ? 4 : 2);
    if (kind == 2)
        PUT(0x9C, WORD(0xFC60), 0x9C, WORD(0xFC63)); /* start a division */
    else
        PUT(0x64, FLAG);
    uint16_t head = program->at;
    put_fillers(program, 4, 4);
    if (kind == 2)
        PUT(0x2C, WORD(0xFC92), 0x30); /* bit SPRSYS; bmi */
    else if (kind == 3)
        PUT(0xAD, WORD(0xFD0A), 0x29, 0x03, 0xD0); /* lda TIM2CNT; and #3; bne */
    else
        PUT(0xA5, FLAG, 0xC9, 1 + below(program, 4), 0x90); /* lda FLAG; cmp #; bcc */
    PUT(head - program->at - 1);
}

static void put_lynx_setup(Program *program) {
    PUT(0xA9, 0x0C, 0x8D, WORD(0xFFF9));
    PUT(0xA9, 20 + below(program, 200), 0x8D, WORD(0xFD04));
    PUT(0xA9, 0x98 + below(program, 3), 0x8D, WORD(0xFD05));
    PUT(0xA9, below(program, 4) ? 0x18 : 0x98, 0x8D, WORD(0xFD01));
}

static void write_program(Program *program) {
    program->at = ORIGIN;
    if (program->lynx)
        put_lynx_setup(program);
    else
        program->irq_period = 100 + below(program, 1 << (6 + below(program, 7)));
    PUT(0xA2, 0xFF, 0x9A, 0x64, 0x30, 0xA9, 0x31, 0x85, 0x31);
    PUT(0x9C, WORD(0xFFFE), 0xA9, HANDLER >> 8, 0x8D, WORD(0xFFFF), 0x58);
    uint16_t start = program->at;
    for (unsigned count = 1 + below(program, 4); count; count--) {
        put_wait(program);
        put_fillers(program, 2, 4);
        PUT(0xE6, 0x20 + below(program, 6));
    }
    PUT(0x4C, WORD(start));

    program->at = HANDLER;
    PUT(0x48, 0xA9, 0xFF, 0x8D, WORD(0xFD80));
    put_fillers(program, 2, 4);
    PUT(0xE6, 0x11, 0xA5, 0x11, 0x29, (1 << below(program, 4)) - 1, 0xD0, 2, 0xE6, FLAG, 0x68,
        0x40);
    for (unsigned i = 0; i < 4; i++) {
        program->at = SUBROUTINES + i * SUBROUTINE_BYTES;
        put_fillers(program, 3, i);
        PUT(0x60);
    }
}

/* A hash of all that an observer hears, with adjoining waits merged. */
typedef struct {
    uint64_t hash, wait_hash, wait_end, waited, skips;
} Digest;

static void mix(uint64_t *hash, uint64_t value) {
    *hash = (*hash ^ value) * 0x9E3779B97F4A7C15U;
    *hash ^= *hash >> 32;
}

static void mix_flow(void *context, const FlowBatch *batch, const Flow *flow) {
    Digest *digest = context;
    Time start = flow_time(batch, flow->start), end = flow_time(batch, flow->end);
    mix(&digest->hash, start.ticks << 32 | start.cycles);
    mix(&digest->hash, end.ticks << 32 | end.cycles);
    mix(&digest->hash,
        (uint64_t)flow->pc << 32 | (uint64_t)flow->target << 16 | flow->kind << 8 | flow->s);
}

static void mix_event(void *context, Event *event) {
    Digest *digest = context;
    if (event->kind == EVENT_WAIT && event->end.ticks > event->start.ticks) {
        if (event->start.ticks != digest->wait_end)
            mix(&digest->wait_hash, digest->wait_end << 32 | event->start.ticks);
        digest->wait_end = event->end.ticks;
        digest->waited += event->end.cycles - event->start.cycles;
    } else if (event->kind < EVENT_WAIT) {
        mix(&digest->hash, event->start.ticks << 32 | event->pc << 8 | event->kind);
    }
}

static void mix_flows(void *context, const FlowBatch *batch) {
    ((Digest *)context)->skips += batch->repeats > 0;
    flows_unroll(context, batch, mix_flow, mix_event);
}

static Machine *boot(const Program *program, MachineSetup *setup, Image *image, bool shortcuts) {
    *setup = (MachineSetup){.model = program->lynx ? CPU_LYNX2 : CPU_65C02,
                            .no_shortcuts = !shortcuts,
                            .irq_period = program->irq_period};
    *image = (Image){.kind = program->lynx ? IMAGE_BS93 : IMAGE_RAW,
                     .body = program->memory + ORIGIN,
                     .body_size = sizeof program->memory - ORIGIN,
                     .load = ORIGIN,
                     .entry = ORIGIN};
    Machine *machine = machine_new(setup, image, NULL);
    assert_non_null(machine);
    return machine;
}

static Digest run(Program *program, bool shortcuts, unsigned longest_slice) {
    MachineSetup setup;
    Image image;
    Digest digest = {0};
    Machine *machine = boot(program, &setup, &image, shortcuts);
    Cpu *cpu = &machine->cpu;
    cpu->observer = observer_make(&digest, mix_flows, mix_event);
    while (cpu_now(cpu).cycles < CYCLES && machine->state == MACHINE_RUNNING)
        machine->ops->advance(
            machine, (Time){CYCLES, cpu_now(cpu).ticks + 1 + below(program, longest_slice)});
    cpu_settle(cpu);
    uint64_t counted = 0;
    for (unsigned address = 0; address < 0x3200; address++) {
        AddressCost cost = cpu_cost(cpu, address);
        counted += cost.count;
        mix(&digest.hash, cost.ticks << 32 | cost.cycles);
        mix(&digest.hash, cost.count << 32 | cost.crossings << 8 | cpu->memory[address]);
    }
    assert_int_equal(counted, cpu_instructions(cpu));
    mix(&digest.hash, cpu_now(cpu).ticks << 32 | cpu->pc << 8 | cpu->lowest_s);
    mix(&digest.hash, (uint32_t)cpu->a << 24 | cpu->x << 16 | cpu->y << 8 | cpu->p);
    machine->ops->free(machine);
    return digest;
}

static Program *program_new(unsigned seed) {
    Program *program = g_new0(Program, 1);
    program->random = g_rand_new_with_seed(seed);
    program->lynx = seed % 3;
    write_program(program);
    return program;
}

static void program_free(Program *program) {
    g_rand_free(program->random);
    g_free(program);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

static void the_observer_hears_the_same(G_GNUC_UNUSED void **state) {
    uint64_t waited = 0, skips = 0;
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        g_autoptr(Program) program = program_new(seed);
        Digest slow = run(program, false, G_MAXINT);
        for (unsigned slice = 1 << 30; slice > 100; slice >>= 21) {
            Digest fast = run(program, true, slice);
            if (fast.hash != slow.hash || fast.wait_hash != slow.wait_hash ||
                fast.waited != slow.waited)
                fail_msg("seed %u, slices of %u: the %s differ", seed, slice,
                         fast.hash != slow.hash ? "runs" : "waits");
            skips += fast.skips;
        }
        waited += slow.waited;
    }
    assert_true(waited > SEEDS * CYCLES / 2);
    assert_true(skips > SEEDS);
}

static char *report_text(const Program *program, bool shortcuts) {
    MachineSetup setup;
    Image image;
    Machine *machine = boot(program, &setup, &image, shortcuts);
    Symbols *symbols = symbols_new();
    Report *report = analysis_run(machine, symbols, &(RunSpec){.cycles = CYCLES});
    char *text = cJSON_Print(report->figures);
    report_free(report);
    symbols_free(symbols);
    machine->ops->free(machine);
    return text;
}

static void the_reports_are_the_same(G_GNUC_UNUSED void **state) {
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        g_autoptr(Program) program = program_new(seed);
        g_autofree char *slow = report_text(program, false);
        g_autofree char *fast = report_text(program, true);
        size_t same = 0;
        while (slow[same] && slow[same] == fast[same])
            same++;
        size_t from = same - MIN(same, 200);
        if (slow[same] || fast[same])
            fail_msg("seed %u:\n%.240s\nbecomes\n%.240s", seed, slow + from, fast + from);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_observer_hears_the_same),
        cmocka_unit_test(the_reports_are_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
