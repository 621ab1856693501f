/* Turns the records of an ld65 debug file into segments, symbols and source lines. */
#include "sim/symbols/debug_records.h"
#include "sim/symbols/symbol_table.h"

#include <string.h>

enum {
    DEEPEST_SCOPE = 16,
    MOST_SEGMENT_BYTES = 8 * MIB,
    MOST_SPAN_BYTES = 256 * MIB,
};

typedef struct {
    Symbols *symbols;
    DebugRecords records;
    Segment **segments; /* by id; NULL for those that are never in memory */
} DebugReader;

static uint32_t count_of(const DebugReader *reader, DebugRecordKind kind) {
    return reader->records.of[kind].count;
}

static const void *record_of(const DebugReader *reader, DebugRecordKind kind, uint32_t id) {
    return debug_record(&reader->records, kind, id);
}

static Segment *segment_of(const DebugReader *reader, uint32_t id) {
    return id < count_of(reader, RECORD_SEGMENT) ? reader->segments[id] : NULL;
}

/* Headers and the cart's directory are linked at address 0, but stay in the file. */
static bool stays_in_file(const SegmentRecord *record, const Image *image) {
    return record->ooffs != ABSENT && record->start == 0 && record->type == TAG_READ_ONLY &&
           (!image || image->kind != IMAGE_RAW);
}

/* The bytes that the debug file's offsets count in. */
static GBytes *linked_bytes(const Image *image) {
    return image->kind == IMAGE_RAW && image->unpacked ? image->unpacked : image->file;
}

/* Of the files that the linker wrote, the one being run. */
static const char *find_output(const DebugReader *reader) {
    const char *output = "";
    for (uint32_t id = 0; id < count_of(reader, RECORD_SEGMENT); id++) {
        const SegmentRecord *record = record_of(reader, RECORD_SEGMENT, id);
        if (!output[0] || (record->oname[0] && strcmp(record->name, "STARTUP") == 0))
            output = record->oname;
    }
    return output;
}

/* What to add to the debug file's offsets. A cart's header is often put on or taken off after the
 * link, as is a PRG's, and hex records leave out any padding before the first segment. */
static int64_t find_shift(const DebugReader *reader, const Image *image, const char *output) {
    bool is_converted = image->kind == IMAGE_RAW && (image->header_size || image->unpacked);
    bool linked_with_header = false;
    const SegmentRecord *first = NULL;
    for (uint32_t id = 0; id < count_of(reader, RECORD_SEGMENT); id++) {
        const SegmentRecord *record = record_of(reader, RECORD_SEGMENT, id);
        linked_with_header |=
            record->ooffs == 0 && record->start == 0 && record->size >= LNX_HEADER_SIZE;
        if (record->ooffs != ABSENT && record->size > 0 && record->start >= image->load &&
            strcmp(record->oname, output) == 0 && (!first || record->ooffs < first->ooffs))
            first = record;
    }
    if (image->kind == IMAGE_CART)
        return (int64_t)image->header_size - (linked_with_header ? LNX_HEADER_SIZE : 0);
    return is_converted && first
               ? (int64_t)image->header_size + first->start - image->load - first->ooffs
               : 0;
}

static uint8_t *copy_bytes(const Image *image, int64_t offset, const Segment *segment) {
    size_t size = segment->end - segment->start;
    const void *bytes =
        offset < 0 ? NULL : g_bytes_get_region(linked_bytes(image), 1, (size_t)offset, size);
    return bytes ? g_memdup2(bytes, size) : NULL;
}

/* Whether the bytes at this offset in the file are loaded at the segment's address. */
static bool starts_in_memory(const Image *image, int64_t offset, const Segment *segment) {
    const uint8_t *file = g_bytes_get_data(linked_bytes(image), NULL);
    for (size_t i = 0; i < image->part_count; i++) {
        const ImagePart *part = &image->parts[i];
        uint32_t within = segment->start - part->address;
        if (within < part->size && part->bytes + within - file == offset)
            return true;
    }
    return false;
}

