/* The tutorial's game: stars fall, and holding A makes many more of them.
 * FAST takes a division out of the inner loop. THREAD adds a background thread. */
#include <joystick.h>
#include <lynx.h>
#include <tgi.h>

#ifdef THREAD
#include <qp_suzy.h>

static volatile unsigned plan;

static void think(void) {
    for (;;)
        ++plan;
}

QP_C_THREAD(thinker, 2, think, QP_BACKGROUND, 48, 128);
#endif

#define FEW 6
#define MANY 24

static unsigned char star_y[MANY];

static void move_star(unsigned char star) {
#ifdef FAST
    star_y[star] += 1 + (star & 3);
    if (star_y[star] >= 102)
        star_y[star] -= 102;
#else
    star_y[star] = (star_y[star] + 1UL + (star & 3)) % 102;
#endif
}

static void draw_stars(unsigned char count) {
    unsigned char star;
    tgi_clear();
    tgi_setcolor(COLOR_WHITE);
    for (star = 0; star < count; ++star) {
        move_star(star);
        tgi_setpixel(star * 6 + 10, star_y[star]);
    }
}

void main(void) {
    tgi_install(tgi_static_stddrv);
    joy_install(joy_static_stddrv);
    tgi_init();
    tgi_setframerate(60);
    __asm__("cli");
#ifdef THREAD
    qp_c_thread_start(&thinker);
#endif
    for (;;) {
        draw_stars(JOY_BTN_1(joy_read(JOY_1)) ? MANY : FEW);
        tgi_updatedisplay();
#ifdef THREAD
        qp_wait_tgi();
#else
        while (tgi_busy()) {
        }
#endif
    }
}
