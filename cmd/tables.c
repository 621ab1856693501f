#include "cmd/tables.h"

#include "cmd/console.h"
#include "cmd/report/quote.h"

#include <string.h>

GArray *tables_open(const Options *command_line, GError **error) {
    static const char *const NAMES[] = {"text", "markdown", "json", "github", NULL};
    g_autoptr(GArray) destinations = destinations_choose(command_line, error);
    for (unsigned i = 0; destinations && i < destinations->len; i++) {
        Destination *destination = &g_array_index(destinations, Destination, i);
        if (!g_strv_contains(NAMES, destination->format->name)) {
            fail(error, "the format %s is for qprof run; choose text, markdown, json or github",
                 destination->format->name);
            return NULL;
        }
        destination->output = output_open(destination->path, error);
        if (!destination->output)
            return NULL;
    }
    return g_steal_pointer(&destinations);
}

bool tables_check(const GArray *destinations, const GPtrArray *inputs, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (unsigned i = 0; i < destinations->len; i++)
        if (g_array_index(destinations, Destination, i).path)
            g_ptr_array_add(paths, (void *)g_array_index(destinations, Destination, i).path);
    return output_check_paths(paths, inputs, error);
}

static void show(FILE *out, const char *format, const cJSON *result, Views views) {
    if (strcmp(format, "json") == 0) {
        quote_json(out, result, JSON_INDENTED);
        fputc('\n', out);
    } else if (strcmp(format, "github") == 0) {
        views.annotate(out, result);
    } else {
        PageStyle terminal = console_has_colour(out) ? PAGE_COLOUR : PAGE_PLAIN;
        g_autoptr(Page) page =
            page_new(out, strcmp(format, "text") == 0 ? terminal : PAGE_MARKDOWN);
        views.lay_out(page, result);
    }
}

bool tables_write(const GArray *destinations, const cJSON *result, Views views, GError **error) {
    for (unsigned i = 0; i < destinations->len; i++) {
        const Destination *destination = &g_array_index(destinations, Destination, i);
        show(output_stream(destination->output), destination->format->name, result, views);
        if (!output_commit(destination->output, error))
            return false;
    }
    return true;
}
