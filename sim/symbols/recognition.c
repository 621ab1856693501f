/* Finds a library's routines in a program by their bytes, and gives them their names.
 *
 * A module is linked once at most. A long one is known by its bytes and by the modules that it
 * calls. The short ones, which could be anybody's code, are known only by being called from one
 * that was found or by lying next to it, since the linker keeps a library's modules together. */
#include "sim/symbols/library.h"
#include "sim/symbols/symbol_table.h"

#include <string.h>

enum { NOWHERE = MEMORY_SIZE, BUCKETS = 1 << 12, ANCHOR_REACH = 16 };
enum { FEWEST_AT_ENTRY = 6, FEWEST_BESIDE = 3, FEWEST_ALONE = 20 };

typedef struct {
    uint32_t pattern, address, merit;
} Sighting;

typedef struct {
    const Library *library;
    const uint8_t *memory;
    uint32_t start, end, entry; /* of what is loaded */

    /* The pairs of bytes in it, and chains of them by their hash */
    PairSet pairs;
    uint16_t counts[BUCKETS];
    uint16_t latest[BUCKETS]; /* 1 + the offset of the last one */
    uint16_t *earlier;        /* by offset: likewise, of the one before it */

    GArray *targets;     /* uint16_t: each address that seems to be called or jumped to */
    bool *is_target;     /* by offset */
    uint32_t *owners;    /* by offset: 1 + the pattern that was found there, or 0 */
    uint32_t *addresses; /* by pattern; NOWHERE until it is found */
    GArray *sightings;
} LibrarySearch;

static const Pattern *pattern_at(const LibrarySearch *search, uint32_t number) {
    return &g_array_index(search->library->patterns, Pattern, number);
}

static const Reference *reference_at(const LibrarySearch *search, const Pattern *pattern,
                                     uint32_t index) {
    return &g_array_index(search->library->references, Reference, pattern->first_reference + index);
}

static unsigned bucket_of(const uint8_t *pair) {
    return (pair[0] * 53U + pair[1] * 16U + (pair[1] >> 4)) % BUCKETS;
}

static bool is_jump(uint8_t opcode) { return opcode == 0x20 || opcode == 0x4C; }

static void index_memory(LibrarySearch *search) {
    uint32_t size = search->end - search->start;
    for (uint32_t offset = 0; offset + 1 < size; offset++) {
        const uint8_t *at = search->memory + search->start + offset;
        unsigned bucket = bucket_of(at), pair = pair_number(at[0], at[1]);
        search->pairs.bits[pair / 8] |= (uint8_t)(1 << pair % 8);
        search->earlier[offset] = search->latest[bucket];
        search->latest[bucket] = (uint16_t)(offset + 1);
        search->counts[bucket]++;
        uint16_t target = (uint16_t)(at[1] | at[2] << 8);
        if (is_jump(at[0]) && target - search->start < size &&
            !search->is_target[target - search->start]) {
            search->is_target[target - search->start] = true;
            g_array_append_val(search->targets, target);
        }
    }
}

static bool matches(const LibrarySearch *search, const Pattern *pattern, uint32_t address) {
    if (address < search->start || address >= search->end || pattern->size > search->end - address)
        return false;
    const uint8_t *bytes = search->library->bytes->data + pattern->first_byte;
    const uint8_t *masks = search->library->masks->data + pattern->first_byte;
    for (uint32_t i = 0; i < pattern->size; i++)
        if ((search->memory[address + i] & masks[i]) != bytes[i])
            return false;
    return true;
}

static uint16_t word_in(const LibrarySearch *search, uint32_t address, const Reference *reference) {
    const uint8_t *hole = search->memory + address + reference->offset;
    return (uint16_t)(hole[0] | hole[1] << 8);
}

/* Where the reference says that its target's pattern starts. */
static uint32_t implied_by(const LibrarySearch *search, uint32_t address,
                           const Reference *reference) {
    return (uint16_t)(word_in(search, address, reference) - reference->target.offset);
}

/* 0 if it is not there. A program may bring its own version of a routine that a module calls, so a
 * long module stands even if that call leads elsewhere. */
static uint32_t merit_of(const LibrarySearch *search, uint32_t number, uint32_t address) {
    const Pattern *pattern = pattern_at(search, number);
    if (!matches(search, pattern, address))
        return 0;
    uint32_t merit = pattern->fixed_count;
    for (uint32_t i = 0; i < pattern->reference_count; i++) {
        const Reference *reference = reference_at(search, pattern, i);
        uint32_t target = reference->target.pattern;
        bool is_call =
            reference->offset > 0 && is_jump(search->memory[address + reference->offset - 1]);
        if (target == NO_PATTERN && is_call && pattern->fixed_count < FEWEST_ALONE &&
            g_strcmp0(reference->import, "_main") != 0 && address != search->entry)
            return 0;
        if (target == NO_PATTERN || !pattern_at(search, target)->is_code)
            continue;
        uint32_t implied = implied_by(search, address, reference);
        bool holds = target == number ? implied == address
                                      : matches(search, pattern_at(search, target), implied);
        if (!holds && (target == number || pattern->fixed_count < FEWEST_ALONE))
            return 0;
        merit += holds;
    }
    return merit;
}

