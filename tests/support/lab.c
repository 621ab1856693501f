/* Assembles a short program and runs it on a Lynx. */
#include "tests/support/lab.h"

enum { MARK_ADDRESS = 0x02FF, RESULT_COUNT_ADDRESS = 0xFF, TIME_LIMIT_TICKS = 160000000 };

static void print(void *context, const char *text, size_t size) {
    g_string_append_len(((Lab *)context)->output, text, (gssize)size);
}

static void record(void *context, const Event *event) {
    if (event->kind >= LOG_RTI && event->kind < LOG_TIME && event->kind != LOG_REPEAT)
        g_array_append_vals(((Lab *)context)->events, event, 1);
}

static GBytes *assemble(Sandbox *box, char *source) {
    g_autofree char *text =
        g_strdup_printf(".include \"lab.inc\"\n%s\nexit 0\n", g_strdelimit(source, "|", '\n'));
    sandbox_write(box, "lab.s", text);
    const char *includes = tree_path(box, "tests/lynx/programs");
    expect_status(sandbox_run(box, "ca65", "-I", includes, "lab.s"), 0);
    expect_status(sandbox_run(box, "ld65", "-C", tree_path(box, "tests/lynx/programs/lab.cfg"),
                              "-o", "lab.bin", "lab.o"),
                  0);
    size_t size;
    const char *bytes = sandbox_read(box, "lab.bin", &size);
    return g_bytes_new(bytes, size);
}

Lab *lab_new(const char *source, ...) {
    va_list arguments;
    va_start(arguments, source);
    g_autofree char *text = g_strdup_vprintf(source, arguments);
    va_end(arguments);

    Lab *lab = g_new0(Lab, 1);
    lab->box = sandbox_new();
    lab->events = g_array_new(false, false, sizeof(Event));
    lab->output = g_string_new("");
    lab->setup =
        (MachineSetup){.model = CPU_LYNX2, .pictures = true, .print = print, .print_context = lab};
    g_autoptr(GBytes) file = assemble(lab->box, text);
    assert_true(image_parse(&lab->image, file, "lab.bin", NULL, NULL));
    return lab;
}

static void power_off(Lab *lab) {
    if (lab->machine)
        lab->machine->ops->free(lab->machine);
    g_clear_pointer(&lab->observer, observer_free);
    g_array_set_size(lab->events, 0);
}

void lab_free(Lab *lab) {
    power_off(lab);
    image_deinit(&lab->image);
    g_array_unref(lab->events);
    g_string_free(lab->output, true);
    sandbox_free(lab->box);
    g_free(lab);
}

void lab_boot(Lab *lab) {
    power_off(lab);
    g_autoptr(GError) error = NULL;
    lab->machine = lynx_new(&lab->setup, &lab->image, &error);
    if (!lab->machine) {
        fail_msg("%s", error->message);
        return;
    }
    lab->observer = observer_new(&lab->machine->cpu, record, lab);
    cpu_trap(&lab->machine->cpu, MARK_ADDRESS, 1, WATCH_WRITE, true);
}

/* The machine derives the CPU's share from the others, so the CPU's own count is a second view. */
static void check_books(const Lab *lab) {
    Machine *machine = lab->machine;
    uint64_t suzy = 0, firmware = 0;
    for (size_t i = 0; i < lab->events->len; i++) {
        const Event *event = &g_array_index(lab->events, Event, i);
        assert_true(event->start.ticks <= event->end.ticks);
        suzy += event->kind == LOG_SLEEP ? event->data : 0;
        firmware += event->kind == LOG_FIRMWARE ? event->data : 0;
    }
    BusTicks bus = machine->ops->bus(machine);
    assert_int_equal(bus.suzy, suzy);
    assert_int_equal(bus.cpu, cpu_ticks(&machine->cpu) + firmware);
}

void lab_run_until(Lab *lab, uint64_t tick) {
    if (!lab->machine)
        lab_boot(lab);
    Machine *machine = lab->machine;
    while (machine->state == MACHINE_RUNNING && cpu_now(&machine->cpu).ticks < tick)
        machine->ops->advance(machine, (Time){UINT64_MAX, tick});
    machine->ops->settle(machine);
    observer_flush(lab->observer);
    check_books(lab);
}

void lab_run(Lab *lab) {
    lab_run_until(lab, TIME_LIMIT_TICKS);
    assert_string_equal(lab->machine->fault, "");
    assert_int_equal(lab->machine->state, MACHINE_EXITED);
    assert_int_equal(lab->machine->exit_code, 0);
}

void lab_expect_bytes(Lab *lab, const uint8_t *bytes, size_t count) {
    lab_run(lab);
    const uint8_t *memory = lab->machine->cpu.memory;
    assert_int_equal(memory[RESULT_COUNT_ADDRESS], count);
    for (size_t i = 0; i < count; i++)
        if (memory[LAB_RESULTS + i] != bytes[i])
            fail_msg("result %zu is $%02X, not $%02X", i, memory[LAB_RESULTS + i], bytes[i]);
}

size_t lab_count(const Lab *lab, unsigned kind) {
    size_t count = 0;
    for (size_t i = 0; i < lab->events->len; i++)
        count += g_array_index(lab->events, Event, i).kind == kind;
    return count;
}

const Event *lab_event(const Lab *lab, unsigned kind, size_t index) {
    assert_true(index < lab_count(lab, kind));
    const Event *event = (const Event *)(void *)lab->events->data;
    while (event->kind != kind || index--)
        event++;
    return event;
}

Time lab_lap(const Lab *lab, size_t index) {
    return time_sub(lab_event(lab, LOG_WRITE, index + 1)->start,
                    lab_event(lab, LOG_WRITE, index)->end);
}
