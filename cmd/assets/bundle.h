/* The files with which a makefile of the user's own links a profile's assets in one step. */
#ifndef QPROF_ASSETS_BUNDLE_H
#define QPROF_ASSETS_BUNDLE_H

#include "cmd/options/options.h"

typedef struct {
    const char *name;
    GBytes *contents;
    bool is_text; /* and so has BUNDLE_NOTICE in its first line */
} BundleFile;

#define BUNDLE_NOTICE "Written by qprof pack"

/* Returns an array of BundleFile, which are to lie in `folder`. The makefile comes last. */
GArray *bundle_make(const Options *options, const char *folder, GError **error);

#endif
