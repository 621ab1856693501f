/* Runs a copy of the machine a little further to see what it reads most. That is a missing device
 * if nothing answers there, if nothing can ever change it, or if nothing ever loaded or stored it,
 * which a run from power-on shows. */
#include "sim/boards/bare/polling.h"

#include "sim/boards/bare/board.h"
#include "sim/cpu/instructions.h"

enum {
    TRACED_CYCLES = 8000,
    LEAST_READS = 100,
    FIRST_DEVICE = 0x200,
    DRAINED_RECORDS = 1024,
};

typedef struct {
    Machine *machine;
    Record records[DRAINED_RECORDS + LOG_SLACK];
    uint16_t reads[MEMORY_SIZE];
    StuckPoll most;
    bool has_stored; /* in the trace, anywhere; afterwards, at the watched address */
} Survey;

static void survey_step(Survey *survey, const Record *step) {
    Opcode opcode = opcode_describe(survey->machine->model, step->value);
    survey->has_stored |=
        opcode_has_operand(opcode) && (opcode.kind == KIND_STORE || opcode.kind == KIND_MODIFY);
    if (opcode.kind <= KIND_SUM && opcode_has_operand(opcode) && step->target >= FIRST_DEVICE &&
        ++survey->reads[step->target] > survey->reads[survey->most.address])
        survey->most = (StuckPoll){step->target, step->pc};
}

static void survey_drain(void *context) {
    Survey *survey = context;
    Log *log = &survey->machine->cpu.log;
    for (const Record *record = survey->records; record < log->next; record++) {
        if (record->kind == LOG_STEP)
            survey_step(survey, record);
        survey->has_stored |= record->kind == LOG_WRITE;
    }
    log->next = survey->records;
}

static void survey_start(Survey *survey, const MachineSetup *setup, const Image *image) {
    MachineSetup quiet = *setup;
    quiet.print = NULL;
    survey->machine = machine_new(&quiet, image, NULL);
    survey->machine->cpu.log = (Log){.next = survey->records,
                                     .limit = survey->records + DRAINED_RECORDS,
                                     .context = survey,
                                     .drain = survey_drain};
    survey->has_stored = false;
}

static void survey_run(Survey *survey, uint64_t until, bool stops_at_store) {
    Machine *machine = survey->machine;
    while (machine->state == MACHINE_RUNNING && cpu_now(&machine->cpu).cycles < until &&
           !(stops_at_store && survey->has_stored)) {
        machine->ops->advance(machine, (Time){until, until});
        survey_drain(survey);
    }
    machine->ops->free(machine);
}

bool polling_find(const Machine *ended, const MachineSetup *setup, const Image *image,
                  StuckPoll *found) {
    if (image->kind != IMAGE_RAW || ended->state != MACHINE_RUNNING)
        return false;
    g_autofree Survey *survey = g_new0(Survey, 1);
    g_autoptr(MachineSnapshot) snapshot = machine_snapshot(ended);
    uint64_t end = cpu_now(&ended->cpu).cycles + TRACED_CYCLES;
    survey_start(survey, setup, image);
    machine_restore(survey->machine, snapshot);
    cpu_trace(&survey->machine->cpu, true);
    survey_run(survey, end, false);
    *found = survey->most;
    uint8_t place = setup->board ? setup->board->map[found->address] : BOARD_RAM;
    if (survey->reads[found->address] < LEAST_READS || place >= BOARD_CHIPS)
        return false;
    bool is_stuck = !survey->has_stored && ended->cpu.never_interrupted;
    if (place == BOARD_NOTHING || is_stuck)
        return true;
    if (board_is_loaded(setup->board, image, found->address))
        return false;
    survey_start(survey, setup, image);
    cpu_trap(&survey->machine->cpu, found->address, 1, WATCH_WRITE, true);
    survey_run(survey, end, true);
    return !survey->has_stored;
}
