/* Hands each tap to those that asked for it. */
#include "sim/analysis/taps/taps.h"

/* Empty memory is a stretch of zeros, which the CPU takes for BRKs. A BRK that is meant has an
 * opcode at most three bytes before it, or code soon after it, and does not open its own handler.
 */
enum { EMPTY_BEFORE = 3, EMPTY_AFTER = 8, BRK_BYTES = 2, BRK_VECTOR = 0xFFFE };

static void assign_roles(Taps *taps, Places places, Role role) {
    for (size_t i = 0; i < places.count; i++)
        functions_assign(&taps->functions, places.at[i], role);
}

Taps *taps_new(Machine *machine, const Symbols *symbols, const RunSpec *spec,
               const Hindsight *hindsight, TapListener listener) {
    Taps *taps = g_new0(Taps, 1);
    taps->machine = machine;
    taps->spec = spec;
    taps->listener = listener;
    taps->watches.cpu = &machine->cpu;
    code_init(&taps->code, &machine->cpu, symbols, machine->model);
    functions_init(&taps->functions, &taps->watches, symbols, machine->model);
    assign_roles(taps, spec->tasks, ROLE_JOB);
    assign_roles(taps, spec->idle, ROLE_IDLE);
    assign_roles(taps, spec->scheduler, ROLE_SCHEDULER);
    taps->probes = probes_new(&taps->watches, symbols, spec, machine->model);
    for (guint i = 0; hindsight->queues && i < hindsight->queues->len; i++)
        probes_add_queue(taps->probes, &g_array_index(hindsight->queues, InferredQueue, i).spec)
            ->inferred = true;
    taps->discovery = (Discovery){&taps->code, &taps->functions, taps->probes, hindsight,
                                  .current_thread = spec->current_thread};
    watched_cells_init(&taps->cells, &taps->watches, spec);
    return taps;
}

void taps_serve(Taps *taps, Watchers *watchers) {
    taps->watchers = watchers;
    marks_init(&taps->marks, taps->probes, &taps->functions, watchers, taps->machine->image);
}

void taps_free(Taps *taps) {
    marks_deinit(&taps->marks);
    probes_free(taps->probes);
    functions_deinit(&taps->functions);
    code_deinit(&taps->code);
    g_free(taps);
}

static void check_for_crash(Taps *taps, uint16_t pc) {
    const uint8_t *memory = taps->machine->cpu.memory;
    unsigned handler = (unsigned)memory[BRK_VECTOR + 1] << 8 | memory[BRK_VECTOR];
    bool is_handler = pc - handler <= EMPTY_BEFORE &&
                      code_has_run(&taps->code, (uint16_t)handler) &&
                      !cpu_is_device(&taps->machine->cpu, BRK_VECTOR);
    for (int at = MAX(pc - EMPTY_BEFORE, 0); at < MIN(pc + EMPTY_AFTER, MEMORY_SIZE); at++)
        if (memory[at] && !is_handler)
            return;
    while (pc >= BRK_BYTES && !memory[pc - BRK_BYTES] && code_has_run(&taps->code, pc - BRK_BYTES))
        pc -= BRK_BYTES;
    taps->listener.crashes(taps->listener.context, pc);
}

G_GNUC_NO_INLINE static void meet_code(Taps *taps, uint16_t pc) {
    Cpu *cpu = &taps->machine->cpu;
    uint32_t number = code_begin(&taps->code, pc);
    if (!cpu->memory[pc] && !taps->spec->allow_empty_memory && !cpu_is_device(cpu, pc))
        check_for_crash(taps, pc);
    if (!number)
        return;
    taps->listener.catch_up(taps->listener.context);
    if (discovery_wants_scan(&taps->discovery, pc, cpu_now(cpu).cycles)) {
        marks_scan(&taps->marks, cpu->memory);
        watchers_scan(taps->watchers);
    }
    discovery_inspect(&taps->discovery, pc);
    cpu_append(cpu, LOG_CODE)->data = number;
}

G_GNUC_NO_INLINE static void note_store(Taps *taps, uint16_t address) {
    const Record *store = taps->machine->cpu.log.next - 1;
    if (watches_has(&taps->watches, address, WATCHER_CELL))
        watched_cells_written(&taps->cells, *store);
    if (watches_has(&taps->watches, address, WATCHER_DEPTH))
        probes_depth_written(taps->probes, *store);
    if (!watches_has(&taps->watches, address, WATCHER_RELOAD))
        return;
    taps->listener.catch_up(taps->listener.context);
    Overlay replaced = functions_written(&taps->functions, address);
    if (replaced != NO_OVERLAY)
        code_unload(&taps->code, replaced);
}

void taps_call(Taps *taps, TapReason reason, uint16_t address) {
    if (reason == TAP_FIRST) {
        meet_code(taps, address);
    } else if (reason == TAP_EXECUTE) {
        if (G_UNLIKELY(watches_has(&taps->watches, address, WATCHER_RELOADED))) {
            taps->listener.catch_up(taps->listener.context);
            functions_resolve(&taps->functions, address);
        }
        probes_fire(taps->probes, address, taps->listener.stops, taps->listener.context);
    } else if (reason == TAP_OVERWRITE) {
        taps->discovery.replaced = true;
        code_end(&taps->code, address);
    } else if (reason == TAP_WRITTEN) {
        note_store(taps, address);
    } else if (reason == TAP_DRAWN || reason == TAP_POKED) {
        watched_cells_compare(&taps->cells, reason == TAP_DRAWN ? CHANGER_SUZY : CHANGER_MACHINE,
                              address);
    }
    watchers_tap(taps->watchers, reason, address);
}
