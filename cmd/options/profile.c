/* Reads a profile into options. */
#include "cmd/options/profile.h"

#include "cmd/assets/entry.h"
#include "cmd/json_file.h"
#include "cmd/paths.h"
#include "sim/image/text.h"
#include "sim/nearest.h"

#include <math.h>
#include <string.h>

enum { PROFILE_LIMIT = MIB };

typedef struct {
    const char *path;
    GHashTable *lines;
    Options *options;
} ProfileReader;

static const char *const queue_keys[QUEUE_FIELD_COUNT] = {
    [QUEUE_NAME] = "name",         [QUEUE_POST] = "post",
    [QUEUE_DISPATCH] = "dispatch", [QUEUE_DROP] = "drop",
    [QUEUE_FLUSH] = "flush",       [QUEUE_KEY] = "key",
    [QUEUE_POST_KEY] = "post_key", [QUEUE_DISPATCH_KEY] = "dispatch_key",
    [QUEUE_DEPTH] = "depth",       [QUEUE_CALLER] = "caller",
    [QUEUE_TAKE] = "take",
};

static unsigned line_of(const ProfileReader *reader, const cJSON *value) {
    return GPOINTER_TO_UINT(g_hash_table_lookup(reader->lines, value));
}

static char *origin_of(const ProfileReader *reader, const cJSON *value, const char *key) {
    return g_strdup_printf("%s:%u: %s", reader->path, line_of(reader, value), key);
}

static bool fail_at(const ProfileReader *reader, const cJSON *value, const char *key,
                    const char *problem, GError **error) {
    g_autofree char *origin = origin_of(reader, value, key);
    return fail(error, "%s: %s", origin, problem);
}

/* Keys may have underscores for the options' hyphens. */
static bool is_key(const cJSON *member, const char *name) {
    size_t i = 0;
    while (name[i] &&
           (member->string[i] == name[i] ||
            (strchr("-_", name[i]) && member->string[i] && strchr("-_", member->string[i]))))
        i++;
    return !name[i] && !member->string[i];
}

/* Called only for known keys, so the search back is short. */
static bool check_once(const ProfileReader *reader, const cJSON *object, const cJSON *member,
                       GError **error) {
    for (const cJSON *other = object->child; other != member; other = other->next)
        if (is_key(other, member->string))
            return fail_at(reader, member, member->string, "this key is given twice", error);
    return true;
}

/* A string or a number, as it would be typed on the command line. NULL for anything else. */
static char *as_text(const cJSON *value) {
    if (!cJSON_IsNumber(value))
        return g_strdup(cJSON_GetStringValue(value));
    return g_strdup_printf(fabs(value->valuedouble) < 1e18 &&
                                   value->valuedouble == floor(value->valuedouble)
                               ? "%.0f"
                               : "%.15g",
                           value->valuedouble);
}

/* Someone else's profile could name our own output, and so wait for ever. */
static bool check_no_pipe(const char *path, const char *origin, GError **error) {
    return !file_is_pipe(path) || fail(error, "%s: %s is a pipe, not a file", origin, path);
}

static bool read_value(const ProfileReader *reader, OptionId id, const char *key,
                       const cJSON *value, GError **error) {
    const Option *option = &OPTIONS[id];
    g_autofree char *origin = origin_of(reader, value, key), *text = as_text(value);
    if (option->kind == VALUE_NONE)
        return cJSON_IsTrue(value)
                   ? options_set(reader->options, id, "true", origin, error)
                   : cJSON_IsFalse(value) || fail(error, "%s: expected true or false", origin);
    bool is_number = option->kind == VALUE_WHOLE || option->kind == VALUE_REAL;
    if (!text)
        return fail(error, "%s: expected %s", origin, is_number ? "a number" : "a string");
    g_autofree char *path = option_is_path(option, text) ? path_beside(reader->path, text) : NULL;
    return (!path || check_no_pipe(path, origin, error)) &&
           options_set(reader->options, id, path ? path : text, origin, error);
}

/* `{"NAME": VALUE}` */
static bool read_defines(const ProfileReader *reader, const cJSON *object, GError **error) {
    for (const cJSON *member = object->child; member; member = member->next) {
        g_autofree char *origin = origin_of(reader, member, object->string),
                        *value = as_text(member);
        if (!value)
            return fail(error, "%s: expected a number or a string for %s", origin, member->string);
        g_autofree char *define = g_strconcat(member->string, "=", value, NULL);
        if (!options_set(reader->options, OPTION_DEFINE, define, origin, error))
            return false;
    }
    return true;
}

