/* Checks, keeps and merges the values of options. */
#include "cmd/options/options.h"

#include "cmd/paths.h"
#include "cmd/report/budget.h"
#include "sim/image/text.h"
#include "sim/nearest.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_VALUE = 4096 };

void values_append(Values *values, const char *text, const char *origin) {
    values->text = g_renew(char *, values->text, values->count + 2);
    values->origin = g_renew(char *, values->origin, values->count + 2);
    values->text[values->count] = g_strdup(text);
    values->origin[values->count++] = g_strdup(origin);
    values->text[values->count] = values->origin[values->count] = NULL;
}

static void values_clear(Values *values) {
    g_strfreev(values->text);
    g_strfreev(values->origin);
    *values = (Values){0};
}

static Values values_copy(const Values *values) {
    return (Values){g_strdupv(values->text), g_strdupv(values->origin), values->count};
}

/* Removes the defines or budgets about the same name or metric as `text`. */
static void values_displace(Values *values, const char *text) {
    static const char ends[] = "<>= ";
    size_t subject = strcspn(text, ends), kept = 0;
    for (size_t i = 0; i < values->count; i++) {
        char *other = values->text[i], *origin = values->origin[i];
        values->text[i] = values->origin[i] = NULL;
        if (strcspn(other, ends) == subject && strncmp(other, text, subject) == 0) {
            g_free(other);
            g_free(origin);
        } else {
            values->text[kept] = other;
            values->origin[kept++] = origin;
        }
    }
    values->count = kept;
}

Options *options_new(void) { return g_new0(Options, 1); }

Options *options_copy(const Options *options) {
    Options *copy = options_new();
    for (int id = 0; id < OPTION_COUNT; id++)
        copy->of[id] = values_copy(&options->of[id]);
    copy->assets = values_copy(&options->assets);
    copy->queue_count = options->queue_count;
    for (size_t queue = 0; queue < options->queue_count; queue++)
        for (int field = 0; field < QUEUE_FIELD_COUNT; field++)
            copy->queues[queue][field] = values_copy(&options->queues[queue][field]);
    return copy;
}

void options_free(Options *options) {
    if (!options)
        return;
    for (int id = 0; id < OPTION_COUNT; id++)
        values_clear(&options->of[id]);
    for (size_t queue = 0; queue < options->queue_count; queue++)
        for (int field = 0; field < QUEUE_FIELD_COUNT; field++)
            values_clear(&options->queues[queue][field]);
    values_clear(&options->assets);
    g_free(options);
}

static int find_choice(const Option *option, const char *text) {
    for (int i = 0; option->choices[i]; i++)
        if (g_ascii_strcasecmp(option->choices[i], text) == 0)
            return i;
    return -1;
}

bool option_is_path(const Option *option, const char *text) {
    return option->kind == VALUE_PATH ||
           ((option->traits & OR_JSON_FILE) && path_has_extension(text, ".json"));
}

static bool check_choice(const Option *option, const char *text, GError **error) {
    if (find_choice(option, text) >= 0 || option_is_path(option, text))
        return true;
    Nearest nearest = {.word = text};
    for (const char *const *choice = option->choices; *choice; choice++)
        nearest_consider(&nearest, *choice);
    g_autofree char *all = g_strjoinv(", ", (char **)option->choices);
    return fail(error, "'%s' is none of %s%s%s", text, all,
                option->traits & OR_JSON_FILE ? ", and no .json file" : "", nearest_hint(&nearest));
}

/* Also takes `1e6`. Returns -1 for anything but a plain number. */
static double parse_real(const char *text) {
    char *end = NULL;
    double value = g_ascii_strtod(text, &end);
    return end != text && !*end && !text[strspn(text, "0123456789.eE+-")] ? value : -1;
}

static bool parse_whole(const char *text, uint64_t *value) {
    if (text_to_number(text, value))
        return true;
    double real = parse_real(text);
    if (real < 0 || real >= 1e18 || !strpbrk(text, "eE"))
        return false;
    *value = (uint64_t)real;
    return (double)*value == real;
}

static bool check_define(const char *text, GError **error) {
    size_t name = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
    if (name == 0 || g_ascii_isdigit(text[0]) || (text[name] && text[name] != '='))
        return fail(error, "'%s' is not NAME or NAME=VALUE", text);
    return !strchr(text, '\n') || fail(error, "a value cannot hold a line break");
}

