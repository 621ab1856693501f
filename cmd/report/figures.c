/* Looks up a report's figures by path. */
#include "cmd/report/figures.h"

#include <string.h>

static const cJSON *field(const cJSON *object, const char *name, size_t length) {
    if (!cJSON_IsObject(object))
        return NULL;
    for (const cJSON *child = object->child; child; child = child->next)
        if (child->string[0] == name[0] && strncmp(child->string, name, length) == 0 &&
            !child->string[length])
            return child;
    return NULL;
}

const cJSON *figure(const cJSON *object, const char *path) {
    while (object && *path) {
        size_t length = strcspn(path, ".");
        object = field(object, path, length);
        path += length + (path[length] == '.');
    }
    return cJSON_IsNull(object) ? NULL : object;
}

double figure_number(const cJSON *object, const char *path) {
    return cJSON_GetNumberValue(figure(object, path));
}

double figure_or_zero(const cJSON *object, const char *path) {
    double value = figure_number(object, path);
    return isnan(value) ? 0 : value;
}

const char *figure_text(const cJSON *object, const char *path) {
    const char *text = cJSON_GetStringValue(figure(object, path));
    return text ? text : "";
}

bool figure_is(const cJSON *object, const char *path, const char *text) {
    return strcmp(figure_text(object, path), text) == 0;
}

bool figure_is_true(const cJSON *object, const char *path) {
    return cJSON_IsTrue(figure(object, path));
}

const cJSON *figure_first(const cJSON *object, const char *path) {
    const cJSON *list = figure(object, path);
    return cJSON_IsArray(list) ? list->child : NULL;
}

unsigned figure_length(const cJSON *object, const char *path) {
    unsigned length = 0;
    FOR_EACH (entry, object, path) {
        length++;
    }
    return length;
}

const cJSON *figure_named(const cJSON *object, const char *path, const char *name) {
    FOR_EACH (entry, object, path) {
        if (figure_is(entry, "name", name))
            return entry;
    }
    return NULL;
}

GPtrArray *figure_entries(const cJSON *object, const char *path) {
    GPtrArray *entries = g_ptr_array_new();
    FOR_EACH (entry, object, path) {
        g_ptr_array_add(entries, (void *)entry);
    }
    return entries;
}

typedef struct {
    double rank;
    const cJSON *entry;
} Ranked;

static int by_rank(const void *a, const void *b) {
    double first = ((const Ranked *)a)->rank, second = ((const Ranked *)b)->rank;
    return (first < second) - (first > second);
}

GPtrArray *figure_ranked(const cJSON *object, const char *path, double (*rank)(const cJSON *)) {
    g_autoptr(GArray) ranked = g_array_new(false, false, sizeof(Ranked));
    FOR_EACH (entry, object, path) {
        Ranked each = {rank(entry), entry};
        g_array_append_val(ranked, each);
    }
    g_array_sort(ranked, by_rank);
    GPtrArray *entries = g_ptr_array_sized_new(ranked->len);
    for (unsigned i = 0; i < ranked->len; i++)
        g_ptr_array_add(entries, (void *)g_array_index(ranked, Ranked, i).entry);
    return entries;
}

cJSON *figure_ranked_copy(const cJSON *list, double (*rank)(const cJSON *), unsigned most) {
    g_autoptr(GPtrArray) entries = figure_ranked(list, "", rank);
    cJSON *copy = cJSON_CreateArray();
    for (unsigned i = 0; i < MIN(entries->len, most); i++)
        cJSON_AddItemToArray(copy, cJSON_Duplicate(entries->pdata[i], true));
    return copy;
}

double figure_busy_ticks(const cJSON *entry) {
    return figure_or_zero(entry, "ticks") + figure_or_zero(entry, "self_ticks") -
           figure_or_zero(entry, "wait_ticks");
}

const cJSON *figure_worst_frame(const cJSON *figures) {
    FOR_EACH (frame, figures, "frames.worst") {
        if (!figure_is_true(frame, "loading"))
            return frame;
    }
    return figure_first(figures, "frames.worst");
}

void figure_add(cJSON *object, const char *name, double value) {
    cJSON_AddItemToObject(object, name,
                          isnan(value) ? cJSON_CreateNull() : cJSON_CreateNumber(value));
}

void figure_add_text(cJSON *object, const char *name, const char *text) {
    cJSON_AddItemToObject(object, name,
                          text && *text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

cJSON *figure_append(cJSON *list) {
    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(list, entry);
    return entry;
}
