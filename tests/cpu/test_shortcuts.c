/* Random programs full of waits give the same results with each shortcut on and off, and wherever
 * the slices end. */
#include "sim/analysis/analysis.h"
#include "tests/cpu/random_program.h"

enum { SEEDS = 200, CYCLES = 120000 };

/* A hash of all that an observer hears, with adjoining waits merged. */
typedef struct {
    uint64_t hash, wait_hash, wait_end, waited, skips, polls;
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
    for (size_t i = 0; i < batch->count; i++)
        ((Digest *)context)->polls += batch->flows[i].kind == FLOW_WAIT;
    flows_unroll(context, batch, mix_flow, mix_event);
}

static Machine *boot(const Program *program, MachineSetup *setup, Image *image,
                     unsigned shortcuts) {
    *setup = (MachineSetup){.model = program->lynx ? CPU_LYNX2 : CPU_65C02,
                            .shortcuts_off = SHORTCUT_ALL & ~shortcuts,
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

static Digest run(Program *program, unsigned shortcuts, unsigned longest_slice) {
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

static void the_observer_hears_the_same(G_GNUC_UNUSED void **state) {
    uint64_t waited = 0, skips = 0, polls = 0;
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        g_autoptr(Program) program = program_new(seed);
        Digest slow = run(program, 0, G_MAXINT);
        for (unsigned slice = 1 << 30; slice > 100; slice >>= 21) {
            Digest fast = run(program, SHORTCUT_ALL, slice);
            if (fast.hash != slow.hash || fast.wait_hash != slow.wait_hash ||
                fast.waited != slow.waited)
                fail_msg("seed %u, slices of %u: the %s differ", seed, slice,
                         fast.hash != slow.hash ? "runs" : "waits");
            skips += fast.skips;
            polls += fast.polls;
        }
        waited += slow.waited;
    }
    assert_true(waited > SEEDS * CYCLES / 2);
    assert_true(skips > SEEDS);
    assert_true(polls > SEEDS);
}

static char *report_text(const Program *program, unsigned shortcuts) {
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

static void expect_report(const Program *program, unsigned seed, unsigned shortcuts,
                          const char *slow) {
    g_autofree char *fast = report_text(program, shortcuts);
    size_t same = 0;
    while (slow[same] && slow[same] == fast[same])
        same++;
    size_t from = same - MIN(same, 200);
    if (slow[same] || fast[same])
        fail_msg("seed %u, shortcuts %#x:\n%.240s\nbecomes\n%.240s", seed, shortcuts, slow + from,
                 fast + from);
}

/* Each program runs with no shortcut, with all, with one alone and with all but that one. */
static void the_reports_are_the_same(G_GNUC_UNUSED void **state) {
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        g_autoptr(Program) program = program_new(seed);
        g_autofree char *slow = report_text(program, 0);
        unsigned one = 1U << below(program, g_bit_storage(SHORTCUT_ALL));
        expect_report(program, seed, SHORTCUT_ALL, slow);
        expect_report(program, seed, one, slow);
        expect_report(program, seed, SHORTCUT_ALL ^ one, slow);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_observer_hears_the_same),
        cmocka_unit_test(the_reports_are_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
