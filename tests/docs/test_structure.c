/* Holds the sources to the architecture's rule that no files call each other in a circle. A part is
 * a source file together with its header. */
#include "tests/support/command.h"

#include <glob.h>
#include <string.h>

typedef struct {
    char *name;
    GString *code;
    bool is_open, is_done; /* in the search */
} Part;

/* A function that other files can call: one that is not static, or is in a header. */
static const char *const definition = "^(?!.*static )\\w[^;=(){}]*?\\b(\\w+)\\([^;{}]*\\) \\{";
static const char *const inline_definition = "^static[^;=(){}]*?\\b(\\w+)\\([^;{}]*\\) \\{";

static void part_free(void *pointer) {
    Part *part = pointer;
    g_free(part->name);
    g_string_free(part->code, true);
    g_free(part);
}

static GPtrArray *find_all(const char *pattern, const char *text) {
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(found, g_match_info_fetch(match, 1));
    return found;
}

typedef struct {
    GHashTable *parts, *owners; /* Part, by its name and by each of its functions */
} Sources;

static void add_file(Sources *sources, const char *path, const char *text) {
    g_autofree char *name = g_strndup(path, strlen(path) - strlen(".c"));
    Part *part = g_hash_table_lookup(sources->parts, name);
    if (!part) {
        part = g_memdup2(&(Part){.name = g_strdup(name), .code = g_string_new(NULL)}, sizeof *part);
        g_hash_table_insert(sources->parts, part->name, part);
    }
    /* Comments, strings and the declarations of functions call nothing. */
    g_autoptr(GRegex) idle = g_regex_new("/\\*(?s:.*?)\\*/|\"(\\\\.|[^\"\\n])*\"|^\\w[^;={}]*\\);",
                                         G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *code = g_regex_replace_literal(idle, text, -1, 0, "", 0, NULL);
    g_string_append(part->code, code);
    g_autoptr(GPtrArray) functions =
        find_all(g_str_has_suffix(path, ".h") ? inline_definition : definition, code);
    for (guint i = 0; i < functions->len; i++)
        g_hash_table_insert(sources->owners, g_strdup(functions->pdata[i]), part);
}

/* Returns the calls that lead from a part back to an open one, or NULL. */
static char *search_from(const Sources *sources, Part *part) {
    if (part->is_open || part->is_done)
        return part->is_open ? g_strdup(part->name) : NULL;
    part->is_open = true;
    g_autoptr(GPtrArray) calls = find_all("(?<![.>\\w])(\\w+)\\(", part->code->str);
    for (guint i = 0; i < calls->len; i++) {
        Part *owner = g_hash_table_lookup(sources->owners, calls->pdata[i]);
        g_autofree char *rest = owner && owner != part ? search_from(sources, owner) : NULL;
        if (rest)
            return g_strdup_printf("%s calls %s() in %s", part->name, (char *)calls->pdata[i],
                                   rest);
    }
    part->is_open = false;
    part->is_done = true;
    return NULL;
}

static Sources sources_new(void) {
    return (Sources){g_hash_table_new_full(g_str_hash, g_str_equal, NULL, part_free),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

/* Frees the sources. */
static char *find_circle(Sources *sources) {
    char *circle = NULL;
    g_autoptr(GList) parts = g_hash_table_get_values(sources->parts);
    for (const GList *item = parts; item && !circle; item = item->next)
        circle = search_from(sources, item->data);
    g_hash_table_unref(sources->owners);
    g_hash_table_unref(sources->parts);
    return circle;
}

static void a_circle_through_a_header_is_found(void **state) {
    (void)state;
    Sources sources = sources_new();
    add_file(&sources, "one.c", "void first(void) { second(); }\n");
    add_file(&sources, "two.h", "static inline void second(void) { third(); }\n");
    add_file(&sources, "three.c", "int *third(int a,\n           int b) {\n    first();\n}\n");
    g_autofree char *circle = find_circle(&sources);
    assert_non_null(circle);
    assert_contains(circle, "three calls first() in one");
}

static void the_core_has_no_circle(void **state) {
    (void)state;
    Sources sources = sources_new();
    glob_t files;
    assert_int_equal(glob("sim/{cpu,waits,analysis,analysis/*}/*.[ch]", GLOB_BRACE, NULL, &files),
                     0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        g_autofree char *text = NULL;
        assert_true(g_file_get_contents(files.gl_pathv[i], &text, NULL, NULL));
        add_file(&sources, files.gl_pathv[i], text);
    }
    globfree(&files);
    assert_true(g_hash_table_contains(sources.owners, "analysis_run"));
    g_autofree char *circle = find_circle(&sources);
    if (circle)
        fail_msg("%s", circle);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_circle_through_a_header_is_found),
        cmocka_unit_test(the_core_has_no_circle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
