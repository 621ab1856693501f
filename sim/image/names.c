/* Finds symbols by name, for a script may name one on each of its lines. */
#include "sim/image/symbol_table.h"

/* A C name shares its bucket with the same name without the underscore. */
static uint32_t *bucket_of(const NameIndex *index, const char *name) {
    while (*name == '_')
        name++;
    return &index->buckets[g_str_hash(name) % index->bucket_count];
}

static void add_link(NameIndex *index, const char *name, uint32_t symbol) {
    uint32_t *bucket = bucket_of(index, name);
    index->links[++index->link_count] = (NameLink){symbol, *bucket};
    *bucket = index->link_count;
}

void names_index(Symbols *symbols) {
    NameIndex *index = &symbols->names;
    uint32_t count = symbols->symbols->len;
    names_clear(index);
    index->bucket_count = count | 1;
    index->buckets = g_new0(uint32_t, index->bucket_count);
    index->links = g_new(NameLink, 2 * count + 1);
    for (uint32_t i = count; i-- > 0;) {
        const Symbol *symbol = &g_array_index(symbols->symbols, Symbol, i);
        add_link(index, symbol->name, i);
        if (symbol->full_name != symbol->name)
            add_link(index, symbol->full_name, i);
    }
}

void names_clear(NameIndex *index) {
    g_free(index->buckets);
    g_free(index->links);
    *index = (NameIndex){0};
}

uint32_t names_start(const Symbols *symbols, const char *name) {
    return symbols->names.buckets ? *bucket_of(&symbols->names, name) : 0;
}

const Symbol *names_next(const Symbols *symbols, uint32_t *cursor) {
    if (!*cursor)
        return NULL;
    NameLink link = symbols->names.links[*cursor];
    *cursor = link.next;
    return &g_array_index(symbols->symbols, Symbol, link.symbol);
}
