/* Writes a run's spans to a temporary file, and reads them back. */
#include "cmd/report/spool.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>

enum { KIND_BITS = 3, LONGEST_RECORD = 6 * 10 };

struct Spool {
    FILE *file; /* made when the first chunk is complete */
    GError *error;
    GArray *chunks;
    Chunk open;
    uint64_t previous_end;
    uint8_t bytes[CHUNK_BYTES];
};

Spool *spool_new(void) {
    Spool *spool = g_new0(Spool, 1);
    spool->chunks = g_array_new(false, false, sizeof(Chunk));
    return spool;
}

void spool_free(Spool *spool) {
    if (spool->file)
        fclose(spool->file);
    g_clear_error(&spool->error);
    g_array_unref(spool->chunks);
    g_free(spool);
}

void spool_restart(void *context) {
    Spool *spool = context;
    g_clear_pointer(&spool->file, fclose);
    g_array_set_size(spool->chunks, 0);
    spool->open = (Chunk){0};
    spool->previous_end = 0;
}

static bool fail_on_file(GError **error) {
    return fail(error, "cannot keep the timeline in %s: %s; set TMPDIR to a folder with room",
                g_get_tmp_dir(), g_strerror(errno));
}

static FILE *open_nameless(void) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "qprof-XXXXXX", NULL);
    int descriptor = g_mkstemp(path);
    if (descriptor < 0)
        return NULL;
    g_unlink(path);
    return fdopen(descriptor, "w+b");
}

static void close_chunk(Spool *spool) {
    Chunk *chunk = &spool->open;
    if (!spool->error) {
        if (!spool->file)
            spool->file = open_nameless();
        if (spool->file && fwrite(spool->bytes, 1, chunk->size, spool->file) == chunk->size)
            g_array_append_val(spool->chunks, *chunk);
        else
            fail_on_file(&spool->error);
    }
    *chunk = (Chunk){chunk->offset + chunk->size, 0, chunk->end_ticks, chunk->end_ticks};
    spool->previous_end = 0;
}

static bool has_others(unsigned kind) {
    return kind == SPAN_SWITCH || kind == SPAN_QUEUE || kind == SPAN_FRAME;
}

static inline uint8_t *put_number(uint8_t *out, uint64_t number) {
    for (; number >= 0x80; number >>= 7)
        *out++ = (uint8_t)(number | 0x80);
    *out++ = (uint8_t)number;
    return out;
}

static inline uint64_t take_number(const uint8_t **in) {
    uint64_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = *(*in)++;
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return number;
    }
}

void spool_span(void *context, const Span *span) {
    Spool *spool = context;
    uint64_t start = span->start_ticks, previous = spool->previous_end;
    uint8_t *out = spool->bytes + spool->open.size;
    out = put_number(out, span->kind | (uint64_t)span->task << KIND_BITS);
    out = put_number(out, start >= previous ? (start - previous) * 2 : (previous - start) * 2 - 1);
    out = put_number(out, span->end_ticks - start);
    out = put_number(out, span->cycles);
    if (has_others(span->kind))
        out = put_number(put_number(out, span->other), span->queue);
    spool->previous_end = span->end_ticks;
    spool->open.size = (uint64_t)(out - spool->bytes);
    if (span->kind == SPAN_TASK)
        spool->open.end_ticks = span->end_ticks;
    if (spool->open.size > CHUNK_BYTES - LONGEST_RECORD)
        close_chunk(spool);
}

void spool_frame(void *spool, const FrameLoad *frame) {
    spool_span(spool, &(Span){.kind = (SpanKind)SPAN_FRAME,
                              .task = frame->presented,
                              .other = (uint32_t)frame->number,
                              .start_ticks = frame->start_ticks,
                              .end_ticks = frame->end_ticks,
                              .cycles = frame->busy_ticks});
}

const GArray *spool_finish(Spool *spool, GError **error) {
    if (spool->open.size)
        close_chunk(spool);
    if (!spool->error)
        return spool->chunks;
    fail(error, "%s", spool->error->message);
    return NULL;
}

const uint8_t *spool_read(Spool *spool, const Chunk *chunk, GError **error) {
    if (fseeko(spool->file, (off_t)chunk->offset, SEEK_SET) == 0 &&
        fread(spool->bytes, 1, chunk->size, spool->file) == chunk->size)
        return spool->bytes;
    fail_on_file(error);
    return NULL;
}

static Span take_span(const uint8_t **in, uint64_t previous_end) {
    uint64_t head = take_number(in), step = take_number(in);
    Span span = {.kind = (SpanKind)(head % (1 << KIND_BITS)),
                 .task = (uint32_t)(head >> KIND_BITS)};
    span.start_ticks = step % 2 ? previous_end - (step + 1) / 2 : previous_end + step / 2;
    span.end_ticks = span.start_ticks + take_number(in);
    span.cycles = take_number(in);
    if (has_others(span.kind)) {
        span.other = (uint32_t)take_number(in);
        span.queue = (uint32_t)take_number(in);
    }
    return span;
}

bool spool_replay(Spool *spool, void (*visit)(void *context, const Span *span), void *context,
                  GError **error) {
    const GArray *chunks = spool_finish(spool, error);
    for (unsigned i = 0; chunks && i < chunks->len; i++) {
        const Chunk *chunk = &g_array_index(chunks, Chunk, i);
        const uint8_t *bytes = spool_read(spool, chunk, error);
        if (!bytes)
            return false;
        Span span = {0};
        for (const uint8_t *in = bytes; in < bytes + chunk->size;) {
            span = take_span(&in, span.end_ticks);
            visit(context, &span);
        }
    }
    return chunks != NULL;
}
