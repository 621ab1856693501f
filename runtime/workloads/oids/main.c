/* Start-up, the frame, and the phases. Each phase is a loop with a table of controls. */
#include "oids.h"

#include <6502.h>

#include "../check.h"

QP_QUEUE(16);
QP_TIMERS(TIMERS, 2);
QP_SLEEP_BYTES(2 * 48);
QP_KERNEL(12, 1);

extern const Text text_one_player, text_two_players, text_about_key, text_flip_key, text_quit_key;
extern const Text text_paused, text_name, text_turn_key, text_thrust_key, text_jump_key;
extern const Text text_about1, text_about2, text_about3;

byte frames;

static const qp_task *const fixed_tasks[] = {&clear_task, &bar_task, &messages_task, &present_task,
                                             0};
static const qp_task *const title_tasks[] = {&pilot_task, &logo_task, 0};
static const qp_task *const world_tasks[] = {
    &ship_task, &oids_task, &mines_task, &shots_task, &effects_task, &hits_task, 0};

/* Unlike the library's hook, this leaves the random generator alone. The same buttons then give the
 * same game however fast the code is, so two builds can be compared. */
void qp_idle(void) { qp_controls_scan(); }

void __fastcall__ frame(unsigned) {
    ++frames;
    if (qp_kernel_update() != QP_OK)
        check(0, qp_kernel_failed->name);
}

static void each_task(const qp_task *const *tasks, qp_status __fastcall__ (*act)(const qp_task *)) {
    for (; *tasks != 0; ++tasks)
        check(act(*tasks) == QP_OK, (*tasks)->name);
}

static void __fastcall__ leave(unsigned) { qp_exit(0); }
static void __fastcall__ quit(unsigned) { qp_exit(1); }

static const qp_controls page_controls = {{0}, {0}, {screen_flip}, {quit}, {0},
                                          {0}, {0}, {0},           {leave}};
static const qp_controls about_controls = {{leave}, {leave}, {screen_flip}, {leave}, {0},
                                           {0},     {0},     {0},           {leave}};

/* Holds the world and its timers still, in a loop of its own. Returns whether to quit. */
static byte show_page(const qp_controls *controls) {
    byte quitting;
    messages_line(&text_turn_key, 50, PEN_WHITE);
    messages_line(&text_thrust_key, 58, PEN_WHITE);
    messages_line(&text_jump_key, 66, PEN_WHITE);
    timers_frozen = 1;
    each_task(world_tasks, qp_task_suspend);
    qp_controls_use(controls);
    quitting = qp_run();
    each_task(world_tasks, qp_task_resume);
    timers_frozen = 0;
    messages_clear();
    return quitting;
}

enum { EXIT_ABOUT = PHASE_TWO_PLAYERS + 1, EXIT_PAUSE };

static void __fastcall__ choose(unsigned button) {
    qp_exit(button == QP_BUTTON_A ? PHASE_ONE_PLAYER : PHASE_TWO_PLAYERS);
}

static void __fastcall__ about(unsigned) { qp_exit(EXIT_ABOUT); }
static void __fastcall__ pause(unsigned) { qp_exit(EXIT_PAUSE); }

static const qp_controls title_controls = {{choose}, {choose}, {screen_flip}, {about}};
static const qp_controls play_controls = {{0}, {0}, {screen_flip}, {0},    {0},
                                          {0}, {0}, {0},           {pause}};

/* A job that runs every two seconds. */
static void __fastcall__ cycle_hints(unsigned) {
    static byte other;
    qp_job_spawn(120);
    if (timers_frozen) /* it was already queued when the page opened */
        return;
    other ^= 1;
    messages_clear();
    messages_line(other ? &text_about_key : &text_one_player, 84, PEN_WHITE);
    messages_line(other ? &text_flip_key : &text_two_players, 93, PEN_WHITE);
}

/* Returns the phase that the player chose. */
static byte title(void) {
    byte choice;
    qp_post(cycle_hints, 0);
    for (;;) {
        messages_line(&text_one_player, 84, PEN_WHITE);
        messages_line(&text_two_players, 93, PEN_WHITE);
        each_task(title_tasks, qp_task_start);
        qp_controls_use(&title_controls);
        choice = qp_run();
        each_task(title_tasks, qp_task_stop);
        if (choice != EXIT_ABOUT)
            return choice;

        messages_heading(&text_name, 0, 14);
        messages_line(&text_about1, 30, PEN_GREEN);
        messages_line(&text_about2, 38, PEN_GREEN);
        messages_line(&text_about3, 93, PEN_CYAN);
        show_page(&about_controls);
    }
}

static void play(void) {
    for (;;) {
        qp_controls_use(&play_controls);
        if (qp_run() != EXIT_PAUSE)
            return;
        messages_heading(&text_paused, 0, 26);
        messages_line(&text_quit_key, 84, PEN_YELLOW);
        messages_line(&text_flip_key, 93, PEN_YELLOW);
        if (show_page(&page_controls) || game_is_over)
            return;
    }
}

/* Ends the jobs of the last phase, but not a frame that is waiting. */
static void begin_phase(byte phase) {
    SEI();
    qp_stop_all();
    if (frame_posted)
        qp_post(frame, 0);
    CLI();
    messages_clear();
    sound_tune(phase == PHASE_TITLE ? TUNE_TITLE : TUNE_PLAY);
    qp_post(rules_play, phase);
}

void main(void) {
    world_init();
    bar_init();
    each_task(fixed_tasks, qp_task_add);
    each_task(fixed_tasks, qp_task_start);
    each_task(world_tasks, qp_task_add);
    each_task(world_tasks, qp_task_start);
    each_task(title_tasks, qp_task_add);

    sound_tune(TUNE_TITLE);
    sound_start();
    screen_init();
    qp_irq_call(QP_IRQ_BLANK, on_blank);
    MIKEY.timer2.control |= 0x80;

    for (;;) {
        begin_phase(PHASE_TITLE);
        begin_phase(title());
        play();
    }
}
