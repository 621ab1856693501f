/* Declares the functions that calls lead to, and adds probes where control can enter or leave a
 * task with no record to say so. */
#include "sim/analysis/taps/discovery.h"

/* Memory is scanned when new code runs: in a new page, after a while, or over old code. */
enum { SCAN_CYCLES = 20000, REPLACEMENT_SCANS = 64 };

/* How far before its dispatch a loop may begin. */
enum { LOOP_BYTES = 128 };

/* A patched JMP that starts a routine, such as cc65's jmpvec, may get a new caller at any time. Any
 * other has shown what it is by then. */
enum { PATCHED_RUNS = 1024 };

bool discovery_wants_scan(Discovery *discovery, uint16_t pc, uint64_t cycle) {
    bool replaced = discovery->replaced && discovery->replacements++ < REPLACEMENT_SCANS;
    bool due = !discovery->page_has_run[pc >> 8] || replaced ||
               cycle > discovery->scan_cycle + SCAN_CYCLES;
    discovery->scan_cycle = due ? cycle : discovery->scan_cycle;
    discovery->page_has_run[pc >> 8] = true;
    discovery->replaced = false;
    return due;
}

/* A routine with a role may be entered with no JSR or JMP to announce it. */
static void watch_entry(const Discovery *discovery, uint16_t from, uint16_t address) {
    if (address > from && functions_have_role(discovery->functions, address))
        probes_add(discovery->probes, (Probe){.kind = LOG_ENTRY, .place = {.address = address}});
}

/* A handler that a JMP has entered may end with a jump back to the loop around that JMP. */
static void watch_rejoin(const Discovery *discovery, uint16_t from, uint16_t address) {
    if (!probes_queues(discovery->probes)->len || !code_has_run(discovery->code, address))
        return;
    for (unsigned pc = address; pc < MIN(address + (unsigned)LOOP_BYTES, MEMORY_SIZE) && pc != from;
         pc++)
        for (const Probe *probe = probes_at(discovery->probes, (uint16_t)pc); probe;
             probe = probe->next)
            if (probe->kind == LOG_DISPATCH && !probe->anchor &&
                code_instruction(discovery->code, (uint16_t)pc).control != CONTROL_CALL)
                probes_add(discovery->probes,
                           (Probe){.kind = LOG_REJOIN, .place = {.address = address}});
}

/* The log does not say that a JSR or JMP has been patched, and it may be a queue's dispatch. */
static void watch_patched(const Discovery *discovery, uint16_t pc) {
    Opcode opcode = code_opcode(discovery->code, pc);
    if (!discovery->is_stored[(uint16_t)(pc + 1)] || discovery->hindsight->queues ||
        opcode.mode != MODE_ABS || (opcode.kind != KIND_CALL && opcode.kind != KIND_JUMP))
        return;
    for (const Probe *probe = probes_at(discovery->probes, pc); probe; probe = probe->next)
        if (probe->anchor) /* our runtime has marked it */
            return;
    bool is_shared = opcode.kind == KIND_JUMP && functions_start_at(discovery->functions, pc);
    probes_add(discovery->probes, (Probe){.kind = LOG_PATCHED,
                                          .place = {.address = pc},
                                          .key = {KEY_WORD, pc + 1},
                                          .runs_left = is_shared ? 0 : PATCHED_RUNS});
}

void discovery_inspect(Discovery *discovery, uint16_t pc) {
    Instruction instruction = code_instruction(discovery->code, pc);
    Control control = instruction.control;
    Opcode opcode = code_opcode(discovery->code, pc);
    if (opcode.kind == KIND_STORE && (opcode.mode == MODE_ZP || opcode.mode == MODE_ABS)) {
        discovery->is_stored[instruction.address] = true;
        watch_patched(discovery, instruction.address - 1);
    }
    watch_patched(discovery, pc);
    if (control == CONTROL_CALL)
        functions_declare(discovery->functions, instruction.address);
    if (control == CONTROL_CALL && hindsight_knows(discovery->hindsight, FACT_STARTS, pc))
        functions_single_out(discovery->functions, instruction.address);
    if (control == CONTROL_NONE || control == CONTROL_BRANCH || control == CONTROL_CALL)
        watch_entry(discovery, pc, pc + instruction.length);
    if (control == CONTROL_BRANCH || (control == CONTROL_JUMP && instruction.length == 2))
        watch_entry(discovery, pc, instruction.address);
    if (control == CONTROL_BRANCH || control == CONTROL_JUMP)
        watch_rejoin(discovery, pc, instruction.address);
    if (hindsight_knows(discovery->hindsight, FACT_ENDS_SWITCH, pc))
        probes_add(discovery->probes, (Probe){.kind = LOG_IDENTITY,
                                              .place = {.address = pc},
                                              .key = discovery->current_thread});
}
