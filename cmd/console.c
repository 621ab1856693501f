/* Writes messages, the simulated program's output and progress to standard error. */
#include "cmd/console.h"

#include "cmd/cleanup.h"

#include <string.h>
#include <unistd.h>

static bool is_capable_terminal(FILE *stream) {
    return isatty(fileno(stream)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bool console_has_colour(FILE *stream) {
    const char *no_colour = g_getenv("NO_COLOR");
    return is_capable_terminal(stream) && !(no_colour && no_colour[0]);
}

Console console_start(void) {
    return (Console){.is_terminal = is_capable_terminal(stderr),
                     .next_progress = g_get_monotonic_time() + G_USEC_PER_SEC};
}

static void erase_progress(Console *console) {
    if (console->shows_progress)
        fputs("\r\033[K", stderr);
    console->shows_progress = false;
}

static void escape_partial(Console *console, GString *shown) {
    for (size_t i = 0; i < console->partial_size; i++)
        g_string_append_printf(shown, "\\x%02X", (unsigned char)console->partial[i]);
    console->partial_size = 0;
}

static void show_byte(Console *console, char byte, GString *shown) {
    bool ends_pair = console->after_return && byte == '\n';
    console->after_return = byte == '\r';
    if ((byte & 0xC0) != 0x80)
        escape_partial(console, shown);
    if (ends_pair)
        return;
    if (console->after_return)
        byte = '\n';
    console->partial[console->partial_size++] = byte;
    gunichar letter =
        byte ? g_utf8_get_char_validated(console->partial, (gssize)console->partial_size) : 0;
    if (letter == (gunichar)-2 && console->partial_size < sizeof console->partial)
        return;
    if (letter == '\n' || letter == '\t' ||
        (g_unichar_validate(letter) && g_unichar_isprint(letter))) {
        g_string_append_len(shown, console->partial, (gssize)console->partial_size);
        console->partial_size = 0;
    }
    escape_partial(console, shown);
}

static void show(Console *console, const GString *shown) {
    if (shown->len == 0)
        return;
    erase_progress(console);
    fputs(shown->str, stderr);
    console->in_line = shown->str[shown->len - 1] != '\n';
}

void console_print(void *console, const char *text, size_t size) {
    g_autoptr(GString) shown = g_string_sized_new(size);
    for (size_t i = 0; i < size; i++)
        show_byte(console, text[i], shown);
    show(console, shown);
}

bool console_progress(void *context, double share, Time now) {
    Console *console = context;
    if (console->is_terminal && !console->in_line &&
        g_get_monotonic_time() >= console->next_progress) {
        fprintf(stderr, "\r%3.0f%%  ", 100 * share);
        if (now.cycles)
            fprintf(stderr, "%.0f million cycles  ", (double)now.cycles / 1e6);
        fputs("(Ctrl-C reports the run so far)\033[K", stderr);
        console->shows_progress = true;
        console->next_progress = g_get_monotonic_time() + G_USEC_PER_SEC / 10;
    }
    return !cleanup_interrupted();
}

void console_finish(Console *console) {
    g_autoptr(GString) shown = g_string_new(NULL);
    escape_partial(console, shown);
    if (shown->len > 0 || console->in_line)
        g_string_append_c(shown, '\n');
    show(console, shown);
    erase_progress(console);
}

void console_lines(const char *text) {
    Console console = {0};
    console_print(&console, text, strlen(text));
    console_finish(&console);
}

void console_message(const char *format, ...) {
    g_autoptr(GString) message = g_string_new("qprof: ");
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(message, format, arguments);
    va_end(arguments);
    console_lines(message->str);
}