static bool check_value(const Option *option, const char *text, GError **error) {
    uint64_t whole = 0;
    if (strlen(text) > LONGEST_VALUE)
        return fail(error, "the value is longer than %d bytes, which is the limit", LONGEST_VALUE);
    switch (option->kind) {
    case VALUE_WHOLE:
        return (parse_whole(text, &whole) && whole >= option->least && whole <= option->most) ||
               fail(error, "'%s' is not a whole number from %" PRIu64 " to %" PRIu64, text,
                    option->least, option->most);
    case VALUE_REAL:
        return (parse_real(text) > 0 && parse_real(text) <= (double)option->most) ||
               fail(error, "'%s' is not a number such as 2.5, above 0 and up to %" PRIu64, text,
                    option->most);
    case VALUE_CHOICE:
        return check_choice(option, text, error);
    case VALUE_DEFINE:
        return check_define(text, error);
    case VALUE_BUDGET:
        return budget_validate(text, error);
    case VALUE_PATH:
        return text[0] || fail(error, "the file name is empty");
    default:
        return true;
    }
}

static void store(Options *options, OptionId id, const char *text, const char *origin) {
    if (!(OPTIONS[id].traits & REPEATS))
        values_clear(&options->of[id]);
    if (OPTIONS[id].kind == VALUE_DEFINE)
        values_displace(&options->of[id], text);
    values_append(&options->of[id], text, origin);
}

bool options_set(Options *options, OptionId id, const char *text, const char *origin,
                 GError **error) {
    g_autofree char *flag =
        id == OPTION_PROGRAM ? g_strdup("INPUT") : g_strconcat("--", OPTIONS[id].name, NULL);
    origin = origin ? origin : flag;
    if (options->of[id].count >= MOST_VALUES)
        return fail(error, "%s: more than %d values, which is the limit", origin, MOST_VALUES);
    if (!check_value(&OPTIONS[id], text, error)) {
        g_prefix_error(error, "%s: ", origin);
        return false;
    }
    store(options, id, text, origin);
    return true;
}

void options_unset(Options *options, OptionId id) { values_clear(&options->of[id]); }

void options_override(Options *profile, const Options *command_line) {
    unsigned displaced = 0;
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (option_given(command_line, id))
            displaced |= OPTIONS[id].traits & (IS_LENGTH | IS_START);
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        const Values *given = &command_line->of[id];
        bool is_one_list = id == OPTION_PROGRAM || id == OPTION_ARG || id == OPTION_SYMBOLS;
        if ((OPTIONS[id].traits & displaced) || (is_one_list && given->count > 0))
            options_unset(profile, id);
        for (size_t i = 0; i < given->count && OPTIONS[id].kind == VALUE_BUDGET; i++)
            values_displace(&profile->of[id], given->text[i]);
        for (size_t i = 0; i < given->count; i++)
            store(profile, id, given->text[i], given->origin[i]);
    }
}

bool option_given(const Options *options, OptionId id) { return options->of[id].count > 0; }

bool option_is_typed(const Options *options, OptionId id) {
    const Values *values = &options->of[id];
    return values->count > 0 && !strchr(values->origin[values->count - 1], ':');
}

const char *const *option_list(const Options *options, OptionId id) {
    static const char *const none[] = {NULL};
    return options->of[id].text ? (const char *const *)options->of[id].text : none;
}

const char *option_text(const Options *options, OptionId id) { return option_list(options, id)[0]; }

uint64_t option_whole(const Options *options, OptionId id) {
    uint64_t value = 0;
    return option_given(options, id) && parse_whole(option_text(options, id), &value) ? value : 0;
}

double option_real(const Options *options, OptionId id) {
    return option_given(options, id) ? parse_real(option_text(options, id)) : 0;
}

int option_choice(const Options *options, OptionId id) {
    return option_given(options, id) ? find_choice(&OPTIONS[id], option_text(options, id)) : -1;
}

uint8_t option_eeprom_chip(const Options *options) {
    enum { SIZES = 5, BYTE_CELLS = 0x80 };
    int choice = option_choice(options, OPTION_EEPROM_CHIP);
    return (uint8_t)(choice < 0 ? 0 : (choice % SIZES + 1) | (choice < SIZES ? 0 : BYTE_CELLS));
}

const char *option_split_output(const char *text, char **format) {
    size_t length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z "-");
    bool is_named = length > 1 && text[length] == ':';
    *format = is_named ? g_strndup(text, length) : NULL;
    return is_named ? text + length + 1 : text;
}
