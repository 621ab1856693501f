/* Parses the command line into options. */
#include "cmd/options/arguments.h"

#include "cmd/paths.h"
#include "sim/nearest.h"

#include <getopt.h>
#include <string.h>

enum { PLAIN_WORD = 1, FIRST_LONG = 256 };

typedef struct {
    Command command;
    const char *command_name;
    struct option longs[OPTION_COUNT];
    char shorts[3 * OPTION_COUNT];
} ArgumentParser;

static void describe_to_getopt(ArgumentParser *parser) {
    struct option *next = parser->longs;
    char *letter = g_stpcpy(parser->shorts, "-:");
    for (OptionId id = OPTION_PROGRAM + 1; id < OPTION_COUNT; id++) {
        const Option *option = &OPTIONS[id];
        int has_value = option->kind == VALUE_NONE ? no_argument : required_argument;
        *next++ = (struct option){option->name, has_value, NULL, FIRST_LONG + (int)id};
        if (!option->letter)
            continue;
        *letter++ = option->letter[0];
        /* As with cc65, -O stands alone or has its letters attached. */
        letter = g_stpcpy(letter, id == OPTION_OPTIMIZE ? "::" : has_value ? ":" : "");
    }
}

static OptionId id_of(int code) {
    if (code >= FIRST_LONG)
        return (OptionId)(code - FIRST_LONG);
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (OPTIONS[id].letter && OPTIONS[id].letter[0] == code)
            return id;
    return OPTION_COUNT;
}

static bool fail_unknown(const ArgumentParser *parser, const char *word, GError **error) {
    g_autofree char *typed = g_strndup(word, strcspn(word, "="));
    g_autofree char *doubled = g_strconcat("--", typed + strspn(typed, "-"), NULL);
    Nearest nearest = {.word = doubled};
    for (OptionId id = 0; id < OPTION_COUNT && strlen(typed) > 2; id++) {
        g_autofree char *flag = g_strconcat("--", OPTIONS[id].name, NULL);
        if (OPTIONS[id].commands & parser->command)
            nearest_consider(&nearest, flag);
    }
    if (nearest_hint(&nearest)[0])
        return fail(error, "unknown option '%s'%s", typed, nearest_hint(&nearest));
    return fail(error, "unknown option '%s'; see qprof %s --help", typed, parser->command_name);
}

/* getopt takes any unique prefix, which a later option could turn into something else; and it
 * reads `-frames` as `-f rames`. */
static bool is_spelt_out(const char *word, OptionId id) {
    if (word[1] == '-')
        return strcspn(word + 2, "=") == strlen(OPTIONS[id].name);
    for (OptionId other = OPTION_PROGRAM + 1; other < OPTION_COUNT; other++)
        if (strcmp(word + 1, OPTIONS[other].name) == 0)
            return false;
    return true;
}

static bool take_option(const ArgumentParser *parser, Options *options, int code, const char *word,
                        GError **error) {
    if (code == PLAIN_WORD)
        return options_set(options, OPTION_PROGRAM, optarg, NULL, error);
    OptionId id = id_of(code == '?' || code == ':' ? optopt : code);
    if (id == OPTION_COUNT || !is_spelt_out(word, id))
        return fail_unknown(parser, word, error);
    const Option *option = &OPTIONS[id];
    if (!(option->commands & parser->command))
        return fail(error, "qprof %s has no option --%s; see qprof %s --help", parser->command_name,
                    option->name, parser->command_name);
    if (code == ':')
        return fail(error, "%s needs a value: %s %s", word, word, option->argument);
    if (code == '?')
        return fail(error, "--%s takes no value", option->name);
    if (strcmp(word, "-Cl") == 0) /* as cl65 reads it */
        return options_set(options, OPTION_STATIC_LOCALS, "true", NULL, error);
    const char *bare = id == OPTION_OPTIMIZE ? "basic" : "true";
    return options_set(options, id, optarg ? optarg : bare, NULL, error);
}

Options *arguments_parse(Command command, int argc, char **argv, GError **error) {
    ArgumentParser parser = {.command = command, .command_name = argv[0]};
    describe_to_getopt(&parser);
    g_autoptr(Options) options = options_new();
    opterr = 0;
    optind = 0;
    for (;;) {
        const char *word = argv[MAX(optind, 1)];
        int code = getopt_long(argc, argv, parser.shorts, parser.longs, NULL);
        if (code == -1)
            break;
        if (!take_option(&parser, options, code, word, error))
            return NULL;
    }
    for (; optind < argc; optind++)
        if (!options_set(options, OPTION_PROGRAM, argv[optind], NULL, error))
            return NULL;
    return g_steal_pointer(&options);
}

void arguments_describe(Command command, FILE *out) {
    const char *heading = NULL;
    for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
        heading = option->heading ? option->heading : heading;
        if (!(option->commands & command))
            continue;
        if (heading)
            fprintf(out, "\n%s:\n", heading);
        heading = NULL;
        g_autoptr(GString) usage = g_string_new(NULL);
        if (option->letter)
            g_string_append_printf(usage, "-%s, ", option->letter);
        g_string_append_printf(usage, "--%s %s", option->name,
                               option->argument ? option->argument : "");
        fprintf(out, "  %-25s %s\n", usage->str, option->summary);
    }
}

static void add_word(GString *command, const char *word) {
    static const char PLAIN[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,/:@%";
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_printf(command, " %s", *word && !word[strspn(word, PLAIN)] ? word : quoted);
}

static void add_option(GString *command, const Option *option, const char *value) {
    if (option->letter)
        g_string_append_printf(command, " -%s", option->letter);
    else
        g_string_append_printf(command, " --%s", option->name);
    if (option->kind != VALUE_NONE)
        add_word(command, value);
}

char *arguments_run_command(const Options *options) {
    GString *command = g_string_new("qprof run");
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        if (id == OPTION_FORMAT || id == OPTION_OUTPUT)
            continue;
        for (const char *const *value = option_list(options, id); *value; value++) {
            if (id == OPTION_PROGRAM)
                add_word(command, *value);
            else if (OPTIONS[id].commands & COMMAND_RUN)
                add_option(command, &OPTIONS[id], *value);
        }
    }
    return g_string_free(command, false);
}

char *arguments_replay_command(const Options *command_line, bool keeps_start) {
    g_autoptr(Options) options = options_copy(command_line);
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        if (OPTIONS[id].traits & (keeps_start ? IS_LENGTH : IS_LENGTH | IS_START) ||
            id == OPTION_BUDGET || id == OPTION_SAVE_EEPROM)
            options_unset(options, id);
        for (char **text = options->of[id].text; text && *text; text++) {
            if (!g_path_is_absolute(*text) || !option_is_path(&OPTIONS[id], *text))
                continue;
            g_autofree char *absolute = *text;
            *text = path_relative(absolute);
        }
    }
    return arguments_run_command(options);
}
