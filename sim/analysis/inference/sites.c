/* A routine works for its caller if it names no variable, and either runs straight on with only
 * what it was handed, or first calls another to fetch its arguments, as memcpy does. The second
 * kind may loop, so Y says which byte it is at. */
#include "sim/analysis/inference/sites.h"

#include "sim/cpu/instructions.h"

enum { HELPER_BYTES = 48, CALL_FRAME_BYTES = 2, INTERRUPT_FRAME_BYTES = 3 };

void sites_follow(Sites *sites, const Record *record) {
    if (record->kind == LOG_CALL || record->kind == LOG_INTERRUPT) {
        unsigned pushed = record->kind == LOG_CALL ? CALL_FRAME_BYTES : INTERRUPT_FRAME_BYTES;
        sites->left[(uint8_t)(record->s + pushed)] = sites->last;
    }
    if (record->kind == LOG_CALL || record->kind == LOG_JUMP)
        sites->last = (Arrival){record->pc, record->target};
    else if (record->kind == LOG_RETURN || record->kind == LOG_RTI)
        sites->last = sites->left[record->s];
    else if (record->kind <= LOG_INTERRUPT)
        sites->last = (Arrival){0};
}

Site sites_at(const Sites *sites, uint16_t pc, uint8_t y) {
    const uint8_t *memory = sites->machine->cpu.memory;
    if (!sites->last.from || pc < sites->last.to || pc - sites->last.to > HELPER_BYTES)
        return pc;
    bool handed[256] = {0}, fetches = false;
    unsigned at = sites->last.to;
    Opcode opcode = opcode_describe(sites->machine->model, memory[at]);
    for (; at < pc; opcode = opcode_describe(sites->machine->model, memory[at += opcode.length])) {
        bool is_cell = opcode.mode == MODE_ZP;
        if (is_cell && opcode.kind == KIND_STORE)
            handed[memory[at + 1]] = true;
        if (opcode.kind == KIND_CALL && !fetches)
            fetches = true;
        else if (opcode.kind > KIND_BRANCH ||
                 (opcode.mode > MODE_ZP && !mode_has_pointer(opcode.mode)) ||
                 (!fetches && (opcode.kind == KIND_BRANCH || (is_cell && !handed[memory[at + 1]]))))
            return pc;
    }
    Site site = (Site)sites->last.from << 16 | pc;
    if (at != pc)
        return pc;
    if (fetches)
        return opcode.mode == MODE_IZY && !handed[memory[pc + 1]] ? site | (Site)(y + 1) << 32 : pc;
    bool serves =
        mode_has_pointer(opcode.mode)
            ? handed[memory[pc + 1]]
            : opcode.kind == KIND_RETURN || (opcode.kind == KIND_JUMP && opcode.mode != MODE_IAX);
    return serves ? site : pc;
}
