/* Drives a machine, and hands each record of its log to a lookout. */
#include "cmd/search/scout.h"

#include "sim/boards/lynx/lynx.h"

enum { BATCH_RECORDS = 1024 };

static void read_log(void *context) {
    Scout *scout = context;
    Log *log = &scout->machine->cpu.log;
    Lookout lookout = scout->lookout;
    for (const Record *record = scout->records; lookout.take && record < log->next; record++)
        lookout.take(lookout.context, record,
                     scout->tick + tally_ticks(record->end - scout->tally));
    log->next = scout->records;
}

static void on_tap(void *context, TapReason reason, uint16_t address) {
    const Lookout *lookout = &((Scout *)context)->lookout;
    if (reason == TAP_FIRST && lookout->meet)
        lookout->meet(lookout->context, address);
}

static void note_time(Scout *scout) {
    scout->tally = cpu_tally(&scout->machine->cpu);
    scout->tick = cpu_now(&scout->machine->cpu).ticks;
}

Scout *scout_new(const Program *program) {
    Scout *scout = g_new(Scout, 1);
    *scout = (Scout){program, .script = script_new(program->symbols),
                     .records = g_new(Record, BATCH_RECORDS + LOG_SLACK)};
    g_autoptr(Route) route = route_new();
    route_to_script(route, program->script, scout->script);
    MachineSetup setup = program_setup(program, &(Observers){.script = scout->script});
    scout->machine = machine_new(&setup, &program->image, NULL);
    g_assert(scout->machine);
    scout->machine->cpu.log = (Log){.next = scout->records,
                                    .limit = scout->records + BATCH_RECORDS,
                                    .context = scout,
                                    .drain = read_log,
                                    .tap = on_tap};
    note_time(scout);
    return scout;
}

void scout_free(Scout *scout) {
    scout->machine->ops->free(scout->machine);
    script_free(scout->script);
    g_free(scout->records);
    g_free(scout);
}

void scout_start(Scout *scout, const MachineSnapshot *snapshot, const Route *route,
                 Lookout lookout) {
    route_to_script(route, scout->program->script, scout->script);
    machine_restore(scout->machine, snapshot);
    cpu_trace(&scout->machine->cpu, false);
    scout->machine->cpu.log.next = scout->records;
    scout->lookout = lookout;
    note_time(scout);
}

bool scout_advance(Scout *scout, uint64_t last_tick) {
    Machine *machine = scout->machine;
    if (machine->state != MACHINE_RUNNING || scout->tick >= last_tick)
        return false;
    machine->ops->advance(machine, (Time){UINT64_MAX / 2, last_tick});
    read_log(scout);
    note_time(scout);
    return true;
}

uint64_t scout_frame(const Scout *scout) { return lynx_player(scout->machine)->frame; }

uint64_t scout_polls(const Scout *scout) { return lynx_player(scout->machine)->polled_steps; }

bool scout_is_free(const Scout *scout) {
    const Script *base = scout->program->script;
    return !base || lynx_player(scout->machine)->next_step > base->steps->len;
}
