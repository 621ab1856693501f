/* Sends the result of `compare` or `sweep` to each of its destinations. */
#include "cmd/tables.h"

#include "cmd/console.h"
#include "cmd/report/figures.h"
#include "cmd/report/github.h"
#include "cmd/report/quote.h"

#include <string.h>

GArray *tables_open(const Options *command_line, bool has_html, GError **error) {
    const char *const names[] = {"text", "markdown", "json", "github", has_html ? "html" : NULL,
                                 NULL};
    g_autoptr(GArray) destinations = destinations_choose(command_line, error);
    for (unsigned i = 0; destinations && i < destinations->len; i++) {
        Destination *destination = &g_array_index(destinations, Destination, i);
        if (!g_strv_contains(names, destination->format->name)) {
            fail(error, "this command has no format %s; choose text, markdown, %sjson or github",
                 destination->format->name, has_html ? "html, " : "");
            return NULL;
        }
        destination->output = output_open(destination->path, error);
        if (!destination->output)
            return NULL;
    }
    return g_steal_pointer(&destinations);
}

bool tables_check(const GArray *destinations, const GPtrArray *inputs, GError **error) {
    g_autoptr(GPtrArray) paths = destinations_paths(destinations);
    return output_check_paths(paths, inputs, error);
}

typedef struct {
    const cJSON *result;
    Views views;
} Showing;

static bool show(const Destination *destination, const void *context,
                 G_GNUC_UNUSED GError **error) {
    const Showing *showing = context;
    const char *format = destination->format->name;
    FILE *out = output_stream(destination->output);
    if (strcmp(format, "json") == 0) {
        quote_json(out, showing->result, JSON_INDENTED);
        fputc('\n', out);
    } else if (strcmp(format, "github") == 0) {
        g_autoptr(cJSON) located = github_relocate(showing->result, showing->views.paths);
        showing->views.annotate(out, located);
    } else if (strcmp(format, "html") == 0) {
        showing->views.write_html(out, showing->result, showing->views.context);
    } else {
        PageStyle terminal = console_has_colour(out) ? PAGE_COLOUR : PAGE_PLAIN;
        g_autoptr(Page) page =
            page_new(out, strcmp(format, "text") == 0 ? terminal : PAGE_MARKDOWN);
        showing->views.lay_out(page, showing->result);
    }
    return true;
}

bool tables_write(const GArray *destinations, const cJSON *result, Views views, GError **error) {
    return destinations_write(destinations, show, &(Showing){result, views}, error);
}
