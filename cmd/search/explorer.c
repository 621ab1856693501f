/* Each outing goes back to a lead and plays differently from there. There are five kinds of lead.
 *
 * A heavy moment tends to follow a heavy one, since the things on the screen stay. So the run is
 * cut into spans, and each keeps the route with its highest *peak*, and the one that ends it at the
 * highest *level*. A rare event may be lighter than those until it falls together with something
 * else, so each *trait* keeps its highest peak too.
 *
 * The other two are openings: routes that got to new *code*, or to a new *step* of a counter. The
 * longer the peaks have not risen, the more outings start from those. */
#include "cmd/search/explorer.h"

#include "cmd/search/leads.h"

enum { MOST_SPANS = 48, LEAST_SPAN_FRAMES = 24, MOST_OPENINGS = 192, MOST_TRAITS = 48 };

/* A stretch counts as one try for each so many frames, and its start as a few more of those. */
enum { TRY_FRAMES = 48, RESTORE_FRAMES = 12 };

/* Long enough to see what comes of an event, such as the next life or the next game. */
enum { FAR_FRAMES = 600 };

typedef struct {
    const Explorer *explorer;
    GPtrArray *history; /* the checkpoints up to the stretch's start */
    uint64_t aim;       /* the frame up to which the route is tweaked; 0 to play afresh */
    ScoutedStretch stretch;
} Outing;

struct Explorer {
    const Ground *ground;
    bool seeks_load;
    Reach reach;
    Lead root;
    Leads *peaks, *levels; /* by span */
    Leads *traits;
    Leads *codes, *steps; /* their merit is the time that they leave */
    unsigned openings;    /* found so far */
    uint64_t span_frames;
    double record;    /* the highest peak, when that last rose by much */
    unsigned stalled; /* rounds since then */
    GPtrArray *outings;
};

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

/* Of the checkpoints up to a frame, keeps a few from each doubling of the distance. */
static GPtrArray *trace_back(const Outing *outing, uint64_t frame) {
    GPtrArray *list = checkpoints_new();
    add_checkpoints(list, outing->history, frame);
    add_checkpoints(list, outing->stretch.checkpoints, frame);
    for (guint i = list->len; i-- > 2;) {
        const Checkpoint *before = list->pdata[i - 2], *after = list->pdata[i];
        if (2 * (after->frame - before->frame) <= frame - after->frame)
            g_ptr_array_remove_index(list, i - 1);
    }
    return list;
}

Explorer *explorer_new(const Ground *ground, const Goal *goal, Scout *at_root) {
    Explorer *explorer = g_new0(Explorer, 1);
    explorer->ground = ground;
    explorer->seeks_load = goal->metric;
    explorer->peaks = leads_new(MOST_SPANS, 2, 16);
    explorer->traits = leads_new(MOST_TRAITS, 2, 16);
    explorer->levels = leads_new(MOST_SPANS, 1, 4);
    explorer->codes = leads_new(MOST_OPENINGS, 0, 4);
    explorer->steps = leads_new(MOST_OPENINGS, 0, 8);
    uint64_t span_checkpoints = ground->last_frame / MOST_SPANS / CHECKPOINT_FRAMES + 1;
    explorer->span_frames = MAX(LEAST_SPAN_FRAMES, span_checkpoints * CHECKPOINT_FRAMES);
    explorer->outings = g_ptr_array_new_with_free_func(outing_free);
    Gauge gauge = gauge_start(at_root);
    explorer->root = (Lead){route_new(), checkpoints_new(), .frame = scout_frame(at_root)};
    g_ptr_array_add(explorer->root.checkpoints, checkpoint_new(at_root, &gauge));
    return explorer;
}

void explorer_free(Explorer *explorer) {
    lead_clear(&explorer->root);
    leads_free(explorer->peaks);
    leads_free(explorer->traits);
    leads_free(explorer->levels);
    leads_free(explorer->codes);
    leads_free(explorer->steps);
    g_ptr_array_unref(explorer->outings);
    g_free(explorer);
}

static size_t span_of(const Explorer *explorer, uint64_t frame) {
    return MIN(frame / explorer->span_frames, MOST_SPANS - 1);
}

double explorer_highest_load(const Explorer *explorer) {
    return leads_highest_merit(explorer->peaks);
}

static void play(void *context, Scout *scout, GRand *random) {
    enum { MOST_DRAWS = 8, LEAST_STYLE_FRAMES = 48 };
    Outing *outing = context;
    ScoutedStretch *stretch = &outing->stretch;
    uint64_t first = stretch->start->frame;
    if (outing->aim > first) {
        g_autoptr(Route) old = route_copy(stretch->route);
        uint64_t room = MIN(outing->aim - first, CHECKPOINT_FRAMES);
        for (int i = 0; i < MOST_DRAWS && route_agrees(stretch->route, old, outing->aim); i++)
            route_tweak(stretch->route, first + g_rand_int(random) % room, random);
    } else {
        route_cut(stretch->route, first);
        while (first < stretch->last_frame) { /* a long stretch is played in several styles */
            uint64_t length = LEAST_STYLE_FRAMES + route_draw_distance(random, 10);
            route_improvise(stretch->route, first, MIN(stretch->last_frame, first + length),
                            random);
            first += length;
        }
    }
    stretch_play(stretch, outing->explorer->ground, &outing->explorer->reach, scout);
}

