/* Reads an ar65 archive of ca65 objects. It is read before each run of a program with no symbols,
 * so only segments, imports and exports are looked at. */
#include "sim/symbols/library.h"

#include <string.h>

enum { LIBRARY_VERSION = 0x0D, OBJECT_VERSION = 0x11, DEEPEST_EXPRESSION = 32 };
enum { LARGEST_PATTERN = 1 << 16, MOST_BYTES = 8 << 20 };

/* A fragment's first byte has its kind, and for an expression its size. */
enum { KIND_MASK = 0x38, SIZE_MASK = 7, KIND_BYTES = 0, KIND_FILL = 0x20 };

/* An object's header has an offset and a size for each of its tables. */
enum { TABLE_SEGMENTS = 2, TABLE_IMPORTS = 3, TABLE_EXPORTS = 4, TABLE_STRINGS = 7 };

/* Reading past the end gives zeros, and leaves `at` past `end`. */
typedef struct {
    const uint8_t *data;
    size_t at, end;
} ByteCursor;

typedef struct {
    Library *library;
    ByteCursor object;
    GArray *strings; /* uint32_t: where each is in the object */
    GArray *imports; /* uint32_t: the number of each one's name */
    uint32_t first_pattern;
} Module;

static bool is_sound(const ByteCursor *cursor) { return cursor->at <= cursor->end; }

static inline uint8_t take_byte(ByteCursor *cursor) {
    size_t at = cursor->at++;
    return at < cursor->end ? cursor->data[at] : 0;
}

static uint32_t take_fixed(ByteCursor *cursor, unsigned size) {
    uint32_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value |= (uint32_t)take_byte(cursor) << 8 * i;
    return value;
}

