/* The player never touches the machine. Each press becomes a step of the script that the machine is
 * following, due at the game's next step. So the script plays the same game again by construction.
 */
#include "play/take.h"

#include "sim/boards/lynx/lynx.h"

#include <inttypes.h>

enum { LOG_RECORDS = 1 << 12, SCRIPT_TEXT_LIMIT = 16 * MIB };
enum { FRAMES_PER_WAYPOINT = 6, MOST_WAYPOINTS = 400 };

/* A game makes this many swaps just to set its display up. */
enum { SET_UP_SWAPS = 2 };

/* It has stopped showing pictures when it has polled for twice as long as for the last one, and for
 * at least this long. */
enum { FEWEST_IDLE_POLLS = 8 };

/* A run gives up waiting for a picture, so after a long gap a scene is given in frames. */
enum { LONGEST_GAP_SECONDS = 6 };

/* What a rewind brings back, beside the machine. */
typedef struct {
    uint64_t load_tick, waited_ticks; /* since when the present Load has run, and its waiting */
    uint64_t swap_tick, longest_gap_ticks;
    uint64_t polls_per_picture; /* in the last one */
    unsigned load_count;
    bool is_at_frame_end;
} TakeProgress;

typedef struct {
    MachineSnapshot *snapshot;
    uint64_t tick;
    TakeProgress progress;
} RewindPoint;

struct Take {
    Machine *machine;
    Script *script;
    char *opening; /* the text of the steps that were given */
    unsigned opening_steps;
    uint16_t held, tapped;
    TakeProgress progress;
    MarkedScene scene;
    GArray *loads, *waypoints;
    Record records[LOG_RECORDS + LOG_SLACK];
};

static uint64_t now_ticks(const Take *take) { return cpu_now(&take->machine->cpu).ticks; }

static void drain_log(void *context) {
    Take *take = context;
    Log *log = &take->machine->cpu.log;
    for (const Record *record = take->records; record < log->next; record++)
        if (record->kind == LOG_WAIT)
            take->progress.waited_ticks += tally_ticks(record->end - record->start);
    log->next = take->records;
}

static void clear_waypoint(void *waypoint) {
    machine_snapshot_free(((RewindPoint *)waypoint)->snapshot);
}

/* When there are too many, the older half is thinned out, so that a rewind speeds up as it goes. */
static void add_waypoint(Take *take) {
    for (unsigned i = take->waypoints->len == MOST_WAYPOINTS ? MOST_WAYPOINTS / 2 : 0; i > 0;
         i -= 2)
        g_array_remove_index(take->waypoints, i - 1);
    RewindPoint waypoint = {machine_snapshot(take->machine), now_ticks(take), take->progress};
    g_array_append_val(take->waypoints, waypoint);
}

static bool read_opening(Take *take, const Program *program, GError **error) {
    const char *path = option_text(program->options, OPTION_INPUT);
    g_autofree char *given = path ? text_read(path, SCRIPT_TEXT_LIMIT, error) : g_strdup("");
    if (!given)
        return false;
    take->opening = g_strconcat(g_strchomp(given), given[0] ? "\n" : "", "count pictures\n", NULL);
    take->script =
        script_parse(take->opening, path ? path : "", SCRIPT_BUTTONS, program->symbols, error);
    take->opening_steps = take->script ? take->script->steps->len : 0;
    return take->script != NULL;
}

Take *take_new(const Program *program, const Observers *observers, GError **error) {
    g_autoptr(Take) take = g_new0(Take, 1);
    take->loads = g_array_new(false, false, sizeof(Load));
    take->waypoints = g_array_new(false, false, sizeof(RewindPoint));
    g_array_set_clear_func(take->waypoints, clear_waypoint);
    if (!read_opening(take, program, error))
        return NULL;
    MachineSetup setup = program_setup(program, observers);
    setup.script = take->script;
    setup.seeded = false;
    setup.pictures = true;
    take->machine = machine_new(&setup, &program->image, error);
    if (!take->machine) {
        g_prefix_error(error, "%s: ", program->name);
        return NULL;
    }
    take->machine->cpu.log =
        (Log){take->records, take->records + LOG_RECORDS, take, .drain = drain_log};
    add_waypoint(take);
    return g_steal_pointer(&take);
}

