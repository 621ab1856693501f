/* Builds a cart against the runtime, and calls its routines. */
#include "tests/support/rig.h"

#include "sim/symbols/symbols.h"
#include "tests/support/observer.h"

enum {
    INTRST = 0xFD80,
    INTSET = 0xFD81,
    CALLER = 0x0200, /* start-up code, which has run by the time that the rig calls anything */
    JSR = 0x20,
    BRA = 0x80,
    PATIENCE_SECONDS = 10,
    NO_STOP = -1,
};

typedef struct {
    uint16_t pc;
    uint8_t a, x, y, s, p;
} Registers;

struct Rig {
    Sandbox *box;
    const char *cart;
    Image image;
    Symbols *symbols;
    GHashTable *addresses; /* the names resolved so far */
    MachineSetup setup;
    Machine *machine;
    GString *output;
    Observer *observer;
    bool arrived;
    uint8_t lowest_s; /* before the last TXS */
    Registers saved;
    uint8_t saved_memory[MEMORY_SIZE];
};

static void check(bool ok, GError *const *error) {
    if (!ok)
        fail_msg("%s", (*error)->message);
}

/* cl65 would leave each object beside its source, so it is given copies. */
static void add_argument(Rig *rig, GPtrArray *argv, const char *word) {
    if (!g_str_has_suffix(word, ".s") && !g_str_has_suffix(word, ".c")) {
        g_ptr_array_add(argv, g_strdup(word));
        return;
    }
    g_autofree char *original = g_canonicalize_filename(word, NULL);
    g_autofree char *folder = g_path_get_dirname(original);
    g_autofree char *base = g_path_get_basename(original);
    g_autofree char *text = NULL;
    GError *error = NULL;
    check(g_file_get_contents(original, &text, NULL, &error), &error);
    char *copy = g_strdup_printf("%u-%s", argv->len, base);
    sandbox_write(rig->box, copy, text);
    g_ptr_array_add(argv, g_strconcat("-I", folder, NULL));
    g_ptr_array_add(argv, g_strdup("--asm-include-dir"));
    g_ptr_array_add(argv, g_strdup(folder));
    g_ptr_array_add(argv, copy);
}

static void build(Rig *rig, const char *arguments) {
    if (g_str_has_suffix(arguments, ".json")) {
        expect_status(qprof(rig->box, "build", arguments, "-o", "cart.lnx"), 0);
        return;
    }
    g_autofree char *home = g_path_get_dirname(qprof_path());
    g_autofree char *library = g_build_filename(home, "runtime", "qprof.lib", NULL);
    const char *include = tree_path(rig->box, "runtime/include");
    const char *const fixed[] = {"cl65",     "-t",       "lynx",
                                 "-g",       "-o",       "cart.lnx",
                                 "-m",       "cart.map", "-Ln",
                                 "cart.lbl", "-Wl",      "--dbgfile,cart.dbg",
                                 "-I",       include,    "--asm-include-dir",
                                 include};
    g_autoptr(GPtrArray) argv = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(fixed); i++)
        g_ptr_array_add(argv, g_strdup(fixed[i]));

    /* Options first: cl65 applies one only to the sources after it. */
    g_auto(GStrv) words = NULL;
    GError *error = NULL;
    check(g_shell_parse_argv(arguments, NULL, &words, &error), &error);
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    for (char **word = words; *word; word++) {
        if (!g_str_has_prefix(*word, "-D")) {
            g_ptr_array_add(rest, *word);
            continue;
        }
        const char *definition = (*word)[2] ? *word + 2 : *++word;
        g_ptr_array_add(argv, g_strconcat("-D", definition, NULL));
        g_ptr_array_add(argv, g_strdup("--asm-define"));
        g_ptr_array_add(argv, g_strdup(definition));
    }
    for (guint i = 0; i < rest->len; i++)
        if (((char *)rest->pdata[i])[0] == '-' && ((char *)rest->pdata[i])[1] == 'O')
            add_argument(rig, argv, g_ptr_array_steal_index(rest, i--));
    for (guint i = 0; i < rest->len; i++)
        add_argument(rig, argv, rest->pdata[i]);

    /* What an assembly program, or under cc65 2.19 a C program, may lack. */
    sandbox_write(rig->box, "lowcode.s", ".forceimport __STARTUP__\n.segment \"LOWCODE\"\n");
    g_ptr_array_add(argv, g_strdup("lowcode.s"));
    g_ptr_array_add(argv, g_strdup(library));
    g_ptr_array_add(argv, NULL);
    expect_status(sandbox_run_argv(rig->box, (const char *const *)argv->pdata), 0);
}

