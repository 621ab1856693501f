/* JSON as users save it. */
#ifndef QPROF_JSON_FILE_H
#define QPROF_JSON_FILE_H

#include "sim/error.h"

#include <cjson/cJSON.h>

enum { JSON_DEEPEST = 32, JSON_MOST_VALUES = 2000000 };

/* Errors give the line and column. Free with cJSON_Delete(). */
cJSON *json_file_read(const char *path, size_t limit, GError **error);

/* The same for text already read. If `lines` is not NULL, it gains the line of each value. */
cJSON *json_file_parse(const char *text, const char *name, GHashTable *lines, GError **error);

/* Whether a file is named .json, or starts as a JSON object does. */
bool json_file_recognise(const char *path);

#endif
