/* Works out from -o and -f which format goes to which file. */
#include "cmd/destinations.h"

#include <string.h>
#include <unistd.h>

static void clear_destination(void *pointer) {
    Destination *destination = pointer;
    g_clear_pointer(&destination->writer, writer_free);
    g_clear_pointer(&destination->output, output_free);
}

static bool add_file(GArray *destinations, const char *text, GError **error) {
    g_autofree char *format = NULL;
    Destination destination = {.path = option_split_output(text, &format)};
    if (!destination.path[0] || strcmp(destination.path, "-") == 0)
        return fail(error, "-o %s: name a file; -f chooses the format on standard output", text);
    destination.format =
        format ? format_by_name(format, error) : format_by_path(destination.path, error);
    g_array_append_val(destinations, destination);
    return destination.format != NULL;
}

static bool choose_destinations(const Options *options, GArray *destinations, GError **error) {
    for (const char *const *text = option_list(options, OPTION_OUTPUT); *text; text++)
        if (!add_file(destinations, *text, error))
            return false;
    bool is_terminal = isatty(STDOUT_FILENO);
    const char *name = option_text(options, OPTION_FORMAT);
    if (!name)
        name = is_terminal || destinations->len > 0 ? "text" : "json";
    Destination standard = {.format = format_by_name(name, error)};
    if (!standard.format)
        return false;
    g_array_append_val(destinations, standard);
    return !(standard.format->binary && is_terminal) ||
           fail(error, "-f %s is not for a terminal; write it to a file with -o", name);
}

GArray *destinations_choose(const Options *options, GError **error) {
    g_autoptr(GArray) destinations = g_array_new(false, false, sizeof(Destination));
    g_array_set_clear_func(destinations, clear_destination);
    return choose_destinations(options, destinations, error) ? g_steal_pointer(&destinations)
                                                             : NULL;
}

GPtrArray *destinations_paths(const GArray *destinations) {
    GPtrArray *paths = g_ptr_array_new();
    for (unsigned i = 0; i + 1 < destinations->len; i++)
        g_ptr_array_add(paths, (void *)g_array_index(destinations, Destination, i).path);
    return paths;
}

bool destinations_show_text(const GArray *destinations) {
    return g_str_equal(g_array_index(destinations, Destination, destinations->len - 1).format->name,
                       "text");
}

bool destinations_write(const GArray *destinations,
                        bool (*write)(const Destination *, const void *context, GError **),
                        const void *context, GError **error) {
    const Destination *all = (const Destination *)destinations->data;
    unsigned files = destinations->len - 1;
    for (unsigned i = 0; i < files; i++)
        if (!write(&all[i], context, error) || !output_flush(all[i].output, error))
            return false;
    for (unsigned i = 0; i < files; i++)
        if (!output_commit(all[i].output, error))
            return false;
    return write(&all[files], context, error) && output_commit(all[files].output, error);
}
