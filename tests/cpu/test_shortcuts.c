/* Random programs full of waits give the same results with each shortcut on and off, and wherever
 * the slices end. */
#include "sim/analysis/analysis.h"
#include "tests/cpu/random_program.h"

enum { SEEDS = 200, CYCLES = 120000 };

/* A hash of all that an observer hears, with adjoining waits merged. */
typedef struct {
    uint64_t hash, wait_hash, wait_end, waited, skips;
    uint64_t flows;            /* a sum, which is the same whether or not passes are summed up */
    uint16_t function;         /* where the last of them went */
    uint16_t interrupted[256]; /* the same, by S */
    Time last;
} Digest;

static void mix(uint64_t *hash, uint64_t value) {
    *hash = (*hash ^ value) * 0x9E3779B97F4A7C15U;
    *hash ^= *hash >> 32;
}

/* Charges the time up to a moment to the place that the last call, jump or return went to. */
static void charge(Digest *digest, Time until) {
    Time length = time_sub(until, digest->last);
    digest->flows += (digest->function + 1U) * (length.ticks * 1000003 + length.cycles);
    digest->last = until;
}

static void mix_event(void *context, const Event *event) {
    Digest *digest = context;
    digest->skips += event->kind == LOG_REPEAT;
    if (event->kind == LOG_INTERRUPT)
        digest->interrupted[(uint8_t)(event->s + 3)] = digest->function;
    if (event->kind == LOG_RTI) {
        charge(digest, event->end);
        digest->function = digest->interrupted[event->s];
    }
    if (event->kind <= LOG_INDIRECT) {
        charge(digest, event->start);
        digest->function = event->pc;
        charge(digest, event->end);
        digest->function = event->target;
        digest->flows +=
            event->repeats * (event->pc << 11 | event->s << 3 | event->kind << 1 | !event->data);
    } else if (event->kind == LOG_WAIT && event->end.ticks > event->start.ticks) {
        if (event->start.ticks != digest->wait_end)
            mix(&digest->wait_hash, digest->wait_end << 32 | event->start.ticks);
        digest->wait_end = event->end.ticks;
        digest->waited += event->end.cycles - event->start.cycles;
    } else if (event->kind < LOG_WAIT && event->kind != LOG_MASK && event->kind != LOG_UNMASK) {
        mix(&digest->hash, event->start.ticks << 32 | event->pc << 8 | event->kind);
        mix(&digest->hash, event->data);
    }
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
    Observer *observer = observer_new(cpu, mix_event, &digest);
    while (cpu_now(cpu).cycles < CYCLES && machine->state == MACHINE_RUNNING)
        machine->ops->advance(
            machine, (Time){CYCLES, cpu_now(cpu).ticks + 1 + below(program, longest_slice)});
    cpu_settle(cpu);
    observer_flush(observer);
    observer_free(observer);
    charge(&digest, cpu_now(cpu));
    mix(&digest.hash, digest.flows);
    uint64_t counted = 0, wait_ticks = 0;
    for (unsigned address = 0; address < 0x3200; address++) {
        AddressCost cost = cpu_cost(cpu, address);
        counted += cost.count;
        wait_ticks += cost.wait_ticks;
        mix(&digest.hash, cost.wait_ticks);
        mix(&digest.hash, cost.ticks << 32 | cost.cycles);
        mix(&digest.hash, cost.count << 32 | cost.crossings << 8 | cpu->memory[address]);
    }
    if (!program->lynx)
        assert_int_equal(wait_ticks, digest.waited);
    assert_int_equal(counted, cpu_instructions(cpu));
    mix(&digest.hash, cpu_now(cpu).ticks << 32 | cpu->pc << 8 | cpu->lowest_s);
    mix(&digest.hash, (uint32_t)cpu->a << 24 | cpu->x << 16 | cpu->y << 8 | cpu->p);
    machine->ops->free(machine);
    return digest;
}

static void the_observer_hears_the_same(G_GNUC_UNUSED void **state) {
    uint64_t waited = 0, skips = 0;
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
        }
        waited += slow.waited;
    }
    assert_true(waited > SEEDS * CYCLES / 2);
    assert_true(skips > SEEDS);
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

static void the_reports_are_the_same(G_GNUC_UNUSED void **state) {
    unsigned different = 0;
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        g_autoptr(Program) program = program_new(seed);
        g_autofree char *slow = report_text(program, 0), *fast = report_text(program, SHORTCUT_ALL);
        size_t same = 0;
        while (slow[same] && slow[same] == fast[same])
            same++;
        size_t from = same - MIN(same, 200);
        if ((slow[same] || fast[same]) && different++ < 8)
            print_error("seed %u:\n%.240s\nbecomes\n%.240s\n", seed, slow + from, fast + from);
    }
    assert_int_equal(different, 0);
}

static uint64_t run_on(Machine *machine, uint64_t cycles) {
    while (cpu_now(&machine->cpu).cycles < cycles && machine->state == MACHINE_RUNNING)
        machine->ops->advance(machine, (Time){cycles, UINT64_MAX});
    uint64_t hash = cpu_tally(&machine->cpu);
    mix(&hash, machine->frames << 32 | machine->ops->bus(machine).video);
    for (unsigned address = 0; address < MEMORY_SIZE; address++)
        mix(&hash, machine->cpu.memory[address]);
    return hash;
}

static void a_snapshot_runs_on_the_same(G_GNUC_UNUSED void **state) {
    for (unsigned seed = 0; seed < SEEDS / 4; seed++) {
        g_autoptr(Program) program = program_new(seed);
        MachineSetup setup;
        Image image;
        Machine *first = boot(program, &setup, &image, SHORTCUT_ALL);
        Machine *second = boot(program, &setup, &image, SHORTCUT_ALL);
        run_on(first, below(program, CYCLES));
        g_autoptr(MachineSnapshot) snapshot = machine_snapshot(first);
        uint64_t expected = run_on(first, 2 * CYCLES);
        machine_restore(first, snapshot);
        assert_int_equal(run_on(first, 2 * CYCLES), expected);
        first->ops->free(first);
        machine_restore(second, snapshot);
        assert_int_equal(run_on(second, 2 * CYCLES), expected);
        second->ops->free(second);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_observer_hears_the_same),
        cmocka_unit_test(the_reports_are_the_same),
        cmocka_unit_test(a_snapshot_runs_on_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
