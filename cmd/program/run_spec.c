/* Resolves the names in a program's options to the addresses that the analysis needs. */
#include "cmd/program/run_spec.h"

#include "sim/analysis/hazards/hazards.h"

#include <string.h>

/* Never NULL, so that an empty list still has an end. */
static void *allocate(Program *program, size_t count, size_t size) {
    void *memory = g_malloc0_n(count + 1, size);
    g_ptr_array_add(program->owned, memory);
    return memory;
}

static bool resolve(const Program *program, const char *text, const char *origin, Place *place,
                    GError **error) {
    if (symbols_resolve(program->symbols, text, place, error))
        return true;
    g_prefix_error(error, "%s: ", origin);
    return false;
}

bool run_spec_address(const Program *program, OptionId id, uint16_t *address, GError **error) {
    const Values *values = &program->options->of[id];
    Place place = {.address = *address};
    if (values->count > 0 && !resolve(program, values->text[0], values->origin[0], &place, error))
        return false;
    *address = place.address;
    return true;
}

/* Takes a closing `?` off `text`. If the program lacks the name before it, that is no error. */
static bool is_absent(const Program *program, char *text) {
    Place place;
    if (!g_str_has_suffix(text, "?"))
        return false;
    text[strlen(text) - 1] = '\0';
    return !symbols_are_partial(program->symbols) &&
           !symbols_resolve(program->symbols, text, &place, NULL);
}

static bool resolve_places(Program *program, const Values *values, Places *places, GError **error) {
    Place *at = allocate(program, values->count, sizeof *at);
    *places = (Places){at, 0};
    for (size_t i = 0; i < values->count; i++) {
        g_autofree char *text = g_strdup(values->text[i]);
        if (!is_absent(program, text) &&
            !resolve(program, text, values->origin[i], &at[places->count++], error))
            return false;
    }
    return true;
}

/* Cuts `text` short at a word, and returns what followed that; or NULL. */
static char *cut_at(char *text, const char *word) {
    char *found = strcasestr(text, word);
    if (!found)
        return NULL;
    *found = '\0';
    g_strchomp(text);
    return g_strstrip(found + strlen(word));
}

/* `ADDR [after ADDR] [with y=N]` */
static bool resolve_sites(Program *program, const Values *values, Places *places, GError **error) {
    Place *at = allocate(program, values->count, sizeof *at);
    *places = (Places){at, 0};
    for (size_t i = 0; i < values->count; i++) {
        g_autofree char *site = g_strdup(values->text[i]);
        char *y_text = cut_at(site, " with y="), *call = cut_at(site, " after ");
        Place after = {0};
        guint64 y = 0;
        if (y_text && !g_ascii_string_to_unsigned(y_text, 10, 0, UINT8_MAX, &y, NULL))
            return fail(error, "%s: '%s': y is from 0 to 255", values->origin[i], values->text[i]);
        if (is_absent(program, site) || (call && is_absent(program, call)))
            continue;
        if (!resolve(program, site, values->origin[i], &at[places->count], error) ||
            (call && !resolve(program, call, values->origin[i], &after, error)))
            return false;
        at[places->count].after = after.address;
        at[places->count++].y_plus_1 = (uint16_t)(y_text ? y + 1 : 0);
    }
    return true;
}

static KeySource register_named(const char *text) {
    static const char *const names[] = {
        [KEY_A] = "a", [KEY_X] = "x", [KEY_Y] = "y", [KEY_AX] = "ax"};
    for (KeySource source = KEY_A; source <= KEY_AX; source++)
        if (g_ascii_strcasecmp(text, names[source]) == 0)
            return source;
    return KEY_NONE;
}

/* `A`, `X`, `Y`, `AX`, or `[byte|word] ADDR[,X|,Y]` */
static bool resolve_cell(const Program *program, const char *given, const char *origin, Key *key,
                         GError **error) {
    g_autofree char *text = g_strstrip(g_strdup(given));
    *key = (Key){.source = register_named(text)};
    if (key->source != KEY_NONE)
        return true;
    bool is_word = g_ascii_strncasecmp(text, "word ", 5) == 0;
    char *cell = text + (is_word || g_ascii_strncasecmp(text, "byte ", 5) == 0 ? 5 : 0);
    key->source = is_word ? KEY_WORD : KEY_BYTE;
    char *comma = strchr(cell, ',');
    if (comma) {
        *comma = '\0';
        KeySource index = register_named(g_strstrip(comma + 1));
        if (index != KEY_X && index != KEY_Y)
            return fail(error, "%s: '%s': the index is X or Y", origin, given);
        key->index = index == KEY_X ? INDEX_X : INDEX_Y;
    }
    if (is_absent(program, cell)) {
        key->source = KEY_NONE;
        return true;
    }
    Place place = {0};
    bool found = resolve(program, cell, origin, &place, error);
    key->address = place.address;
    return found;
}

