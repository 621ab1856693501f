/* Draws each frame of the asset `art` at its place in the sheet, in the colours of `pens`. */
#include <asset_ids.h>
#include <lynx.h>
#include <qp_assets.h>
#include <string.h>

#define SCREEN ((void *)0xC038)

#ifndef ASSET_ART_PEN_MAP
#define ASSET_ART_PEN_MAP 0x01, 0x23, 0x45, 0x67, 0x89, 0xAB, 0xCD, 0xEF
#endif

static unsigned char sheet[ASSET_ART_SIZE], pens[ASSET_PENS_SIZE];
static SCB_REHV_PAL sprite = {
    ASSET_ART_BPP | TYPE_NONCOLL, REHV | CODING, NO_COLLIDE, 0, 0, 0, 0, 0x100, 0x100,
    {ASSET_ART_PEN_MAP}};

void main(void) {
    unsigned char frame;
    qp_load_at(ASSET_ART, sheet);
    qp_load_at(ASSET_PENS, pens);
    memcpy(MIKEY.palette, pens, sizeof pens);
    memset(SCREEN, 0, 80 * 102);
    qp_draw_buffer(SCREEN);
    for (frame = 0; frame < ASSET_ART_FRAMES; ++frame) {
        sprite.data = ASSET_ART_FRAMES == 1 ? sheet : QP_FRAME(sheet, frame);
        sprite.hpos = frame % ACROSS * ASSET_ART_WIDTH;
        sprite.vpos = frame / ACROSS * ASSET_ART_HEIGHT;
        qp_draw(&sprite);
    }
    qp_swap(SCREEN);
    for (;;) {
    }
}
