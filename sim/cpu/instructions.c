/* Looks up an opcode in the instruction table, as each model has it. */
#include "sim/cpu/instructions.h"

enum { OPCODE_SHORT_NOP = 0x03, OPCODE_STP = 0xDB };

typedef struct {
    uint8_t operation, kind, mode, cmos_cycles, nmos_cycles;
} TableRow;

#define ROW(opcode, name, kind, mode, cmos, nmos)                                                  \
    [opcode] = {OP_##name, KIND_##kind, MODE_##mode, cmos, nmos},
static const TableRow table_rows[2 * OPCODE_COUNT] = {ALL_ROWS(ROW)};

/* The undocumented opcodes that do what another row does. */
/* clang-format off */
static const uint16_t nmos_twins[OPCODE_COUNT] = {
    [0x1A] = 0x0EA, [0x3A] = 0x0EA, [0x5A] = 0x0EA, [0x7A] = 0x0EA, [0xDA] = 0x0EA, [0xFA] = 0x0EA,
    [0x82] = 0x180, [0x89] = 0x180, [0xC2] = 0x180, [0xE2] = 0x180, [0x44] = 0x104, [0x64] = 0x104,
    [0x34] = 0x114, [0x54] = 0x114, [0x74] = 0x114, [0xD4] = 0x114, [0xF4] = 0x114,
    [0x3C] = 0x11C, [0x5C] = 0x11C, [0x7C] = 0x11C, [0xDC] = 0x11C, [0xFC] = 0x11C,
    [0x2B] = 0x10B, [0xEB] = 0x0E9,
};
/* clang-format on */

static bool is_nop_on(CpuModel model, Operation operation) {
    bool stops = operation == OP_WAI || operation == OP_STP;
    bool on_bits =
        operation == OP_RMB || operation == OP_SMB || operation == OP_BBR || operation == OP_BBS;
    return (model == CPU_LYNX1 && (stops || on_bits)) || (model == CPU_LYNX2 && stops);
}

Opcode opcode_describe(CpuModel model, uint8_t opcode) {
    uint16_t index = is_nop_on(model, table_rows[opcode].operation) ? OPCODE_SHORT_NOP : opcode;
    if (model == CPU_6502 && !table_rows[opcode].nmos_cycles)
        index = nmos_twins[opcode] ? nmos_twins[opcode] : OPCODE_COUNT + opcode;
    TableRow row = table_rows[index];
    uint8_t cycles = model == CPU_6502 ? row.nmos_cycles : row.cmos_cycles;
    if (!cycles)
        return (Opcode){OPCODE_STP, OP_ILLEGAL, KIND_SYSTEM, MODE_IMP, 1, 0};
    uint8_t length = (uint8_t)mode_length(row.mode);
    return (Opcode){index, row.operation, row.kind, row.mode, length, cycles};
}

bool opcode_is_lost_on_nmos(uint8_t opcode) {
    return table_rows[opcode].operation != OP_NOP &&
           opcode_describe(CPU_6502, opcode).operation == OP_NOP;
}
