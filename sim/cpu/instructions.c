/* Looks up an opcode in the instruction table, as each model has it. */
#include "sim/cpu/instructions.h"

enum { OPCODE_SHORT_NOP = 0x03, OPCODE_STP = 0xDB };

typedef struct {
    uint8_t operation, kind, mode, cmos_cycles, nmos_cycles;
} TableRow;

#define ROW(opcode, name, kind, mode, cmos, nmos)                                                  \
    [opcode] = {OP_##name, KIND_##kind, MODE_##mode, cmos, nmos},
static const TableRow table_rows[OPCODE_COUNT] = {INSTRUCTIONS(ROW)};

static bool is_nop_on(CpuModel model, Operation operation) {
    bool stops = operation == OP_WAI || operation == OP_STP;
    bool on_bits =
        operation == OP_RMB || operation == OP_SMB || operation == OP_BBR || operation == OP_BBS;
    return (model == CPU_LYNX1 && (stops || on_bits)) || (model == CPU_LYNX2 && stops);
}

Opcode opcode_describe(CpuModel model, uint8_t opcode) {
    if (is_nop_on(model, table_rows[opcode].operation))
        opcode = OPCODE_SHORT_NOP;
    TableRow row = table_rows[opcode];
    uint8_t cycles = model == CPU_6502 ? row.nmos_cycles : row.cmos_cycles;
    if (!cycles)
        return (Opcode){OPCODE_STP, OP_ILLEGAL, KIND_SYSTEM, MODE_IMP, 1, 0};
    uint8_t length = (uint8_t)mode_length(row.mode);
    return (Opcode){opcode, row.operation, row.kind, row.mode, length, cycles};
}