static bool check_count(const ProfileReader *reader, const cJSON *member, int most,
                        GError **error) {
    g_autofree char *problem = g_strdup_printf("more than %d entries, which is the limit", most);
    return cJSON_GetArraySize(member) <= most ||
           fail_at(reader, member, member->string, problem, error);
}

static bool read_option(const ProfileReader *reader, OptionId id, const cJSON *member,
                        GError **error) {
    if (OPTIONS[id].traits & NOT_IN_PROFILES)
        return fail_at(reader, member, member->string,
                       "a profile may not set this; give it on the command line", error);
    if (cJSON_IsNull(member))
        return true;
    if (!check_count(reader, member, MOST_VALUES, error))
        return false;
    if (id == OPTION_DEFINE && cJSON_IsObject(member))
        return read_defines(reader, member, error);
    if (!cJSON_IsArray(member) || !(OPTIONS[id].traits & REPEATS))
        return read_value(reader, id, member->string, member, error);
    for (const cJSON *entry = member->child; entry; entry = entry->next)
        if (!read_value(reader, id, member->string, entry, error))
            return false;
    return true;
}

static bool fail_unknown(const ProfileReader *reader, const cJSON *member, const Nearest *nearest,
                         GError **error) {
    const char *hint = nearest_hint(nearest);
    return fail(error, "%s:%u: unknown key '%.200s'%s", reader->path, line_of(reader, member),
                member->string, hint[0] ? hint : "; see qprof-profile(5)");
}

static bool read_queue_values(const ProfileReader *reader, const cJSON *member, bool may_be_list,
                              Values *values, GError **error) {
    bool is_list = may_be_list && cJSON_IsArray(member);
    for (const cJSON *entry = is_list ? member->child : member; entry;
         entry = is_list ? entry->next : NULL) {
        g_autofree char *origin = origin_of(reader, entry, member->string), *text = as_text(entry);
        if (!text || !text[0])
            return fail(error, "%s: expected a string", origin);
        values_append(values, text, origin);
    }
    return true;
}

static bool read_queue_member(const ProfileReader *reader, const cJSON *object, const cJSON *member,
                              Values *queue, GError **error) {
    Nearest nearest = {.word = member->string};
    for (int field = 0; field < QUEUE_FIELD_COUNT; field++) {
        nearest_consider(&nearest, queue_keys[field]);
        if (is_key(member, queue_keys[field]))
            return check_once(reader, object, member, error) &&
                   check_count(reader, member, MOST_VALUES, error) &&
                   read_queue_values(reader, member, field >= QUEUE_POST && field <= QUEUE_FLUSH,
                                     &queue[field], error);
    }
    return fail_unknown(reader, member, &nearest, error);
}

static bool read_queue(const ProfileReader *reader, const cJSON *object, GError **error) {
    if (!cJSON_IsObject(object))
        return fail_at(reader, object, "queues", "expected an object for each queue", error);
    Options *options = reader->options;
    Values *queue = options->queues[options->queue_count++];
    for (const cJSON *member = object->child; member; member = member->next)
        if (!read_queue_member(reader, object, member, queue, error))
            return false;
    if (!queue[QUEUE_NAME].count || !queue[QUEUE_DISPATCH].count ||
        !queue[QUEUE_POST].count == !queue[QUEUE_DEPTH].count)
        return fail_at(reader, object, "queues",
                       "a queue needs name, dispatch, and either post or depth", error);
    if (!queue[QUEUE_KEY].count && queue[QUEUE_POST_KEY].count != queue[QUEUE_DISPATCH_KEY].count)
        return fail_at(reader, object, "queues", "post_key and dispatch_key go together", error);
    if (queue[QUEUE_TAKE].count &&
        (queue[QUEUE_DEPTH].count || queue[QUEUE_KEY].count || queue[QUEUE_POST_KEY].count))
        return fail_at(reader, object, "queues",
                       "take pairs entries by their slots, so it goes with no depth and no key",
                       error);
    for (size_t other = 0; other + 1 < options->queue_count; other++)
        if (strcmp(options->queues[other][QUEUE_NAME].text[0], queue[QUEUE_NAME].text[0]) == 0)
            return fail_at(reader, object, "queues", "two queues have this name", error);
    return true;
}