void take_free(Take *take) {
    if (take->machine)
        take->machine->ops->free(take->machine);
    script_free(take->script);
    g_free(take->opening);
    g_array_unref(take->loads);
    g_array_unref(take->waypoints);
    g_free(take);
}

Machine *take_machine(const Take *take) { return take->machine; }

const GArray *take_loads(const Take *take) { return take->loads; }

const MarkedScene *take_scene(const Take *take) { return &take->scene; }

static bool shows_pictures(const Take *take) {
    uint64_t patience = MAX(2 * take->progress.polls_per_picture, (uint64_t)FEWEST_IDLE_POLLS);
    return take->machine->swaps > SET_UP_SWAPS && lynx_player(take->machine)->idle_polls < patience;
}

Mark take_now(const Take *take) {
    const Machine *machine = take->machine;
    uint64_t gap =
        MAX(take->progress.longest_gap_ticks, now_ticks(take) - take->progress.swap_tick);
    return (Mark){now_ticks(take), machine->frames, machine->swaps,
                  shows_pictures(take) && gap < LONGEST_GAP_SECONDS * machine->ticks_per_second};
}

bool take_is_scripted(const Take *take) {
    return lynx_player(take->machine)->next_step < take->opening_steps;
}

void take_hold(Take *take, uint16_t buttons) {
    take->tapped |= buttons & ~take->held;
    take->held = buttons;
}

/* The steps that the machine has taken, or must take because they were given. */
static unsigned settled_steps(const Take *take) {
    return MAX(take->opening_steps, (unsigned)lynx_player(take->machine)->next_step);
}

/* The game's next step. One at a picture keeps its meaning when the game's speed changes. One at a
 * poll does not, and so is only for a game that is waiting for a button. */
static Step next_step(const Take *take, uint16_t buttons) {
    const Player *player = lynx_player(take->machine);
    bool at_picture = shows_pictures(take);
    return (Step){.kind = STEP_HOLD,
                  .in_pictures = true,
                  .picture = player->picture + at_picture,
                  .poll = at_picture ? 0 : player->poll + 1,
                  .buttons = buttons};
}

static void plan_next_step(Take *take) {
    uint16_t pressed = lynx_player(take->machine)->buttons;
    if (take_is_scripted(take)) {
        take->tapped = 0;
        return;
    }
    g_array_set_size(take->script->steps, settled_steps(take));
    take->tapped &= (uint16_t)~pressed;
    Step step = next_step(take, take->held | take->tapped);
    if (step.buttons != pressed)
        g_array_append_val(take->script->steps, step);
}

static void end_load(Take *take, bool is_picture) {
    TakeProgress *progress = &take->progress;
    cpu_settle(&take->machine->cpu);
    drain_log(take);
    uint64_t ticks = now_ticks(take) - progress->load_tick;
    Load load = {now_ticks(take), (uint32_t)MIN(ticks, UINT32_MAX),
                 (uint32_t)MIN(ticks - MIN(ticks, progress->waited_ticks), UINT32_MAX), is_picture};
    g_array_append_val(take->loads, load);
    progress->load_count++;
    progress->load_tick = load.end_tick;
    progress->waited_ticks = 0;
}

static void end_picture(Take *take, uint64_t polls) {
    TakeProgress *progress = &take->progress;
    progress->longest_gap_ticks =
        MAX(progress->longest_gap_ticks, now_ticks(take) - progress->swap_tick);
    progress->swap_tick = now_ticks(take);
    progress->polls_per_picture = polls;
    end_load(take, true);
}

void take_run_frame(Take *take) {
    Machine *machine = take->machine;
    uint64_t frame = machine->frames;
    Time limit = {UINT64_MAX / 2, now_ticks(take) + machine->ticks_per_second / 10};
    plan_next_step(take);
    while (machine->frames == frame && now_ticks(take) < limit.ticks &&
           machine->state == MACHINE_RUNNING) {
        uint64_t swaps = machine->swaps, polls = lynx_player(machine)->idle_polls;
        machine->pausing_swap = swaps + 1;
        machine->ops->advance(machine, limit);
        if (machine->cpu.log.next >= machine->cpu.log.limit)
            drain_log(take);
        if (machine->swaps != swaps)
            end_picture(take, polls);
    }
    machine->ops->play(machine);
    if (now_ticks(take) == take->progress.load_tick && machine->state != MACHINE_RUNNING)
        return;
    take->progress.is_at_frame_end = machine->frames != frame;
    if (!shows_pictures(take))
        end_load(take, false);
    if (machine->frames != frame && machine->frames % FRAMES_PER_WAYPOINT == 0) {
        cpu_settle(&machine->cpu);
        drain_log(take);
        add_waypoint(take);
    }
}

