/* Takes each picture's costs from the call tree, and keeps those of the worst. */
#include "sim/analysis/books/pictures.h"

static void picture_clear(void *picture) { g_array_unref(((Picture *)picture)->parts); }

void pictures_init(Pictures *pictures, const Window *window, CallTree *tree, bool keeps_slow) {
    *pictures = (Pictures){window, tree, .worst = array_of(Picture), .slow = array_of(Picture),
                           .keeps_slow = keeps_slow};
    g_array_set_clear_func(pictures->worst, picture_clear);
}

void pictures_deinit(Pictures *pictures) {
    stats_clear(&pictures->work_ticks);
    g_array_unref(pictures->worst);
    g_array_unref(pictures->slow);
}

static Picture *listed(const Pictures *pictures, guint place) {
    return &g_array_index(pictures->worst, Picture, place);
}

/* Judged against the pictures so far. */
static const Function *find_cause(const Pictures *pictures) {
    uint64_t count = MAX(pictures->work_ticks.count, 1), most = 0;
    const Function *cause = NULL;
    if (!picture_stands_out(&pictures->open, pictures->work_total / count))
        return NULL;
    EACH_POINTER (const Node, node, pictures->tree->pictured) {
        uint64_t usual = node->pictures_ticks / count;
        if (!node->is_background && node->picture_ticks > usual + most) {
            most = node->picture_ticks - usual;
            cause = node->function;
        }
    }
    return cause;
}

bool pictures_cause_is_new(const Pictures *pictures, const Picture *picture, guint place) {
    for (guint i = 0; i < place; i++)
        if (listed(pictures, i)->cause == picture->cause)
            return false;
    return true;
}

static bool earns_place(const Pictures *pictures, const Picture *picture, guint place) {
    return place < WORST_PICTURES || (picture->cause && place < LISTED_PICTURES &&
                                      pictures_cause_is_new(pictures, picture, place));
}

static void rank_picture(Pictures *pictures) {
    Picture picture = pictures->open;
    guint place = pictures->worst->len;
    while (place && listed(pictures, place - 1)->work_ticks < picture.work_ticks)
        place--;
    picture.cause = find_cause(pictures);
    if (!picture.work_ticks || !earns_place(pictures, &picture, place))
        return;
    const GPtrArray *nodes = pictures->tree->pictured;
    picture.parts = g_array_sized_new(false, false, sizeof(NodeTicks), nodes->len);
    EACH_POINTER (const Node, node, nodes)
        if (!node->is_background)
            array_add(picture.parts, NodeTicks, node, node->picture_ticks,
                      node->switching.ticks - node->earlier_switch_ticks);
    g_array_insert_val(pictures->worst, place, picture);
    for (place++; place < pictures->worst->len;)
        if (earns_place(pictures, listed(pictures, place), place))
            place++;
        else
            g_array_remove_index(pictures->worst, place);
}

static bool is_slower(const Picture *a, const Picture *b) {
    return a->frames != b->frames ? a->frames > b->frames : a->work_ticks > b->work_ticks;
}

static void rank_slow(GArray *slow, const Picture *picture) {
    guint place = slow->len;
    while (place && is_slower(picture, &g_array_index(slow, Picture, place - 1)))
        place--;
    g_array_insert_vals(slow, place, picture, 1);
    g_array_set_size(slow, MIN(slow->len, SLOW_PICTURES));
}

static void measure_picture(Pictures *pictures, const Frames *frames, Time now, Spare spare) {
    Picture *picture = &pictures->open;
    picture->end = now;
    picture->work_ticks = now.ticks - picture->start.ticks -
                          (spare.waiting - pictures->spare.waiting) -
                          (spare.background - pictures->spare.background);
    picture->shown_frame = frames_next_shown(frames, now.ticks);
    picture->frames = picture->shown_frame - pictures->shown_frame;
    calltree_settle(pictures->tree);
}

static void count_picture(Pictures *pictures) {
    const Picture *picture = &pictures->open;
    rank_picture(pictures);
    if (pictures->keeps_slow && picture->number && picture->frames > 1)
        rank_slow(pictures->slow, picture);
    stats_add(&pictures->work_ticks, picture->work_ticks, picture->start.ticks);
    pictures->work_total += picture->work_ticks;
    EACH_POINTER (Node, node, pictures->tree->pictured)
        node->pictures_ticks += node->picture_ticks;
}

static void forget_loading(Pictures *pictures) {
    stats_clear(&pictures->work_ticks);
    pictures->work_total = 0;
    g_array_set_size(pictures->worst, 0);
    EACH_POINTER (Node, node, pictures->tree->nodes)
        node->pictures_ticks = 0;
}

G_GNUC_NO_INLINE void pictures_end(Pictures *pictures, const Frames *frames, Time now,
                                   Spare spare) {
    measure_picture(pictures, frames, now, spare);
    if (frames->swaps && window_has(pictures->window, now.ticks))
        WINDOW_TELL(pictures->window, picture, pictures->open.number, pictures->open.frames, false);
    if (frames->swaps == 1)
        forget_loading(pictures);
    else if (pictures->is_measured)
        count_picture(pictures);
    calltree_begin_picture(pictures->tree);
    pictures->shown_frame += pictures->open.frames;
    pictures->open =
        (Picture){.number = frames->swaps, .start = now, .is_setting_up = frames->swaps == 1};
    pictures->is_measured = window_has(pictures->window, now.ticks);
    pictures->spare = spare;
}

void pictures_close(Pictures *pictures, const Frames *frames, Time now, Spare spare) {
    measure_picture(pictures, frames, now, spare);
    WINDOW_TELL(pictures->window, picture, pictures->open.number, pictures->open.frames, true);
    if (pictures->is_measured &&
        pictures->open.work_ticks > (pictures->work_ticks.count ? pictures->work_ticks.max : 0))
        count_picture(pictures);
}

static bool starts_within(const Picture *picture, uint64_t from, uint64_t until) {
    return picture->start.cycles > from && picture->start.cycles <= until;
}

bool pictures_start_within(const Pictures *pictures, uint64_t from, uint64_t until) {
    bool found = starts_within(&pictures->open, from, until);
    EACH (const Picture, picture, pictures->worst)
        found |= starts_within(picture, from, until);
    EACH (const Picture, picture, pictures->slow)
        found |= starts_within(picture, from, until);
    return found;
}
