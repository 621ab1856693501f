/* A heavy moment tends to follow a heavy one, since the things on the screen stay. So the run is
 * cut into spans, and each keeps the heaviest route so far. Most tries go back a little from one of
 * those peaks and play differently. The rest go on from where something new was reached. */
#include "cmd/search/explorer.h"

#include "cmd/search/stretch.h"

#include <math.h>

enum { MOST_SPANS = 48, LEAST_SPAN_FRAMES = 24, MOST_OPENINGS = 384, KEPT_CHECKPOINTS = 24 };

/* A route that is worth coming back to. */
typedef struct {
    Route *route;           /* NULL for a span that has none yet */
    GPtrArray *checkpoints; /* the last few on the way */
    Peak peak;              /* of an opening, only the frame */
    unsigned tries;         /* since it was found */
    bool is_offered;
} Lead;

typedef struct {
    const Explorer *explorer;
    GPtrArray *history; /* the checkpoints up to the stretch's start */
    enum { PLAY_AFRESH, PLAY_PATCHED } manner;
    ScoutedStretch stretch;
} Outing;

struct Explorer {
    const Ground *ground;
    bool seeks_load;
    Reach reach;
    GArray *openings; /* Leads that reached something new, oldest first; the root stays */
    Lead spans[MOST_SPANS];
    uint64_t span_frames;
    GPtrArray *outings;
};

static void lead_clear(void *pointer) {
    Lead *lead = pointer;
    g_clear_pointer(&lead->route, route_free);
    g_clear_pointer(&lead->checkpoints, g_ptr_array_unref);
}

static void outing_free(void *pointer) {
    Outing *outing = pointer;
    g_ptr_array_unref(outing->history);
    stretch_deinit(&outing->stretch);
    g_free(outing);
}

static GPtrArray *checkpoints_new(void) {
    return g_ptr_array_new_with_free_func(checkpoint_release);
}

static void add_checkpoints(GPtrArray *list, const GPtrArray *more, uint64_t last_frame) {
    for (guint i = 0; i < more->len && ((Checkpoint *)more->pdata[i])->frame <= last_frame; i++)
        g_ptr_array_add(list, g_atomic_rc_box_acquire(more->pdata[i]));
}

static void add_opening(Explorer *explorer, const Route *route, Checkpoint *checkpoint) {
    Lead lead = {route_copy(route), checkpoints_new(), .peak.frame = checkpoint->frame};
    route_cut(lead.route, checkpoint->frame);
    g_ptr_array_add(lead.checkpoints, checkpoint);
    if (explorer->openings->len == MOST_OPENINGS)
        g_array_remove_index(explorer->openings, 1);
    g_array_append_val(explorer->openings, lead);
}

Explorer *explorer_new(const Ground *ground, const Goal *goal, Scout *at_root) {
    Explorer *explorer = g_new0(Explorer, 1);
    explorer->ground = ground;
    explorer->seeks_load = goal->metric;
    explorer->openings = g_array_new(false, false, sizeof(Lead));
    g_array_set_clear_func(explorer->openings, lead_clear);
    explorer->span_frames = MAX(LEAST_SPAN_FRAMES, ground->last_frame / MOST_SPANS + 1);
    explorer->outings = g_ptr_array_new_with_free_func(outing_free);
    g_autoptr(Route) nothing = route_new();
    add_opening(explorer, nothing, checkpoint_new(at_root));
    g_array_index(explorer->openings, Lead, 0).is_offered = true;
    return explorer;
}

void explorer_free(Explorer *explorer) {
    g_array_unref(explorer->openings);
    for (size_t i = 0; i < MOST_SPANS; i++)
        lead_clear(&explorer->spans[i]);
    g_ptr_array_unref(explorer->outings);
    g_free(explorer);
}

/* One of several leads, by their weights; NULL if none has any. */
static Lead *draw_lead(Lead *leads, size_t count, double (*weigh)(const Lead *, double),
                       double scale, GRand *random) {
    Lead *drawn = NULL;
    double total = 0;
    for (Lead *lead = leads; lead < leads + count; lead++) {
        double weight = lead->route ? weigh(lead, scale) : 0;
        total += weight;
        if (weight > 0 && g_rand_double(random) * total <= weight)
            drawn = lead;
    }
    return drawn;
}

/* An opening near the end of the run leaves little time to do anything with it. */
static double weigh_opening(const Lead *lead, double last_frame) {
    return (last_frame - (double)lead->peak.frame) / pow(1 + lead->tries / 8.0, 2);
}

static double weigh_span(const Lead *lead, double highest) {
    return pow((double)lead->peak.load / highest, 12) / (1 + lead->tries / 32.0);
}

static double highest_load(const Explorer *explorer) {
    uint64_t highest = 1;
    for (size_t i = 0; i < MOST_SPANS; i++)
        highest = MAX(highest, explorer->spans[i].peak.load);
    return (double)highest;
}

static void play(void *context, Scout *scout, GRand *random) {
    Outing *outing = context;
    ScoutedStretch *stretch = &outing->stretch;
    uint64_t first = stretch->start->frame, last = stretch->last_frame;
    if (outing->manner == PLAY_PATCHED) {
        first += g_rand_int(random) % (last - first);
        last = first + (uint64_t)g_rand_int_range(random, 1, 16);
    } else {
        route_cut(stretch->route, first);
    }
    route_improvise(stretch->route, first, last, random);
    stretch_play(stretch, outing->explorer->ground, &outing->explorer->reach, scout);
}

