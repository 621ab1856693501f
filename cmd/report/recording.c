/* Sums the stints up as they come, and decides at each stretch's end whether to keep them. */
#include "cmd/report/recording.h"

#include "cmd/report/varint.h"

enum {
    LONG_PICTURE_FRAMES = 8,
    LYNX_STRETCH_TICKS = 1 << 23, /* for when the display stands still */
    BARE_STRETCH_TICKS = 1 << 14,
    TIMED_STRETCHES = 2048, /* about so many more for each time that the run's length trebles */
    HEAVIEST = 128,
    RECORDS = 1 << 12,
    STINT_BYTES = 15,
};

/* All zeros at the start of a run. */
typedef struct {
    uint64_t start_ticks, now_ticks; /* of the open stretch */
    guint first_of_picture;          /* index into the stretches */
    unsigned frame_ends;             /* in the open picture */
    bool has_pictures;
    uint64_t kept_bytes[LONG_PICTURE_FRAMES + 1]; /* by how many frames their stretch took */
    uint64_t heaviest[HEAVIEST];                  /* the most work of any stretch, in no order */
    uint64_t records[RECORDS];                    /* the longest span of each kind and task */
    bool holds_record;
    bool was_busy; /* the last frame to be judged */
} Progress;

struct Recording {
    Spool *spool;
    uint64_t stretch_ticks;
    GArray *stretches, *frames;
    GArray *stints; /* of the open stretch */
    GArray *ticks;  /* uint64_t: their sums, by key */
    GArray *keys;   /* uint32_t: those that have any */
    GByteArray *packed;
    Progress progress;
};

static uint8_t *packing_room(Recording *recording, guint bytes) {
    return g_byte_array_set_size(recording->packed, bytes + 1)->data;
}

static Extent store_packed(Recording *recording, const uint8_t *end) {
    const uint8_t *start = recording->packed->data;
    return spool_store(recording->spool, start, (size_t)(end - start));
}

static void store_sums(Recording *recording, Stretch *stretch) {
    uint8_t *out = packing_room(recording, recording->keys->len * 2 * VARINT_BYTES);
    for (guint i = 0; i < recording->keys->len; i++) {
        uint32_t key = g_array_index(recording->keys, uint32_t, i);
        uint64_t *ticks = &g_array_index(recording->ticks, uint64_t, key);
        out = varint_put(varint_put(out, key), *ticks);
        if (!(key & STINT_BACKGROUND) && (key & STINT_KIND_MASK) != STINT_WAIT)
            stretch->work_ticks += *ticks;
        *ticks = 0;
    }
    g_array_set_size(recording->keys, 0);
    stretch->sums = store_packed(recording, out);
}

static bool is_sprite(const Stint *stint) { return (stint->key & STINT_KIND_MASK) == STINT_SPRITE; }

/* Neighbours with one key become one. */
static Extent store_stints(Recording *recording) {
    uint8_t *out = packing_room(recording, recording->stints->len * STINT_BYTES);
    const Stint *stint = (const Stint *)recording->stints->data;
    for (const Stint *end = stint ? stint + recording->stints->len : NULL; stint != end;) {
        uint32_t key = stint->key;
        Time length = {0};
        do
            length = time_add(length, (Time){stint->cycles, stint->ticks});
        while (++stint < end && stint->key == key && !is_sprite(stint));
        if (length.ticks || length.cycles)
            out = varint_put(varint_put(varint_put(out, key), length.ticks), length.cycles);
    }
    return store_packed(recording, out);
}

static bool joins_heaviest(Progress *progress, uint64_t work_ticks) {
    uint64_t *least = progress->heaviest;
    for (size_t i = 1; i < HEAVIEST; i++)
        least = progress->heaviest[i] < *least ? &progress->heaviest[i] : least;
    bool joins = work_ticks > *least;
    *least = MAX(*least, work_ticks);
    return joins;
}

/* Stretches of each length in frames have an allowance of their own, so that late ones are kept
 * long after those that were on time have used theirs up. */
static void end_stretch(Recording *recording, uint64_t frames) {
    Progress *progress = &recording->progress;
    if (progress->now_ticks == progress->start_ticks)
        return;
    Stretch stretch = {progress->start_ticks, .end_ticks = progress->now_ticks};
    uint64_t *kept = &progress->kept_bytes[MIN(frames, LONG_PICTURE_FRAMES)];
    store_sums(recording, &stretch);
    if (joins_heaviest(progress, stretch.work_ticks) || progress->holds_record ||
        *kept < PLAIN_DETAIL_BYTES) {
        stretch.stints = store_stints(recording);
        *kept += stretch.stints.size;
    }
    g_array_append_val(recording->stretches, stretch);
    g_array_set_size(recording->stints, 0);
    progress->start_ticks = progress->now_ticks;
    progress->holds_record = false;
}

