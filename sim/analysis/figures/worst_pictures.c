/* Says what each of the worst pictures did, and what it did more than a usual one. */
#include "sim/analysis/figures/hotspots.h"

enum { LISTED_FUNCTIONS = 12, LISTED_PATHS = 5, LISTED_CAUSES = 5 };

/* To find the lines at fault, so many late pictures of up to a second are run again. */
enum { STUDIED_PICTURES = 3 };

/* A function's part in one picture. */
typedef struct {
    const Function *function;
    uint64_t ticks, total_ticks, usual_ticks;
    uint64_t owned_ticks, usual_owned_ticks; /* with the library routines that it calls */
    const Node *heaviest;
    int64_t rank;
} Share;

typedef struct {
    Figures *figures;
    const Pictures *pictures;
    const GPtrArray *nodes;
    uint64_t *usual;      /* by Node id; a mean over the pictures that are not listed as unusual */
    uint64_t usual_count; /* of those */
    uint64_t usual_work;
    Hotspots *hotspots;
} Study;

static const Picture *worst_at(const Study *study, guint place) {
    return &g_array_index(study->pictures->worst, Picture, place);
}

static bool is_unusual(const Study *study, const Picture *picture) {
    return study->usual_count && picture_stands_out(picture, study->usual_work);
}

/* The list is in order, so each picture that it leaves out of the mean lowers that for the next. */
static void find_usual(Study *study) {
    const Pictures *pictures = study->pictures;
    uint64_t count = pictures->work_ticks.count, work = pictures->work_total;
    for (guint id = 1; id <= study->nodes->len; id++) {
        const Node *node = study->nodes->pdata[id - 1];
        study->usual[id] = node->is_background ? 0 : node->pictures_ticks;
    }
    for (guint place = 0; place < pictures->worst->len && count > 1; place++) {
        const Picture *picture = worst_at(study, place);
        if (!picture_stands_out(picture, (work - picture->work_ticks) / (count - 1)))
            break;
        count--;
        work -= picture->work_ticks;
        EACH (const NodeTicks, part, picture->parts)
            study->usual[part->node->id] -= part->ticks;
    }
    study->usual_count = pictures->work_ticks.count > 1 ? count : 0;
    study->usual_work = work / MAX(count, 1);
    for (guint id = 1; id <= study->nodes->len; id++)
        study->usual[id] /= MAX(count, 1);
}

/* By Function id. */
static Share *share_out(const Study *study, const Picture *picture) {
    const Figures *figures = study->figures;
    Share *shares = g_new0(Share, figures->session->taps->functions.all->len + 1);
    g_autofree uint64_t *totals = g_new0(uint64_t, study->nodes->len + 1);
    g_autofree uint64_t *owned = g_new0(uint64_t, study->nodes->len + 1);
    EACH (const NodeTicks, part, picture->parts) {
        shares[part->node->function_id].ticks += totals[part->node->id] = part->ticks;
        owned[figures_owner(figures, part->node)->id] += part->ticks;
    }
    for (guint id = study->nodes->len; id; id--) {
        const Node *node = study->nodes->pdata[id - 1];
        Share *share = &shares[node->function_id];
        share->function = node->function;
        share->total_ticks += node->repeats ? 0 : totals[id];
        share->owned_ticks += owned[id];
        share->usual_ticks += study->usual[id];
        if (study->usual[id])
            shares[figures_owner(figures, node)->function_id].usual_owned_ticks += study->usual[id];
        if (!share->heaviest || owned[id] > owned[share->heaviest->id])
            share->heaviest = node;
        if (node->parent)
            totals[node->parent->id] += totals[id];
    }
    return shares;
}

static gint compare_shares(const void *left, const void *right) {
    const Share *a = left, *b = right;
    return COMPARE(b->rank, a->rank);
}

static int64_t by_ticks(const Share *share) { return (int64_t)share->ticks; }
static int64_t by_owned(const Share *share) { return (int64_t)share->owned_ticks; }

static int64_t by_excess(const Share *share) {
    return (int64_t)(share->owned_ticks - share->usual_owned_ticks);
}

/* The first `most` with a rank above 0. */
static GArray *rank_shares(const Study *study, const Share *shares, int64_t (*rank)(const Share *),
                           guint most) {
    GArray *list = array_of(Share);
    for (guint id = 1; id <= study->figures->session->taps->functions.all->len; id++) {
        Share share = shares[id];
        if ((share.rank = rank(&share)) > 0)
            g_array_append_val(list, share);
    }
    g_array_sort(list, compare_shares);
    return g_array_set_size(list, MIN(list->len, most));
}

static const char *name_of(const Study *study, const Function *function) {
    return study->figures->functions[function->id].name;
}

static void put_path(const Study *study, cJSON *row, const Node *node) {
    cJSON *path = cJSON_AddArrayToObject(row, "path");
    for (; node; node = node->parent)
        cJSON_InsertItemInArray(path, 0, cJSON_CreateString(name_of(study, node->function)));
}

static void put_functions(const Study *study, cJSON *row, const Share *shares) {
    g_autoptr(GArray) ranked = rank_shares(study, shares, by_ticks, LISTED_FUNCTIONS);
    cJSON *list = cJSON_AddArrayToObject(row, "functions");
    EACH (const Share, share, ranked) {
        cJSON *entry = list_entry(list, name_of(study, share->function));
        put_count(entry, "ticks", share->ticks);
        put_count(entry, "total_ticks", share->total_ticks);
        put_optional(entry, "usual_ticks", study->usual_count, share->usual_ticks);
    }
}

