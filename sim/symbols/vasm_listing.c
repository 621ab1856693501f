/* The listing that vasm writes with -L: its symbols, and in the usual wide format the source lines
 * and the bytes that each gave. */
#include "sim/symbols/symbol_table.h"
#include "sim/symbols/words.h"

#include <string.h>

typedef struct {
    Symbols *symbols;
    const Outline *outline; /* NULL without an image */
    GPtrArray *sections;    /* Segment, by vasm's number; NULL for an empty one */
    GHashTable *files;      /* name to 1 + its index in Symbols.files */
    uint32_t file;          /* likewise, of the one being listed; 0 for none */
    uint32_t line;          /* as in Segment.lines: the last one that was no macro's */
} VasmListing;

bool vasm_listing_recognise(const char *text) {
    text += strspn(text, " \t\r\n");
    return g_str_has_prefix(text, "Sections:") || g_str_has_prefix(text, "F00:0001 ");
}

/* `00: "org0001:1000" (1000-1024)`, where an end of 0 is the end of memory. */
static bool parse_section(VasmListing *listing, char *line, GError **error) {
    char *open = strrchr(line, '('), *dash = open ? strchr(open, '-') : NULL;
    uint64_t start = 0, end = 0;
    if (dash)
        *dash = dash[1 + strcspn(dash + 1, ")")] = '\0';
    if (!dash || !word_to_hex(open + 1, &start) || !word_to_hex(dash + 1, &end))
        return fail(error, "expected a section's number, name and addresses");
    end = end == 0 && start > 0 ? MEMORY_SIZE : MIN(end, MEMORY_SIZE);
    Segment *segment = NULL;
    if (start < end && !(segment = symbols_add_segment(listing->symbols, "", (uint32_t)start,
                                                       (uint32_t)(end - start), error)))
        return false;
    g_ptr_array_add(listing->sections, segment);
    return true;
}

static bool open_source(VasmListing *listing, char *name, GError **error) {
    name[strcspn(name, "\"")] = '\0';
    listing->file = GPOINTER_TO_UINT(g_hash_table_lookup(listing->files, name));
    if (listing->file)
        return true;
    if (listing->symbols->files->len >= MOST_FILES)
        return fail(error, "names more than %d source files, which is the limit", MOST_FILES);
    listing->file = 1 + sources_add(listing->symbols, (SourceFile){.name = name, .is_users = true});
    g_hash_table_insert(listing->files, name, GUINT_TO_POINTER(listing->file));
    return true;
}

/* `     8: loop: jsr work`. The lines of a macro or a repeat have a letter in place of the colon.
 */
static void take_source_line(VasmListing *listing, char *text) {
    text += strspn(text, " \t");
    char *colon = text + strspn(text, "0123456789");
    uint64_t number = 0;
    if (*colon != ':' || !listing->file)
        return;
    *colon = '\0';
    if (!text_to_digits(text, 10, &number) || number > UINT32_MAX)
        return;
    FileLine place = {listing->file - 1, (uint32_t)number};
    g_array_append_val(listing->symbols->lines, place);
    listing->line = listing->symbols->lines->len;
    SourceFile *file = &g_array_index(listing->symbols->files, SourceFile, place.file);
    if (g_strstrip(colon + 1)[0] && place.line > file->sample_line) {
        file->sample_line = place.line;
        file->sample = colon + 1;
    }
}

/* `00:1002 200D10` */
static void take_bytes(VasmListing *listing, char *text) {
    LineWords words = words_split(g_strdelimit(text, ":", ' '));
    uint64_t section = 0, address = 0, opcode = 0;
    if (words.count != 3 || !word_to_hex(words.at[0], &section) ||
        !word_to_hex(words.at[1], &address) || section >= listing->sections->len)
        return;
    Segment *segment = listing->sections->pdata[section];
    if (!segment || address < segment->start || address >= segment->end)
        return;
    if (!segment->lines)
        segment->lines = g_new0(uint32_t, segment->end - segment->start);
    for (uint64_t at = address; at < MIN(address + strlen(words.at[2]) / 2, segment->end); at++)
        segment->lines[at - segment->start] = listing->line;
    const Outline *outline = listing->outline;
    words.at[2][strnlen(words.at[2], 2)] = '\0';
    if (outline && (outline->marks[address] & OUTLINE_OPCODE) &&
        word_to_hex(words.at[2], &opcode) && opcode != outline->memory[address])
        origin_condemn(symbols_origin(listing->symbols), "it has another instruction at $%04X",
                       (unsigned)address);
}

