/* Keeps a run's spans in a temporary file until the names of its tasks are known.
 *
 * The file is a row of chunks, each of which can be read alone. A span is a row of LEB128 numbers:
 * kind + 8 * task; its start less the end of the chunk's previous span, in zigzag form; its length;
 * its cycles; and for a switch, a queue wait or a frame, `other` and `queue`. The HTML page's
 * script reads chunks too. */
#ifndef QPROF_SPOOL_H
#define QPROF_SPOOL_H

#include "sim/analysis/timeline.h"
#include "sim/error.h"

enum { CHUNK_BYTES = 1 << 12 };

/* One more kind of span. `task` is whether a picture was presented, `other` the frame's number and
 * `cycles` its busy ticks. */
enum { SPAN_FRAME = 7 };

/* Where some bytes lie in the file. */
typedef struct {
    uint64_t offset, size;
} Extent;

typedef struct {
    Extent extent;
    uint64_t start_ticks, end_ticks; /* what its SPAN_TASKs cover */
} Chunk;

typedef struct Spool Spool;

Spool *spool_new(void);
void spool_free(Spool *spool);

/* These fit Timeline, with a Spool for their context. */
void spool_span(void *context, const Span *span);
void spool_frame(void *spool, const FrameLoad *frame);
void spool_restart(void *context);

/* Ends the writing. Returns the Chunks, which the spool owns, or NULL if any could not be kept. */
const GArray *spool_finish(Spool *spool, GError **error);

/* Keeps any other bytes in the same file. An error shows in spool_finish(). */
Extent spool_store(Spool *spool, const uint8_t *bytes, size_t size);

/* After spool_finish(). The bytes are valid until the next call; NULL on an error. */
const uint8_t *spool_read(Spool *spool, Extent extent, GError **error);

/* Finishes, and hands every span to `visit` in the order they came. */
bool spool_replay(Spool *spool, void (*visit)(void *context, const Span *span), void *context,
                  GError **error);

#endif
