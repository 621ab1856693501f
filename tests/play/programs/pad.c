/* A title that shows no pictures and waits for A. Then one step a picture, which takes WORK turns
 * of a loop, mixes the buttons into a sum and plays a note that depends on them. */
#include <6502.h>
#include <lynx.h>
#include <tgi.h>

#ifndef WORK
#define WORK 100
#endif

#define SUM (*(unsigned *)0xF0)
#define SEEN (*(unsigned char *)0xF2)

void main(void) {
    static unsigned i;
    static unsigned char pad;
    tgi_install(tgi_static_stddrv);
    tgi_init();
    CLI();
    SUM = SEEN = 0;
    MIKEY.mstereo = 0;
    MIKEY.channel_a.volume = 60;
    MIKEY.channel_a.feedback = 1;
    MIKEY.channel_a.reload = 99;
    MIKEY.channel_a.control = 0x1B;
    while (!(SUZY.joystick & 1)) {
    }
    for (;;) {
        pad = SUZY.joystick;
        SEEN |= pad;
        SUM = SUM * 31 + pad;
        MIKEY.channel_a.reload = 50 + (pad >> 1);
        for (i = 0; i < WORK; ++i) {
        }
        tgi_clear();
        tgi_updatedisplay();
        while (tgi_busy()) {
        }
    }
}
