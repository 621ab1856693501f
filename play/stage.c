/* Shows a take, plays its sound and obeys the player's orders. */
#include "play/stage.h"

#include "cmd/cleanup.h"
#include "cmd/console.h"
#include "play/canvas.h"
#include "play/controls.h"

#include <inttypes.h>

enum { FIRST_SCALE = 4, DEVICE_SAMPLES = 512 };

/* Microseconds. The clock sets the pace, and the sound that is queued corrects it, since a sound
 * card has a clock of its own. */
enum {
    LEAST_SOUND = 30000,
    MOST_SOUND = 120000,
    MOST_LAG = 100000,
    IDLE_PACE = 16000,
    REWIND_PACE = 50000
};

/* A key that is held starts to repeat its rewind after this long. */
enum { REWIND_DELAY = 250000 };

enum { FAST_FRAMES = 8, LONGEST_STEP_FRAMES = 60 };

struct Stage {
    const Program *program;
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    SDL_AudioDeviceID speaker; /* 0 for none */
    Controls controls;
    bool is_paused, is_muted, is_leaving;
    gint64 due; /* the monotonic time of the next turn */
    gint64 rewind_due;
    uint64_t frame_ticks; /* of the last whole frame */
    Canvas canvas;
};

static bool has_real_display(void) {
    const char *const stand_ins[] = {"offscreen", "dummy", NULL};
    return g_getenv("SDL_VIDEODRIVER") || !g_strv_contains(stand_ins, SDL_GetCurrentVideoDriver());
}

static void open_speaker(Stage *stage) {
    SDL_AudioSpec wanted = {.freq = SOUND_RATE,
                            .format = AUDIO_S16SYS,
                            .channels = SOUND_SIDES,
                            .samples = DEVICE_SAMPLES};
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0)
        stage->speaker = SDL_OpenAudioDevice(NULL, false, &wanted, NULL, 0);
    if (stage->speaker)
        SDL_PauseAudioDevice(stage->speaker, false);
    else
        console_message("playing with no sound: %s", SDL_GetError());
}

Stage *stage_open(const Program *program, GError **error) {
    g_autoptr(Stage) stage = g_new0(Stage, 1);
    stage->program = program;
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0 || !has_real_display()) {
        fail(error, "there is no display to play on; qprof run needs none");
        return NULL;
    }
    int height = (program->image.rotation ? SCREEN_WIDTH : SCREEN_HEIGHT) + PANEL_HEIGHT;
    stage->window =
        SDL_CreateWindow(program->name, SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
                         CANVAS_WIDTH * FIRST_SCALE, height * FIRST_SCALE, SDL_WINDOW_RESIZABLE);
    stage->renderer = stage->window ? SDL_CreateRenderer(stage->window, -1, 0) : NULL;
    stage->texture = stage->renderer
                         ? SDL_CreateTexture(stage->renderer, SDL_PIXELFORMAT_RGB888,
                                             SDL_TEXTUREACCESS_STREAMING, CANVAS_WIDTH, height)
                         : NULL;
    if (!stage->texture) {
        fail(error, "cannot open a window: %s", SDL_GetError());
        return NULL;
    }
    SDL_RenderSetLogicalSize(stage->renderer, CANVAS_WIDTH, height);
    SDL_RenderSetIntegerScale(stage->renderer, SDL_TRUE);
    SDL_StopTextInput();
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    open_speaker(stage);
    return g_steal_pointer(&stage);
}

static gint64 queued_sound(const Stage *stage) {
    return (gint64)(SDL_GetQueuedAudioSize(stage->speaker) / sizeof(Sample)) * G_USEC_PER_SEC /
           SOUND_RATE;
}

/* Lets the sound play out, unless the device has stopped taking it. */
void stage_close(Stage *stage) {
    for (gint64 last = G_MAXINT64;
         stage->speaker && queued_sound(stage) > 0 && queued_sound(stage) < last;) {
        last = queued_sound(stage);
        g_usleep(MOST_SOUND);
    }
    g_clear_pointer(&stage->renderer, SDL_DestroyRenderer);
    g_clear_pointer(&stage->window, SDL_DestroyWindow);
    SDL_Quit();
    g_free(stage);
}

static void queue_sound(void *context, G_GNUC_UNUSED uint64_t first, const Sample *samples,
                        size_t count) {
    const Stage *stage = context;
    if (stage->speaker && !stage->is_muted && queued_sound(stage) < G_USEC_PER_SEC)
        SDL_QueueAudio(stage->speaker, samples, (uint32_t)(count * sizeof *samples));
}

SoundSink stage_sound(Stage *stage) { return (SoundSink){queue_sound, stage}; }

