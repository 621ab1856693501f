/* A cc65 library, as patterns: the bytes of each module's segments, with holes where the linker
 * fills in addresses. */
#ifndef QPROF_LIBRARY_H
#define QPROF_LIBRARY_H

#include "sim/error.h"

#include <stdint.h>

#define NO_PATTERN UINT32_MAX

/* A place in a pattern, as an export or a hole refers to it. */
typedef struct {
    uint32_t pattern; /* NO_PATTERN if it is in none */
    int32_t offset;
} Spot;

/* A hole of two bytes that holds an address. */
typedef struct {
    uint32_t offset;
    Spot target;
    const char *import; /* the name that it uses, or NULL if the target is in its own module */
    int32_t addend;     /* to that name */
} Reference;

typedef struct {
    const char *name;
    Spot spot;
} Export;

/* One segment of one module. Its bytes and references are ranges of the library's. */
typedef struct {
    uint32_t first_byte, size, fixed_count;
    uint32_t first_reference, reference_count;
    bool is_code; /* by the segment's name */
} Pattern;

typedef struct {
    GByteArray *bytes, *masks; /* of all patterns; a mask is $FF for a fixed byte and 0 in a hole */
    GArray *patterns, *references, *exports;
    GStringChunk *names;
} Library;

/* A bit for each pair of bytes, by pair_number(). */
typedef struct {
    uint8_t bits[(UINT16_MAX + 1) / 8];
} PairSet;

static inline unsigned pair_number(uint8_t first, uint8_t second) { return first * 256U + second; }

/* NULL if the file is no library of a known version. Damaged modules are left out, and so are those
 * whose code has a pair of bytes that is not `present` in the program, which saves most of the
 * work. */
Library *library_parse(GBytes *file, const PairSet *present);
void library_free(Library *library);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Library, library_free)

#endif
