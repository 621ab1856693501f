/* The two buffers, and the colours. */
#include "world.h"

#include <string.h>

#define PENS 16
#define FADE_STEPS (4 * 15)
#define NO_COLLISIONS 0x20 /* in SPRCOLL */

byte screen_flash;

/* Above cc65's memory, where its own graphics driver has them. */
static byte *shown = (byte *)0xC038, *hidden = (byte *)0xE018;

static byte palettes[LANDS][ASSET_MEADOWS_PENS_SIZE];
static const byte *target;
static byte fading; /* steps left */

QP_OVERLAY_BEGIN(SETUP)

void screen_init(void) {
    byte land;
    memset(MIKEY.palette, 0, sizeof MIKEY.palette);
    for (land = 0; land < LANDS; ++land)
        check(qp_load_at(ASSET_MEADOWS_PENS + land, palettes[land]) == QP_OK, "no palette");
    screen_fade_to(0);
    qp_draw_buffer(hidden);
}

QP_OVERLAY_END()

void __fastcall__ screen_fade_to(byte land) {
    target = palettes[land];
    fading = FADE_STEPS;
}

byte __fastcall__ screen_is_land(byte x, byte y) {
    static unsigned sixteens;
    if (y > LAST_READABLE_LINE)
        return 0;
    sixteens = y << 4;
    return (hidden[(sixteens << 2) + sixteens + (x >> 1)] & 15) >= PEN_SHORE;
}

/* A sprite at 0, 0 and full size, whose pixels are pens. */
void __fastcall__ screen_make_sprite(SCB_REHV_PAL *sprite, byte sprctl0, byte sprctl1) {
    static const SCB_REHV_PAL plain = {
        0, 0, NO_COLLISIONS, 0,     0,
        0, 0, 0x100,         0x100, {0x01, 0x23, 0x45, 0x67, 0x89, 0xAB, 0xCD, 0xEF}};
    *sprite = plain;
    sprite->sprctl0 = sprctl0;
    sprite->sprctl1 = sprctl1 | REHV;
}

/* Takes a quarter of the palette a step nearer to the land's. */
static void fade(void) {
    static byte i, now, goal;
    for (i = --fading & 3; i < 2 * PENS; i += 4) {
        now = MIKEY.palette[i];
        goal = target[i];
        if (i < PENS)
            now &= 15;
        if (now == goal)
            continue;
        if ((byte)(now & 15) != (byte)(goal & 15))
            now += (byte)(now & 15) < (byte)(goal & 15) ? 1 : -1;
        if (now != goal && (byte)(now ^ goal) >= 16)
            now += now < goal ? 16 : -16;
        MIKEY.palette[i] = now;
    }
}

/* This runs as the blank begins, so that the colours do not change in mid-picture. */
static qp_status recolour(void) {
    if (screen_flash) { /* the water, which fades back */
        screen_flash = 0;
        fading = FADE_STEPS;
        MIKEY.palette[0] = MIKEY.palette[1] = 12;
        MIKEY.palette[PENS] = MIKEY.palette[PENS + 1] = 0xDC;
    } else if (fading != 0) {
        fade();
    }
    return QP_OK;
}

static qp_status present(void) {
    static byte *drawn;
    drawn = hidden;
    hidden = shown;
    shown = drawn;
    qp_swap(shown);
    return qp_draw_buffer(hidden);
}

const qp_task colours_task = {"colours", QP_ORDER_FIRST, QP_TASK_SYSTEM, recolour};
const qp_task present_task = {"present", QP_ORDER_PRESENT, QP_TASK_SYSTEM, present};
