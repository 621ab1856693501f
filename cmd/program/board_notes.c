/* Looks at a bare machine after its run for signs that it was the wrong one for the program. */
#include "cmd/program/board_notes.h"

#include "cmd/report/figures.h"
#include "sim/boards/bare/bare.h"
#include "sim/boards/bare/polling.h"
#include "sim/cpu/instructions.h"
#include "sim/notes.h"

static void note_missing_devices(const Machine *machine, const Program *program,
                                 const MachineSetup *setup, Report *report) {
    StuckPoll polling;
    if (bare_shifting_chip(machine))
        notes_add(report->figures, "missing-device", "*",
                  "the program uses the shift register of %s, which is not simulated",
                  bare_shifting_chip(machine));
    if (figure_is(report->figures, "run.stop", "until") ||
        figure_is(report->figures, "run.stop", "interrupted") ||
        !polling_find(machine, setup, &program->image, &polling))
        return;
    g_autofree char *place = symbols_describe(program->symbols, polling.pc, NO_OVERLAY);
    notes_add(report->figures, "missing-device", "*",
              "the program keeps reading $%04X at %s, and nothing changes it; if a chip belongs "
              "there, give --machine a board that has one (see qprof-board(5))",
              polling.address, place);
}

static void note_lost_opcodes(const Machine *machine, const Program *program, Report *report) {
    const Cpu *cpu = &machine->cpu;
    for (uint32_t pc = 0; program->model == CPU_6502 && pc < MEMORY_SIZE; pc++) {
        if (!cpu->memory[pc] || !cpu_cost(cpu, (uint16_t)pc).count ||
            !opcode_is_lost_on_nmos(cpu->memory[pc]))
            continue;
        notes_add(report->figures, "undocumented-opcode", NULL,
                  "opcode $%02X at $%04X does nothing on a 6502; if this is 65C02 code, run it on "
                  "a 65c02",
                  cpu->memory[pc], pc);
        return;
    }
}

void board_notes_add(Report *report, const Machine *machine, const Program *program,
                     const MachineSetup *setup) {
    note_missing_devices(machine, program, setup, report);
    note_lost_opcodes(machine, program, report);
}
