/* Reads instructions without running them, by the one instruction table. */
#include "sim/cpu/disassemble.h"

#include "sim/cpu/operations.h"

#include <glib.h>

#define NAME(name) #name,
static const char *const names[] = {OPERATIONS(NAME)};

/* What stands before and after the operand. */
static const char *const syntax[][2] = {
    [MODE_IMP] = {"", ""},      [MODE_ACC] = {" a", ""},  [MODE_IMM] = {" #", ""},
    [MODE_REL] = {" ", ""},     [MODE_ZP] = {" ", ""},    [MODE_ZPX] = {" ", ",x"},
    [MODE_ZPY] = {" ", ",y"},   [MODE_IZP] = {" (", ")"}, [MODE_IZX] = {" (", ",x)"},
    [MODE_IZY] = {" (", "),y"}, [MODE_ABS] = {" ", ""},   [MODE_ABX] = {" ", ",x"},
    [MODE_ABY] = {" ", ",y"},   [MODE_IND] = {" (", ")"}, [MODE_IAX] = {" (", ",x)"},
    [MODE_ZPR] = {",", ""},
};

static Control control_of(Opcode opcode) {
    switch (opcode.operation) {
    case OP_BRA:
        return CONTROL_JUMP;
    case OP_JMP:
        return opcode.mode == MODE_ABS ? CONTROL_JUMP : CONTROL_INDIRECT;
    case OP_JSR:
        return CONTROL_CALL;
    case OP_RTS:
    case OP_RTI:
        return CONTROL_RETURN;
    case OP_BRK:
        return CONTROL_BREAK;
    default:
        return opcode.mode == MODE_REL || opcode.mode == MODE_ZPR ? CONTROL_BRANCH : CONTROL_NONE;
    }
}

Instruction instruction_decode(CpuModel model, uint16_t pc, const uint8_t *bytes) {
    Opcode opcode = opcode_describe(model, bytes[0]);
    Instruction instruction = {
        .length = opcode.length,
        .cycles = (uint8_t)(opcode.cycles + (opcode.operation == OP_BRA)),
        .control = control_of(opcode),
        .has_address = opcode.mode > MODE_IMM && opcode.operation != OP_NOP,
    };
    if (opcode.mode == MODE_REL || opcode.mode == MODE_ZPR)
        instruction.address = (uint16_t)(pc + opcode.length + (int8_t)bytes[opcode.length - 1]);
    else if (instruction.has_address)
        instruction.address = opcode.length == 2 ? bytes[1] : (uint16_t)word_at(bytes + 1);
    return instruction;
}

static void append_operand(GString *text, Opcode opcode, Instruction instruction, uint8_t operand,
                           const char *name) {
    /* Without the prefix, ca65 would choose the zero-page form. */
    if (opcode.mode >= MODE_ABS && opcode.mode <= MODE_ABY && instruction.address <= 0xFF &&
        instruction.control == CONTROL_NONE)
        g_string_append(text, "a:");
    if (name && instruction.has_address)
        g_string_append(text, name);
    else if (opcode.length == 3 || opcode.mode == MODE_REL)
        g_string_append_printf(text, "$%04X", instruction.address);
    else if (opcode.length == 2)
        g_string_append_printf(text, "$%02X", operand);
}

char *instruction_text(CpuModel model, uint16_t pc, const uint8_t *bytes, const char *name) {
    Opcode opcode = opcode_describe(model, bytes[0]);
    bool undefined = opcode.operation == OP_NOP && bytes[0] != OPCODE_NOP;
    GString *text = g_string_new(NULL);
    if (undefined || opcode.operation == OP_ILLEGAL) {
        for (unsigned i = 0; i < opcode.length; i++)
            g_string_append_printf(text, "%s$%02X", i ? "," : ".byte ", bytes[i]);
        return g_string_free(text, false);
    }
    g_string_ascii_down(g_string_append(text, names[opcode.operation]));
    if (opcode.operation == OP_RMB || opcode.operation == OP_SMB || opcode.kind == KIND_TEST)
        g_string_append_printf(text, "%u", opcode_bit(bytes[0]));
    if (opcode.mode == MODE_ZPR)
        g_string_append_printf(text, " $%02X", bytes[1]);
    g_string_append(text, syntax[opcode.mode][0]);
    append_operand(text, opcode, instruction_decode(model, pc, bytes), bytes[1], name);
    g_string_append(text, syntax[opcode.mode][1]);
    return g_string_free(text, false);
}
