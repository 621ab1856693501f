/* Reads a report's figures. Paths are field names joined by dots; NULL is an empty object. */
#ifndef QPROF_FIGURES_H
#define QPROF_FIGURES_H

#include <cjson/cJSON.h>
#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* NULL if the field is missing or null. */
const cJSON *figure(const cJSON *object, const char *path);

/* NAN if unknown. */
double figure_number(const cJSON *object, const char *path);

/* 0 if unknown. */
double figure_or_zero(const cJSON *object, const char *path);

/* Empty if unknown. */
const char *figure_text(const cJSON *object, const char *path);

bool figure_is(const cJSON *object, const char *path, const char *text);

bool figure_is_true(const cJSON *object, const char *path);

/* The length of a list. */
unsigned figure_length(const cJSON *object, const char *path);

/* The entry of a list with this `name`, or NULL. */
const cJSON *figure_named(const cJSON *object, const char *path, const char *name);

/* The entries of a list, for access by index. The array borrows them. */
GPtrArray *figure_entries(const cJSON *object, const char *path);

/* The same, highest rank first; ties keep their order. */
GPtrArray *figure_ranked(const cJSON *object, const char *path, double (*rank)(const cJSON *));

/* A new list with copies of the highest-ranking entries, `most` at most. */
cJSON *figure_ranked_copy(const cJSON *list, double (*rank)(const cJSON *), unsigned most);

/* The ticks of a task or the self ticks of a function, less those spent waiting. */
double figure_busy_ticks(const cJSON *entry);

/* The worst frame that is not one of loading, or else the worst; NULL if there is none. */
const cJSON *figure_worst_frame(const cJSON *figures);

/* The first entry of a list, or NULL. */
const cJSON *figure_first(const cJSON *object, const char *path);

/* Adds a number, or null for NAN. */
void figure_add(cJSON *object, const char *name, double value);

/* Adds a string, or null for NULL or an empty one. */
void figure_add_text(cJSON *object, const char *name, const char *text);

/* Appends an empty object to a list and returns it. */
cJSON *figure_append(cJSON *list);

// NOLINTBEGIN(bugprone-macro-parentheses): `entry` is a name to declare
#define FOR_EACH(entry, object, path)                                                              \
    for (const cJSON *entry = figure_first(object, path); entry; entry = entry->next)
// NOLINTEND(bugprone-macro-parentheses)

#endif
