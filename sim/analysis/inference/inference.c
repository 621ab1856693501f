/* Slices and tries each likely suspect, joins what they find, and names the result. */
#include "sim/analysis/inference/inference.h"

#include "sim/analysis/inference/trial.h"
#include "sim/analysis/taps/probes.h"

static bool has_site(Places places, Site site) {
    for (size_t i = 0; i < places.count; i++)
        if (places.at[i].address == site_pc(site) &&
            (!places.at[i].after || (places.at[i].after == site_after(site) &&
                                     places.at[i].y_plus_1 == site_y_plus_1(site))))
            return true;
    return false;
}

static void add_site(Places *places, Site site) {
    if (has_site(*places, site))
        return;
    Place *at = g_renew(Place, (Place *)places->at, places->count + 1);
    at[places->count] = (Place){
        .address = site_pc(site), .after = site_after(site), .y_plus_1 = site_y_plus_1(site)};
    *places = (Places){at, places->count + 1};
}

/* By address, and then with every use of an instruction before a single one. */
static int compare_sites(const void *left, const void *right) {
    Site a = *(const Site *)left, b = *(const Site *)right;
    return COMPARE(site_pc(a), site_pc(b)) ?: COMPARE(a, b);
}

static void inferred_queue_clear(void *queue) {
    QueueSpec *spec = &((InferredQueue *)queue)->spec;
    g_free((char *)spec->name);
    g_free((Place *)spec->post.at);
    g_free((Place *)spec->take.at);
    g_free((Place *)spec->dispatch.at);
}

static bool is_found(const GArray *queues, const Slice *slice) {
    EACH (const InferredQueue, queue, queues)
        for (unsigned i = 0; i < slice->count; i++)
            if (has_site(queue->spec.dispatch, slice->dispatch) &&
                has_site(queue->spec.take, slice->loads[i].site))
                return true;
    return false;
}

/* Findings that share a post or a take are one queue. */
static InferredQueue *queue_for(GArray *queues, const Finding *finding) {
    EACH (InferredQueue, queue, queues) {
        EACH (const Site, post, finding->posts)
            if (has_site(queue->spec.post, *post) || has_site(queue->spec.take, finding->take))
                return queue;
    }
    g_array_set_size(queues, queues->len + 1);
    return &g_array_index(queues, InferredQueue, queues->len - 1);
}

static void add_finding(GArray *queues, const Finding *finding) {
    InferredQueue *queue = queue_for(queues, finding);
    g_array_sort(finding->posts, compare_sites);
    EACH (const Site, post, finding->posts)
        add_site(&queue->spec.post, *post);
    add_site(&queue->spec.take, finding->take);
    add_site(&queue->spec.dispatch, finding->dispatch);
    queue->unexplained += finding->unexplained;
    queue->may_be_buffer |= finding->may_be_buffer;
}

/* After the routine that takes the entries, which is the same from one build to the next. */
static char *choose_name(const Place *take, const Symbols *symbols, GHashTable *used) {
    uint16_t label = symbols_label_of(symbols, take->after ?: take->address, NO_OVERLAY);
    g_autofree char *routine = symbols_describe(symbols, label, NO_OVERLAY);
    const char *stem = *routine == '$' ? "inferred" : routine;
    char *name = g_strdup(stem);
    for (unsigned number = 2; g_hash_table_contains(used, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s_%u", stem, number);
    }
    g_hash_table_add(used, name);
    return name;
}

GArray *inference_run(const Waypoints *waypoints, const Suspects *suspects, const Symbols *symbols,
                      const GPtrArray *known) {
    GArray *queues = g_array_new(false, true, sizeof(InferredQueue));
    g_array_set_clear_func(queues, inferred_queue_clear);
    g_autoptr(Rerun) rerun = rerun_new(waypoints);
    for (const Suspect *suspect = suspects->list; suspect < suspects->list + suspects->count;
         suspect++) {
        if (!suspects_is_likely(suspects, suspect))
            continue;
        Slice slice = slice_find(rerun, suspect);
        Finding finding;
        if (!is_found(queues, &slice) && trial_run(rerun, suspect, &slice, &finding)) {
            add_finding(queues, &finding);
            g_array_unref(finding.posts);
        }
    }
    g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
    EACH_POINTER (const QueueKind, kind, known)
        g_hash_table_add(used, kind->name);
    EACH (InferredQueue, queue, queues)
        queue->spec.name = choose_name(queue->spec.take.at, symbols, used);
    return queues;
}

/* By name only where that name leads back to the address. */
static void append_address(GString *text, const Symbols *symbols, uint16_t address) {
    g_autofree char *name = symbols_describe(symbols, address, NO_OVERLAY);
    Place place;
    if (symbols_resolve(symbols, name, &place, NULL) && place.address == address)
        g_string_append(text, name);
    else
        g_string_append_printf(text, "$%04X", address);
}

static void put_places(cJSON *object, const char *key, Places places, const Symbols *symbols) {
    cJSON *list = cJSON_AddArrayToObject(object, key);
    for (size_t i = 0; i < places.count; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        append_address(text, symbols, places.at[i].address);
        if (places.at[i].after)
            append_address(g_string_append(text, " after "), symbols, places.at[i].after);
        if (places.at[i].y_plus_1)
            g_string_append_printf(text, " with y=%d", places.at[i].y_plus_1 - 1);
        cJSON_AddItemToArray(list, cJSON_CreateString(text->str));
    }
}

cJSON *inference_profile(const InferredQueue *queue, const Symbols *symbols) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "name", queue->spec.name);
    put_places(object, "post", queue->spec.post, symbols);
    put_places(object, "take", queue->spec.take, symbols);
    put_places(object, "dispatch", queue->spec.dispatch, symbols);
    return object;
}