static bool parse_code(VasmListing *listing, char *line, G_GNUC_UNUSED GError **error) {
    bool has_bytes = strnlen(line, 4) == 4 && line[2] == ':' && g_ascii_isxdigit(line[3]);
    char *source = has_bytes ? strchr(line, '\t') : line;
    if (has_bytes && source)
        *source++ = '\0';
    if (source)
        take_source_line(listing, source);
    if (has_bytes)
        take_bytes(listing, line);
    return true;
}

static bool add_symbol(VasmListing *listing, const char *name, const char *digits, bool is_label,
                       GError **error) {
    uint64_t value = 0;
    if (!word_to_hex(digits, &value) || value >= MEMORY_SIZE)
        return true;
    Symbol symbol = {
        .name = name, .address = (uint16_t)value, .rank = is_label ? RANK_LABEL : RANK_CONSTANT};
    return symbols_add(listing->symbols, symbol, error);
}

/* `work A:100D`. In place of the A stands a section's number, or E or S for a constant. */
static bool parse_symbol(VasmListing *listing, char *line, GError **error) {
    LineWords words = words_split(line);
    char *colon = words.count >= 2 ? strchr(words.at[1], ':') : NULL;
    return !colon || add_symbol(listing, words.at[0], colon + 1,
                                colon - words.at[1] > 1 || words.at[1][0] == 'A', error);
}

/* `work EXPR(4109=0x100d) ABS` or `work LAB (0x100d) sec=text`, in the old format. */
static bool parse_old_symbol(VasmListing *listing, char *line, GError **error) {
    bool is_label = strstr(line, " ABS") || strstr(line, " LAB ");
    char *digits = strstr(line, "0x"), *blank = strchr(line, ' ');
    if (!blank || !digits || digits < blank || strstr(line, " INTERNAL") ||
        !(g_str_has_prefix(blank, " EXPR(") || g_str_has_prefix(blank, " LAB ")))
        return true;
    digits[strcspn(digits, ")")] = *blank = '\0';
    return add_symbol(listing, line, digits + strlen("0x"), is_label, error);
}

/* The samples point into the text, which is about to go. */
static void keep_samples(const VasmListing *listing, uint32_t first_file) {
    for (uint32_t i = first_file; i < listing->symbols->files->len; i++) {
        SourceFile *file = &g_array_index(listing->symbols->files, SourceFile, i);
        file->sample = file->sample ? symbols_intern(listing->symbols, file->sample) : NULL;
    }
}

bool vasm_listing_parse(Symbols *symbols, char *text, const Image *image, GError **error) {
    g_autoptr(GPtrArray) sections = g_ptr_array_new();
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    VasmListing listing = {
        symbols, image ? symbols_outline(symbols, image) : NULL, sections, files, 0, 0};
    bool (*parse)(VasmListing *, char *, GError **) = NULL;
    uint32_t first_file = symbols->files->len;
    bool parsed = true, is_wide = text[strspn(text, " \t\r\n")] == 'S';
    unsigned number = 0;
    symbols_origin(symbols)->tells_constants = true;
    for (char *line = NULL; parsed && (line = text_next_line(&text));) {
        number++;
        if (strcmp(line, "Sections:") == 0) {
            parse = is_wide ? parse_section : NULL;
        } else if (g_str_has_prefix(line, "Source: \"")) {
            parse = parse_code;
            parsed = open_source(&listing, line + strlen("Source: \""), error);
        } else if (strcmp(line, "Symbols by name:") == 0 || strcmp(line, "Symbols:") == 0) {
            parse = strchr(line, ' ') ? parse_symbol : parse_old_symbol;
        } else if (strcmp(line, "Symbols by value:") == 0) {
            parse = NULL;
        } else if (parse && line[0]) {
            parsed = parse(&listing, line, error);
        }
    }
    keep_samples(&listing, first_file);
    if (!parsed)
        g_prefix_error(error, "line %u: ", number);
    return parsed;
}
