/* Eight presses in order, checked against a table, lead to a slow path. -D MENDED makes it quick.
 */
#include <6502.h>
#include <lynx.h>
#include <tgi.h>

static const unsigned char code[] = {JOYPAD_UP,   JOYPAD_UP,    JOYPAD_DOWN,  JOYPAD_DOWN,
                                     JOYPAD_LEFT, JOYPAD_RIGHT, BUTTON_INNER, BUTTON_OUTER};
static unsigned char held, step;
static unsigned spark;

void fireworks(void) {
#ifndef MENDED
    for (spark = 0; spark < 9000; ++spark) {
    }
#endif
}

void steer(void) {
    unsigned char buttons = SUZY.joystick;
    if (buttons && !held)
        step = buttons == code[step] ? step + 1 : 0;
    held = buttons;
    if (step == sizeof code) {
        step = 0;
        fireworks();
    }
}

void main(void) {
    tgi_install(tgi_static_stddrv);
    tgi_init();
    CLI();
    for (;;) {
        while (tgi_busy()) {
        }
        steer();
        tgi_updatedisplay();
    }
}
