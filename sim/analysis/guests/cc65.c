/* Finds cc65's zero page and C stack pointer in a program. */
#include "sim/analysis/guests/cc65.h"

#include "sim/cpu/cpu.h"

#include <string.h>

static const char *const cells[] = {
    "sp",   "sp",   "sreg",    "sreg",    "regsave", "regsave", "regsave", "regsave", "ptr1",
    "ptr1", "ptr2", "ptr2",    "ptr3",    "ptr3",    "ptr4",    "ptr4",    "tmp1",    "tmp2",
    "tmp3", "tmp4", "regbank", "regbank", "regbank", "regbank", "regbank", "regbank"};

enum { CELL_COUNT = G_N_ELEMENTS(cells), PTR1_OFFSET = 8 };

Cc65 cc65_from_symbols(const Symbols *symbols) {
    Place ptr1;
    if (!symbols_resolve(symbols, "ptr1", &ptr1, NULL) || ptr1.address < PTR1_OFFSET ||
        ptr1.address - PTR1_OFFSET + CELL_COUNT > STACK_PAGE)
        return (Cc65){0};
    return (Cc65){.has_cells = true, .sp = (uint8_t)(ptr1.address - PTR1_OFFSET)};
}

bool cc65_scan(Cc65 *cc65, const uint8_t *memory) {
    /* The end of pushax, and where in the routine the stack pointer's address comes. */
    static const uint8_t store[] = {0xA0, 0x01, 0x8A, 0x91};
    enum { LOAD = -10, BORROW = -1, STORE = sizeof store };
    const uint8_t *end = memory + MEMORY_SIZE - sizeof store;
    for (const uint8_t *at = memory + STACK_PAGE;
         !cc65->has_stack && (at = memchr(at + 1, store[2], (size_t)(end - at - 1)));) {
        const uint8_t *code = at - 2;
        uint8_t sp = code[STORE];
        if (memcmp(code, store, sizeof store) == 0 && code[LOAD] == sp && code[BORROW] == sp + 1 &&
            sp + CELL_COUNT <= STACK_PAGE) {
            *cc65 = (Cc65){true, true, sp};
            return true;
        }
    }
    return false;
}

const char *cc65_cell(const Cc65 *cc65, uint16_t address) {
    unsigned cell = (unsigned)address - cc65->sp;
    return cc65->has_cells && cell < CELL_COUNT ? cells[cell] : NULL;
}
