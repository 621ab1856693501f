/* The bare machines: raw binaries, the periodic interrupt and sim65's system calls. */
#include "sim/machine.h"
#include "tests/cpu/board.h"
#include "tests/support/observer.h"

#include <unistd.h>

/* A machine, with what must outlive it. */
typedef struct {
    MachineSetup setup;
    Image image;
    Machine *machine;
    GString *output;
    uint64_t raised, refired, entered;
} Run;

static void print(void *context, const char *text, size_t size) {
    g_string_append_len(((Run *)context)->output, text, (gssize)size);
}

static void count_event(void *context, const Event *event) {
    Run *run = context;
    run->raised += event->kind == LOG_RAISE;
    run->entered += event->kind == LOG_INTERRUPT;
    if (event->kind == LOG_REFIRE)
        run->refired += event->data;
}

static Machine *run_for(Run *run, uint64_t cycles) {
    run->output = g_string_new(NULL);
    run->setup.print = print;
    run->setup.print_context = run;
    Machine *machine = run->machine = machine_new(&run->setup, &run->image, NULL);
    assert_non_null(machine);
    Observer *observer = observer_new(&machine->cpu, count_event, run);
    while (machine->state == MACHINE_RUNNING && cpu_now(&machine->cpu).cycles < cycles)
        machine->ops->advance(machine, (Time){cycles, UINT64_MAX});
    observer_flush(observer);
    observer_free(observer);
    cpu_discard_log(&machine->cpu);
    return machine;
}

static void run_clear(Run *run) {
    run->machine->ops->free(run->machine);
    g_string_free(run->output, true);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static Run raw(ImageKind kind, const uint8_t *body, size_t size) {
    return (Run){.setup.model = CPU_65C02,
                 .image = {kind, .body = body, .body_size = size, .load = ORIGIN, .entry = ORIGIN}};
}

static void a_jump_to_itself_halts(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = raw(IMAGE_RAW, BYTES(0x58, 0x4C, 0x01, 0x04));
    Machine *machine = run_for(&run, 1000);
    assert_int_equal(machine->state, MACHINE_HALTED);
    assert_int_equal(cpu_now(&machine->cpu).cycles, 5);
}

static void an_illegal_opcode_is_a_fault(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = raw(IMAGE_RAW, BYTES(0xEA, 0xB2));
    run.setup.model = CPU_6502;
    assert_int_equal(run_for(&run, 1000)->state, MACHINE_FAULT);
    assert_contains(run.machine->fault, "$B2 at $0401");
}

static void every_period_is_raised_or_refired(G_GNUC_UNUSED void **state) {
    /* Points the vector at the RTI, then: cli; wai; bra *-1 */
    static const uint8_t program[] = {0xA9, 0x0E, 0x8D, 0xFE, 0xFF, 0xA9, 0x04, 0x8D,
                                      0xFF, 0xFF, 0x58, 0xCB, 0x80, 0xFD, 0x40};
    for (uint64_t period = 1; period <= 100; period *= 10) {
        g_auto(Run) run = raw(IMAGE_RAW, program, sizeof program);
        run.setup.irq_period = period;
        uint64_t cycles = cpu_now(&run_for(&run, 10050)->cpu).cycles;
        assert_int_equal(run.raised + run.refired, cycles / period);
        assert_in_range(run.entered, run.raised - 1, run.raised);
        assert_int_equal(run.refired == 0, period == 100);
    }
}

static void images_need_their_kind_of_machine(G_GNUC_UNUSED void **state) {
    static const struct {
        MachineSetup setup;
        ImageKind kind;
    } cases[] = {{{.model = CPU_6502}, IMAGE_CART},
                 {{.model = CPU_65C02}, IMAGE_BS93},
                 {{.model = CPU_LYNX2}, IMAGE_SIM65},
                 {{.model = CPU_LYNX1, .irq_period = 1}, IMAGE_BS93}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        assert_null(machine_new(&cases[i].setup, &(Image){.kind = cases[i].kind}, &error));
        assert_contains(error->message, "--machine");
    }
}

static void counters_give_machine_time(G_GNUC_UNUSED void **state) {
    /* Latches in cycle 3; then exits with the low byte of counter $80, the nanoseconds. */
    g_auto(Run) run = raw(IMAGE_SIM65, BYTES(0x8D, 0xC0, 0xFF, 0xAE, 0xC2, 0xFF, 0xA9, 0x80, 0x8D,
                                             0xC1, 0xFF, 0xAD, 0xC2, 0xFF, 0x4C, 0xF9, 0xFF));
    assert_int_equal(run_for(&run, 1000)->exit_code, 3000 % 256);
    assert_int_equal(run.machine->cpu.x, 3);
}

static void an_old_c_stack_may_cover_the_counters(G_GNUC_UNUSED void **state) {
    g_auto(Run) run = raw(IMAGE_SIM65, BYTES(0xA9, 0x55, 0x8D, 0xEF, 0xFF, 0x8D, 0xC2, 0xFF, 0xAD,
                                             0xC2, 0xFF, 0x4C, 0xF9, 0xFF));
    assert_int_equal(run_for(&run, 1000)->exit_code, 0x55);
}

/* Returns the copying program's exit status. */
static int copy(Sandbox *box, const char *folder, const char *from, const char *to) {
    g_auto(Run) run = {.setup = {.model = CPU_6502,
                                 .host_dir = folder ? sandbox_path(box, folder) : NULL,
                                 .arguments = (char *[]){"copy", (char *)from, (char *)to, NULL}}};
    assert_true(image_read(&run.image, sandbox_path(box, "copy"), &(ImageHints){0}, NULL));
    assert_int_equal(run_for(&run, 1000000)->state, MACHINE_EXITED);
    if (!run.machine->exit_code)
        assert_string_equal(run.output->str, sandbox_read(box, "data/in", NULL));
    image_deinit(&run.image);
    return run.machine->exit_code;
}

static void files_stay_within_the_folder(G_GNUC_UNUSED void **state) {
    static const char text[] = "more than sixteen bytes, so several reads\n";
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_copy(box, "copy.c", "tests/cpu/programs/files.c");
    expect_status(sandbox_run(box, "cl65", "-t", "sim6502", "copy.c", "-o", "copy"), 0);
    const char *inside = sandbox_write(box, "data/in", text);
    const char *outside = sandbox_write(box, "outside", "kept");
    sandbox_write(box, "data/sub/other", "");
    assert_int_equal(symlink(outside, sandbox_path(box, "data/link")), 0);
    assert_int_equal(symlink(box->path, sandbox_path(box, "data/up")), 0);

    assert_int_equal(copy(box, "data", "./in", "sub/out"), 0);
    assert_string_equal(sandbox_read(box, "data/sub/out", NULL), text);
    assert_int_equal(copy(box, NULL, inside, "out"), 11);
    const char *const escapes[] = {outside, "../outside", "sub/../../outside", "link",
                                   "up/outside"};
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++) {
        assert_int_equal(copy(box, "data", escapes[i], "out"), 11);
        assert_int_equal(copy(box, "data", "in", escapes[i]), 12);
    }
    assert_string_equal(sandbox_read(box, "outside", NULL), "kept");
}

