#include "cmd/program/run_spec.h"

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

/* `ADDR` or `ADDR after ADDR` */
static bool resolve_sites(Program *program, const Values *values, Places *places, GError **error) {
    static const char after_word[] = " after ";
    Place *at = allocate(program, values->count, sizeof *at);
    *places = (Places){at, 0};
    for (size_t i = 0; i < values->count; i++) {
        g_autofree char *site = g_strdup(values->text[i]);
        char *call = strcasestr(site, after_word);
        if (call) {
            *call = '\0';
            call = g_strstrip(call + strlen(after_word));
        }
        Place after = {0};
        if (is_absent(program, g_strstrip(site)) || (call && is_absent(program, call)))
            continue;
        if (!resolve(program, site, values->origin[i], &at[places->count], error) ||
            (call && !resolve(program, call, values->origin[i], &after, error)))
            return false;
        at[places->count++].after = after.address;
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
static bool resolve_key(const Program *program, const Values *values, Key *key, GError **error) {
    if (values->count == 0)
        return true;
    g_autofree char *text = g_strstrip(g_strdup(values->text[0]));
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
            return fail(error, "%s: '%s': the index is X or Y", values->origin[0], values->text[0]);
        key->index = index == KEY_X ? INDEX_X : INDEX_Y;
    }
    if (is_absent(program, cell)) {
        key->source = KEY_NONE;
        return true;
    }
    Place place = {0};
    bool found = resolve(program, cell, values->origin[0], &place, error);
    key->address = place.address;
    return found;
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
        resolve_queues(program, error);
    spec->from = from.count ? from.at : NULL;
    spec->until = until.count ? until.at : NULL;
    return resolved;
}
