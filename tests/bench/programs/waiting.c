/* Draws a little, then spends most of each frame in cc65's usual wait. */
#include <6502.h>
#include <lynx.h>
#include <tgi.h>

void main(void) {
    unsigned char x = 0;
    tgi_install(tgi_static_stddrv);
    tgi_init();
    CLI();
    for (;;) {
        while (tgi_busy())
            ;
        tgi_setcolor(++x);
        tgi_bar(x & 127, 40, (x & 127) + 8, 48);
        tgi_updatedisplay();
    }
}
