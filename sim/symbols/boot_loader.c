/* Names the routines of the loader that cc65 puts at the start of a cart. It runs from $FB68, but
 * is not linked there, so most symbol files say nothing of it. */
#include "sim/symbols/symbol_table.h"

/* Its second stage follows one encrypted block. */
enum { STORED_AT = 52, RUNS_AT = 0xFB68, LOADER_END = 0xFBFF, OPCODE_JSR = 0x20 };

static const struct {
    const char *name;
    uint16_t address, end;
    uint16_t call; /* a JSR to it, by which the loader is known */
} routines[] = {
    {"boot_loader_skip", 0xFBA1, 0xFBAC, 0xFB86},
    {"boot_loader_read", 0xFBAC, 0xFBBF, 0xFB9B},
    {"boot_loader_byte", 0xFBBF, 0xFBCA, 0xFBB2},
    {"boot_loader_seek", 0xFBCA, LOADER_END, 0xFB79},
};

static bool has_loader(const Image *image) {
    if (image->kind != IMAGE_CART || image->body_size < STORED_AT + LOADER_END - RUNS_AT)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(routines); i++) {
        const uint8_t *call = image->body + STORED_AT + (routines[i].call - RUNS_AT);
        if (call[0] != OPCODE_JSR || (call[2] << 8 | call[1]) != routines[i].address)
            return false;
    }
    return true;
}

/* Whether a file names the loader itself, or something that the program later puts in its place. */
static bool is_spoken_for(const Symbols *symbols) {
    for (unsigned i = 0; i < symbols->symbols->len; i++) {
        const Symbol *symbol = &g_array_index(symbols->symbols, Symbol, i);
        if (symbol->rank > RANK_CONSTANT && symbol->address >= RUNS_AT &&
            symbol->address < LOADER_END)
            return true;
    }
    for (unsigned i = 0; i < symbols->segments->len; i++) {
        const Segment *segment = symbols->segments->pdata[i];
        if (segment->start < LOADER_END && segment->end > RUNS_AT)
            return true;
    }
    return false;
}

void symbols_name_boot_loader(Symbols *symbols, const Image *image) {
    if (!has_loader(image) || is_spoken_for(symbols))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(routines); i++)
        symbols_add(symbols,
                    (Symbol){.name = routines[i].name,
                             .address = routines[i].address,
                             .size = (uint32_t)(routines[i].end - routines[i].address),
                             .rank = RANK_EXPORT,
                             .is_private = true},
                    NULL);
}
