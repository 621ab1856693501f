/* Command lines, with a zero byte after each word. */
#include "cmd/options/arguments.h"
#include "tests/fuzz/harness.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, "command");
    for (char *word = text->str; word < text->str + size; word += strlen(word) + 1)
        g_ptr_array_add(words, word);
    g_ptr_array_add(words, NULL);
    options_free(arguments_parse(1 << size % 4, (int)words->len - 1, (char **)words->pdata, NULL));
    return 0;
}
