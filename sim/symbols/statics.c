/* Names the static locals of C routines.
 *
 * cc65 writes no name for one into the debug file, but only a label such as `_work::L0004`. It
 * numbers these in the order of their declarations, so the names can be read from the source. */
#include "sim/symbols/symbol_table.h"

#include <string.h>

static bool is_static_local(const Symbol *symbol) {
    return symbol->rank == RANK_CONSTANT && symbol->segment && symbol->full_name[0] == '_' &&
           symbol->full_name != symbol->name && !strstr(symbol->segment->name, "CODE") &&
           g_regex_match_simple("^[LM][0-9A-F]{4}$", symbol->name, 0, 0);
}

/* The static local that holds an address, or NULL. */
static const Symbol *static_at(const Symbols *symbols, uint16_t address) {
    const Segment *segment = overlays_segment(symbols, address, NO_OVERLAY);
    for (guint i = symbols->symbols->len; segment && i-- > 0;) {
        const Symbol *symbol = &g_array_index(symbols->symbols, Symbol, i);
        if (symbol->address > address || symbol->segment != segment)
            continue;
        if (is_static_local(symbol))
            return symbol;
        if (symbol->rank != RANK_CONSTANT)
            break;
    }
    return NULL;
}

/* Replaces each match in a text, which it frees. */
static char *replace_all(char *text, const char *pattern, const char *by) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    char *result = text ? g_regex_replace_literal(regex, text, -1, 0, by, 0, NULL) : NULL;
    g_free(text);
    return result;
}

/* The statements of a routine, without comments, quotations, initial values or anything in
 * brackets. NULL if its source is not to be had. */
static char *read_body(const Symbols *symbols, const char *routine) {
    Place place;
    if (!symbols_resolve(symbols, routine, &place, NULL))
        return NULL;
    SourceLine line = symbols_line(symbols, place.address, place.overlay);
    g_autofree char *path = line.file ? symbols_source_path(symbols, line) : NULL;
    g_autofree char *text = NULL;
    if (!path || !g_file_get_contents(path, &text, NULL, NULL))
        return NULL;
    text = replace_all(text, "/\\*.*?\\*/|(//|#)[^\\n]*|\"(\\\\.|[^\"])*+\"|'(\\\\.|[^'])*+'", " ");
    g_autofree char *name = g_regex_escape_string(routine + strlen("_"), -1);
    g_autofree char *pattern =
        g_strdup_printf("\\b%s\\s*(\\((?:[^()]++|(?1))*\\))\\s*(\\{(?:[^{}]++|(?2))*\\})", name);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!text || !g_regex_match(regex, text, 0, &match))
        return NULL;
    char *body = replace_all(g_match_info_fetch(match, 2), "(\\((?:[^()]++|(?1))*\\))", "()");
    return replace_all(body, "\\[[^]]*\\]|=\\s*(\\{(?:[^{}]++|(?1))*\\})|=[^,;]*", "");
}

/* The names that a routine declares static; or all of its locals, as with --static-locals. A
 * declaration is a statement that holds two words with nothing but stars between them. */
static GPtrArray *declared_names(const char *body, bool all) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) declaration = g_regex_new(
        "(?<=[{};])\\s*(?!(?:return|else|do|goto|case|typedef|extern)\\b)(?:\\w+[\\s*]+)+"
        "(\\w+(?:\\s*,[\\s*]*\\w+)*)\\s*(?=;)",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(declaration, body, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *whole = g_match_info_fetch(match, 0);
        g_autofree char *list = replace_all(g_match_info_fetch(match, 1), "[\\s*]", "");
        g_auto(GStrv) words = g_strsplit(list, ",", -1);
        bool is_static = all || g_regex_match_simple("\\bstatic\\b", whole, G_REGEX_RAW, 0);
        for (size_t i = 0; is_static && words[i]; i++)
            g_ptr_array_add(names, g_strdup(words[i]));
    }
    return names;
}

/* Unless the source declares just as many as there are labels, the label has to do. */
static char *name_static(const Symbols *symbols, const Symbol *local) {
    size_t scope_length = strlen(local->full_name) - strlen(local->name);
    unsigned count = 0, place = 0;
    for (guint i = 0; i < symbols->symbols->len; i++) {
        const Symbol *other = &g_array_index(symbols->symbols, Symbol, i);
        if (strncmp(other->full_name, local->full_name, scope_length) == 0 &&
            is_static_local(other)) {
            count++;
            place += strcmp(other->name, local->name) < 0;
        }
    }
    g_autofree char *routine = g_strndup(local->full_name, scope_length - strlen("::"));
    g_autofree char *body = read_body(symbols, routine);
    for (unsigned all = 0; body && all < 2; all++) {
        g_autoptr(GPtrArray) names = declared_names(body, all);
        if (names->len == count)
            return g_strdup_printf("%s::%s", routine, (char *)names->pdata[place]);
    }
    return g_strdup(local->full_name);
}

char *symbols_describe_cell(const Symbols *symbols, uint16_t address) {
    const Symbol *local = static_at(symbols, address);
    if (!local || symbols_name(symbols, address, NO_OVERLAY))
        return symbols_describe(symbols, address, NO_OVERLAY);
    g_autofree char *name = name_static(symbols, local);
    return address == local->address ? g_steal_pointer(&name)
                                     : g_strdup_printf("%s+%d", name, address - local->address);
}
