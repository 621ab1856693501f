/* The JSON that every format shares, against cJSON's own printer. */
#include "cmd/report/quote.h"
#include "tests/support/command.h"

#include <stdlib.h>

static const char SAMPLE[] =
    "{\"counts\":[0,9,10,999999999999999,1e15,1e300,-1,-0.0,0.1,1e-9,2.5],\"none\":null,"
    "\"empty\":[{},[],\"\"],\"a\\\"b\":[true,false,\"\\\\\\t\\u0001<\xC3\xA9\"],"
    "\"deep\":[[{\"a\":{\"b\":[{\"c\":1},{\"d\":2}]}}]]}";

static void assert_printed(const cJSON *value, JsonStyle style, const char *expected) {
    g_autofree char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    quote_json(out, value, style);
    fclose(out);
    assert_string_equal(text, expected);
}

static void layout_and_values_are_the_librarys(G_GNUC_UNUSED void **state) {
    cJSON *list = cJSON_CreateArray();
    for (int i = 0; i < 1000; i++)
        cJSON_AddItemToArray(list, cJSON_Parse(SAMPLE));
    g_autofree char *compact = cJSON_PrintUnformatted(list), *tabbed = cJSON_Print(list);
    assert_printed(list, JSON_COMPACT, compact);
    g_autoptr(GString) indented = g_string_new(NULL);
    for (const char *at = tabbed; *at; at++)
        if (*at == '\t')
            g_string_append(indented, at[-1] == ':' ? " " : "  ");
        else
            g_string_append_c(indented, *at);
    assert_printed(list, JSON_INDENTED, indented->str);
    cJSON_Delete(list);
}

static void strings_stay_text(G_GNUC_UNUSED void **state) {
    cJSON *string = cJSON_CreateString("</\x7F\xE2\x80\xA8\xFF");
    assert_printed(string, JSON_IN_HTML, "\"\\u003c/\\u007f\\u2028\xEF\xBF\xBD\"");
    cJSON_Delete(string);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layout_and_values_are_the_librarys),
        cmocka_unit_test(strings_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
