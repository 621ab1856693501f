/* The table of output formats, and the life of a writer. */
#include "cmd/report/formats.h"
#include "sim/nearest.h"

#include <string.h>

/* The first pattern that matches a file's name decides, so `*.json` comes after its special cases.
 */
const Format FORMATS[] = {
    {"text", "*.txt", "the summary, for a terminal", .write = text_write},
    {"markdown", "*.md *.markdown", "the summary, for a pull request", .write = markdown_write},
    {"html", "*.html *.htm", "one page with a timeline, a flame graph and the source",
     .pictures = true, .closeups = true, .listens = true, .open = html_open, .write = html_write,
     .close = html_close},
    {"listing", "*.lst *.listing", "source or disassembly, with counts and cycles",
     .write = listing_write},
    {"steps", "*.steps", "every instruction, with registers, ticks and the display line",
     .steps = true, .write = steps_write},
    {"trace", "*.trace *.trace.json trace.json *.perfetto.json", "a timeline for Perfetto",
     .listens = true, .open = trace_open, .write = trace_write, .close = trace_close},
    {"callgrind", "*.callgrind callgrind.out*", "the call graph, for KCachegrind",
     .write = callgrind_write},
    {"folded", "*.folded", "call stacks, for flame graph tools", .write = folded_write},
    {"junit", "*.xml *.junit", "a test case for each budget", .write = junit_write},
    {"github", NULL, "GitHub Actions annotations for broken budgets and hazards",
     .write = github_write},
    {"bencher", "*.bencher.json", "costs, in version 0 of the Bencher Metric Format",
     .write = bencher_write},
    {"benchmark-action", NULL, "costs, for github-action-benchmark",
     .write = benchmark_action_write},
    {"baseline", "*.baseline.json", "what compare needs, small enough to commit",
     .write = baseline_write},
    {"json", "*.json", "every figure", .write = json_write},
    {"sheet", "*.sheet.png", "screens from all through the run, with frame numbers", .binary = true,
     .pictures = true, .snapshots = true, .needs_screen = true, .write = sheet_write},
    {"overdraw", "*.overdraw.png overdraw.png",
     "how often Suzy wrote each pixel of the worst picture", .binary = true, .needs_screen = true,
     .write = overdraw_write},
    {"png", "*.png", "the screen at the end", .binary = true, .pictures = true,
     .needs_screen = true, .write = screen_write},
    {"wav", "*.wav", "the sound, from power-on", .binary = true, .needs_sound = true,
     .open = wav_open, .write = wav_write, .close = wav_close},
    {"ram", "*.ram *.bin", "the 64 KiB of memory at the end", .binary = true, .write = ram_write},
    {0},
};

static char *list_formats(void) {
    GString *names = g_string_new(NULL);
    for (const Format *format = FORMATS; format->name; format++)
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", format->name);
    return g_string_free(names, false);
}

const Format *format_by_name(const char *name, GError **error) {
    Nearest nearest = {.word = name};
    for (const Format *format = FORMATS; format->name; format++) {
        if (g_ascii_strcasecmp(name, format->name) == 0)
            return format;
        nearest_consider(&nearest, format->name);
    }
    g_autofree char *names = list_formats();
    fail(error, "unknown format '%s'; the formats are %s%s", name, names, nearest_hint(&nearest));
    return NULL;
}

const Format *format_by_path(const char *path, GError **error) {
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *name = g_ascii_strdown(base, -1);
    for (const Format *format = FORMATS; format->name; format++) {
        g_auto(GStrv) patterns = g_strsplit(format->patterns ? format->patterns : "", " ", -1);
        for (char **pattern = patterns; *pattern; pattern++)
            if (g_pattern_match_simple(*pattern, name))
                return format;
    }
    g_autofree char *names = list_formats();
    fail(error, "%s: the extension names no format; write FORMAT:%s, with one of %s", path, path,
         names);
    return NULL;
}

Writer *writer_new(const Format *format, FILE *out, WriterOptions options) {
    Writer *writer = g_new(Writer, 1);
    *writer = (Writer){.format = format, .out = out, .options = options};
    if (format->open)
        format->open(writer);
    return writer;
}

bool writer_write(Writer *writer, const Report *report, GError **error) {
    return writer->format->write(writer, report, error);
}

void writer_free(Writer *writer) {
    if (writer && writer->format->close)
        writer->format->close(writer);
    g_free(writer);
}
