/* A routine works for its caller if it runs straight on, and uses only what it was handed. */
#include "sim/analysis/inference/sites.h"

#include "sim/cpu/instructions.h"

enum { HELPER_BYTES = 32, INTERRUPT_FRAME_BYTES = 3 };

void sites_follow(Sites *sites, const Record *record) {
    if (record->kind > LOG_INTERRUPT)
        return;
    if (record->kind == LOG_INTERRUPT)
        sites->interrupted[(uint8_t)(record->s + INTERRUPT_FRAME_BYTES)] = sites->last;
    if (record->kind == LOG_CALL || record->kind == LOG_JUMP)
        sites->last = (Arrival){record->pc, record->target};
    else
        sites->last = record->kind == LOG_RTI ? sites->interrupted[record->s] : (Arrival){0};
}

Site sites_at(const Sites *sites, uint16_t pc) {
    const uint8_t *memory = sites->machine->cpu.memory;
    if (!sites->last.from || pc < sites->last.to || pc - sites->last.to > HELPER_BYTES)
        return pc;
    bool handed[256] = {0};
    unsigned at = sites->last.to;
    Opcode opcode = opcode_describe(sites->machine->model, memory[at]);
    for (; at < pc; opcode = opcode_describe(sites->machine->model, memory[at += opcode.length])) {
        bool is_cell = opcode.mode == MODE_ZP;
        if (is_cell && opcode.kind == KIND_STORE)
            handed[memory[at + 1]] = true;
        if (opcode.kind >= KIND_BRANCH ||
            (is_cell ? !handed[memory[at + 1]]
                     : opcode.mode > MODE_ZP && !mode_has_pointer(opcode.mode)))
            return pc;
    }
    bool serves =
        mode_has_pointer(opcode.mode)
            ? handed[memory[pc + 1]]
            : opcode.kind == KIND_RETURN || (opcode.kind == KIND_JUMP && opcode.mode != MODE_IAX);
    return at == pc && serves ? (Site)sites->last.from << 16 | pc : pc;
}