static bool add_segments(DebugReader *reader, const Image *image, GError **error) {
    const char *output = find_output(reader);
    int64_t shift = image ? find_shift(reader, image, output) : 0;
    size_t total = 0;
    for (uint32_t id = 0; id < count_of(reader, RECORD_SEGMENT); id++) {
        const SegmentRecord *record = record_of(reader, RECORD_SEGMENT, id);
        if (record->start >= MEMORY_SIZE || record->size == 0 || stays_in_file(record, image))
            continue;
        uint32_t size = MIN(record->size, MEMORY_SIZE);
        total += size;
        if (total > MOST_SEGMENT_BYTES)
            return fail(error, "its segments exceed %d MiB, which is the limit",
                        MOST_SEGMENT_BYTES / MIB);
        Segment *segment =
            symbols_add_segment(reader->symbols, record->name, record->start, size, error);
        if (!segment)
            return false;
        reader->segments[id] = segment;
        bool is_stored = record->ooffs != ABSENT && strcmp(record->oname, output) == 0;
        if (image && is_stored && !segment->is_boot) {
            segment->bytes = copy_bytes(image, record->ooffs + shift, segment);
            segment->is_loaded = starts_in_memory(image, record->ooffs + shift, segment);
        }
        AddressRange extent = {segment->start, segment->end};
        g_array_append_val(symbols_origin(reader->symbols)->extents, extent);
    }
    return true;
}

static bool holds_whole_instructions(const uint8_t *lengths, const uint8_t *bytes, uint32_t size) {
    uint32_t at = 0;
    while (at < size)
        at += lengths[bytes[at]];
    return at == size;
}

enum { LONGEST_INSTRUCTION = 3 };

/* NULL if the span is not wholly in a segment that is ever in memory. */
static const Segment *segment_holding(const DebugReader *reader, const SpanRecord *span) {
    const Segment *segment = segment_of(reader, span->seg);
    bool holds = segment && (uint64_t)span->start + span->size <= segment->end - segment->start;
    return holds ? segment : NULL;
}

/* By segment id and offset. A directive such as .byte gives a span with a type, but the line or the
 * macro that it stands in may give the same bytes another with none. */
static GPtrArray *find_data(const DebugReader *reader) {
    GPtrArray *data = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(data, (int)count_of(reader, RECORD_SEGMENT));
    for (uint32_t id = 0; id < count_of(reader, RECORD_SPAN); id++) {
        const SpanRecord *span = record_of(reader, RECORD_SPAN, id);
        const Segment *segment = span->type != ABSENT ? segment_holding(reader, span) : NULL;
        if (segment && !data->pdata[span->seg])
            data->pdata[span->seg] = g_new0(bool, segment->end - segment->start);
        if (segment) /* a short span that overlaps it encloses it, so its start is enough */
            memset((bool *)data->pdata[span->seg] + span->start, true,
                   MIN(span->size, (uint32_t)LONGEST_INSTRUCTION));
    }
    return data;
}

typedef struct {
    size_t seen, wrong;
} Tested;

static bool is_too_often_wrong(Tested tested) {
    enum { FEWEST_WRONG = 4, SHARE_WRONG = 16 };
    return tested.wrong >= FEWEST_WRONG && tested.wrong >= tested.seen / SHARE_WRONG;
}

/* A debug file gives each instruction's length. In the outline, where bytes are known to be code,
 * hardly any may be wrong. Elsewhere a short span may be data that has no type, as from .res, .dbyt
 * or .lobytes. But such a table has entries of one size, whereas other bytes than the file was
 * written for get many instructions of each size wrong. */
static void check_lengths(const DebugReader *reader, const Outline *outline) {
    enum { FEWEST_SURE = 2 };
    g_autofree bool *is_code = g_new0(bool, count_of(reader, RECORD_SEGMENT));
    for (uint32_t id = 0; id < count_of(reader, RECORD_SEGMENT); id++)
        is_code[id] = reader->segments[id] && strstr(reader->segments[id]->name, "CODE");
    g_autoptr(GPtrArray) data = find_data(reader);
    size_t surely_wrong = 0;
    Tested by_size[LONGEST_INSTRUCTION + 1] = {0};
    uint32_t first = MEMORY_SIZE;
    for (uint32_t id = 0; id < count_of(reader, RECORD_SPAN); id++) {
        const SpanRecord *span = record_of(reader, RECORD_SPAN, id);
        const Segment *segment = segment_holding(reader, span);
        if (!segment || span->size == 0 || span->size > LONGEST_INSTRUCTION)
            continue;
        const bool *is_data = data->pdata[span->seg];
        uint32_t address = segment->start + span->start;
        bool is_sure = segment->is_loaded && (outline->marks[address] & OUTLINE_OPCODE);
        if ((is_data && memchr(is_data + span->start, true, span->size)) ||
            !(is_sure || (segment->bytes && is_code[span->seg])))
            continue;
        const uint8_t *bytes = is_sure ? outline->memory + address : segment->bytes + span->start;
        if (span->size > 1 && memcmp(bytes, bytes + 1, span->size - 1) == 0)
            continue; /* the filling of a .res */
        bool is_wrong = !holds_whole_instructions(outline->lengths, bytes, span->size);
        by_size[span->size].seen++;
        by_size[span->size].wrong += is_wrong;
        surely_wrong += is_sure && is_wrong;
        first = is_wrong ? MIN(first, address) : first;
    }
    if (surely_wrong >= FEWEST_SURE ||
        (is_too_often_wrong(by_size[2]) && is_too_often_wrong(by_size[3])))
        origin_condemn(symbols_origin(reader->symbols), "it has other instructions from $%04X on",
                       first);
}