/* Returns how long that takes on a console, in microseconds. */
static gint64 run_frame(Stage *stage, Take *take, bool is_heard) {
    Mark before = take_now(take);
    stage->is_muted = !is_heard;
    take_run_frame(take);
    Mark after = take_now(take);
    if (after.frame > before.frame)
        stage->frame_ticks = after.tick - before.tick;
    return (gint64)((after.tick - before.tick) * G_USEC_PER_SEC /
                    take_machine(take)->ticks_per_second);
}

/* To the end of the frame in which the next picture comes; or one frame, while there are none. */
static void step(Stage *stage, Take *take) {
    unsigned loads = take_loads(take)->len;
    for (int i = 0; i < LONGEST_STEP_FRAMES && take_loads(take)->len == loads; i++)
        run_frame(stage, take, false);
    stage->is_paused = true;
}

static void obey(Stage *stage, Take *take, uint32_t orders) {
    stage->is_paused ^= (orders & ORDER_PAUSE) != 0;
    stage->is_leaving |= (orders & ORDER_LEAVE) != 0;
    if (orders & ORDER_STEP)
        step(stage, take);
    if (orders & ORDER_MARK)
        take_mark(take);
    if (orders & ORDER_REWIND) {
        take_rewind(take);
        stage->rewind_due = g_get_monotonic_time() + REWIND_DELAY;
    }
}

static void take_events(Stage *stage, Take *take) {
    for (SDL_Event event; !stage->is_leaving && SDL_PollEvent(&event);) {
        uint32_t orders = controls_take(&stage->controls, &event);
        take_hold(take, controls_buttons(&stage->controls, stage->program->image.rotation));
        obey(stage, take, orders);
    }
}

static bool is_held(const Stage *stage, Order order) {
    return controls_held(&stage->controls) & order;
}

static const char *state_of(const Stage *stage, const Take *take) {
    if (is_held(stage, ORDER_REWIND))
        return "rewinding";
    if (take_machine(take)->state != MACHINE_RUNNING)
        return "stopped";
    if (is_held(stage, ORDER_FAST))
        return "fast";
    return stage->is_paused ? "paused" : take_is_scripted(take) ? "script" : "";
}

/* The title changes seldom while the game runs, since window managers are slow. */
static void show_title(const Stage *stage, const Take *take) {
    const char *state = state_of(stage, take);
    Mark now = take_now(take);
    g_autofree char *title =
        stage->is_paused
            ? g_strdup_printf("%s: %s at frame %" PRIu64 ", picture %" PRIu64, stage->program->name,
                              state, now.frame, now.picture)
            : g_strdup_printf("%s: %s", stage->program->name, state[0] ? state : "playing");
    SDL_SetWindowTitle(stage->window, title);
}

static void show(Stage *stage, const Take *take) {
    enum { USUAL_RATE = 60 };
    double rate = stage->program->spec.frame_rate,
           second = (double)take_machine(take)->ticks_per_second;
    double allowed = rate > 0             ? second / rate
                     : stage->frame_ticks ? (double)stage->frame_ticks
                                          : second / USUAL_RATE;
    canvas_draw(&stage->canvas, take, (uint64_t)MIN(allowed, second * USUAL_RATE),
                state_of(stage, take));
    SDL_UpdateTexture(stage->texture, NULL, stage->canvas.pixels, sizeof stage->canvas.pixels[0]);
    SDL_RenderClear(stage->renderer);
    SDL_RenderCopy(stage->renderer, stage->texture, NULL, NULL);
    SDL_RenderPresent(stage->renderer);
    show_title(stage, take);
}

/* Returns the time until the next turn. */
static gint64 take_turn(Stage *stage, Take *take, uint64_t last_frame) {
    const Machine *machine = take_machine(take);
    if (is_held(stage, ORDER_REWIND)) {
        if (g_get_monotonic_time() >= stage->rewind_due)
            take_rewind(take);
        return REWIND_PACE;
    }
    if (is_held(stage, ORDER_FAST)) {
        for (int i = 0; i < FAST_FRAMES && (!last_frame || machine->frames < last_frame); i++)
            run_frame(stage, take, false);
        return IDLE_PACE;
    }
    if (stage->is_paused || machine->state != MACHINE_RUNNING)
        return IDLE_PACE;
    gint64 length = run_frame(stage, take, true);
    gint64 queued = stage->speaker ? queued_sound(stage) : LEAST_SOUND;
    return queued < LEAST_SOUND ? length * 3 / 4 : queued > MOST_SOUND ? length * 5 / 4 : length;
}

void stage_play(Stage *stage, Take *take, uint64_t last_frame) {
    stage->due = g_get_monotonic_time();
    for (;;) {
        take_events(stage, take);
        if (stage->is_leaving || cleanup_interrupted() ||
            (last_frame && take_now(take).frame >= last_frame))
            return;
        stage->due += take_turn(stage, take, last_frame);
        show(stage, take);
        gint64 now = g_get_monotonic_time();
        stage->due = MAX(stage->due, now - MOST_LAG);
        if (stage->due > now)
            g_usleep((gulong)(stage->due - now));
    }
}
