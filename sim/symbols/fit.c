/* Tells whether each symbol file was written for this program. None of them holds a checksum, so
 * the evidence is in the code, in the program's length, and in what the other files say. */
#include "sim/symbols/symbol_table.h"

#include <string.h>

static const Symbol *symbol_of(const Symbols *symbols, const Origin *origin, uint32_t index) {
    return &g_array_index(symbols->symbols, Symbol, origin->first + index);
}

void origin_condemn(Origin *origin, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!origin->misfit)
        origin->misfit = g_strdup_vprintf(format, arguments);
    va_end(arguments);
}

/* Where the segments of a label file end, from the linker's `__DATA_RUN__` and `__DATA_SIZE__`. */
static void add_listed_extents(const Symbols *symbols, Origin *origin) {
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < origin->count && !origin->tells_constants; i++) {
        const Symbol *symbol = symbol_of(symbols, origin, i);
        if (symbol->listed && g_str_has_prefix(symbol->name, "__"))
            g_hash_table_insert(values, (void *)symbol->name, (void *)symbol);
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, values);
    for (const Symbol *start = NULL; g_hash_table_iter_next(&each, NULL, (void **)&start);) {
        if (!g_str_has_suffix(start->name, "_LOAD__"))
            continue;
        g_autofree char *name = g_strdup_printf(
            "%.*s_SIZE__", (int)(strlen(start->name) - strlen("_LOAD__")), start->name);
        const Symbol *size = g_hash_table_lookup(values, name);
        AddressRange extent = {start->address,
                               (uint32_t)start->address + (size ? size->address : 0)};
        g_array_append_val(origin->extents, extent);
    }
}

