/* Names and source lines for addresses. An empty set is valid and knows nothing. */
#ifndef QPROF_SYMBOLS_H
#define QPROF_SYMBOLS_H

#include "sim/image/image.h"

typedef struct Symbols Symbols;

/* Segments that share addresses are overlays, numbered from 1. */
typedef uint16_t Overlay;
enum { NO_OVERLAY = 0 };

/* An ADDR as the user wrote it, resolved. */
typedef struct {
    uint16_t address;
    Overlay overlay; /* it matches only while this one is loaded */
    uint64_t hit;    /* N of `#N`, from 1; 0 if not given */
} Place;

typedef struct {
    const char *file; /* as the debug file names it; NULL if unknown */
    unsigned line;
} SourceLine;

Symbols *symbols_new(void);
void symbols_free(Symbols *symbols);

/* Adds a file of any supported format. `image` supplies the bytes that tell overlays apart. */
bool symbols_read(Symbols *symbols, const char *path, const Image *image, GError **error);

/* Parses `$1234`, `0x1234`, `name` or `name+N`, with an optional `#N`. C names need no underscore.
 */
bool symbols_resolve(const Symbols *symbols, const char *text, Place *place, GError **error);

/* The overlay that `memory` holds at an address, or NO_OVERLAY. */
Overlay symbols_overlay_at(const Symbols *symbols, uint16_t address, const uint8_t *memory);

/* The best name for exactly this address, or NULL. */
const char *symbols_name(const Symbols *symbols, uint16_t address, Overlay overlay);

/* `name`, `name+N` from the enclosing or nearest label, or `$1234`. Free with g_free(). */
char *symbols_describe(const Symbols *symbols, uint16_t address, Overlay overlay);

/* Whether a routine starts here: a C function, a .proc or an exported code label. */
bool symbols_is_function(const Symbols *symbols, uint16_t address, Overlay overlay);

SourceLine symbols_line(const Symbols *symbols, uint16_t address, Overlay overlay);

#endif
