/* The title page, over a game that plays itself. */
#include "world.h"

static qp_status show_title(void);
static void __fastcall__ open_title(const qp_task *);
static void __fastcall__ close_title(const qp_task *);

/* The kernel reads a task at any time, so this stays out of the overlay. */
const qp_task title_task = {"title", QP_ORDER_SOUND + 4, 0, show_title, 0, open_title, 0,
                            0,       close_title};

QP_OVERLAY_BEGIN(TITLE)

#define PAGE_TIME 240 /* frames */
enum { PAGE_LOGO, PAGE_HELP, PAGE_CLEAR, PAGES = 5 };

static SCB_REHV_PAL logo;
static byte page, time, lines_set;

static void __fastcall__ open_title(const qp_task *) {
    screen_make_sprite(&logo, ASSET_LOGO_BPP | TYPE_NONCOLL, PACKED);
    logo.hpos = (WIDTH - ASSET_LOGO_WIDTH) / 2;
    logo.vpos = 17;
    page = time = lines_set = 0;
    check(qp_asset_pin(ASSET_LOGO) == QP_OK, "no slot for the logo");
}

static void __fastcall__ close_title(const qp_task *) { qp_asset_unpin(ASSET_LOGO); }

static void set_next_line(void) {
    static const char *const help[] = {"FIND FUEL", "A FIRES", "B BOOSTS"};
    byte line = LINE_1 + lines_set;
    if (line == LINE_4)
        text_put(line, CENTRED, HEIGHT - 9, PEN_WHITE, "PRESS A");
    else if (page == PAGE_HELP)
        text_put(line, CENTRED, 24 + 10 * lines_set, PEN_YELLOW, help[lines_set]);
    else if (page == PAGE_LOGO && line == LINE_1 && best_score != 0)
        text_put(line, CENTRED, 48, PEN_WHITE, text_number("BEST ", best_score, "0"));
    else
        text_hide(line);
    ++lines_set;
}

static qp_status show_title(void) {
    if (pressed & JOY_BTN_1_MASK) {
        rules_begin(0);
        return QP_OK;
    }
    if ((frames & 1) && HAS_TIME())
        boat_helm = pilot_steer();
    if (++time == PAGE_TIME) {
        time = lines_set = 0;
        if (++page == PAGES)
            page = PAGE_LOGO;
    }
    if (page == PAGE_LOGO && (logo.data = qp_asset_resolve(ASSET_LOGO)) != 0)
        qp_draw(&logo);
    if (lines_set < LINES - LINE_1 && HAS_TIME())
        set_next_line();
    return QP_OK;
}

QP_OVERLAY_END()