static void prepend_scopes(const DebugReader *reader, uint32_t id, GString *name) {
    const ScopeRecord *scope = record_of(reader, RECORD_SCOPE, id);
    for (int depth = 0; scope && depth < DEEPEST_SCOPE && name->len < LONGEST_NAME; depth++) {
        if (scope->name[0]) {
            g_string_prepend(name, "::");
            g_string_prepend_len(name, scope->name, (gssize)strnlen(scope->name, LONGEST_NAME));
        }
        scope = record_of(reader, RECORD_SCOPE, scope->parent);
    }
}

/* `draw::loop`, or `draw@loop` for a cheap local. */
static void qualify(const DebugReader *reader, const SymbolRecord *record, GString *name) {
    const SymbolRecord *parent = record_of(reader, RECORD_SYMBOL, record->parent);
    g_string_assign(name, record->name);
    if (parent)
        g_string_prepend_len(name, parent->name, (gssize)strnlen(parent->name, LONGEST_NAME));
    prepend_scopes(reader, parent ? parent->scope : record->scope, name);
}

/* What other records say of a symbol. */
typedef struct {
    uint32_t body : 31; /* if it heads a .proc, 1 + the id of that scope */
    uint32_t is_imported : 1;
} SymbolUse;

static SymbolUse *find_uses(const DebugReader *reader) {
    uint32_t count = count_of(reader, RECORD_SYMBOL);
    SymbolUse *uses = g_new0(SymbolUse, count + 1); /* the spare one takes what refers to nothing */
    for (uint32_t id = 0; id < count_of(reader, RECORD_SCOPE); id++) {
        const ScopeRecord *scope = record_of(reader, RECORD_SCOPE, id);
        uses[MIN(scope->sym, count)].body = (id + 1) & INT32_MAX;
    }
    for (uint32_t id = 0; id < count; id++) {
        const SymbolRecord *record = record_of(reader, RECORD_SYMBOL, id);
        uses[MIN(record->exp, count)].is_imported = true;
    }
    return uses;
}

static Rank rank_of(const SymbolRecord *record, const SymbolUse *use, const Segment *segment) {
    bool is_label = record->type == TAG_LABEL;
    if (record->seg == ABSENT)
        return !is_label ? RANK_CONSTANT : use->body ? RANK_FUNCTION : RANK_ALIAS;
    if (!segment || record->val < segment->start || record->val >= segment->end)
        return RANK_CONSTANT;
    if (record->parent != ABSENT)
        return RANK_LOCAL;
    if (use->body)
        return RANK_FUNCTION;
    return !is_label ? RANK_ALIAS : use->is_imported ? RANK_EXPORT : RANK_LABEL;
}

/* The symbol's module, if that came from a library. */
static const ModuleRecord *library_module(const DebugReader *reader, const SymbolRecord *record) {
    const SymbolRecord *parent = record_of(reader, RECORD_SYMBOL, record->parent);
    const ScopeRecord *scope = record_of(reader, RECORD_SCOPE, (parent ? parent : record)->scope);
    const ModuleRecord *module = scope ? record_of(reader, RECORD_MODULE, scope->mod) : NULL;
    return module && module->lib != ABSENT ? module : NULL;
}

/* `queue::run`, so that a library's `run` does not pass for the user's. */
static void prepend_module(const ModuleRecord *module, GString *name) {
    g_string_prepend(name, "::");
    g_string_prepend_len(name, module->name, (gssize)MIN(strcspn(module->name, "."), LONGEST_NAME));
}

