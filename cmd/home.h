/* Where the runtime and the named profiles are: in the source tree, or in PREFIX/share/qprof. */
#ifndef QPROF_HOME_H
#define QPROF_HOME_H

#include <glib.h>
#include <stdbool.h>

/* The path of something like `profiles` or `runtime/include`. Free with g_free(). */
char *home_path(const char *name);

/* The path of a program that is installed beside this one. Free with g_free(). */
char *home_program(const char *name);

/* The path of the runtime's archive. One that keeps its marks in the cart needs the linker
 * configuration of linking_config(). Free with g_free(). */
char *home_library(bool marks_in_cart);

/* The names of the profiles, sorted. Free with g_strfreev(). */
char **home_profiles(void);

/* The path of the profile with this name, or NULL. Free with g_free(). */
char *home_profile(const char *name);

#endif