static bool happens(GRand *random, double odds) { return g_rand_double(random) < odds; }

/* Goes back from the lead by fewer than `most_back` checkpoints, and plays as far as the lead. */
static Outing *outing_new(const Explorer *explorer, const Lead *lead, unsigned most_back,
                          GRand *random) {
    most_back = MIN(most_back, lead->checkpoints->len);
    guint back = g_rand_int(random) % most_back;
    if (g_rand_boolean(random)) /* short stretches are cheaper */
        back = g_rand_int(random) % (back + 1);
    const Checkpoint *start = lead->checkpoints->pdata[lead->checkpoints->len - 1 - back];
    Outing *outing = g_new(Outing, 1);
    *outing = (Outing){explorer, checkpoints_new(),
                       .stretch = {start, route_copy(lead->route), MAX(lead->frame, start->frame)}};
    add_checkpoints(outing->history, lead->checkpoints, start->frame);
    return outing;
}

/* The longer a peak has resisted, the earlier its cause may lie. */
static Outing *plan_at_peak(Explorer *explorer, GRand *random) {
    Lead *lead = leads_draw(g_rand_boolean(random) ? explorer->traits : explorer->peaks, random);
    if (!lead)
        return NULL;
    Outing *outing = outing_new(explorer, lead, 3 + lead->tries++, random);
    outing->aim = g_rand_boolean(random) ? lead->frame : 0;
    outing->stretch.last_frame += 4 + route_draw_distance(random, 6);
    return outing;
}

static Outing *plan_at_level(Explorer *explorer, GRand *random) {
    Lead *lead = leads_draw(explorer->levels, random);
    if (!lead)
        return NULL;
    lead->tries++;
    Outing *outing = outing_new(explorer, lead, 3, random);
    outing->stretch.last_frame += explorer->span_frames + route_draw_distance(random, 6);
    return outing;
}

/* A few go back first, and may get there sooner. */
static Outing *plan_at_opening(Explorer *explorer, GRand *random) {
    bool is_code = happens(random, explorer->seeks_load ? 0.67 : 0.25);
    Lead *lead = leads_draw(is_code ? explorer->codes : explorer->steps, random);
    lead = lead ? lead : &explorer->root;
    lead->tries++;
    Outing *outing = outing_new(explorer, lead, happens(random, 0.1) ? G_MAXUINT : 1, random);
    outing->stretch.last_frame += is_code && happens(random, 0.3)
                                      ? FAR_FRAMES
                                      : 4 + 2 * CHECKPOINT_FRAMES + route_draw_distance(random, 7);
    return outing;
}

/* Far from any lead, to find other places to climb from. */
static Outing *plan_far(const Explorer *explorer, GRand *random) {
    size_t spans = span_of(explorer, explorer->ground->last_frame) + 1;
    const Lead *lead = &explorer->peaks->all[g_rand_int(random) % spans];
    Outing *outing = outing_new(explorer, lead->route ? lead : &explorer->root, G_MAXUINT, random);
    outing->stretch.last_frame = outing->stretch.start->frame + FAR_FRAMES;
    return outing;
}

static Outing *plan_outing(Explorer *explorer, GRand *random) {
    if (explorer->seeks_load && happens(random, 0.05))
        return plan_far(explorer, random);
    Outing *outing = NULL;
    if (happens(random, explorer->seeks_load ? 0.4 + 0.4 / (1 + explorer->stalled / 4.0) : 0.25))
        outing = explorer->ground->seeks_peak && happens(random, 0.65)
                     ? plan_at_peak(explorer, random)
                     : plan_at_level(explorer, random);
    return outing ? outing : plan_at_opening(explorer, random);
}

/* The first outings play on for long, so that every span of a usual run has a lead. */
void explorer_send(Explorer *explorer, Crew *crew, unsigned tries, GRand *random) {
    for (uint64_t frames = 0; frames < (uint64_t)tries * TRY_FRAMES;) {
        Outing *outing = plan_outing(explorer, random);
        ScoutedStretch *stretch = &outing->stretch;
        uint64_t first = stretch->start->frame;
        if (!explorer->reach.frames)
            stretch->last_frame = first + (uint64_t)MOST_SPANS * LEAST_SPAN_FRAMES;
        stretch->last_frame =
            MAX(first, MIN(stretch->last_frame, explorer->ground->last_frame + 1));
        frames += RESTORE_FRAMES + stretch->last_frame - first;
        g_ptr_array_add(explorer->outings, outing);
        crew_start(crew, play, outing);
    }
}

