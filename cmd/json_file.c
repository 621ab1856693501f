/* Parses a user's JSON, and says where it goes wrong. */
#include "cmd/json_file.h"

#include "cmd/paths.h"
#include "sim/image/text.h"

#include <string.h>

/* cJSON keeps no positions and has no limits, so the text is first scanned for its values. */
typedef struct {
    const char *at;
    unsigned line;
    int depth;
} Scanner;

static const char *skip_string(const char *quote) {
    const char *at = quote + 1;
    while (*at && *at != '"' && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at == '"');
}

static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\n'; }

static const char *skip_blanks(const char *at) {
    while (is_blank(*at))
        at++;
    return at;
}

/* Moves just past the start of the next value. False at the end of the text. */
static bool scan_value(Scanner *scanner) {
    while (*scanner->at) {
        const char *token = scanner->at++;
        bool opens = *token == '{' || *token == '[', closes = *token == '}' || *token == ']';
        scanner->line += *token == '\n';
        scanner->depth += opens - closes;
        if (is_blank(*token) || closes || *token == ',' || *token == ':')
            continue;
        if (*token != '"') {
            scanner->at += opens ? 0 : strcspn(scanner->at, " \t\n,:[]{}\"");
            return true;
        }
        scanner->at = skip_string(token);
        if (*skip_blanks(scanner->at) != ':')
            return true;
    }
    return false;
}

static bool check_limits(const char *text, const char *name, GError **error) {
    Scanner scanner = {text, 1, 0};
    for (size_t count = 1; scan_value(&scanner); count++) {
        if (scanner.depth > JSON_DEEPEST)
            return fail(error, "%s:%u: nested more than %d deep, which is the limit", name,
                        scanner.line, JSON_DEEPEST);
        if (count > JSON_MOST_VALUES)
            return fail(error, "%s: has more than %d values, which is the limit", name,
                        JSON_MOST_VALUES);
    }
    return true;
}

static void note_lines(Scanner *scanner, const cJSON *value, GHashTable *lines) {
    scan_value(scanner);
    g_hash_table_insert(lines, (void *)value, GUINT_TO_POINTER(scanner->line));
    for (const cJSON *child = value->child; child; child = child->next)
        note_lines(scanner, child, lines);
}

/* cJSON stops on the offending character, or one past it where it wanted a key. */
static const char *explain(const char *text, const char *stop) {
    const char *before = stop > text ? stop - 1 : stop;
    if (*stop == '/' || *stop == '#' || *before == '/' || *before == '#')
        return "JSON has no comments";
    if (*stop == '\'' || *before == '\'' || (*stop & 0x80))
        return "strings need straight double quotes";
    if (*stop == '\\')
        return "write a backslash as \\\\, or use / in paths";
    if (*stop == ']' || *before == '}')
        return "look for a comma too many";
    if (*stop == '$' || *stop == 'x')
        return "put a hexadecimal address in quotes";
    return *stop ? "look for a missing comma, colon or quote" : "the file ends too soon";
}

static void fail_syntax(const char *text, const char *stop, const char *name, GError **error) {
    unsigned line = 1, column = 1;
    for (const char *at = text; at < stop; at++) {
        line += *at == '\n';
        column = *at == '\n' ? 1 : column + ((*at & 0xC0) != 0x80);
    }
    fail(error, "%s:%u:%u: not valid JSON: %s", name, line, column, explain(text, stop));
}

cJSON *json_file_parse(const char *text, const char *name, GHashTable *lines, GError **error) {
    if (!*skip_blanks(text)) {
        fail(error, "%s: is empty", name);
        return NULL;
    }
    if (!check_limits(text, name, error))
        return NULL;
    const char *stop = text;
    cJSON *root = cJSON_ParseWithOpts(text, &stop, true);
    if (!root)
        fail_syntax(text, stop, name, error);
    else if (lines)
        note_lines(&(Scanner){text, 1, 0}, root, lines);
    return root;
}

bool json_file_recognise(const char *path) {
    if (path_has_extension(path, ".json"))
        return true;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    g_autofree char *text = text_decode(file_read_start(path, KIB), path, NULL);
    return text && g_regex_match_simple("^\\s*\\{\\s*\"", text, 0, 0);
}

cJSON *json_file_read(const char *path, size_t limit, GError **error) {
    g_autofree char *text = text_read(path, limit, error);
    return text ? json_file_parse(text, path, NULL, error) : NULL;
}