static void a_rerun_leaves_the_host_alone(G_GNUC_UNUSED void **state) {
    static const char text[] = "more than sixteen bytes, so several reads\n";
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_copy(box, "copy.c", "tests/cpu/programs/files.c");
    expect_status(sandbox_run(box, "cl65", "-t", "sim6502", "copy.c", "-o", "copy"), 0);
    sandbox_write(box, "in", text);
    g_auto(Run) run = {.setup = {.model = CPU_6502,
                                 .host_dir = box->path,
                                 .arguments = (char *[]){"copy", "in", "out", NULL}}};
    assert_true(image_read(&run.image, sandbox_path(box, "copy"), &(ImageHints){0}, NULL));
    Machine *machine = run_for(&run, 0);
    g_autoptr(MachineSnapshot) start = machine_snapshot(machine);
    g_autofree uint8_t *first = NULL;
    for (unsigned round = 0; round < 2; round++) {
        while (machine->state == MACHINE_RUNNING)
            machine->ops->advance(machine, (Time){UINT64_MAX, UINT64_MAX});
        first = first ? first : g_memdup2(machine->cpu.memory, MEMORY_SIZE);
        assert_memory_equal(machine->cpu.memory, first, MEMORY_SIZE);
        assert_string_equal(run.output->str, text);
        assert_int_equal(unlink(sandbox_path(box, "in")), round ? -1 : 0);
        assert_int_equal(unlink(sandbox_path(box, "out")), round ? -1 : 0);
        machine_restore(machine, start);
    }
    image_deinit(&run.image);
}

static void later_calls_seek_and_remove(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    sandbox_write(box, "f", "12345");
    /* With the C stack at $0420: open; lseek to 2 before the end; keep the result; remove; exit. */
    uint8_t program[0x32] = {0xA9, 0x20, 0x85, 0x00, 0xA9, 0x04, 0x85, 0x01, 0xA8, 0x20,
                             0xF4, 0xFF, 0xA9, 0x01, 0x20, 0xF1, 0xFF, 0xA8, 0xA9, 0x30,
                             0xA2, 0x04, 0x20, 0xF2, 0xFF, 0x98, 0x4C, 0xF9, 0xFF};
    static const uint8_t stack[] = {1, 0, 0x30, 0x04, 0xFE, 0xFF, 0xFF, 0xFF, 3, 0};
    memcpy(program + 0x20, stack, sizeof stack);
    program[0x30] = 'f';
    g_auto(Run) run = raw(IMAGE_SIM65, program, sizeof program);
    run.setup.host_dir = box->path;
    assert_int_equal(run_for(&run, 1000)->exit_code, 3);
    assert_false(sandbox_has(box, "f"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jump_to_itself_halts),
        cmocka_unit_test(an_illegal_opcode_is_a_fault),
        cmocka_unit_test(every_period_is_raised_or_refired),
        cmocka_unit_test(images_need_their_kind_of_machine),
        cmocka_unit_test(counters_give_machine_time),
        cmocka_unit_test(an_old_c_stack_may_cover_the_counters),
        cmocka_unit_test(files_stay_within_the_folder),
        cmocka_unit_test(a_rerun_leaves_the_host_alone),
        cmocka_unit_test(later_calls_seek_and_remove),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
