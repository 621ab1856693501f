/* Short forms for GLib's arrays. */
#ifndef QPROF_ARRAYS_H
#define QPROF_ARRAYS_H

#include <glib.h>
#include <stdbool.h>

// NOLINTBEGIN(bugprone-macro-parentheses)
#define array_of(Type) g_array_new(false, false, sizeof(Type))

/* Appends an element with these initialisers. */
#define array_add(array, Type, ...) g_array_append_vals(array, &(Type){__VA_ARGS__}, 1)

/* Points `item` at each element of a GArray, which must not grow meanwhile. */
#define EACH(Type, item, array)                                                                    \
    for (Type *item = (void *)(array)->data;                                                       \
         item && item < (Type *)(void *)(array)->data + (array)->len; item++)

/* The same for a GPtrArray. */
#define EACH_POINTER(Type, item, array)                                                            \
    for (Type * item, **item##_at = (void *)(array)->pdata;                                        \
         item##_at && item##_at < (Type **)(array)->pdata + (array)->len &&                        \
         (item = *item##_at, true);                                                                \
         item##_at++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