static bool read_queues(const ProfileReader *reader, const cJSON *member, GError **error) {
    if (!cJSON_IsArray(member))
        return fail_at(reader, member, member->string, "expected a list", error);
    if (!check_count(reader, member, MOST_QUEUES, error))
        return false;
    for (const cJSON *entry = member->child; entry; entry = entry->next)
        if (!read_queue(reader, entry, error))
            return false;
    return true;
}

static bool read_asset(const ProfileReader *reader, const cJSON *value, GError **error) {
    cJSON *copy = cJSON_Duplicate(value, true);
    cJSON *file = cJSON_IsObject(copy) ? cJSON_GetObjectItemCaseSensitive(copy, "file") : copy;
    g_autofree char *path =
        cJSON_IsString(file) ? path_beside(reader->path, file->valuestring) : NULL;
    if (path)
        cJSON_SetValuestring(file, path);
    g_autofree char *origin = origin_of(reader, value, "assets"),
                    *text = cJSON_PrintUnformatted(copy);
    cJSON_Delete(copy);
    values_append(&reader->options->assets, text, origin);
    AssetEntry entry;
    bool is_read = asset_entry_parse(&entry, text, error);
    asset_entry_deinit(&entry);
    if (!is_read)
        g_prefix_error(error, "%s: ", origin);
    return is_read && (!path || check_no_pipe(path, origin, error));
}

static bool read_assets(const ProfileReader *reader, const cJSON *member, GError **error) {
    if (!cJSON_IsArray(member))
        return fail_at(reader, member, member->string, "expected a list", error);
    if (!check_count(reader, member, MOST_ASSETS, error))
        return false;
    for (const cJSON *entry = member->child; entry; entry = entry->next)
        if (!read_asset(reader, entry, error))
            return false;
    return true;
}

static bool read_schema(const ProfileReader *reader, const cJSON *member, GError **error) {
    return cJSON_GetNumberValue(member) == 1 ||
           fail_at(reader, member, member->string, "this qprof reads schema 1", error);
}

static bool read_remark(const ProfileReader *reader, const cJSON *member, GError **error) {
    return cJSON_IsString(member) ||
           fail_at(reader, member, member->string, "expected a string", error);
}

static bool read_member(const ProfileReader *reader, const cJSON *root, const cJSON *member,
                        GError **error) {
    static const struct {
        const char *key;
        bool (*read)(const ProfileReader *reader, const cJSON *member, GError **error);
    } others[] = {{"schema", read_schema},
                  {"$schema", read_remark},
                  {"description", read_remark},
                  {"queues", read_queues},
                  {"assets", read_assets}};
    Nearest nearest = {.word = member->string};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        nearest_consider(&nearest, others[i].key);
        if (is_key(member, others[i].key))
            return check_once(reader, root, member, error) && others[i].read(reader, member, error);
    }
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        g_autofree char *key = g_strdelimit(g_strdup(OPTIONS[id].name), "-", '_');
        if (!(OPTIONS[id].traits & NOT_IN_PROFILES))
            nearest_consider(&nearest, key);
        if (is_key(member, key))
            return check_once(reader, root, member, error) &&
                   read_option(reader, id, member, error);
    }
    return fail_unknown(reader, member, &nearest, error);
}

static bool read_root(const ProfileReader *reader, const cJSON *root, GError **error) {
    if (!cJSON_IsObject(root))
        return fail(error, "%s: a profile is a JSON object, in { }", reader->path);
    if (cJSON_IsObject(cJSON_GetObjectItemCaseSensitive(root, "run")))
        return fail(error, "%s: is a report, not a profile; qprof compare reads reports",
                    reader->path);
    for (const cJSON *member = root->child; member; member = member->next)
        if (!read_member(reader, root, member, error))
            return false;
    return true;
}

Options *profile_parse(const char *text, const char *path, GError **error) {
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    g_autoptr(Options) options = options_new();
    cJSON *root = json_file_parse(text, path, lines, error);
    bool is_read = root && read_root(&(ProfileReader){path, lines, options}, root, error);
    cJSON_Delete(root);
    return is_read ? g_steal_pointer(&options) : NULL;
}

Options *profile_read(const char *path, GError **error) {
    g_autofree char *text = text_read(path, PROFILE_LIMIT, error);
    return text ? profile_parse(text, path, error) : NULL;
}
