/* Collects symbols from files, merges them and indexes them by address. */
#include "sim/symbols/symbol_table.h"

#include "sim/order.h"

#include <string.h>

static void free_segment(void *pointer) {
    Segment *segment = pointer;
    g_free(segment->bytes);
    g_free(segment->lines);
    g_free(segment);
}

static void free_origin(void *pointer) {
    Origin *origin = pointer;
    g_free(origin->name);
    g_free(origin->misfit);
    g_array_unref(origin->extents);
    g_free(origin);
}

Symbols *symbols_new(void) {
    Symbols *symbols = g_new0(Symbols, 1);
    symbols->strings = g_string_chunk_new(16 * KIB);
    symbols->segments = g_ptr_array_new_with_free_func(free_segment);
    symbols->symbols = g_array_new(false, false, sizeof(Symbol));
    symbols->files = g_array_new(false, false, sizeof(SourceFile));
    symbols->lines = g_array_new(false, false, sizeof(FileLine));
    symbols->folders = g_ptr_array_new_with_free_func(g_free);
    symbols->origins = g_ptr_array_new_with_free_func(free_origin);
    symbols->neighbourhoods = g_ptr_array_new_with_free_func(g_free);
    symbols->names = g_hash_table_new(g_str_hash, g_str_equal);
    return symbols;
}

void symbols_free(Symbols *symbols) {
    if (!symbols)
        return;
    g_string_chunk_free(symbols->strings);
    g_ptr_array_unref(symbols->segments);
    g_array_unref(symbols->symbols);
    g_array_unref(symbols->files);
    g_array_unref(symbols->lines);
    g_ptr_array_unref(symbols->folders);
    g_ptr_array_unref(symbols->origins);
    g_ptr_array_unref(symbols->neighbourhoods);
    g_free(symbols->outline);
    g_free(symbols->source_root);
    g_free(symbols->tenancies);
    g_hash_table_unref(symbols->names);
    g_free(symbols->links);
    g_free(symbols);
}

bool symbols_come_from_files(const Symbols *symbols) {
    for (unsigned i = 0; i < symbols->origins->len; i++)
        if (((const Origin *)symbols->origins->pdata[i])->count > 0)
            return true;
    return false;
}

Origin *symbols_origin(const Symbols *symbols) {
    return symbols->origins->pdata[symbols->origins->len - 1];
}

const Outline *symbols_outline(Symbols *symbols, const Image *image) {
    if (!symbols->outline)
        symbols->outline = outline_new(image);
    return symbols->outline;
}

const char *symbols_intern(Symbols *symbols, const char *text) {
    return g_string_chunk_insert_const(symbols->strings, text);
}

/* Whether a name is made up by the compiler, the linker or a macro. */
static bool is_generated(const char *name) {
    size_t length = strlen(name);
    bool numbered = length == 5 && strchr("LMS", name[0]) && g_ascii_isdigit(name[1]) &&
                    strspn(name + 2, "0123456789ABCDEF") == 3;
    return numbered || (g_str_has_prefix(name, "__") && g_str_has_suffix(name, "__")) ||
           g_str_has_prefix(name, "LOCAL-MACRO") || g_str_has_prefix(name, ".");
}

bool symbols_add(Symbols *symbols, Symbol symbol, GError **error) {
    if (symbols->symbols->len >= MOST_SYMBOLS)
        return fail(error, "has more than %d symbols, which is the limit", MOST_SYMBOLS);
    if (strlen(symbol.name) > LONGEST_NAME)
        return fail(error, "a name is longer than %d bytes, which is the limit", LONGEST_NAME);
    if (!symbol.name[0])
        return true;
    if (is_generated(symbol.name))
        symbol.rank = RANK_CONSTANT;
    bool is_qualified = symbol.full_name && strcmp(symbol.full_name, symbol.name) != 0;
    symbol.name = symbols_intern(symbols, symbol.name);
    symbol.full_name = is_qualified ? symbols_intern(symbols, symbol.full_name) : symbol.name;
    g_array_append_val(symbols->symbols, symbol);
    return true;
}

Segment *symbols_add_segment(Symbols *symbols, const char *name, uint32_t start, uint32_t size,
                             GError **error) {
    if (symbols->segments->len >= MOST_SEGMENTS) {
        fail(error, "has more than %d segments, which is the limit", MOST_SEGMENTS);
        return NULL;
    }
    Segment *segment = g_new0(Segment, 1);
    segment->name = symbols_intern(symbols, name);
    segment->start = start;
    segment->end = MIN(start + size, MEMORY_SIZE);
    segment->is_data = strstr(name, "RODATA") || strstr(name, "BSS") || strstr(name, "ZP") ||
                       strcmp(name, "ZEROPAGE") == 0;
    segment->is_boot = strcmp(name, "BOOTLDR") == 0;
    g_ptr_array_add(symbols->segments, segment);
    return segment;
}

/* A counting sort by one byte of the address, which otherwise keeps the order. */
static void sort_by_byte(const Symbol *from, Symbol *to, unsigned count, unsigned shift) {
    unsigned places[UINT8_MAX + 1] = {0};
    for (unsigned i = 0; i < count; i++)
        places[(uint8_t)(from[i].address >> shift)]++;
    for (unsigned byte = 1; byte <= UINT8_MAX; byte++)
        places[byte] += places[byte - 1];
    for (unsigned i = count; i-- > 0;)
        to[--places[(uint8_t)(from[i].address >> shift)]] = from[i];
}

