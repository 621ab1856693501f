/* Keeps the list of notes, and says which metrics they put in doubt. */
#include "sim/notes.h"

#include <stdbool.h>

static cJSON *list_of(cJSON *holder) {
    cJSON *list = cJSON_GetObjectItem(holder, "notes");
    return list ? list : cJSON_AddArrayToObject(holder, "notes");
}

static void add_once(cJSON *list, cJSON *note) {
    for (const cJSON *other = list->child; other; other = other->next) {
        if (cJSON_Compare(other, note, true)) {
            cJSON_Delete(note);
            return;
        }
    }
    cJSON_AddItemToArray(list, note);
}

void notes_add(cJSON *holder, const char *kind, const char *doubts, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    g_auto(GStrv) metrics = g_strsplit(doubts ? doubts : "", " ", -1);
    cJSON *note = cJSON_CreateObject();
    cJSON_AddStringToObject(note, "kind", kind);
    cJSON_AddStringToObject(note, "message", valid);
    cJSON_AddItemToObject(
        note, "doubts",
        cJSON_CreateStringArray((const char *const *)metrics, (int)g_strv_length(metrics)));
    add_once(list_of(holder), note);
}

void notes_copy(cJSON *holder, const cJSON *source) {
    cJSON *list = list_of(holder);
    const cJSON *notes = cJSON_GetObjectItem(source, "notes"), *note;
    cJSON_ArrayForEach (note, notes)
        add_once(list, cJSON_Duplicate(note, true));
}

static bool covers(const char *start, const char *path) {
    g_autofree char *below = g_strconcat(start, ".*", NULL);
    g_autofree char *entries = g_strconcat(path, ".", NULL); /* a list stands for its length */
    return g_pattern_match_simple(start, path) || g_pattern_match_simple(below, path) ||
           g_str_has_prefix(start, entries);
}

const cJSON *notes_doubting(const cJSON *holder, const char *path) {
    const cJSON *notes = cJSON_GetObjectItem(holder, "notes"), *note, *doubt;
    cJSON_ArrayForEach (note, notes) {
        const cJSON *doubts = cJSON_GetObjectItem(note, "doubts");
        cJSON_ArrayForEach (doubt, doubts) {
            if (cJSON_IsString(doubt) && covers(doubt->valuestring, path))
                return note;
        }
    }
    return NULL;
}