static void on_print(void *context, const char *text, size_t size) {
    g_string_append_len(((Rig *)context)->output, text, (gssize)size);
}

static void on_event(void *context, const Event *event) {
    Rig *rig = context;
    if (event->kind == LOG_TXS)
        rig->lowest_s = MIN(rig->lowest_s, event->value);
    if (event->kind == EVENT_EXECUTE) {
        rig->arrived = true;
        cpu_end_slice(&rig->machine->cpu);
    }
}

Rig *rig_new(const char *arguments, ...) {
    va_list list;
    va_start(list, arguments);
    g_autofree char *text = g_strdup_vprintf(arguments, list);
    va_end(list);

    Rig *rig = g_new0(Rig, 1);
    rig->box = sandbox_new();
    build(rig, text);
    rig->cart = sandbox_path(rig->box, "cart.lnx");
    rig->symbols = symbols_new();
    rig->addresses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    rig->output = g_string_new(NULL);
    rig->setup = (MachineSetup){.print = on_print, .print_context = rig};
    GError *error = NULL;
    check(image_read(&rig->image, rig->cart, &(ImageHints){0}, &error), &error);
    /* Only the labels name what comes from a library built without debug information. */
    static const char *const files[] = {"cart.dbg", "cart.lbl"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GBytes) file =
            file_read(sandbox_path(rig->box, files[i]), SYMBOL_FILE_LIMIT, &error);
        check(file && symbols_parse(rig->symbols, file, files[i], &rig->image, &error), &error);
    }
    symbols_index(rig->symbols);
    rig_boot(rig, CPU_LYNX2);
    return rig;
}

void rig_free(Rig *rig) {
    rig->machine->ops->free(rig->machine);
    observer_free(rig->observer);
    g_string_free(rig->output, true);
    g_hash_table_unref(rig->addresses);
    symbols_free(rig->symbols);
    image_deinit(&rig->image);
    sandbox_free(rig->box);
    g_free(rig);
}

static Time now(Rig *rig) { return cpu_now(&rig->machine->cpu); }

static Time after(Rig *rig, double seconds) {
    uint64_t ticks = (uint64_t)(seconds * (double)rig->machine->ticks_per_second);
    return (Time){UINT64_MAX, now(rig).ticks + ticks};
}

static void expect_running(Rig *rig) {
    const Machine *machine = rig->machine;
    if (machine->state != MACHINE_RUNNING)
        fail_msg("the program stopped at %s with code %d %s\n%s",
                 symbols_describe(rig->symbols, machine->cpu.pc, NO_OVERLAY), machine->exit_code,
                 machine->fault, rig->output->str);
}

/* Runs to a limit, to the end of the program, or to `stop`. Returns whether it got to `stop`. */
static bool run(Rig *rig, Time limit, int stop) {
    Machine *machine = rig->machine;
    rig->arrived = false;
    if (stop != NO_STOP)
        cpu_trap(&machine->cpu, (uint16_t)stop, 1, WATCH_EXECUTE, true);
    while (!rig->arrived && machine->state == MACHINE_RUNNING && now(rig).ticks < limit.ticks &&
           now(rig).cycles < limit.cycles)
        machine->ops->advance(machine, limit);
    if (stop != NO_STOP)
        cpu_trap(&machine->cpu, (uint16_t)stop, 1, WATCH_EXECUTE, false);
    observer_flush(rig->observer);
    return rig->arrived;
}