/* A gain that is next to nothing earns no fresh start. */
static void learn_merit(const Outing *outing, Lead *lead, Peak peak) {
    if (peak.load <= lead->merit)
        return;
    unsigned tries = peak.load < 1.002 * lead->merit ? lead->tries : 0;
    lead_clear(lead);
    *lead = (Lead){route_copy(outing->stretch.route),
                   trace_back(outing, peak.frame),
                   peak.frame,
                   peak.load,
                   peak.trait,
                   .tries = tries};
}

static void learn_loads(Explorer *explorer, const Outing *outing) {
    const ScoutedStretch *stretch = &outing->stretch;
    for (guint i = 0; i < stretch->peaks->len; i++) {
        Peak peak = g_array_index(stretch->peaks, Peak, i);
        learn_merit(outing, &explorer->peaks->all[span_of(explorer, peak.frame)], peak);
        if (peak.trait != NO_TRAIT)
            learn_merit(outing, leads_for_trait(explorer->traits, peak.trait), peak);
    }
    for (guint i = 0; i < stretch->checkpoints->len; i++) {
        const Checkpoint *checkpoint = stretch->checkpoints->pdata[i];
        if (checkpoint->frame % explorer->span_frames == 0)
            learn_merit(outing, &explorer->levels->all[span_of(explorer, checkpoint->frame)],
                        (Peak){checkpoint->frame, checkpoint->gauge.level, NO_TRAIT});
    }
}

static void add_opening(Explorer *explorer, Leads *leads, const Outing *outing,
                        Checkpoint *arrival) {
    Lead *lead = leads_weakest(leads);
    lead_clear(lead);
    *lead = (Lead){route_copy(outing->stretch.route), trace_back(outing, arrival->frame - 1),
                   arrival->frame, (double)explorer->ground->last_frame - (double)arrival->frame,
                   .serial = ++explorer->openings};
    route_cut(lead->route, arrival->frame);
    g_ptr_array_add(lead->checkpoints, g_atomic_rc_box_acquire(arrival));
}

static void learn_novelties(Explorer *explorer, const Outing *outing) {
    const ScoutedStretch *stretch = &outing->stretch;
    const Novelty *novelty = (const Novelty *)stretch->novelties->data;
    for (guint i = 0, taken = 0; i < stretch->arrivals->len; i++) {
        Checkpoint *arrival = stretch->arrivals->pdata[i];
        bool is_last = i + 1 == stretch->arrivals->len;
        Leads *leads = NULL;
        for (;
             taken < stretch->novelties->len && (is_last || novelty[taken].frame <= arrival->frame);
             taken++)
            if (reach_add(&explorer->reach, novelty[taken]) && leads != explorer->codes)
                leads = novelty[taken].event < MOST_STEPS ? explorer->steps : explorer->codes;
        if (leads)
            add_opening(explorer, leads, outing, arrival);
    }
}

void explorer_learn(Explorer *explorer) {
    for (guint i = 0; i < explorer->outings->len; i++) {
        const Outing *outing = explorer->outings->pdata[i];
        learn_novelties(explorer, outing);
        learn_loads(explorer, outing);
        reach_add_calls(&explorer->reach, &outing->stretch);
    }
    g_ptr_array_set_size(explorer->outings, 0);
    explorer->stalled++;
    if (explorer_highest_load(explorer) > 1.01 * explorer->record) {
        explorer->record = explorer_highest_load(explorer);
        explorer->stalled = 0;
    }
}

static Lead *heaviest_lead(Explorer *explorer) {
    Lead *chosen = NULL;
    if (!explorer->ground->seeks_peak) { /* the last level takes in most of the run */
        for (Lead *lead = explorer->levels->all; lead < explorer->levels->all + MOST_SPANS; lead++)
            chosen = lead->route ? lead : chosen;
        return chosen && !chosen->is_offered ? chosen : NULL;
    }
    for (Lead *lead = explorer->peaks->all; lead < explorer->peaks->all + MOST_SPANS; lead++)
        if (lead->route && !lead->is_offered && (!chosen || lead->merit > chosen->merit))
            chosen = lead;
    return chosen;
}

static Lead *newest_lead(Leads *leads) {
    Lead *chosen = NULL;
    for (Lead *lead = leads->all; lead < leads->all + leads->count; lead++)
        if (lead->route && !lead->is_offered && (!chosen || lead->serial > chosen->serial))
            chosen = lead;
    return chosen;
}

/* New code comes before any new step. */
Route *explorer_offer(Explorer *explorer, bool heaviest, uint64_t *frame) {
    Lead *chosen = heaviest ? heaviest_lead(explorer) : newest_lead(explorer->codes);
    if (!heaviest && !chosen)
        chosen = newest_lead(explorer->steps);
    if (!chosen)
        return NULL;
    chosen->is_offered = true;
    *frame = chosen->frame + 1;
    return route_copy(chosen->route);
}

Route *explorer_sample(Explorer *explorer, GRand *random) {
    const Lead *lead =
        leads_draw(g_rand_boolean(random) ? explorer->codes : explorer->steps, random);
    return route_copy(lead ? lead->route : explorer->root.route);
}
