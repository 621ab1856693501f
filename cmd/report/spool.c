/* Writes a run's spans to a temporary file, and reads them back. */
#include "cmd/report/spool.h"

#include "cmd/report/varint.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

enum { KIND_BITS = 3, LONGEST_RECORD = 6 * VARINT_BYTES };

struct Spool {
    FILE *file; /* made when the first chunk is complete */
    GError *error;
    GArray *chunks;
    Chunk open;
    uint64_t previous_end;
    uint64_t size;
    GByteArray *read;
    uint8_t bytes[CHUNK_BYTES];
    char buffer[1 << 16]; /* the file's */
};

Spool *spool_new(void) {
    Spool *spool = g_new0(Spool, 1);
    spool->chunks = g_array_new(false, false, sizeof(Chunk));
    spool->read = g_byte_array_new();
    return spool;
}

void spool_free(Spool *spool) {
    if (spool->file)
        fclose(spool->file);
    g_clear_error(&spool->error);
    g_array_unref(spool->chunks);
    g_byte_array_unref(spool->read);
    g_free(spool);
}

void spool_restart(void *context) {
    Spool *spool = context;
    g_clear_pointer(&spool->file, fclose);
    g_array_set_size(spool->chunks, 0);
    spool->open = (Chunk){0};
    spool->previous_end = spool->size = 0;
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

Extent spool_store(Spool *spool, const uint8_t *bytes, size_t size) {
    if (!spool->error && !spool->file && (spool->file = open_nameless()))
        setvbuf(spool->file, spool->buffer, _IOFBF, sizeof spool->buffer);
    if (!spool->error && (!spool->file || fwrite(bytes, 1, size, spool->file) != size))
        fail_on_file(&spool->error);
    spool->size += size;
    return (Extent){spool->size - size, size};
}

static void close_chunk(Spool *spool) {
    Chunk *chunk = &spool->open;
    chunk->extent = spool_store(spool, spool->bytes, chunk->extent.size);
    g_array_append_val(spool->chunks, *chunk);
    *chunk = (Chunk){{0}, chunk->end_ticks, chunk->end_ticks};
    spool->previous_end = 0;
}

static bool has_others(unsigned kind) {
    return kind == SPAN_SWITCH || kind == SPAN_QUEUE || kind == SPAN_FRAME;
}

void spool_span(void *context, const Span *span) {
    Spool *spool = context;
    uint64_t start = span->start_ticks, previous = spool->previous_end;
    uint8_t *out = spool->bytes + spool->open.extent.size;
    out = varint_put(out, span->kind | (uint64_t)span->task << KIND_BITS);
    out = varint_put(out, start >= previous ? (start - previous) * 2 : (previous - start) * 2 - 1);
    out = varint_put(out, span->end_ticks - start);
    out = varint_put(out, span->cycles);
    if (has_others(span->kind))
        out = varint_put(varint_put(out, span->other), span->queue);
    spool->previous_end = span->end_ticks;
    spool->open.extent.size = (uint64_t)(out - spool->bytes);
    if (span->kind == SPAN_TASK)
        spool->open.end_ticks = span->end_ticks;
    if (spool->open.extent.size > CHUNK_BYTES - LONGEST_RECORD)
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
    if (spool->open.extent.size)
        close_chunk(spool);
    if (!spool->error && spool->file && fflush(spool->file))
        fail_on_file(&spool->error);
    if (!spool->error)
        return spool->chunks;
    fail(error, "%s", spool->error->message);
    return NULL;
}

const uint8_t *spool_read(Spool *spool, Extent extent, GError **error) {
    uint8_t *bytes = g_byte_array_set_size(spool->read, (guint)extent.size + 1)->data;
    if (pread(fileno(spool->file), bytes, extent.size, (off_t)extent.offset) ==
        (ssize_t)extent.size)
        return bytes;
    fail_on_file(error);
    return NULL;
}

static Span take_span(const uint8_t **in, uint64_t previous_end) {
    uint64_t head = varint_take(in), step = varint_take(in);
    Span span = {.kind = (SpanKind)(head % (1 << KIND_BITS)),
                 .task = (uint32_t)(head >> KIND_BITS)};
    span.start_ticks = step % 2 ? previous_end - (step + 1) / 2 : previous_end + step / 2;
    span.end_ticks = span.start_ticks + varint_take(in);
    span.cycles = varint_take(in);
    if (has_others(span.kind)) {
        span.other = (uint32_t)varint_take(in);
        span.queue = (uint32_t)varint_take(in);
    }
    return span;
}

bool spool_replay(Spool *spool, void (*visit)(void *context, const Span *span), void *context,
                  GError **error) {
    const GArray *chunks = spool_finish(spool, error);
    for (unsigned i = 0; chunks && i < chunks->len; i++) {
        const Chunk *chunk = &g_array_index(chunks, Chunk, i);
        const uint8_t *bytes = spool_read(spool, chunk->extent, error);
        if (!bytes)
            return false;
        Span span = {0};
        for (const uint8_t *in = bytes; in < bytes + chunk->extent.size;) {
            span = take_span(&in, span.end_ticks);
            visit(context, &span);
        }
    }
    return chunks != NULL;
}