static bool resolve_key(const Program *program, const Values *values, Key *key, GError **error) {
    return !values->count || resolve_cell(program, values->text[0], values->origin[0], key, error);
}

static char *keep_text(Program *program, char *text) {
    g_ptr_array_add(program->owned, g_strstrip(text));
    return text;
}

static bool check_most(const Values *values, size_t most, const char *what, GError **error) {
    return values->count <= most ||
           fail(error, "%s: a run may have at most %zu %s", values->origin[most], most, what);
}

static bool resolve_watches(Program *program, const Values *values, GError **error) {
    RunSpec *spec = &program->spec;
    WatchSpec *watches = allocate(program, values->count, sizeof *watches);
    spec->watches = watches;
    for (size_t i = 0; i < values->count; i++) {
        Key key = {0};
        if (!resolve_cell(program, values->text[i], values->origin[i], &key, error))
            return false;
        if (key.source == KEY_NONE)
            continue;
        if (key.source < KEY_BYTE || key.index)
            return fail(error, "%s: '%s' is no fixed cell; write ADDR, or byte ADDR or word ADDR",
                        values->origin[i], values->text[i]);
        watches[spec->watch_count++] =
            (WatchSpec){keep_text(program, g_utf8_make_valid(values->text[i], -1)), key.address,
                        key.source == KEY_WORD ? 2 : 1};
    }
    return true;
}

/* `NAME=FROM..TO`. The two dots are not those of a path such as `../game.c:12`. */
static bool resolve_zone(Program *program, const char *text, const char *origin, GError **error) {
    g_autoptr(GRegex) form = g_regex_new("^\\s*([A-Za-z_][\\w-]*)\\s*=(.+?)\\.\\.(?![/\\\\])(.+)$",
                                         G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) parts = NULL;
    if (!g_regex_match(form, text, 0, &parts))
        return fail(error, "%s: '%s' is not NAME=FROM..TO, such as draw=game.c:40..game.c:55",
                    origin, text);
    RunSpec *spec = &program->spec;
    ZoneSpec *zone = (ZoneSpec *)&spec->zones[spec->zone_count];
    char *from = keep_text(program, g_match_info_fetch(parts, 2));
    char *to = keep_text(program, g_match_info_fetch(parts, 3));
    zone->name = keep_text(program, g_match_info_fetch(parts, 1));
    for (const ZoneSpec *other = spec->zones; other < zone; other++)
        if (g_str_equal(other->name, zone->name))
            return fail(error, "%s: two zones are named %s", origin, zone->name);
    if (is_absent(program, from) || is_absent(program, to))
        return true;
    spec->zone_count++;
    return resolve(program, from, origin, &zone->from, error) &&
           resolve(program, to, origin, &zone->to, error);
}

static bool resolve_zones(Program *program, const Values *values, GError **error) {
    program->spec.zones = allocate(program, values->count, sizeof(ZoneSpec));
    for (size_t i = 0; i < values->count; i++)
        if (!resolve_zone(program, values->text[i], values->origin[i], error))
            return false;
    return true;
}

static bool resolve_queue(Program *program, const Values *fields, QueueSpec *queue,
                          GError **error) {
    queue->name = fields[QUEUE_NAME].text[0];
    if (!resolve_key(program, &fields[QUEUE_KEY], &queue->post_key, error))
        return false;
    queue->dispatch_key = queue->post_key;
    return resolve_key(program, &fields[QUEUE_POST_KEY], &queue->post_key, error) &&
           resolve_key(program, &fields[QUEUE_DISPATCH_KEY], &queue->dispatch_key, error) &&
           resolve_sites(program, &fields[QUEUE_POST], &queue->post, error) &&
           resolve_sites(program, &fields[QUEUE_TAKE], &queue->take, error) &&
           resolve_sites(program, &fields[QUEUE_DISPATCH], &queue->dispatch, error) &&
           resolve_places(program, &fields[QUEUE_DEPTH], &queue->depth, error) &&
           resolve_places(program, &fields[QUEUE_CALLER], &queue->caller, error) &&
           resolve_places(program, &fields[QUEUE_DROP], &queue->drop, error) &&
           resolve_places(program, &fields[QUEUE_FLUSH], &queue->flush, error);
}

