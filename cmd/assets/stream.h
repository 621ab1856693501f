/* The compressed form of an asset: liblz4's matches, coded for runtime/assets/unpack.s, which
 * describes the format. */
#ifndef QPROF_ASSETS_STREAM_H
#define QPROF_ASSETS_STREAM_H

#include "sim/error.h"

/* A stream starts at least this far from the end of a cart block. */
enum { STREAM_LEAD = 8 };

/* The matches in up to 63 KiB of data, for stream_encode(). */
GArray *stream_find_matches(const GByteArray *data);

/* The stream for a cart with blocks of `block_size`, where it will start at `position`. */
GByteArray *stream_encode(const GByteArray *data, const GArray *matches, size_t position,
                          size_t block_size);

#endif
