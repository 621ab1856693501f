/* What can be seen of a program's code without running it: every instruction that jumps, branches
 * and calls lead to from its entry. */
#ifndef QPROF_OUTLINE_H
#define QPROF_OUTLINE_H

#include "sim/image/image.h"

typedef enum {
    OUTLINE_LOADED = 1,
    OUTLINE_OPCODE = 2,
    OUTLINE_OPERAND = 4,
    OUTLINE_FOLLOWS = 8,    /* the instruction before it goes on to here */
    OUTLINE_CALLED = 16,    /* by a JSR */
    OUTLINE_NAMED = 32,     /* by any instruction's operand */
    OUTLINE_MENTIONED = 64, /* by bytes, reached or not, that look like a call, a jump or a store */
} OutlineMark;

typedef struct {
    uint8_t memory[MEMORY_SIZE + 2]; /* with room for the last instruction's operand */
    uint8_t marks[MEMORY_SIZE + 2];  /* OutlineMark bits */
    bool is_usual[UINT8_MAX + 1];    /* by opcode: whether programs use it */
    uint8_t lengths[UINT8_MAX + 1];  /* by opcode */
} Outline;

/* It is empty for a cart whose loader is not cc65's. Free with g_free(). */
Outline *outline_new(const Image *image);

/* Whether `address` is code that does not belong to what starts at the lower address `start`. */
bool outline_parts_routines(const Outline *outline, uint16_t start, uint16_t address);

#endif