/* Sums them up until the clock reaches `limit`. Returns how many that took. */
static size_t sum_stints(Recording *recording, const Stint *stints, size_t count, uint64_t limit) {
    uint64_t now = recording->progress.now_ticks;
    size_t i = 0;
    for (; i < count && now < limit; i++) {
        const Stint *stint = &stints[i];
        if (is_sprite(stint) || !stint->ticks)
            continue;
        if (G_UNLIKELY(stint->key >= recording->ticks->len))
            g_array_set_size(recording->ticks, stint->key + 1);
        uint64_t *ticks = &g_array_index(recording->ticks, uint64_t, stint->key);
        if (!*ticks)
            g_array_append_vals(recording->keys, &stint->key, 1);
        *ticks += stint->ticks;
        now += stint->ticks;
    }
    recording->progress.now_ticks = now;
    return i;
}

static void take_stints(void *context, const Stint *stints, size_t count) {
    Recording *recording = context;
    while (count) {
        uint64_t start = recording->progress.start_ticks;
        uint64_t limit = start + MAX(recording->stretch_ticks, start / TIMED_STRETCHES);
        size_t taken = sum_stints(recording, stints, count, limit);
        g_array_append_vals(recording->stints, stints, (guint)taken);
        stints += taken;
        count -= taken;
        if (count)
            end_stretch(recording, 1);
    }
}

static void take_span(void *context, const Span *span) {
    Recording *recording = context;
    uint64_t *record = &recording->progress.records[(span->task * 8 + span->kind) % RECORDS];
    spool_span(recording->spool, span);
    if (span->cycles > *record && span->kind != SPAN_WAIT) {
        *record = span->cycles;
        recording->progress.holds_record = true;
    }
}

static void take_frame(void *context, const FrameLoad *load) {
    Recording *recording = context;
    Progress *progress = &recording->progress;
    RecordedFrame frame = {load->number, load->start_ticks, .end_ticks = load->end_ticks};
    g_array_append_val(recording->frames, frame);
    if (++progress->frame_ends >= LONG_PICTURE_FRAMES || !progress->has_pictures)
        end_stretch(recording,
                    progress->has_pictures ? LONG_PICTURE_FRAMES : 1 + progress->was_busy);
    progress->was_busy = false;
}

static void take_busy_frame(void *context, BusyFrame busy) {
    Recording *recording = context;
    GArray *frames = recording->frames;
    RecordedFrame *last =
        frames->len ? &g_array_index(frames, RecordedFrame, frames->len - 1) : NULL;
    if (last && last->number == busy.number) {
        last->age = busy.age;
        last->is_loading = busy.is_loading;
    }
    recording->progress.was_busy = true;
}

static void take_picture(void *context, uint64_t number, uint64_t frames, bool ends_run) {
    Recording *recording = context;
    Progress *progress = &recording->progress;
    progress->holds_record |= ends_run;
    end_stretch(recording, frames);
    for (; progress->first_of_picture < recording->stretches->len; progress->first_of_picture++) {
        Stretch *stretch =
            &g_array_index(recording->stretches, Stretch, progress->first_of_picture);
        stretch->picture = number;
        stretch->frames = frames;
    }
    progress->has_pictures = true;
    progress->frame_ends = 0;
}

static void restart(void *context) {
    Recording *recording = context;
    spool_restart(recording->spool);
    recording->progress = (Progress){0};
    GArray *lists[] = {recording->stretches, recording->frames, recording->stints, recording->ticks,
                       recording->keys};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_array_set_size(lists[i], 0);
}

Timeline recording_new(bool has_frames) {
    Recording *recording = g_new0(Recording, 1);
    recording->spool = spool_new();
    recording->stretch_ticks = has_frames ? LYNX_STRETCH_TICKS : BARE_STRETCH_TICKS;
    recording->stretches = g_array_new(false, false, sizeof(Stretch));
    recording->frames = g_array_new(false, false, sizeof(RecordedFrame));
    recording->stints = g_array_new(false, false, sizeof(Stint));
    recording->ticks = g_array_new(false, true, sizeof(uint64_t));
    recording->keys = g_array_new(false, false, sizeof(uint32_t));
    recording->packed = g_byte_array_new();
    return (Timeline){recording,   take_span,    take_frame,     restart,
                      take_stints, take_picture, take_busy_frame};
}

void recording_free(Recording *recording) {
    spool_free(recording->spool);
    g_array_unref(recording->stretches);
    g_array_unref(recording->frames);
    g_array_unref(recording->stints);
    g_array_unref(recording->ticks);
    g_array_unref(recording->keys);
    g_byte_array_unref(recording->packed);
    g_free(recording);
}

Spool *recording_spool(const Recording *recording) { return recording->spool; }
const GArray *recording_stretches(const Recording *recording) { return recording->stretches; }
const GArray *recording_frames(const Recording *recording) { return recording->frames; }
