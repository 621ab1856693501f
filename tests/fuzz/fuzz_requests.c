/* What a user asks of a real cart with symbols, which $FUZZ_GAME names less its extension. Each
 * line up to the first empty one is an option's name and its value, and the rest is the input
 * script. */
#include "tests/fuzz/harness.h"

#include <string.h>

static void ask(Options *options, const char *line) {
    static const OptionId ASKED[] = {
        OPTION_ZONE,      OPTION_WATCH, OPTION_FROM,           OPTION_UNTIL,     OPTION_TASK,
        OPTION_SCHEDULER, OPTION_IDLE,  OPTION_CURRENT_THREAD, OPTION_FRAME_END, OPTION_FRAME_RATE,
        OPTION_PICTURES,  OPTION_SEED,  OPTION_BUDGET};
    g_auto(GStrv) words = g_strsplit(line, " ", 2);
    for (size_t i = 0; i < G_N_ELEMENTS(ASKED) && words[0] && words[1]; i++)
        if (g_str_equal(words[0], OPTIONS[ASKED[i]].name))
            options_set(options, ASKED[i], words[1], NULL, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static GBytes *cart;
    const char *game = g_getenv("FUZZ_GAME");
    g_autofree char *path = g_strconcat(game, ".lnx", NULL);
    cart = cart ? cart : file_read(path, IMAGE_LIMIT, NULL);
    g_assert_nonnull(cart);

    g_autoptr(Options) options = options_new();
    g_autofree char *text = g_strndup((const char *)data, size);
    char *script = strstr(text, "\n\n");
    if (script) {
        harness_set_file(options, OPTION_INPUT, script, strlen(script));
        *script = '\0';
    }
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        ask(options, *line);
    harness_set(options, OPTION_SYMBOLS, "%s.dbg", game);
    harness_set(options, OPTION_SECONDS, "0.1");
    harness_run(options, g_bytes_get_data(cart, NULL), g_bytes_get_size(cart), (unsigned)size);
    return 0;
}
