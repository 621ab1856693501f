/* The `html` format: the page in html/, followed by the data that its scripts draw. */
#include "cmd/report/digest.h"
#include "cmd/report/excerpt.h"
#include "cmd/report/formats.h"
#include "cmd/report/html_data.h"
#include "cmd/report/varint.h"

#include <inttypes.h>
#include <stdlib.h>

static const unsigned char PAGE[] = {
#include "report_page.inc"
};

/* The detail gets what the rest leaves of PAGE_BYTES, but always some. */
enum { PAGE_BYTES = 14500 * 1000, LEAST_DETAIL_BYTES = 1000 * 1000 };

void html_open(Writer *writer) { writer->timeline = recording_new(writer->options.has_frames); }

void html_close(Writer *writer) { recording_free(writer->timeline.context); }

/* Varints: the first frame's number and tick, and for each frame twice its length, plus 1 if it was
 * missed. */
static void put_frames(FILE *out, const GArray *frames, const cJSON *figures) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    double interval = figure_number(figures, "frames.picture_interval");
    bool shows_pictures = figure(figures, "pictures.longest_frames");
    for (guint i = 0; i < frames->len; i++) {
        const RecordedFrame *frame = &g_array_index(frames, RecordedFrame, i);
        bool missed = (double)frame->age >= interval && !(frame->is_loading && shows_pictures);
        if (!i) {
            varint_append(bytes, frame->number);
            varint_append(bytes, frame->start_ticks);
        }
        varint_append(bytes, 2 * (frame->end_ticks - frame->start_ticks) + missed);
    }
    fputs(",\n\"frames\":", out);
    html_data_bytes(out, bytes->data, bytes->len);
}

/* All but the detail. Returns its size, which a pipe would not tell. */
static size_t put_overview(Writer *writer, const Report *report, const cJSON *histograms,
                           const GByteArray *digest) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    html_data_begin(out, PAGE, sizeof PAGE, "figures", report->figures);
    fputs(",\n\"histograms\":", out);
    quote_json(out, histograms, JSON_IN_HTML);
    fputs(",\n\"command\":", out);
    html_data_text(out, writer->options.command);
    html_data_calls(out, report);
    html_data_code(out, report);
    html_data_screens(out, report);
    put_frames(out, recording_frames(writer->timeline.context), report->figures);
    fputs(",\n\"digest\":", out);
    html_data_bytes(out, digest->data, digest->len);
    fclose(out);
    fwrite(text, 1, size, writer->out);
    free(text);
    return size;
}

/* Adds to an open list. */
static bool put_part(FILE *out, Spool *spool, Extent extent, uint64_t from, uint64_t until,
                     unsigned *count, GError **error) {
    const uint8_t *bytes = spool_read(spool, extent, error);
    if (!bytes)
        return false;
    fprintf(out, "%s[%" PRIu64 ",%" PRIu64 ",", (*count)++ ? ",\n" : "", from, until);
    html_data_bytes(out, bytes, extent.size);
    fputc(']', out);
    return true;
}

static bool put_detail(FILE *out, const Recording *recording, const GArray *chunks,
                       const Excerpt *excerpt, GError **error) {
    const GArray *stretches = recording_stretches(recording);
    Spool *spool = recording_spool(recording);
    fputs(",\n\"chunks\":[", out);
    for (unsigned i = 0, count = 0; i < chunks->len; i++) {
        const Chunk *chunk = &g_array_index(chunks, Chunk, i);
        if (excerpt->chunks[i] && !put_part(out, spool, chunk->extent, chunk->start_ticks,
                                            chunk->end_ticks, &count, error))
            return false;
    }
    fputs("],\n\"stints\":[", out);
    for (unsigned i = 0, count = 0; i < stretches->len; i++) {
        const Stretch *stretch = &g_array_index(stretches, Stretch, i);
        if (excerpt->stretches[i] && !put_part(out, spool, stretch->stints, stretch->start_ticks,
                                               stretch->end_ticks, &count, error))
            return false;
    }
    fputc(']', out);
    return true;
}

static cJSON *list_linked(const cJSON *figures, cJSON *histograms) {
    static const char *const LINKED[] = {"pictures", "budgets",    "hazards",
                                         "frames",   "switches",   "zones",
                                         "queues",   "interrupts", "interrupts_off"};
    cJSON *linked = cJSON_CreateArray();
    for (size_t i = 0; i < G_N_ELEMENTS(LINKED); i++)
        cJSON_AddItemReferenceToArray(linked, (cJSON *)figure(figures, LINKED[i]));
    cJSON_AddItemReferenceToArray(linked, histograms);
    cJSON_AddItemReferenceToArray(linked, (cJSON *)figure(figures, "tasks"));
    return linked;
}

bool html_write(Writer *writer, const Report *report, GError **error) {
    const Recording *recording = writer->timeline.context;
    const GArray *chunks = spool_finish(recording_spool(recording), error);
    g_autoptr(GByteArray) digest = chunks ? digest_make(recording, report, error) : NULL;
    if (!digest)
        return false;
    g_autoptr(cJSON) histograms = html_data_histograms(report);
    g_autoptr(cJSON) linked = list_linked(report->figures, histograms);
    size_t size = put_overview(writer, report, histograms, digest);
    uint64_t room = MAX((PAGE_BYTES - MIN(size, PAGE_BYTES)) / 4 * 3, LEAST_DETAIL_BYTES);
    uint64_t interval = (uint64_t)figure_or_zero(report->figures, "frames.picture_interval");
    g_auto(Excerpt) excerpt = excerpt_choose(recording, chunks, linked, interval, room);
    if (!put_detail(writer->out, recording, chunks, &excerpt, error))
        return false;
    html_data_end(writer->out);
    return true;
}