/* Seven bits a byte, the lowest first. */
static inline uint32_t take_number(ByteCursor *cursor) {
    uint32_t value = 0;
    for (unsigned shift = 0; shift < 32; shift += 7) {
        uint8_t byte = take_byte(cursor);
        value |= (byte & 0x7FU) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

static inline void skip_line_list(ByteCursor *cursor) {
    for (uint32_t count = take_number(cursor); count > 0 && is_sound(cursor); count--)
        take_number(cursor);
}

static ByteCursor open_table(const Module *module, unsigned table) {
    ByteCursor header = module->object, cursor = module->object;
    header.at = 8 + 8 * table;
    cursor.at = take_fixed(&header, 4);
    return cursor;
}

/* Sets `length`. The string has no zero at its end. */
static const char *string_at(const Module *module, uint32_t number, size_t *length) {
    ByteCursor cursor = module->object;
    cursor.at = number < module->strings->len ? g_array_index(module->strings, uint32_t, number)
                                              : cursor.end;
    *length = take_number(&cursor);
    if (cursor.at + *length <= cursor.end)
        return (const char *)cursor.data + cursor.at;
    *length = 0;
    return "";
}

static const char *keep_string(const Module *module, uint32_t number) {
    size_t length = 0;
    const char *text = string_at(module, number, &length);
    return g_string_chunk_insert_len(module->library->names, text, (gssize)length);
}

static void read_strings(Module *module) {
    ByteCursor cursor = open_table(module, TABLE_STRINGS);
    uint32_t count = take_number(&cursor);
    g_array_set_size(module->strings,
                     is_sound(&cursor) && count <= cursor.end - cursor.at ? count : 0);
    for (unsigned i = 0; i < module->strings->len; i++) {
        g_array_index(module->strings, uint32_t, i) = (uint32_t)MIN(cursor.at, cursor.end);
        uint32_t length = take_number(&cursor);
        cursor.at += length;
    }
}

static void read_imports(Module *module) {
    ByteCursor cursor = open_table(module, TABLE_IMPORTS);
    g_array_set_size(module->imports, 0);
    for (uint32_t count = take_number(&cursor); count > 0 && is_sound(&cursor); count--) {
        take_byte(&cursor);
        uint32_t name = take_number(&cursor);
        g_array_append_val(module->imports, name);
        skip_line_list(&cursor);
        skip_line_list(&cursor);
    }
}

/* An expression, if it is no more than a constant added to one import or one segment. */
typedef struct {
    enum { SUM_CONSTANT, SUM_IMPORT, SUM_SEGMENT, SUM_OTHER } kind;
    uint32_t number, constant;
} LinkExpression;

static LinkExpression take_expression(ByteCursor *cursor, unsigned depth) {
    enum { NONE = 0, PLUS = 1, MINUS = 2, LITERAL = 0x81, IMPORT = 0x82, SEGMENT = 0x83 };
    uint8_t operation = take_byte(cursor);
    if (operation == LITERAL)
        return (LinkExpression){SUM_CONSTANT, 0, take_fixed(cursor, 4)};
    if (operation == IMPORT || operation == SEGMENT)
        return (LinkExpression){operation == IMPORT ? SUM_IMPORT : SUM_SEGMENT, take_number(cursor),
                                0};
    if (depth == DEEPEST_EXPRESSION)
        cursor->at = cursor->end + 1;
    if (operation == NONE || !is_sound(cursor))
        return (LinkExpression){.kind = SUM_OTHER};
    LinkExpression left = take_expression(cursor, depth + 1),
                   right = take_expression(cursor, depth + 1);
    if (operation == PLUS && left.kind == SUM_CONSTANT)
        return (LinkExpression){right.kind, right.number, left.constant + right.constant};
    if ((operation != PLUS && operation != MINUS) || right.kind != SUM_CONSTANT)
        return (LinkExpression){.kind = SUM_OTHER};
    left.constant += operation == PLUS ? right.constant : -right.constant;
    return left;
}

static bool is_near(LinkExpression sum) {
    return sum.constant + LARGEST_PATTERN < 2U * LARGEST_PATTERN;
}

static Spot spot_of(const Module *module, LinkExpression sum) {
    bool is_spot = sum.kind == SUM_SEGMENT && sum.number < LARGEST_PATTERN && is_near(sum);
    return is_spot ? (Spot){module->first_pattern + sum.number, (int32_t)sum.constant}
                   : (Spot){NO_PATTERN, 0};
}

static void add_reference(const Module *module, uint32_t offset, LinkExpression sum) {
    Reference reference = {offset, spot_of(module, sum), NULL, (int32_t)sum.constant};
    if (sum.kind == SUM_IMPORT && sum.number < module->imports->len && is_near(sum))
        reference.import =
            keep_string(module, g_array_index(module->imports, uint32_t, sum.number));
    if (reference.import || reference.target.pattern != NO_PATTERN)
        g_array_append_val(module->library->references, reference);
}

/* False if the fragments do not add up to the pattern's size. */
static bool read_fragments(const Module *module, ByteCursor *cursor, Pattern *pattern) {
    uint8_t *bytes = module->library->bytes->data + pattern->first_byte;
    uint8_t *masks = module->library->masks->data + pattern->first_byte;
    memset(bytes, 0, pattern->size);
    memset(masks, 0, pattern->size);
    uint32_t filled = 0;
    for (uint32_t count = take_number(cursor); count > 0 && is_sound(cursor); count--) {
        uint8_t type = take_byte(cursor), kind = type & KIND_MASK;
        uint32_t size =
            kind == KIND_BYTES || kind == KIND_FILL ? take_number(cursor) : type & SIZE_MASK;
        if (size > pattern->size - filled ||
            (kind == KIND_BYTES && cursor->at + size > cursor->end))
            return false;
        if (kind == KIND_BYTES) {
            for (uint32_t i = filled; i < filled + size; i++) {
                bytes[i] = cursor->data[cursor->at++];
                masks[i] = UINT8_MAX;
            }
            pattern->fixed_count += size;
        } else if (kind != KIND_FILL) {
            LinkExpression sum = take_expression(cursor, 0);
            if (size == 2)
                add_reference(module, filled, sum);
        }
        filled += size;
        skip_line_list(cursor);
    }
    return filled == pattern->size && is_sound(cursor);
}

static bool names_code(const char *name, size_t length) {
    return memmem(name, length, "CODE", 4) || memmem(name, length, "ONCE", 4) ||
           memmem(name, length, "STARTUP", 7);
}

/* Every segment gets a pattern, so that its number leads there. One that cannot be read is empty.
 */
static void read_segments(const Module *module) {
    Library *library = module->library;
    ByteCursor cursor = open_table(module, TABLE_SEGMENTS);
    for (uint32_t count = take_number(&cursor); count > 0 && is_sound(&cursor); count--) {
        size_t next = cursor.at + 4;
        next += take_fixed(&cursor, 4);
        uint32_t name = take_number(&cursor);
        take_number(&cursor);
        Pattern pattern = {.first_byte = library->bytes->len,
                           .size = take_number(&cursor),
                           .first_reference = library->references->len};
        if (pattern.size > LARGEST_PATTERN || library->bytes->len > MOST_BYTES)
            pattern.size = 0;
        if (pattern.size > 0) {
            size_t length = 0;
            const char *text = string_at(module, name, &length);
            pattern.is_code = names_code(text, length);
            take_number(&cursor);
            take_byte(&cursor);
            g_byte_array_set_size(library->bytes, pattern.first_byte + pattern.size);
            g_byte_array_set_size(library->masks, pattern.first_byte + pattern.size);
            if (read_fragments(module, &cursor, &pattern))
                pattern.reference_count = library->references->len - pattern.first_reference;
            else
                pattern.size = pattern.fixed_count = 0;
        }
        g_array_append_val(library->patterns, pattern);
        cursor.at = next;
    }
}

static void read_exports(const Module *module) {
    enum { PRIORITIES_MASK = 7, HAS_SIZE = 8, HAS_EXPRESSION = 0x10 };
    ByteCursor cursor = open_table(module, TABLE_EXPORTS);
    for (uint32_t count = take_number(&cursor); count > 0 && is_sound(&cursor); count--) {
        uint32_t type = take_number(&cursor);
        cursor.at += 1 + (type & PRIORITIES_MASK);
        uint32_t name = take_number(&cursor);
        LinkExpression sum = type & HAS_EXPRESSION
                                 ? take_expression(&cursor, 0)
                                 : (LinkExpression){SUM_CONSTANT, 0, take_fixed(&cursor, 4)};
        Export export = {keep_string(module, name), spot_of(module, sum)};
        if (export.spot.pattern >= module->library->patterns->len)
            export.spot.pattern = NO_PATTERN;
        if (g_utf8_validate(export.name, -1, NULL))
            g_array_append_val(module->library->exports, export);
        if (type & HAS_SIZE)
            take_number(&cursor);
        skip_line_list(&cursor);
        skip_line_list(&cursor);
    }
}

/* Goes by the first segment, which is always CODE. */
static bool may_be_present(const Module *module, const PairSet *present) {
    ByteCursor cursor = open_table(module, TABLE_SEGMENTS);
    take_number(&cursor);
    cursor.at += 4;
    for (int field = 0; field < 4; field++) /* its name, flags, size and alignment */
        take_number(&cursor);
    take_byte(&cursor);
    int last = -1;
    for (uint32_t count = take_number(&cursor); count > 0 && is_sound(&cursor); count--) {
        uint8_t kind = take_byte(&cursor) & KIND_MASK;
        uint32_t size = kind == KIND_BYTES || kind == KIND_FILL ? take_number(&cursor) : 0;
        if (kind != KIND_BYTES && kind != KIND_FILL)
            take_expression(&cursor, 0);
        last = kind == KIND_BYTES ? last : -1;
        for (; kind == KIND_BYTES && size > 0 && is_sound(&cursor); size--) {
            uint8_t byte = take_byte(&cursor);
            unsigned pair = pair_number((uint8_t)last, byte);
            if (last >= 0 && !(present->bits[pair / 8] >> pair % 8 & 1))
                return false;
            last = byte;
        }
        skip_line_list(&cursor);
    }
    return true;
}

static void read_module(Module *module, const PairSet *present) {
    ByteCursor header = module->object;
    if (header.end < 4 || memcmp(header.data, "Uzna", 4) != 0)
        return;
    header.at = 4;
    if (take_fixed(&header, 2) != OBJECT_VERSION || !may_be_present(module, present))
        return;
    module->first_pattern = module->library->patterns->len;
    read_strings(module);
    read_imports(module);
    read_segments(module);
    read_exports(module);
}

/* Gives each reference to another module's export its target. */
static void link_references(const Library *library) {
    g_autoptr(GHashTable) exports = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = library->exports->len; i-- > 0;) {
        Export *export = &g_array_index(library->exports, Export, i);
        g_hash_table_insert(exports, (void *)export->name, export);
    }
    for (unsigned i = 0; i < library->references->len; i++) {
        Reference *reference = &g_array_index(library->references, Reference, i);
        const Export *export =
            reference->import ? g_hash_table_lookup(exports, reference->import) : NULL;
        if (export)
            reference->target =
                (Spot){export->spot.pattern, export->spot.offset + reference->addend};
        if (reference->target.pattern >= library->patterns->len)
            reference->target.pattern = NO_PATTERN;
    }
}

Library *library_parse(GBytes *file, const PairSet *present) {
    ByteCursor index = {0};
    index.data = g_bytes_get_data(file, &index.end);
    index.at = 4;
    if (index.end < 4 || memcmp(index.data, "naUz", 4) != 0 ||
        take_fixed(&index, 2) != LIBRARY_VERSION)
        return NULL;
    take_fixed(&index, 2);
    index.at = take_fixed(&index, 4);

    Library *library = g_new(Library, 1);
    *library = (Library){g_byte_array_new(),
                         g_byte_array_new(),
                         g_array_new(false, false, sizeof(Pattern)),
                         g_array_new(false, false, sizeof(Reference)),
                         g_array_new(false, false, sizeof(Export)),
                         g_string_chunk_new(1 << 14)};
    g_autoptr(GArray) strings = g_array_new(false, false, sizeof(uint32_t)),
                      imports = g_array_new(false, false, sizeof(uint32_t));
    size_t total = 0;
    for (uint32_t count = take_number(&index); count > 0 && is_sound(&index); count--) {
        uint32_t name_length = take_number(&index);
        index.at += (size_t)name_length + 2 + 4; /* with its flags and its time */
        size_t start = take_fixed(&index, 4), size = take_fixed(&index, 4);
        total += size;
        if (start + size <= index.end && total <= index.end)
            read_module(&(Module){library, {index.data + start, 0, size}, strings, imports, 0},
                        present);
    }
    link_references(library);
    return library;
}

void library_free(Library *library) {
    g_byte_array_unref(library->bytes);
    g_byte_array_unref(library->masks);
    g_array_unref(library->patterns);
    g_array_unref(library->references);
    g_array_unref(library->exports);
    g_string_chunk_free(library->names);
    g_free(library);
}