static void sort_by_address(GArray *all) {
    g_autofree Symbol *spare = g_new(Symbol, all->len);
    sort_by_byte((Symbol *)all->data, spare, all->len, 0);
    sort_by_byte(spare, (Symbol *)all->data, all->len, 8);
}

static void sort_within_addresses(GArray *all, GCompareDataFunc compare) {
    Symbol *symbols = (Symbol *)all->data;
    for (unsigned start = 0, end = 0; start < all->len; start = end) {
        while (end < all->len && symbols[end].address == symbols[start].address)
            end++;
        if (end - start > 1)
            g_qsort_with_data(symbols + start, (int)(end - start), sizeof(Symbol), compare, NULL);
    }
}

/* Brings together what several files say of one symbol, the fullest account first. */
static int compare_identity(const void *left, const void *right, G_GNUC_UNUSED void *data) {
    const Symbol *a = left, *b = right;
    if (a->name != b->name)
        return strcmp(a->name, b->name);
    if (!a->segment != !b->segment)
        return a->segment ? -1 : 1;
    return a->listed != b->listed ? COMPARE(a->listed, b->listed) : COMPARE(b->rank, a->rank);
}

static void merge_duplicates(GArray *all) {
    sort_within_addresses(all, compare_identity);
    unsigned kept = 0;
    for (unsigned i = 0; i < all->len; i++) {
        Symbol next = g_array_index(all, Symbol, i);
        Symbol *last = kept ? &g_array_index(all, Symbol, kept - 1) : NULL;
        if (!last || last->address != next.address || last->name != next.name || next.segment)
            g_array_index(all, Symbol, kept++) = next;
        else if (!next.listed && next.rank > last->rank && last->name == last->full_name)
            last->rank = next.rank;
    }
    g_array_set_size(all, kept);
}

bool symbol_is_shouted(const char *name) {
    while (*name && !g_ascii_islower(*name))
        name++;
    return !*name;
}

static int compare_merit(const void *left, const void *right, G_GNUC_UNUSED void *data) {
    const Symbol *a = left, *b = right;
    if (a->rank != b->rank)
        return COMPARE(b->rank, a->rank);
    if (symbol_is_shouted(a->name) != symbol_is_shouted(b->name))
        return symbol_is_shouted(a->name) ? 1 : -1;
    size_t a_marks = strspn(a->name, "_"), b_marks = strspn(b->name, "_");
    return a_marks != b_marks ? COMPARE(a_marks, b_marks) : strcmp(a->full_name, b->full_name);
}

/* A label that the debug file lacks is an export of a library built without debug information.
 * With no debug file, the label file's own order tells its exports. */
static void place(const Symbols *symbols, Symbol *symbol) {
    if (symbol->listed && symbol->rank == RANK_LABEL &&
        (symbols->has_debug_file || symbol->is_export))
        symbol->rank = RANK_EXPORT;
    symbol->home = symbol->segment;
    if (!symbol->home && symbol->rank != RANK_CONSTANT)
        symbol->home = overlays_segment(symbols, symbol->address, NO_OVERLAY);
}

/* A C name is filed with the same name without the underscore. */
static const char *key_of(const char *name) { return name + strspn(name, "_"); }

const GSList *symbols_named(const Symbols *symbols, const char *name) {
    return g_hash_table_lookup(symbols->names, key_of(name));
}

static void file_under(Symbols *symbols, const char *name, Symbol *symbol, GSList *link) {
    *link = (GSList){symbol, (GSList *)symbols_named(symbols, name)};
    g_hash_table_insert(symbols->names, (void *)key_of(name), link);
}

static void index_names(Symbols *symbols) {
    g_hash_table_remove_all(symbols->names);
    GSList *link = symbols->links = g_renew(GSList, symbols->links, 2 * symbols->symbols->len);
    for (unsigned i = symbols->symbols->len; i-- > 0;) {
        Symbol *symbol = &g_array_index(symbols->symbols, Symbol, i);
        file_under(symbols, symbol->name, symbol, link++);
        if (symbol->full_name != symbol->name)
            file_under(symbols, symbol->full_name, symbol, link++);
    }
}

static void mark_shared_names(const Symbols *symbols) {
    for (unsigned i = 0; i < symbols->symbols->len; i++) {
        Symbol *symbol = &g_array_index(symbols->symbols, Symbol, i);
        const GSList *link = symbols_named(symbols, symbol->name);
        while (link && (link->data == symbol || ((Symbol *)link->data)->name != symbol->name))
            link = link->next;
        symbol->name_is_shared = link != NULL;
    }
}

static void mark_inner_labels(const Symbols *symbols) {
    g_autofree uint32_t *function_end =
        g_new0(uint32_t, symbols->segments->len + 1); /* by overlay */
    for (unsigned i = 0; i < symbols->symbols->len; i++) {
        Symbol *symbol = &g_array_index(symbols->symbols, Symbol, i);
        uint32_t *end = &function_end[symbol->home ? symbol->home->overlay : NO_OVERLAY];
        symbol->in_function = symbol->address < *end;
        if (symbol->rank == RANK_FUNCTION)
            *end = MAX(*end, symbol->address + symbol->size);
    }
}

void symbols_index(Symbols *symbols) {
    GArray *all = symbols->symbols;
    overlays_index(symbols);
    sort_by_address(all);
    merge_duplicates(all);
    for (unsigned i = 0; i < all->len; i++)
        place(symbols, &g_array_index(all, Symbol, i));
    sort_within_addresses(all, compare_merit);
    index_names(symbols);
    mark_shared_names(symbols);
    mark_inner_labels(symbols);
}
