/* Reads instructions without running them. */
#ifndef QPROF_DISASSEMBLE_H
#define QPROF_DISASSEMBLE_H

#include "sim/cpu/cpu.h"

typedef enum {
    CONTROL_NONE,
    CONTROL_BRANCH,   /* conditional */
    CONTROL_JUMP,     /* JMP abs and BRA */
    CONTROL_INDIRECT, /* the other JMPs */
    CONTROL_CALL,
    CONTROL_RETURN, /* RTS and RTI */
    CONTROL_BREAK,
} Control;

typedef struct {
    uint8_t length;
    uint8_t cycles; /* without a page crossing, a taken branch or decimal mode */
    Control control;
    bool has_address;
    uint16_t address; /* the operand, or a branch's target */
} Instruction;

/* `bytes` holds the three bytes at `pc`. */
Instruction instruction_decode(CpuModel model, uint16_t pc, const uint8_t *bytes);

/* As ca65 would take it, with `name` (if not NULL) in place of the address. Free with g_free(). */
char *instruction_text(CpuModel model, uint16_t pc, const uint8_t *bytes, const char *name);

#endif
