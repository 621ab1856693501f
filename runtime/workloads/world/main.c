/* Start-up, the frame, and the overlays. */
#include "world.h"

#include "../check.h"

#define TABLE_BYTES 340

QP_KERNEL(14, 0);
QP_CACHE(6, QP_LAST_ASSET);

/* Two sets can be on the screen while a third loads. A block takes 16 bytes more than it holds. */
static byte heap[3 * (SET_BYTES + 16) + ASSET_LOGO_SIZE + 16 + TABLE_BYTES];

byte frames, buttons, pressed;

static byte overlay, wanted_overlay;
static const qp_task *page; /* the overlay's task, once it runs */

/* It takes effect between frames, so an overlay may ask for its own replacement. */
void __fastcall__ page_show(byte id) { wanted_overlay = id; }

/* The pin keeps an overlay in place while its task runs. The game goes on while the next loads. */
static void turn_page(void) {
    if (overlay != wanted_overlay) {
        if (page != 0)
            qp_task_stop(page);
        page = 0;
        text_hide_page();
        if (overlay != 0)
            qp_asset_unpin(overlay);
        overlay = wanted_overlay;
        if (overlay != 0)
            check(qp_asset_pin(overlay) == QP_OK, "no slot for an overlay");
    }
    if (overlay != 0 && page == 0 && qp_asset_resolve(overlay) != 0) {
        page = overlay == ASSET_TITLE ? &title_task : &results_task;
        qp_task_start(page);
    }
}

static void read_buttons(void) {
    pressed = SUZY.joystick & ~buttons;
    buttons = SUZY.joystick;
}

static void wait_for_pause(byte down) {
    while ((SUZY.switches & BUTTON_PAUSE) != down)
        qp_wait_blank();
}

static void pause(void) {
    wait_for_pause(0);
    wait_for_pause(BUTTON_PAUSE);
    wait_for_pause(0);
}

QP_OVERLAY_BEGIN(SETUP)

static void start_tasks(void) {
    static const qp_task *const tasks[] = {&rules_task,  &scroll_task,  &tiles_task, &boat_task,
                                           &things_task, &shots_task,   &hits_task,  &hud_task,
                                           &text_task,   &present_task, &ahead_task, &colours_task};
    byte i;
    for (i = 0; i < sizeof tasks / sizeof *tasks; ++i)
        check(qp_task_add(tasks[i]) == QP_OK && qp_task_start(tasks[i]) == QP_OK, tasks[i]->name);
    qp_task_add(&title_task);
    qp_task_add(&results_task);
}

static void set_up(void) {
    qp_heap_init(heap, sizeof heap);
    screen_init();
    cast_init();
    text_init();
    hud_init();
    check(qp_loader_start(THREAD_LOADER, QP_BACKGROUND) == QP_OK, "no loader");
    clerk_start();
    stream_init();
    map_init();
    rules_begin(1);
    sound_start();
    start_tasks();
    qp_wait_blank();
}

QP_OVERLAY_END()

void main(void) {
    check(qp_load(ASSET_SETUP) == QP_OK, "no overlay");
    set_up();
    for (;;) {
        qp_wait_swap();
        if (SUZY.switches & BUTTON_PAUSE)
            pause();
        ++frames;
        read_buttons();
        turn_page();
        if (qp_kernel_update() != QP_OK)
            check(0, qp_kernel_failed->name);
    }
}