static void try_at(LibrarySearch *search, uint32_t number, uint32_t address) {
    Sighting sighting = {number, address, merit_of(search, number, address)};
    if (sighting.merit >= FEWEST_AT_ENTRY && address == search->entry)
        sighting.merit += FEWEST_ALONE;
    if (sighting.merit > 0)
        g_array_append_val(search->sightings, sighting);
}

/* Tries each place where the rarest of the pattern's first pairs of fixed bytes occurs. One with no
 * such pair is all calls, and is tried wherever a call leads. */
static void look_for(LibrarySearch *search, uint32_t number) {
    const Pattern *pattern = pattern_at(search, number);
    const uint8_t *bytes = search->library->bytes->data + pattern->first_byte;
    const uint8_t *masks = search->library->masks->data + pattern->first_byte;
    uint32_t anchor = NOWHERE;
    for (uint32_t i = 0; i + 1 < pattern->size && (i < ANCHOR_REACH || anchor == NOWHERE); i++)
        if (masks[i] && masks[i + 1] &&
            (anchor == NOWHERE ||
             search->counts[bucket_of(bytes + i)] < search->counts[bucket_of(bytes + anchor)]))
            anchor = i;
    if (anchor != NOWHERE) {
        for (uint32_t link = search->latest[bucket_of(bytes + anchor)]; link > anchor;
             link = search->earlier[link - 1])
            try_at(search, number, search->start + link - 1 - anchor);
        return;
    }
    for (unsigned i = 0; pattern->size > 0 && i < search->targets->len; i++)
        if (search->memory[g_array_index(search->targets, uint16_t, i)] == bytes[0])
            try_at(search, number, g_array_index(search->targets, uint16_t, i));
}

static uint32_t owner_at(const LibrarySearch *search, uint32_t address) {
    return address >= search->start && address < search->end
               ? search->owners[address - search->start]
               : 0;
}

static bool is_free(const LibrarySearch *search, uint32_t number, uint32_t address) {
    uint32_t at = address, end = address + pattern_at(search, number)->size;
    while (search->addresses[number] == NOWHERE && at < end && !owner_at(search, at))
        at++;
    return search->addresses[number] == NOWHERE && at == end;
}

static void take(LibrarySearch *search, uint32_t number, uint32_t address) {
    const Pattern *pattern = pattern_at(search, number);
    search->addresses[number] = address;
    for (uint32_t i = 0; i < pattern->size; i++)
        search->owners[address - search->start + i] = number + 1;
    for (uint32_t i = 0; i < pattern->reference_count; i++) {
        const Reference *reference = reference_at(search, pattern, i);
        uint32_t target = reference->target.pattern,
                 implied = implied_by(search, address, reference);
        if (target != NO_PATTERN && search->addresses[target] == NOWHERE &&
            merit_of(search, target, implied) > 0 && is_free(search, target, implied))
            take(search, target, implied);
    }
}

/* The linker keeps the library's order. With a neighbour on one side only, it could still be the
 * end of the user's own code, unless something calls it. */
static bool has_neighbour(const LibrarySearch *search, const Sighting *sighting) {
    uint32_t size = pattern_at(search, sighting->pattern)->size;
    uint32_t before = owner_at(search, sighting->address - 1),
             after = owner_at(search, sighting->address + size);
    bool follows = before && before - 1 < sighting->pattern, precedes = after > sighting->pattern;
    bool is_called = memchr(search->is_target + (sighting->address - search->start), true, size);
    return (follows && precedes) ||
           ((follows || precedes) && is_called && sighting->merit >= FEWEST_BESIDE);
}

static int by_merit(const void *left, const void *right) {
    const Sighting *a = left, *b = right;
    return a->merit != b->merit ? (a->merit < b->merit ? 1 : -1)
                                : (int)a->address - (int)b->address;
}

/* Two modules that fit one place equally well cannot be told apart, nor two places for one module.
 */
static bool has_rival(const LibrarySearch *search, unsigned index, bool needs_neighbour) {
    const Sighting *all = (const Sighting *)search->sightings->data, *own = &all[index];
    while (index > 0 && all[index - 1].merit == own->merit)
        index--;
    for (const Sighting *other = all + index;
         other < all + search->sightings->len && other->merit == own->merit; other++)
        if (other != own && (other->address == own->address || other->pattern == own->pattern) &&
            is_free(search, other->pattern, other->address) &&
            (!needs_neighbour || has_neighbour(search, other)))
            return true;
    return false;
}

