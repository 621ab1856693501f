/* Profiles, as qprof-profile(5) describes them. */
#ifndef QPROF_PROFILE_H
#define QPROF_PROFILE_H

#include "cmd/options/options.h"

Options *profile_read(const char *path, GError **error);

/* The same for text already read. */
Options *profile_parse(const char *text, const char *path, GError **error);

#endif