static void run_to(Rig *rig, uint16_t address, const char *what) {
    bool arrived =
        rig->machine->cpu.pc == address || run(rig, after(rig, PATIENCE_SECONDS), address);
    expect_running(rig);
    if (!arrived)
        fail_msg("waiting for %s, the program is at %s", what,
                 symbols_describe(rig->symbols, rig->machine->cpu.pc, NO_OVERLAY));
}

void rig_boot(Rig *rig, CpuModel model) {
    if (rig->machine)
        rig->machine->ops->free(rig->machine);
    g_string_truncate(rig->output, 0);
    rig->setup.model = model;
    GError *error = NULL;
    rig->machine = machine_new(&rig->setup, &rig->image, &error);
    check(rig->machine != NULL, &error);
    g_assert(rig->machine);
    observer_free(rig->observer);
    rig->observer = observer_new(&rig->machine->cpu, on_event, rig);
    /* The loaders may run at the address of `_main`, but cc65's start-up code calls this first. */
    run_to(rig, rig_address(rig, "callmain"), "callmain");
    run_to(rig, rig_address(rig, "_main"), "_main");
}

static Registers get_registers(const Cpu *cpu) {
    return (Registers){cpu->pc, cpu->a, cpu->x, cpu->y, cpu->s, cpu->p};
}

static void set_registers(Cpu *cpu, Registers to) {
    cpu->pc = to.pc;
    cpu->a = to.a;
    cpu->x = to.x;
    cpu->y = to.y;
    cpu->s = to.s;
    cpu->p = to.p | FLAG_ONE | FLAG_B;
}

void rig_save(Rig *rig) {
    rig->saved = get_registers(&rig->machine->cpu);
    memcpy(rig->saved_memory, rig->machine->cpu.memory, MEMORY_SIZE);
}

void rig_restore(Rig *rig) {
    set_registers(&rig->machine->cpu, rig->saved);
    memcpy(rig->machine->cpu.memory, rig->saved_memory, MEMORY_SIZE);
    rig_write(rig, INTRST, UINT8_MAX);
}

Machine *rig_machine(Rig *rig) { return rig->machine; }
MachineSetup *rig_setup(Rig *rig) { return &rig->setup; }
const char *rig_cart(const Rig *rig) { return rig->cart; }
const char *rig_output(const Rig *rig) { return rig->output->str; }

uint16_t rig_address(Rig *rig, const char *name) {
    void *known;
    if (g_hash_table_lookup_extended(rig->addresses, name, NULL, &known))
        return (uint16_t)GPOINTER_TO_UINT(known);
    Place place;
    GError *error = NULL;
    check(symbols_resolve(rig->symbols, name, &place, &error), &error);
    g_hash_table_insert(rig->addresses, g_strdup(name), GUINT_TO_POINTER(place.address));
    return place.address;
}

uint8_t *rig_ram(Rig *rig, const char *name) {
    return &rig->machine->cpu.memory[rig_address(rig, name)];
}

uint8_t rig_peek(Rig *rig, const char *name) { return *rig_ram(rig, name); }
void rig_poke(Rig *rig, const char *name, uint8_t value) { *rig_ram(rig, name) = value; }