static bool resolve_queues(Program *program, GError **error) {
    const Options *options = program->options;
    QueueSpec *queues = allocate(program, options->queue_count, sizeof *queues);
    program->spec.queues = queues;
    program->spec.queue_count = options->queue_count;
    for (size_t i = 0; i < options->queue_count; i++)
        if (!resolve_queue(program, options->queues[i], &queues[i], error))
            return false;
    return true;
}

static bool resolve_accepted(Program *program, const Values *values, GError **error) {
    Accepted *accepted = allocate(program, values->count, sizeof *accepted);
    program->spec.accepted = accepted;
    program->spec.accepted_count = values->count;
    for (size_t i = 0; i < values->count; i++, accepted++) {
        g_auto(GStrv) parts = g_strsplit(values->text[i], "@", 2);
        if (g_strv_length(parts) < 2)
            return fail(error, "%s: '%s': expected a kind and a place, as in lost-update@seed",
                        values->origin[i], values->text[i]);
        while (accepted->kind < HAZARD_KINDS &&
               g_ascii_strcasecmp(g_strstrip(parts[0]), hazard_name(accepted->kind)) != 0)
            accepted->kind++;
        if (accepted->kind == HAZARD_KINDS)
            return fail(error, "%s: '%s' is no kind of hazard; qprof-report(5) lists them",
                        values->origin[i], parts[0]);
        if (!resolve(program, g_strstrip(parts[1]), values->origin[i], &accepted->place, error))
            return false;
    }
    return true;
}

bool run_spec_resolve(Program *program, GError **error) {
    const Options *options = program->options;
    const Values *of = options->of;
    const char *start = NULL;
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        if (!(OPTIONS[id].traits & IS_START) || !option_given(options, id))
            continue;
        if (start)
            return fail(error, "%s: a run has one start, and %s gives it", of[id].origin[0], start);
        start = of[id].origin[0];
    }
    RunSpec *spec = &program->spec;
    spec->frames = option_whole(options, OPTION_FRAMES);
    spec->cycles = option_whole(options, OPTION_CYCLES);
    spec->from_frame = option_whole(options, OPTION_FROM_FRAME);
    spec->picture_count = option_whole(options, OPTION_PICTURES);
    spec->from_picture = option_whole(options, OPTION_FROM_PICTURE);
    spec->frame_rate = option_real(options, OPTION_FRAME_RATE);
    spec->allow_empty_memory = option_given(options, OPTION_ALLOW_EMPTY_MEMORY);
    Places from = {0}, until = {0};
    bool resolved =
        resolve_places(program, &of[OPTION_FROM], &from, error) &&
        resolve_places(program, &of[OPTION_UNTIL], &until, error) &&
        resolve_places(program, &of[OPTION_TASK], &spec->tasks, error) &&
        resolve_places(program, &of[OPTION_SCHEDULER], &spec->scheduler, error) &&
        resolve_places(program, &of[OPTION_IDLE], &spec->idle, error) &&
        resolve_places(program, &of[OPTION_FRAME_END], &spec->frame_end, error) &&
        resolve_key(program, &of[OPTION_CURRENT_THREAD], &spec->current_thread, error) &&
        check_most(&of[OPTION_ZONE], ZONE_LIMIT, "zones", error) &&
        check_most(&of[OPTION_WATCH], WATCH_LIMIT, "watched cells", error) &&
        resolve_zones(program, &of[OPTION_ZONE], error) &&
        resolve_accepted(program, &of[OPTION_ACCEPT], error) &&
        resolve_watches(program, &of[OPTION_WATCH], error) && resolve_queues(program, error);
    spec->from = from.count ? from.at : NULL;
    spec->until = until.count ? until.at : NULL;
    return resolved;
}