bool take_rewind(Take *take) {
    GArray *waypoints = take->waypoints;
    if (now_ticks(take) == g_array_index(waypoints, RewindPoint, 0).tick)
        return false;
    if (now_ticks(take) == g_array_index(waypoints, RewindPoint, waypoints->len - 1).tick)
        g_array_set_size(waypoints, waypoints->len - 1);
    const RewindPoint *waypoint = &g_array_index(waypoints, RewindPoint, waypoints->len - 1);
    machine_restore(take->machine, waypoint->snapshot);
    take->machine->cpu.log.next = take->records;
    take->progress = waypoint->progress;
    take->tapped = 0;
    g_array_set_size(take->loads, take->progress.load_count);
    g_array_set_size(take->script->steps, settled_steps(take));
    MarkedScene *scene = &take->scene;
    while (scene->mark_count > 0 && scene->marks[scene->mark_count - 1].tick > waypoint->tick)
        scene->mark_count--;
    return true;
}

/* A second mark in the place of the first takes it away. */
void take_mark(Take *take) {
    MarkedScene *scene = &take->scene;
    if (scene->mark_count == 1 && scene->marks[0].frame == take->machine->frames) {
        scene->mark_count = 0;
        return;
    }
    scene->mark_count %= G_N_ELEMENTS(scene->marks);
    scene->marks[scene->mark_count++] = take_now(take);
}

static void set_number(Options *options, OptionId id, uint64_t value, GString *typed) {
    g_autofree char *text = g_strdup_printf("%" PRIu64, MIN(value, OPTIONS[id].most));
    if (value > 0 && options_set(options, id, text, NULL, NULL))
        g_string_append_printf(typed, "%s--%s %s", typed->len ? " " : "", OPTIONS[id].name, text);
}

/* In pictures where it can be, since then it is the same scene at any speed. */
char *take_frame_scene(const Take *take, Options *options) {
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (OPTIONS[id].traits & (IS_LENGTH | IS_START))
            options_unset(options, id);
    const MarkedScene *scene = &take->scene;
    Mark start = scene->mark_count > 0 ? scene->marks[0] : (Mark){0};
    Mark end = scene->mark_count > 1 ? scene->marks[1] : take_now(take);
    start = start.frame < end.frame ? start : (Mark){0};
    GString *typed = g_string_new(NULL);
    if (start.has_pictures && end.has_pictures && start.picture < end.picture &&
        !option_given(options, OPTION_FRAME_END)) {
        set_number(options, OPTION_FROM_PICTURE, start.picture, typed);
        set_number(options, OPTION_PICTURES, end.picture - start.picture, typed);
    } else {
        set_number(options, OPTION_FROM_FRAME, start.frame, typed);
        set_number(options, OPTION_FRAMES, MAX(end.frame - start.frame, 1U), typed);
    }
    return g_string_free(typed, false);
}

/* The last line lies past the end. It keeps a profile's random play from starting any sooner. */
char *take_script(const Take *take, const char *scene_options) {
    const Machine *machine = take->machine;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "# Recorded by qprof play. The scene to measure: %s\n%s", scene_options,
                    take->opening);
    for (unsigned i = take->opening_steps; i < settled_steps(take); i++)
        script_write_hold(text, &g_array_index(take->script->steps, Step, i));
    Step last = next_step(take, 0);
    if (!take_is_scripted(take))
        script_write_hold(text, &last);
    g_autofree char *sum =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, machine->cpu.memory, MEMORY_SIZE);
    if (take->progress.is_at_frame_end)
        g_string_append_printf(text, "# After %" PRIu64 " frames the RAM had the SHA-256 %s\n",
                               machine->frames, sum);
    return g_string_free(text, false);
}