uint16_t rig_peek16(Rig *rig, const char *name) {
    const uint8_t *bytes = rig_ram(rig, name);
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

void rig_poke16(Rig *rig, const char *name, uint16_t value) {
    uint8_t *bytes = rig_ram(rig, name);
    bytes[0] = (uint8_t)value;
    bytes[1] = (uint8_t)(value >> 8);
}

uint8_t rig_read(Rig *rig, uint16_t address) {
    const CpuBus *bus = &rig->machine->cpu.bus;
    return bus->read(bus->context, address, cpu_now(&rig->machine->cpu).ticks).value;
}

void rig_write(Rig *rig, uint16_t address, uint8_t value) {
    const CpuBus *bus = &rig->machine->cpu.bus;
    bus->write(bus->context, address, value, cpu_now(&rig->machine->cpu).ticks);
}

void rig_push8(Rig *rig, uint8_t value) {
    /* The pointer's name depends on cc65's version, but it always comes just before sreg. */
    uint8_t *pointer = rig_ram(rig, "sreg") - 2;
    uint16_t top = (uint16_t)((pointer[0] | pointer[1] << 8) - 1);
    rig->machine->cpu.memory[top] = value;
    pointer[0] = (uint8_t)top;
    pointer[1] = (uint8_t)(top >> 8);
}

void rig_push16(Rig *rig, uint16_t value) {
    rig_push8(rig, (uint8_t)(value >> 8));
    rig_push8(rig, (uint8_t)value);
}

void rig_raise(Rig *rig, uint8_t sources) { rig_write(rig, INTSET, sources); }

Time rig_step(Rig *rig) {
    Time start = now(rig);
    run(rig, (Time){start.cycles + 1, after(rig, PATIENCE_SECONDS).ticks}, NO_STOP);
    expect_running(rig);
    return time_sub(now(rig), start);
}

Time rig_run_until(Rig *rig, const char *name) {
    Time start = now(rig);
    rig_step(rig);
    run_to(rig, rig_address(rig, name), name);
    return time_sub(now(rig), start);
}

Time rig_run_for(Rig *rig, double seconds) {
    Time start = now(rig);
    run(rig, after(rig, seconds), NO_STOP);
    expect_running(rig);
    return time_sub(now(rig), start);
}

int rig_run_to_exit(Rig *rig, double seconds) {
    run(rig, after(rig, seconds), NO_STOP);
    if (rig->machine->state == MACHINE_EXITED)
        return rig->machine->exit_code;
    expect_running(rig);
    fail_msg("no exit after %g seconds; the program is at %s\n%s", seconds,
             symbols_describe(rig->symbols, rig->machine->cpu.pc, NO_OVERLAY), rig->output->str);
    return -1;
}

/* Spins in the caller until the raised sources have been served and their handlers have returned.
 */
static void drain(Rig *rig, uint8_t sources, uint16_t back) {
    uint64_t deadline = after(rig, PATIENCE_SECONDS).ticks;
    while (!(rig->machine->cpu.p & FLAG_I) && rig_read(rig, INTSET) & sources) {
        if (now(rig).ticks > deadline)
            fail_msg("sources $%02X were never acknowledged", sources);
        rig_step(rig);
        run_to(rig, back, "a handler to return");
    }
}

RigResult rig_call(Rig *rig, const char *name, RigCall call) {
    Cpu *cpu = &rig->machine->cpu;
    uint16_t routine = rig_address(rig, name), back = CALLER + 3;
    const uint8_t code[] = {JSR, (uint8_t)routine, (uint8_t)(routine >> 8), BRA, (uint8_t)-2};
    for (unsigned i = 0; i < sizeof code; i++)
        cpu_poke(cpu, (uint16_t)(CALLER + i), code[i]);
    Registers before = get_registers(cpu);
    set_registers(cpu, (Registers){CALLER, call.a, call.x, call.y, before.s, call.p});
    rig->lowest_s = cpu->lowest_s = before.s;

    Time start = now(rig);
    bool raised = false;
    if (call.raise) {
        for (unsigned steps = 0; steps <= call.boundary && cpu->pc != back; steps++)
            rig_step(rig);
        raised = cpu->pc != back;
        if (raised)
            rig_raise(rig, call.raise);
    }
    run_to(rig, back, name);
    RigResult result = {.a = cpu->a,
                        .x = cpu->x,
                        .y = cpu->y,
                        .p = cpu->p,
                        .ax = (uint16_t)(cpu->a | cpu->x << 8),
                        .cycles = now(rig).cycles - start.cycles,
                        .stack_bytes = (unsigned)(before.s - MIN(rig->lowest_s, cpu->lowest_s)),
                        .raised = raised};
    if (raised)
        drain(rig, call.raise, back);
    if (cpu->s != before.s)
        fail_msg("%s returned with S = $%02X, not $%02X", name, cpu->s, before.s);
    set_registers(cpu, before);
    return result;
}
