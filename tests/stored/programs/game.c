/* Counts its starts in the EEPROM, and the pictures in which A is held. */
#include <6502.h>
#include <lynx.h>
#include <tgi.h>

#ifndef STEPS
#define STEPS 20
#endif
#ifndef SPRITES
#define SPRITES 1
#endif

#define starts (*(unsigned char *)0xF0)
#define presses (*(unsigned char *)0xF1)

static unsigned char step;

void think(void) {
    for (step = 0; step < STEPS; ++step) {
    }
}

void main(void) {
    unsigned char sprite;
    starts = lynx_eeprom_read(3) + 1;
    lynx_eeprom_write(3, starts);
    presses = 0;
    tgi_install(tgi_static_stddrv);
    tgi_init();
    CLI();
    for (;;) {
        while (tgi_busy()) {
        }
        presses += SUZY.joystick & BUTTON_OUTER;
        think();
        for (sprite = 0; sprite < SPRITES; ++sprite)
            tgi_clear();
        tgi_updatedisplay();
    }
}
