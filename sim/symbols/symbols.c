/* From addresses to names, and back. */
#include "sim/symbols/symbol_table.h"

#include "sim/nearest.h"

#include <string.h>

/* How far a name reaches when no segment says where its code ends. */
enum { LONGEST_REACH = 1024 };

static const Symbol *symbol_at(const Symbols *symbols, uint32_t index) {
    return &g_array_index(symbols->symbols, Symbol, index);
}

/* The index of the first symbol at or after an address. */
static uint32_t first_from(const Symbols *symbols, uint32_t address) {
    uint32_t low = 0, high = symbols->symbols->len;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (symbol_at(symbols, middle)->address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const char *shown_name(const Symbol *symbol) {
    return symbol->name_is_shared || symbol->rank == RANK_LOCAL ? symbol->full_name : symbol->name;
}

static bool names_code_in(const Symbols *symbols, const Symbol *symbol, const Segment *segment) {
    if (symbol->rank == RANK_CONSTANT)
        return false;
    return symbol->home == segment ||
           (!symbol->segment && !overlays_contest(symbols, symbol->address));
}

static const Symbol *best_at(const Symbols *symbols, uint16_t address, Overlay overlay) {
    const Segment *segment = overlays_segment(symbols, address, overlay);
    for (uint32_t i = first_from(symbols, address);
         i < symbols->symbols->len && symbol_at(symbols, i)->address == address; i++)
        if (names_code_in(symbols, symbol_at(symbols, i), segment))
            return symbol_at(symbols, i);
    return NULL;
}

const char *symbols_name(const Symbols *symbols, uint16_t address, Overlay overlay) {
    const Symbol *symbol = best_at(symbols, address, overlay);
    return symbol ? shown_name(symbol) : NULL;
}

bool symbols_is_function(const Symbols *symbols, uint16_t address, Overlay overlay) {
    const Symbol *symbol = best_at(symbols, address, overlay);
    if (!symbol || (symbol->home && symbol->home->is_data))
        return false;
    return symbol->rank == RANK_FUNCTION || (symbol->rank == RANK_EXPORT && !symbol->in_function);
}

GArray *symbols_functions(const Symbols *symbols) {
    GArray *addresses = g_array_new(false, false, sizeof(uint16_t));
    uint32_t next = 0;
    for (unsigned i = 0; i < symbols->symbols->len; i++) {
        const Symbol *symbol = symbol_at(symbols, i);
        if (symbol->address >= next && symbol->rank >= RANK_EXPORT &&
            symbols_is_function(symbols, symbol->address,
                                symbol->home ? symbol->home->overlay : NO_OVERLAY)) {
            g_array_append_val(addresses, symbol->address);
            next = symbol->address + 1U;
        }
    }
    return addresses;
}

/* The function that holds an address, or else the last label before it. */
static const Symbol *preceding(const Symbols *symbols, uint16_t address, const Segment *segment) {
    uint32_t floor = segment ? segment->start : address - MIN(address, (uint32_t)LONGEST_REACH);
    const Symbol *label = NULL;
    for (uint32_t i = first_from(symbols, address);
         i-- > 0 && symbol_at(symbols, i)->address >= floor;) {
        const Symbol *symbol = symbol_at(symbols, i);
        if (symbol->rank <= RANK_LOCAL || symbol->home != segment)
            continue;
        bool is_routine =
            symbol->rank == RANK_FUNCTION || (symbol->rank == RANK_EXPORT && symbol->is_private);
        if (is_routine && address < symbol->address + symbol->size)
            return symbol;
        if (symbol->in_function)
            continue;
        if (symbol->size > 0 || (label && label->address != symbol->address))
            break;
        label = symbol;
    }
    return label;
}

/* The last of the label's local labels up to an address, or else the label's own address. */
static uint16_t last_local(const Symbols *symbols, const Symbol *label, uint16_t address) {
    for (uint32_t i = first_from(symbols, address); i-- > 0 && symbol_at(symbols, i) != label;)
        if (symbol_at(symbols, i)->rank == RANK_LOCAL && symbol_at(symbols, i)->home == label->home)
            return symbol_at(symbols, i)->address;
    return label->address;
}

/* A label file leaves out static and private routines, and the label before one has nothing to do
 * with it. Where there are source lines, every routine has its label. */
static bool is_unrelated(const Symbols *symbols, const Symbol *label, uint16_t address) {
    const Segment *home = label->home;
    if (!symbols->outline || label->size > 0 || label->rank == RANK_MODULE ||
        (home && (home->is_data || (home->bytes && !home->is_loaded))))
        return false;
    if (home && home->lines && home->lines[address - home->start])
        return false;
    if (home && home->lines && label->address >= home->start &&
        home->lines[label->address - home->start])
        return true;
    return outline_parts_routines(symbols->outline, last_local(symbols, label, address), address);
}

/* The symbol that an address is named after, or NULL. */
static const Symbol *namesake(const Symbols *symbols, uint16_t address, Overlay overlay) {
    const Symbol *symbol = best_at(symbols, address, overlay);
    if (symbol)
        return symbol;
    symbol = preceding(symbols, address, overlays_segment(symbols, address, overlay));
    return symbol && !is_unrelated(symbols, symbol, address) ? symbol : NULL;
}

uint16_t symbols_label_of(const Symbols *symbols, uint16_t address, Overlay overlay) {
    const Symbol *symbol = namesake(symbols, address, overlay);
    return symbol ? symbol->address : address;
}

char *symbols_describe(const Symbols *symbols, uint16_t address, Overlay overlay) {
    const Symbol *symbol = namesake(symbols, address, overlay);
    if (!symbol)
        return g_strdup_printf("$%04X", address);
    if (symbol->address == address)
        return g_strdup(shown_name(symbol));
    return g_strdup_printf("%s+%d", shown_name(symbol), address - symbol->address);
}

/* How well a symbol answers to a name: 0 is not at all. The user's symbols beat a library's private
 * ones, and then labels beat constants. After that a full name beats a C name without its
 * underscore, which beats a name without its scope. */
static int fit(const Symbol *symbol, const char *name) {
    int standing = 8 * !symbol->is_private + 4 * (symbol->rank != RANK_CONSTANT);
    if (g_str_has_prefix(name, "::"))
        return strcmp(symbol->full_name, name + strlen("::")) == 0 ? standing + 3 : 0;
    /* A private symbol's full name has gained its module's. */
    if (strcmp(symbol->full_name, name) == 0 ||
        (symbol->is_private && strcmp(symbol->name, name) == 0))
        return standing + 3;
    if (symbol->full_name[0] == '_' && strcmp(symbol->full_name + 1, name) == 0)
        return standing + 2;
    return strcmp(symbol->name, name) == 0 ? standing + 1 : 0;
}

static Place place_of(const Symbol *symbol) {
    bool in_overlay = symbol->home && !symbol->home->is_data;
    return (Place){.address = symbol->address,
                   .overlay = in_overlay ? symbol->home->overlay : NO_OVERLAY};
}

void symbols_set_excuse(Symbols *symbols, const char *excuse) {
    symbols->excuse = symbols_intern(symbols, excuse);
}

bool symbols_are_partial(const Symbols *symbols) { return symbols->excuse != NULL; }

static bool fail_unknown(const Symbols *symbols, const char *name, GError **error) {
    if (symbols->excuse)
        return fail(error, "'%s' needs symbols, but %s", name, symbols->excuse);
    if (strspn(name, "0123456789ABCDEFabcdef") == 4 && strlen(name) == 4)
        return fail(error, "no symbol is named '%s'; for an address write 0x%s", name, name);
    if (!symbols_come_from_files(symbols))
        return fail(error,
                    "'%s' needs symbols, and none were found; link with -Ln or --dbgfile, and put "
                    "that file beside the program or give it to --symbols",
                    name);
    Nearest nearest = {.word = name};
    for (unsigned i = 0; error && i < symbols->symbols->len; i++)
        nearest_consider(&nearest, shown_name(symbol_at(symbols, i)));
    return fail(error, "no symbol is named '%s'%s", name, nearest_hint(&nearest));
}

static char *tell_apart(const Symbol *symbol) {
    bool in_overlay = symbol->home && symbol->home->overlay != NO_OVERLAY;
    return g_strdup_printf("%s%s%s at $%04X", in_overlay ? symbol->home->name : "",
                           in_overlay ? ":" : "", symbol->full_name, symbol->address);
}

static bool is_in_segment(const Symbol *symbol, const char *segment) {
    return !segment || (symbol->home && strcmp(symbol->home->name, segment) == 0);
}

/* A label file does not tell the user's labels, which beat a C name, from a library's private ones,
 * which do not. */
static bool check_c_twin(const Symbols *symbols, const Symbol *label, const char *name,
                         const char *segment, GError **error) {
    if (!label->is_unexported || symbols->has_debug_file || strcmp(label->name, name) != 0)
        return true;
    for (const GSList *link = symbols_named(symbols, name); link; link = link->next) {
        const Symbol *twin = link->data;
        if (twin->name[0] == '_' && strcmp(twin->name + 1, name) == 0 &&
            twin->rank != RANK_CONSTANT && twin->address != label->address &&
            is_in_segment(twin, segment))
            return fail(error,
                        "'%s' could be the C name _%s at $%04X or the label %s at $%04X, and a "
                        "label file does not say whether that one is a library's; write _%s or "
                        "::%s, or link with --dbgfile",
                        name, name, twin->address, name, label->address, name, name);
    }
    return true;
}

static bool find_name(const Symbols *symbols, char *name, Place *place, GError **error) {
    const char *segment = NULL;
    char *colon = strchr(name, ':');
    if (colon && colon[1] != ':') {
        *colon = '\0';
        segment = name;
        name = colon + 1;
    }
    const Symbol *found = NULL, *rival = NULL;
    int best = 1;
    const char *plain = name + (g_str_has_prefix(name, "::") ? strlen("::") : 0);
    for (const GSList *link = symbols_named(symbols, plain); link; link = link->next) {
        const Symbol *symbol = link->data;
        int score = is_in_segment(symbol, segment) ? fit(symbol, name) : 0;
        if (score > best || (score == best && !found)) {
            found = symbol;
            rival = NULL;
            best = score;
        } else if (score == best && (symbol->address != found->address ||
                                     place_of(symbol).overlay != place_of(found).overlay)) {
            rival = symbol;
        }
    }
    if (!found)
        return segment ? fail(error, "no segment '%s' has a symbol '%s'", segment, name)
                       : fail_unknown(symbols, name, error);
    if (!check_c_twin(symbols, found, name, segment, error))
        return false;
    *place = place_of(found);
    if (!rival)
        return true;
    g_autofree char *one = tell_apart(found), *other = tell_apart(rival);
    return fail(error, "'%s' could be %s or %s; give the full name or the address", name, one,
                other);
}

static bool parse_address(const char *text, Place *place, GError **error) {
    uint64_t address = 0;
    bool is_padded_decimal = text[0] == '0' && g_ascii_isdigit(text[1]);
    if (is_padded_decimal || !text_to_number(text, &address))
        return fail(error, "'%s' is no address; write one like 0x1234 or '$1234'", text);
    if (address >= MEMORY_SIZE)
        return fail(error, "%s is past $FFFF", text);
    *place = (Place){.address = (uint16_t)address};
    return true;
}

/* Cuts off the number that follows a mark, if the mark is there. One before a colon is part of a
 * file's name. */
static bool take_suffix(char *text, char mark, uint64_t *number) {
    char *suffix = strrchr(text, mark);
    if (!suffix || strchr(suffix, ':'))
        return true;
    *suffix++ = '\0';
    return text_to_number(g_strstrip(suffix), number) && (mark != '#' || *number > 0);
}

static bool find_base(const Symbols *symbols, char *text, Place *place, GError **error) {
    uint64_t line = 0;
    char *colon = strrchr(text, ':');
    if (colon && text_to_digits(colon + 1, 10, &line)) {
        *colon = '\0';
        return sources_find_line(symbols, text, line, place, error);
    }
    bool is_number = text[0] == '$' || g_ascii_isdigit(text[0]);
    return is_number ? parse_address(text, place, error) : find_name(symbols, text, place, error);
}

bool symbols_resolve(const Symbols *symbols, const char *text, Place *place, GError **error) {
    g_autofree char *base = g_strdup(text);
    uint64_t hit = 0, offset = 0;
    if (!take_suffix(base, '#', &hit))
        return fail(error, "'%s': after # comes which hit is meant, counting from 1", text);
    if (!take_suffix(base, '+', &offset))
        return fail(error, "'%s': after + comes a number of bytes", text);
    if (!g_strstrip(base)[0])
        return fail(error, "the address is empty; in a shell, quote '$1234' or write 0x1234");
    if (!find_base(symbols, base, place, error))
        return false;
    if (offset >= (uint64_t)MEMORY_SIZE - place->address)
        return fail(error, "'%s' is past $FFFF", text);
    place->address = (uint16_t)(place->address + offset);
    place->hit = hit;
    return true;
}
