/* Where a program built with cc65 keeps its runtime's zero page and its C stack pointer. */
#ifndef QPROF_CC65_H
#define QPROF_CC65_H

#include "sim/symbols/symbols.h"

typedef struct {
    bool has_cells;
    bool has_stack; /* the code that pushes arguments is in memory */
    uint8_t sp;     /* the first cell */
} Cc65;

/* What the symbols alone tell. */
Cc65 cc65_from_symbols(const Symbols *symbols);

/* Looks for the runtime in 64 KiB of memory. True the first time that it is there. */
bool cc65_scan(Cc65 *cc65, const uint8_t *memory);

/* The name of the runtime's cell at an address, or NULL. */
const char *cc65_cell(const Cc65 *cc65, uint16_t address);

static inline uint16_t cc65_stack_pointer(const Cc65 *cc65, const uint8_t *memory) {
    return (uint16_t)(memory[cc65->sp + 1] << 8 | memory[cc65->sp]);
}

#endif
