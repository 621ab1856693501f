/* Keeps Suzy busy with a chain of 64 moving, scaled sprites. */
#include <6502.h>
#include <lynx.h>
#include <string.h>
#include <tgi.h>

#define COUNT 64
#define ROWS 16
#define ROW_BYTES 10

static unsigned char image[ROWS * ROW_BYTES + 1];
static SCB_REHV_PAL sprites[COUNT];

static void make_sprites(void) {
    unsigned char i, pen;
    SCB_REHV_PAL *sprite = sprites;
    for (i = 0; i < ROWS * ROW_BYTES; ++i)
        image[i] = i % ROW_BYTES ? i * 37 : ROW_BYTES;
    for (i = 0; i < COUNT; ++i, ++sprite) {
        sprite->sprctl0 = BPP_4 | TYPE_NONCOLL;
        sprite->sprctl1 = LITERAL | REHV;
        sprite->next = i < COUNT - 1 ? (char *)(sprite + 1) : 0;
        sprite->data = image;
        sprite->hpos = i * 13 % 128;
        sprite->vpos = i * 7 % 80;
        sprite->hsize = sprite->vsize = 0xC0 + i * 4;
        for (pen = 0; pen < 8; ++pen)
            sprite->penpal[pen] = pen * 0x22 + 1;
    }
}

void main(void) {
    register SCB_REHV_PAL *sprite;
    tgi_install(tgi_static_stddrv);
    tgi_init();
    CLI();
    make_sprites();
    for (;;) {
        for (sprite = sprites; sprite < sprites + COUNT; ++sprite)
            sprite->hpos = (sprite->hpos + 1) & 127;
        while (tgi_busy())
            ;
        tgi_clear();
        tgi_sprite(sprites);
        tgi_updatedisplay();
    }
}
