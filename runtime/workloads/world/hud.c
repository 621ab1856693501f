/* The score, the fuel gauge and the boats left, along the top. */
#include "world.h"

#define GAUGE_WIDTH (FULL_TANK / 4)
#define GAUGE_X ((WIDTH - GAUGE_WIDTH) / 2)

static const byte pixel[] = {2, 0x10, 0}; /* Suzy stretches it */
static SCB_REHV_PAL gauge, level_bar;

QP_OVERLAY_BEGIN(SETUP)

static void make_bar(register SCB_REHV_PAL *bar, byte border) {
    screen_make_sprite(bar, BPP_4 | TYPE_NONCOLL, LITERAL);
    bar->data = (byte *)pixel;
    bar->hpos = GAUGE_X - border;
    bar->vpos = 3 - border;
    bar->hsize = (GAUGE_WIDTH + 2 * border) << 8;
    bar->vsize = (3 + 2 * border) << 8;
    bar->penpal[0] = PEN_BLACK;
}

void hud_init(void) {
    make_bar(&gauge, 1);
    make_bar(&level_bar, 0);
    gauge.next = (char *)&level_bar;
}

QP_OVERLAY_END()

/* Text is slow to set, so it waits for a frame that has time to spare. */
static void update_text(void) {
    static const char hearts[] = GLYPH_HEART GLYPH_HEART GLYPH_HEART GLYPH_HEART GLYPH_HEART;
    static unsigned shown_score = 1;
    static byte shown_boats;
    if (!HAS_TIME())
        return;
    if (shown_boats != boats) {
        shown_boats = boats;
        text_put(LINE_BOATS, WIDTH - 2 - 6 * boats, 1, PEN_RED, hearts + sizeof hearts - 1 - boats);
    } else if (shown_score != score && (frames & 3) == 1) {
        shown_score = score;
        text_put(LINE_SCORE, 1, 1, PEN_WHITE, text_number("", score, "0"));
    }
}

static qp_status draw_hud(void) {
    level_bar.hsize = fuel << 6;
    level_bar.penpal[0] = fuel >= FULL_TANK / 4 ? PEN_YELLOW : frames & 8 ? PEN_RED : PEN_WHITE;
    qp_draw(&gauge);
    update_text();
    return QP_OK;
}

const qp_task hud_task = {"hud", QP_ORDER_SOUND, 0, draw_hud};