/* Mostly small, and now and then up to 2^bits. */
static uint64_t draw_distance(GRand *random, int bits) {
    return g_rand_int(random) % (2U << g_rand_int_range(random, 0, bits));
}

static Outing *plan_outing(Explorer *explorer, GRand *random) {
    const Ground *ground = explorer->ground;
    Lead *span =
        g_rand_double(random) < (explorer->seeks_load ? 0.75 : 0.25)
            ? draw_lead(explorer->spans, MOST_SPANS, weigh_span, highest_load(explorer), random)
            : NULL;
    Lead *lead = span ? span
                      : draw_lead((Lead *)explorer->openings->data, explorer->openings->len,
                                  weigh_opening, (double)ground->last_frame, random);
    g_assert(lead); /* the root always has some weight */
    lead->tries++;
    guint back = (guint)draw_distance(random, 4) % lead->checkpoints->len;
    const Checkpoint *start = lead->checkpoints->pdata[lead->checkpoints->len - 1 - back];
    uint64_t last = MAX(lead->peak.frame, start->frame) + 4 + draw_distance(random, 7);
    Outing *outing = g_new(Outing, 1);
    *outing = (Outing){explorer,
                       checkpoints_new(),
                       span && g_rand_boolean(random) ? PLAY_PATCHED : PLAY_AFRESH,
                       {.start = start,
                        .route = route_copy(lead->route),
                        .last_frame = span ? last : last + 2 * CHECKPOINT_FRAMES}};
    add_checkpoints(outing->history, lead->checkpoints, start->frame);
    return outing;
}

/* The first outings play the whole run, so that every span has a lead. */
void explorer_send(Explorer *explorer, Crew *crew, unsigned count, GRand *random) {
    bool is_first = g_array_index(explorer->openings, Lead, 0).tries == 0;
    for (unsigned i = 0; i < count; i++) {
        Outing *outing = plan_outing(explorer, random);
        if (is_first && i < count / 8)
            outing->stretch.last_frame =
                MIN(explorer->ground->last_frame, MOST_SPANS * CHECKPOINT_FRAMES * 2) +
                outing->stretch.start->frame;
        g_ptr_array_add(explorer->outings, outing);
        crew_start(crew, play, outing);
    }
}

static void learn_peak(Explorer *explorer, const Outing *outing, Peak peak) {
    Lead *lead = &explorer->spans[MIN(peak.frame / explorer->span_frames, MOST_SPANS - 1)];
    if (peak.load <= lead->peak.load)
        return;
    lead_clear(lead);
    *lead = (Lead){route_copy(outing->stretch.route), checkpoints_new(), peak, 0, false};
    add_checkpoints(lead->checkpoints, outing->history, UINT64_MAX);
    add_checkpoints(lead->checkpoints, outing->stretch.checkpoints, peak.frame);
    if (lead->checkpoints->len > KEPT_CHECKPOINTS)
        g_ptr_array_remove_range(lead->checkpoints, 0, lead->checkpoints->len - KEPT_CHECKPOINTS);
}

static void learn_novelties(Explorer *explorer, const ScoutedStretch *stretch) {
    const Novelty *novelty = (const Novelty *)stretch->novelties->data;
    for (guint i = 0, taken = 0; i < stretch->arrivals->len; i++) {
        Checkpoint *arrival = stretch->arrivals->pdata[i];
        bool is_last = i + 1 == stretch->arrivals->len, is_new = false;
        for (;
             taken < stretch->novelties->len && (is_last || novelty[taken].frame <= arrival->frame);
             taken++)
            is_new |= reach_add(&explorer->reach, novelty[taken]);
        if (is_new)
            add_opening(explorer, stretch->route, g_atomic_rc_box_acquire(arrival));
    }
}

void explorer_learn(Explorer *explorer) {
    for (guint i = 0; i < explorer->outings->len; i++) {
        Outing *outing = explorer->outings->pdata[i];
        ScoutedStretch *stretch = &outing->stretch;
        learn_novelties(explorer, stretch);
        for (guint n = 0; n < stretch->peaks->len; n++)
            learn_peak(explorer, outing, g_array_index(stretch->peaks, Peak, n));
    }
    g_ptr_array_set_size(explorer->outings, 0);
}

Route *explorer_offer(Explorer *explorer, bool heaviest, uint64_t *frame) {
    Lead *chosen = NULL;
    for (Lead *lead = explorer->spans; heaviest && lead < explorer->spans + MOST_SPANS; lead++)
        if (lead->route && !lead->is_offered && (!chosen || lead->peak.load > chosen->peak.load))
            chosen = lead;
    for (guint i = explorer->openings->len; !heaviest && !chosen && i--;)
        if (!g_array_index(explorer->openings, Lead, i).is_offered)
            chosen = &g_array_index(explorer->openings, Lead, i);
    if (!chosen)
        return NULL;
    chosen->is_offered = true;
    *frame = chosen->peak.frame + 1;
    return route_copy(chosen->route);
}

Route *explorer_sample(const Explorer *explorer, GRand *random) {
    const GArray *openings = explorer->openings;
    return route_copy(g_array_index(openings, Lead, g_rand_int(random) % openings->len).route);
}