/* Most symbols are the constants of a header, again for each module that includes it. */
static bool is_repeat(const DebugReader *reader, GHashTable *constants, const SymbolRecord *record,
                      const SymbolUse *use) {
    if (record->seg != ABSENT || use->is_imported || record->type != TAG_EQUATE)
        return false;
    const SymbolRecord *first = g_hash_table_lookup(constants, record->name);
    if (!first) {
        g_hash_table_insert(constants, (void *)record->name, (void *)record);
        return false;
    }
    const ScopeRecord *a = record_of(reader, RECORD_SCOPE, first->scope);
    const ScopeRecord *b = record_of(reader, RECORD_SCOPE, record->scope);
    return first->val == record->val && a && b && strcmp(a->name, b->name) == 0 &&
           (!library_module(reader, first) || library_module(reader, record));
}

/* Growing by steps would touch twice the memory. */
static void reserve(GArray *array, uint32_t more) {
    g_array_set_size(array, array->len + more);
    g_array_set_size(array, array->len - more);
}

static bool add_symbols(const DebugReader *reader, GError **error) {
    reserve(reader->symbols->symbols, MIN(count_of(reader, RECORD_SYMBOL), MOST_SYMBOLS));
    g_autofree SymbolUse *uses = find_uses(reader);
    g_autoptr(GString) full_name = g_string_new(NULL);
    g_autoptr(GHashTable) constants = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t id = 0; id < count_of(reader, RECORD_SYMBOL); id++) {
        const SymbolRecord *record = record_of(reader, RECORD_SYMBOL, id);
        if (record->val >= MEMORY_SIZE || is_repeat(reader, constants, record, &uses[id]))
            continue;
        qualify(reader, record, full_name);
        const ModuleRecord *owner = uses[id].is_imported ? NULL : library_module(reader, record);
        if (owner && record->seg != ABSENT && record->name[0] != '_' &&
            strcmp(full_name->str, record->name) == 0)
            prepend_module(owner, full_name);
        Symbol symbol = {.name = record->name,
                         .full_name = full_name->str,
                         .address = (uint16_t)record->val,
                         .segment = segment_of(reader, record->seg),
                         .is_private = owner != NULL,
                         .is_export = uses[id].is_imported};
        symbol.rank = rank_of(record, &uses[id], symbol.segment);
        const ScopeRecord *body = record_of(reader, RECORD_SCOPE, uses[id].body - 1U);
        if (symbol.rank == RANK_FUNCTION && body->size <= MEMORY_SIZE)
            symbol.size = body->size;
        if (!symbols_add(reader->symbols, symbol, error))
            return false;
    }
    return true;
}

typedef struct {
    bool is_c, is_generated, has_code;
    uint32_t index; /* into Symbols.files */
} DebugSource;

static bool is_librarys(const DebugReader *reader, const FileRecord *file) {
    for (uint32_t i = 0; i < file->mod.count; i++) {
        const ModuleRecord *module =
            record_of(reader, RECORD_MODULE, debug_list_at(&reader->records, file->mod, i));
        if (module && module->lib == ABSENT)
            return false;
    }
    return true;
}

/* The assembly that the compiler wrote is gone by now, so its lines would lead nowhere. */
static DebugSource *classify_sources(const DebugReader *reader) {
    uint32_t count = count_of(reader, RECORD_FILE);
    DebugSource *sources = g_new0(DebugSource, count + 1); /* the spare one as in find_uses() */
    for (uint32_t id = 0; id < count_of(reader, RECORD_LINE); id++) {
        const LineRecord *line = record_of(reader, RECORD_LINE, id);
        sources[MIN(line->file, count)].is_c |= line->type == LINE_TYPE_C;
        sources[MIN(line->file, count)].has_code = true;
    }
    for (uint32_t id = 0; id < count; id++) {
        const FileRecord *file = record_of(reader, RECORD_FILE, id);
        for (uint32_t i = 0; sources[id].is_c && i < file->mod.count; i++) {
            const ModuleRecord *module =
                record_of(reader, RECORD_MODULE, debug_list_at(&reader->records, file->mod, i));
            if (module && module->file != id)
                sources[MIN(module->file, count)].is_generated = true;
        }
    }
    for (uint32_t id = 0; id < count; id++) {
        const FileRecord *file = record_of(reader, RECORD_FILE, id);
        bool is_users =
            sources[id].has_code && !sources[id].is_generated && !is_librarys(reader, file);
        sources[id].index = sources_add(reader->symbols, (SourceFile){.name = file->name,
                                                                      .size = file->size,
                                                                      .time = file->mtime,
                                                                      .is_users = is_users});
    }
    return sources;
}

/* Of the lines that claim a byte, C beats assembly, which beats a macro's body; then the smallest
 * span wins, and then the last. */