static void put_causes(const Study *study, cJSON *row, const Share *shares, bool by_more) {
    g_autoptr(GArray) ranked =
        rank_shares(study, shares, by_more ? by_excess : by_owned, LISTED_CAUSES);
    cJSON *list = cJSON_AddArrayToObject(row, "causes");
    EACH (const Share, share, ranked) {
        const Function *function = share->function;
        const CodeCost *spot = hotspots_find(study->hotspots, function);
        cJSON *entry = list_entry(list, name_of(study, function));
        put_count(entry, "ticks", share->owned_ticks);
        put_optional(entry, "usual_ticks", study->usual_count, share->usual_owned_ticks);
        put_place(study->figures, entry, spot ? spot->address : function->address,
                  spot ? spot->overlay : function->overlay);
        put_path(study, entry, share->heaviest);
    }
}

static gint compare_parts(const void *left, const void *right) {
    const NodeTicks *a = left, *b = right;
    return COMPARE(b->ticks, a->ticks) ?: COMPARE(a->node->id, b->node->id);
}

static void put_paths(const Study *study, cJSON *row, const Picture *picture) {
    g_autoptr(GArray) parts = g_array_copy(picture->parts);
    cJSON *list = cJSON_AddArrayToObject(row, "paths");
    g_array_sort(parts, compare_parts);
    for (guint i = 0; i < MIN(parts->len, LISTED_PATHS); i++) {
        const NodeTicks *part = &g_array_index(parts, NodeTicks, i);
        cJSON *entry = list_entry(list, NULL);
        put_path(study, entry, part->node);
        put_count(entry, "ticks", part->ticks);
    }
}

/* What a node spent in switches belongs to the scheduler's row. */
static void put_tasks(const Study *study, cJSON *row, const Picture *picture) {
    const Tasks *tasks = &study->figures->accounts->tasks;
    g_autofree uint64_t *ticks = g_new0(uint64_t, tasks->rows->len);
    g_autoptr(GArray) holdings = array_of(Holding);
    EACH (const NodeTicks, part, picture->parts) {
        ticks[part->node->task->index] += part->ticks - part->switch_ticks;
        if (part->switch_ticks)
            ticks[tasks->shared[TASK_SCHEDULER]->index] += part->switch_ticks;
    }
    holdings_fill(holdings, tasks, ticks);
    put_holdings(row, "tasks", "name", holdings);
}

static void put_picture(const Study *study, cJSON *row, const Picture *picture, uint64_t interval) {
    g_autofree Share *shares = share_out(study, picture);
    put_optional(row, "picture", picture->number, picture->number);
    put_moment(study->figures, row, picture->start.ticks);
    put_count(row, "interval_ticks", picture->end.ticks - picture->start.ticks);
    put_count(row, "work_ticks", picture->work_ticks);
    cJSON_AddBoolToObject(row, "late", picture->frames > interval);
    cJSON_AddBoolToObject(row, "unusual", is_unusual(study, picture));
    cJSON_AddBoolToObject(row, "setting_up", picture->is_setting_up);
    put_tasks(study, row, picture);
    put_functions(study, row, shares);
    put_causes(study, row, shares, is_unusual(study, picture));
    put_paths(study, row, picture);
}

static void put_usual(const Study *study, cJSON *object) {
    cJSON *usual = put_object(object, "usual", study->usual_count);
    if (!usual)
        return;
    g_autoptr(GArray) parts = array_of(NodeTicks);
    for (guint id = 1; id <= study->nodes->len; id++)
        if (study->usual[id])
            array_add(parts, NodeTicks, study->nodes->pdata[id - 1], study->usual[id], 0);
    g_autofree Share *shares = share_out(study, &(Picture){.parts = parts});
    put_count(usual, "work_ticks", study->usual_work);
    hotspots_study(study->hotspots, NULL);
    put_causes(study, usual, shares, false);
}

void figures_worst_pictures(Figures *figures, cJSON *object, uint64_t interval) {
    const GPtrArray *nodes = figures->accounts->tree.nodes;
    g_autofree uint64_t *usual = g_new0(uint64_t, nodes->len + 1);
    g_autoptr(Hotspots) hotspots = hotspots_new(figures);
    Study study = {figures, &figures->accounts->pictures, nodes, usual, .hotspots = hotspots};
    find_usual(&study);
    put_usual(&study, object);
    cJSON *list = cJSON_AddArrayToObject(object, "worst");
    for (guint place = 0, studied = 0; place < study.pictures->worst->len; place++) {
        const Picture *picture = worst_at(&study, place);
        bool studies =
            studied < STUDIED_PICTURES && is_unusual(&study, picture) &&
            picture->frames > interval && !picture->is_setting_up &&
            pictures_cause_is_new(study.pictures, picture, place) &&
            picture->end.ticks - picture->start.ticks <= figures->machine->ticks_per_second;
        studied += studies;
        hotspots_study(hotspots, studies ? picture : NULL);
        put_picture(&study, list_entry(list, NULL), picture, interval);
    }
}