static bool is_padding(const uint8_t *bytes, size_t size) {
    return size > 1 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

/* Where the linker gave the program's length, it ends with a segment or with padding. A label file
 * knows only some of the segments. */
static void check_length(Origin *origin, const Image *image) {
    const ImagePart *part = image->parts;
    uint32_t end = part->address + part->size, last_end = part->address;
    /* With `.org`, a hand-written header may be part of the first segment. */
    size_t header = image->header_size;
    bool is_inside = false, has_start = false;
    for (unsigned i = 0; i < origin->extents->len; i++) {
        AddressRange extent = g_array_index(origin->extents, AddressRange, i);
        if (extent.start == end || extent.end == end ||
            (image->kind == IMAGE_BS93 && extent.end == end + header))
            return;
        is_inside |= extent.start < end && end < extent.end;
        has_start |= extent.start == part->address;
        last_end = extent.end < end ? MAX(last_end, extent.end) : last_end;
    }
    bool knows_all = origin->tells_constants;
    bool is_padded = is_padding(part->bytes + (last_end - part->address), end - last_end);
    if (knows_all ? has_start && (is_inside || !is_padded) : is_inside)
        origin_condemn(origin, "the program ends at $%04X, and none of its segments does", end);
}

/* An overlay's labels say nothing about the code that is there at the start. */
static bool is_about_loaded_code(const Symbol *symbol) {
    const Segment *segment = symbol->segment;
    return symbol->rank != RANK_CONSTANT && (!segment || (segment->is_loaded && !segment->is_data));
}

/* When code moves, its label is left astray in the middle of other code, and a routine nearby has
 * no name. Either alone is common in a good file, so what counts is both in one stretch between two
 * labels that look right. */
typedef struct {
    uint32_t start, end;
    uint32_t nameless;   /* the first routine that is called and has no name; 0 for none */
    const Symbol *stray; /* the first label that nothing uses, or the first inside an instruction */
    bool splits;         /* it is inside an instruction */
} LabelGap;

enum { SLIGHT = 1, FAIR = 3, TELLING = 6 };

static bool is_c_name(const char *name) { return name[0] == '_' && name[1] != '_'; }

/* A stray may be a constant that looks like an address, if the file does not tell them apart.
 * Between two instructions it may be a second entry or a marker. But a C function has neither, and
 * a module that lists its private labels would have listed every routine. */
static unsigned weigh(const Origin *origin, const LabelGap *stretch) {
    const Symbol *stray = stretch->stray;
    if (!stray || !stretch->nameless)
        return 0;
    if (!origin->is_linkers)
        return stretch->splits ? SLIGHT : 0;
    if (stretch->splits || stray->segment)
        return TELLING;
    bool is_inside_nameless = stretch->nameless < stray->address;
    bool changed_places = stretch->end - stretch->nameless == stray->address - stretch->start;
    if (is_c_name(stray->name) && (is_inside_nameless || changed_places))
        return TELLING;
    return stray->is_unexported ? FAIR : 0;
}

/* A debug file says nothing of a library that was built without debug information. */
static bool should_have_name(const Symbols *symbols, const Origin *origin, uint32_t address) {
    for (unsigned i = 0; origin->is_debug_file && i < symbols->segments->len; i++) {
        const Segment *segment = symbols->segments->pdata[i];
        if (segment->is_loaded && segment->lines && segment->start <= address &&
            address < segment->end && segment->lines[address - segment->start])
            return true;
    }
    return !origin->is_debug_file;
}

typedef struct {
    const Origin *origin;
    LabelGap stretch, worst;
    unsigned weight, routines, nameless;
} FitWalk;

static void end_stretch(FitWalk *walk, uint32_t address) {
    walk->stretch.end = address;
    unsigned weight = weigh(walk->origin, &walk->stretch);
    if (weight > weigh(walk->origin, &walk->worst))
        walk->worst = walk->stretch;
    walk->weight += weight;
    walk->stretch = (LabelGap){.start = address};
}

static void meet_label(FitWalk *walk, const Symbol *label, uint8_t marks) {
    bool splits = (marks & (OUTLINE_OPERAND | OUTLINE_OPCODE)) == OUTLINE_OPERAND;
    bool is_midway = splits || ((marks & OUTLINE_OPCODE) && (marks & OUTLINE_FOLLOWS));
    LabelGap *stretch = &walk->stretch;
    if (!is_midway || (marks & OUTLINE_NAMED)) {
        end_stretch(walk, label->address);
    } else if ((!stretch->stray || (splits && !stretch->splits)) &&
               (walk->origin->tells_constants || !symbol_is_shouted(label->name)) &&
               !(marks & OUTLINE_MENTIONED)) {
        stretch->stray = label;
        stretch->splits = splits;
    }
}

static void check_labels(const Symbols *symbols, Origin *origin, const Image *image) {
    const Outline *outline = symbols->outline;
    uint32_t first = image->parts[0].address;
    uint32_t size = image->parts[image->part_count - 1].address +
                    image->parts[image->part_count - 1].size - first;
    g_autofree uint32_t *label_at = g_new0(uint32_t, size); /* 1 + an index */
    g_autofree bool *has_name = g_new0(bool, size);
    for (uint32_t i = 0; i < origin->count; i++) {
        const Symbol *symbol = symbol_of(symbols, origin, i);
        uint32_t offset = symbol->address - first;
        if (offset >= size || symbol->rank == RANK_MODULE)
            continue;
        has_name[offset] = true;
        if (!label_at[offset] && is_about_loaded_code(symbol))
            label_at[offset] = i + 1;
    }
    FitWalk walk = {origin, .stretch = {.start = first}};
    for (uint32_t offset = 0; offset < size; offset++) {
        uint8_t marks = outline->marks[first + offset];
        bool is_routine = (marks & OUTLINE_CALLED) && (marks & OUTLINE_OPCODE);
        walk.routines += is_routine;
        if (label_at[offset]) {
            meet_label(&walk, symbol_of(symbols, origin, label_at[offset] - 1), marks);
        } else if (is_routine && !has_name[offset] &&
                   should_have_name(symbols, origin, first + offset)) {
            walk.nameless++;
            walk.stretch.nameless = walk.stretch.nameless ? walk.stretch.nameless : first + offset;
        }
    }
    end_stretch(&walk, first + size);
    if (walk.worst.stray && walk.weight >= TELLING &&
        (origin->is_linkers || 2 * walk.nameless > walk.routines))
        origin_condemn(origin,
                       "it puts %s at $%04X, in the middle of other code, and has no name for the "
                       "routine at $%04X",
                       walk.worst.stray->name, walk.worst.stray->address, walk.worst.nameless);
}

/* Counts the exports that both files have. Sets `witness` to one of `a` that `b` has elsewhere. */
static unsigned compare_exports(const Symbols *symbols, const Origin *a, const Origin *b,
                                const Symbol **witness) {
    g_autoptr(GHashTable) exports = g_hash_table_new(NULL, NULL); /* the names are interned */
    for (uint32_t i = 0; i < b->count; i++)
        if (symbol_of(symbols, b, i)->is_export)
            g_hash_table_insert(exports, (void *)symbol_of(symbols, b, i)->name,
                                (void *)symbol_of(symbols, b, i));
    unsigned shared = 0;
    for (uint32_t i = 0; i < a->count; i++) {
        const Symbol *symbol = symbol_of(symbols, a, i);
        const Symbol *twin = symbol->is_export ? g_hash_table_lookup(exports, symbol->name) : NULL;
        shared += twin != NULL;
        if (twin && twin->address != symbol->address && !*witness)
            *witness = symbol;
    }
    return shared;
}

static const char *short_name(const Origin *origin) {
    const char *slash = strrchr(origin->name, '/');
    return slash ? slash + 1 : origin->name;
}

/* Files of one link stand or fall together. Of two from different links, a debug file is believed,
 * since it has been held against every instruction. */
static void check_pair(const Symbols *symbols, Origin *a, Origin *b) {
    const Symbol *witness = NULL;
    if (compare_exports(symbols, a, b, &witness) == 0)
        return;
    for (int turn = 0; turn < 2; turn++) {
        Origin *origin = turn ? b : a;
        const Origin *other = turn ? a : b;
        if (!witness && other->fails_alone && !origin->is_debug_file)
            origin_condemn(origin, "it is from the same link as %s", short_name(other));
        if (witness && !other->fails_alone && !origin->is_debug_file)
            origin_condemn(origin, "it and %s disagree on where %s is", short_name(other),
                           witness->name);
    }
}

void symbols_check_fit(Symbols *symbols, const Image *image, bool of_one_link) {
    Origin **origins = (Origin **)symbols->origins->pdata;
    for (unsigned i = 0; i < symbols->origins->len && image->part_count > 0; i++) {
        symbols_outline(symbols, image);
        check_labels(symbols, origins[i], image);
        add_listed_extents(symbols, origins[i]);
        if (image->has_linkers_length)
            check_length(origins[i], image);
    }
    for (unsigned i = 0; i < symbols->origins->len; i++)
        origins[i]->fails_alone = origins[i]->misfit != NULL;
    for (unsigned i = 0; i < symbols->origins->len && of_one_link; i++)
        for (unsigned j = 0; j < i; j++)
            check_pair(symbols, origins[j], origins[i]);
}

const char *symbols_misfit(const Symbols *symbols, const char *name) {
    for (unsigned i = 0; i < symbols->origins->len; i++) {
        const Origin *origin = symbols->origins->pdata[i];
        if (strcmp(origin->name, name) == 0)
            return origin->misfit;
    }
    return NULL;
}
