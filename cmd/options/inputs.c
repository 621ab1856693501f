/* Tells programs, sources, profiles and workloads apart among the INPUTs. */
#include "cmd/options/inputs.h"

#include "cmd/home.h"
#include "cmd/json_file.h"
#include "cmd/options/profile.h"
#include "sim/nearest.h"

#include <string.h>

static const char default_workload[] = "oids";

char *inputs_side_file(const char *program, const char *extension) {
    g_autofree char *capitals = g_ascii_strup(extension, -1);
    char *candidates[] = {path_with_extension(program, extension),
                          path_with_extension(program, capitals),
                          g_strconcat(program, extension, NULL)};
    char *found = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
        if (!found && strcmp(candidates[i], program) != 0 &&
            g_file_test(candidates[i], G_FILE_TEST_IS_REGULAR))
            found = g_steal_pointer(&candidates[i]);
        g_free(candidates[i]);
    }
    return found;
}

static bool is_name(const char *word) {
    return !strpbrk(word, "./") && !g_file_test(word, G_FILE_TEST_IS_REGULAR);
}

static char *find_named_profile(const char *name, GError **error) {
    char *path = home_profile(name);
    if (path)
        return path;
    g_auto(GStrv) names = home_profiles();
    Nearest nearest = {.word = name};
    for (char **known = names; *known; known++)
        nearest_consider(&nearest, *known);
    const char *hint = nearest_hint(&nearest);
    fail(error, "%s: %s, and no workload has this name%s", name,
         g_file_test(name, G_FILE_TEST_IS_DIR) ? "is a folder" : "no such file",
         hint[0] ? hint : "; see qprof list");
    return NULL;
}

static char *locate_profile(const char *word, GError **error) {
    return is_name(word) ? find_named_profile(word, error) : g_strdup(word);
}

Options *inputs_read_profile(const char *word, GError **error) {
    g_autofree char *path = locate_profile(word, error);
    return path ? profile_read(path, error) : NULL;
}

static bool set_profile(Options *options, const char *word, GError **error) {
    if (option_given(options, OPTION_PROFILE))
        return fail(error, "%s: only one profile can apply, and %s is one already", word,
                    option_text(options, OPTION_PROFILE));
    g_autofree char *path = locate_profile(word, error);
    return path && options_set(options, OPTION_PROFILE, path, NULL, error);
}

/* Leaves the program's files in OPTION_PROGRAM, and the path of any profile in OPTION_PROFILE. */
static bool sort_inputs(Options *given, const char *named, const char *const *inputs,
                        GError **error) {
    options_unset(given, OPTION_PROGRAM);
    options_unset(given, OPTION_PROFILE);
    if (named && !set_profile(given, named, error))
        return false;
    for (; *inputs; inputs++) {
        bool is_profile = is_name(*inputs) || json_file_recognise(*inputs);
        if (!(is_profile ? set_profile(given, *inputs, error)
                         : options_set(given, OPTION_PROGRAM, *inputs, NULL, error)))
            return false;
    }
    const char *program = option_text(given, OPTION_PROGRAM);
    if (option_given(given, OPTION_PROFILE))
        return true;
    if (!program) {
        g_autofree char *name = g_strconcat("profiles/", default_workload, ".json", NULL);
        g_autofree char *path = home_path(name);
        return set_profile(given, path, error);
    }
    g_autofree char *beside =
        option_given(given, OPTION_NO_SIDE_FILES) ? NULL : inputs_side_file(program, ".qprof.json");
    return !beside || set_profile(given, beside, error);
}

Options *inputs_resolve(const Options *command_line, const char *const *inputs, GError **error) {
    g_autoptr(Options) given = options_copy(command_line);
    if (!sort_inputs(given, option_text(command_line, OPTION_PROFILE),
                     inputs ? inputs : option_list(command_line, OPTION_PROGRAM), error))
        return NULL;
    const char *path = option_text(given, OPTION_PROFILE);
    if (!path)
        return g_steal_pointer(&given);
    g_autoptr(Options) options = profile_read(path, error);
    if (!options)
        return NULL;
    options_override(options, given);
    if (!option_given(options, OPTION_PROGRAM)) {
        fail(error, "%s: names no \"program\"; add that key, or name the program as well", path);
        return NULL;
    }
    return g_steal_pointer(&options);
}