static uint32_t strength_of(const LineRecord *line, uint32_t size) {
    uint32_t tier = line->type == LINE_TYPE_C ? 3 : line->type == LINE_TYPE_MACRO ? 1 : 2;
    return tier * 2 * MEMORY_SIZE - size;
}

typedef struct {
    uint32_t **strengths; /* by segment id and offset: of the best claim so far */
    size_t bytes;         /* claimed in all */
} Claims;

static void claim_span(const DebugReader *reader, Claims *claims, const LineRecord *line,
                       const SpanRecord *span) {
    Segment *segment = span ? segment_of(reader, span->seg) : NULL;
    uint32_t length = segment ? segment->end - segment->start : 0;
    if (!segment || span->start >= length)
        return;
    if (!claims->strengths[span->seg]) {
        segment->lines = g_new0(uint32_t, length);
        claims->strengths[span->seg] = g_new0(uint32_t, length);
    }
    uint32_t *strengths = claims->strengths[span->seg];
    uint32_t size = MIN(span->size, length - span->start), strength = strength_of(line, size);
    claims->bytes += size;
    for (uint32_t offset = span->start; offset < span->start + size; offset++) {
        if (strength >= strengths[offset]) {
            strengths[offset] = strength;
            segment->lines[offset] = reader->symbols->lines->len;
        }
    }
}

static bool add_lines(const DebugReader *reader, GError **error) {
    if (count_of(reader, RECORD_FILE) > MOST_FILES)
        return fail(error, "names more than %d source files, which is the limit", MOST_FILES);
    reserve(reader->symbols->lines, count_of(reader, RECORD_LINE));
    g_autofree DebugSource *sources = classify_sources(reader);
    Claims claims = {g_new0(uint32_t *, count_of(reader, RECORD_SEGMENT)), 0};
    for (uint32_t id = 0; id < count_of(reader, RECORD_LINE); id++) {
        const LineRecord *line = record_of(reader, RECORD_LINE, id);
        if (line->file >= count_of(reader, RECORD_FILE) || line->line == ABSENT ||
            sources[line->file].is_generated)
            continue;
        FileLine place = {sources[line->file].index, line->line};
        g_array_append_val(reader->symbols->lines, place);
        for (uint32_t i = 0; i < line->span.count && claims.bytes <= MOST_SPAN_BYTES; i++)
            claim_span(
                reader, &claims, line,
                record_of(reader, RECORD_SPAN, debug_list_at(&reader->records, line->span, i)));
    }
    for (uint32_t id = 0; id < count_of(reader, RECORD_SEGMENT); id++)
        g_free(claims.strengths[id]);
    g_free(claims.strengths);
    return claims.bytes <= MOST_SPAN_BYTES ||
           fail(error, "its lines span more than %d MiB, which is the limit",
                MOST_SPAN_BYTES / MIB);
}

bool symbols_find_origin(GBytes *debug_file, const char *output, uint16_t *address) {
    g_autoptr(GBytes) text = text_view(debug_file);
    if (!text)
        return false;
    DebugRecords records;
    uint32_t origin = ABSENT;
    bool parsed = debug_records_parse(&records, text, NULL);
    for (uint32_t id = 0; parsed && id < records.of[RECORD_SEGMENT].count; id++) {
        const SegmentRecord *record = debug_record(&records, RECORD_SEGMENT, id);
        if (record->size > 0 && record->ooffs <= record->start && origin == ABSENT &&
            strcmp(record->oname, output) == 0)
            origin = record->start - record->ooffs;
    }
    debug_records_deinit(&records);
    if (origin < MEMORY_SIZE)
        *address = (uint16_t)origin;
    return origin < MEMORY_SIZE;
}

bool debug_file_parse(Symbols *symbols, GBytes *text, const Image *image, GError **error) {
    if (!symbols->has_debug_file)
        g_ptr_array_set_size(symbols->segments, 0);
    symbols->has_debug_file = true;
    Origin *origin = symbols_origin(symbols);
    origin->is_debug_file = origin->is_linkers = origin->tells_constants = true;
    DebugReader reader = {.symbols = symbols};
    bool parsed = debug_records_parse(&reader.records, text, error);
    reader.segments = g_new0(Segment *, count_of(&reader, RECORD_SEGMENT));
    parsed = parsed && add_segments(&reader, image, error) && add_symbols(&reader, error) &&
             add_lines(&reader, error);
    if (parsed && image)
        check_lengths(&reader, symbols_outline(symbols, image));
    g_free(reader.segments);
    debug_records_deinit(&reader.records);
    return parsed;
}