/* Returns whether it took any. */
static bool take_sightings(LibrarySearch *search, bool needs_neighbour) {
    bool took = false;
    for (unsigned i = 0; i < search->sightings->len; i++) {
        Sighting sighting = g_array_index(search->sightings, Sighting, i);
        if (is_free(search, sighting.pattern, sighting.address) &&
            (needs_neighbour ? has_neighbour(search, &sighting) : sighting.merit >= FEWEST_ALONE) &&
            !has_rival(search, i, needs_neighbour)) {
            take(search, sighting.pattern, sighting.address);
            took = true;
        }
    }
    return took;
}

/* The name reaches no further than `size`, unless that is 0. */
static void add_name(Symbols *symbols, bool *has_name, const char *name, uint32_t address,
                     uint32_t size) {
    Symbol symbol = {.name = name,
                     .address = (uint16_t)address,
                     .size = size,
                     .rank = RANK_EXPORT,
                     .is_private = true};
    if (address < MEMORY_SIZE && !has_name[address])
        symbols_add(symbols, symbol, NULL);
}

/* The start-up code tells where `main` is. */
static void name_main(Symbols *symbols, const LibrarySearch *search, bool *has_name) {
    for (uint32_t number = 0; number < search->library->patterns->len; number++) {
        const Pattern *pattern = pattern_at(search, number);
        for (uint32_t i = 0; search->addresses[number] != NOWHERE && i < pattern->reference_count;
             i++) {
            const Reference *reference = reference_at(search, pattern, i);
            if (g_strcmp0(reference->import, "_main") == 0)
                add_name(symbols, has_name, reference->import,
                         word_in(search, search->addresses[number], reference), 0);
        }
    }
}

/* A name from a file is never displaced. */
static void name_routines(Symbols *symbols, const LibrarySearch *search) {
    g_autofree bool *has_name = g_new0(bool, MEMORY_SIZE);
    for (unsigned i = 0; i < symbols->symbols->len; i++) {
        const Symbol *symbol = &g_array_index(symbols->symbols, Symbol, i);
        has_name[symbol->address] |=
            symbol->rank > RANK_MODULE && (!symbol->segment || symbol->segment->is_loaded);
    }
    for (unsigned i = 0; i < search->library->exports->len; i++) {
        const Export *export = &g_array_index(search->library->exports, Export, i);
        Spot spot = export->spot;
        if (spot.pattern != NO_PATTERN && search->addresses[spot.pattern] != NOWHERE &&
            (uint32_t)spot.offset < pattern_at(search, spot.pattern)->size)
            add_name(symbols, has_name, export->name,
                     search->addresses[spot.pattern] + (uint32_t)spot.offset,
                     pattern_at(search, spot.pattern)->size - (uint32_t)spot.offset);
    }
    name_main(symbols, search, has_name);
}

bool symbols_lack_library(const Symbols *symbols) {
    for (unsigned i = 0; i < symbols->origins->len; i++) {
        const Origin *origin = symbols->origins->pdata[i];
        if (!origin->is_debug_file && origin->count > 0)
            return false;
    }
    return true;
}

static LibrarySearch *search_new(const Outline *outline, const Image *image) {
    const ImagePart *last = &image->parts[image->part_count - 1];
    LibrarySearch *search = g_new0(LibrarySearch, 1);
    search->memory = outline->memory;
    search->start = image->parts[0].address;
    search->end = last->address + last->size;
    search->entry = image->entry;
    search->earlier = g_new(uint16_t, search->end - search->start);
    search->is_target = g_new0(bool, search->end - search->start);
    search->owners = g_new0(uint32_t, search->end - search->start);
    search->targets = g_array_new(false, false, sizeof(uint16_t));
    search->sightings = g_array_new(false, false, sizeof(Sighting));
    index_memory(search);
    return search;
}

static void search_free(LibrarySearch *search) {
    g_free(search->earlier);
    g_free(search->is_target);
    g_free(search->owners);
    g_free(search->addresses);
    g_array_unref(search->targets);
    g_array_unref(search->sightings);
    g_free(search);
}

static void find_modules(LibrarySearch *search, const Library *library) {
    search->library = library;
    search->addresses = g_new(uint32_t, library->patterns->len);
    for (uint32_t number = 0; number < library->patterns->len; number++) {
        search->addresses[number] = NOWHERE;
        if (pattern_at(search, number)->is_code)
            look_for(search, number);
    }
    g_array_sort(search->sightings, by_merit);
    for (bool took = take_sightings(search, false); took;)
        took = take_sightings(search, true);
}

void symbols_recognise(Symbols *symbols, const Image *image, GBytes *library_file) {
    g_assert(image->part_count > 0);
    LibrarySearch *search = search_new(symbols_outline(symbols, image), image);
    g_autoptr(Library) library = library_parse(library_file, &search->pairs);
    if (library) {
        find_modules(search, library);
        name_routines(symbols, search);
    }
    search_free(search);
}
