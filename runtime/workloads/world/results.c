/* The page after the last boat sinks. */
#include "world.h"

static qp_status show_results(void);
static void __fastcall__ open_results(const qp_task *);

const qp_task results_task = {"results", QP_ORDER_SOUND + 4, 0, show_results, 0, open_results};

QP_OVERLAY_BEGIN(RESULTS)

#define LINE_TIME 24 /* frames */
#define PAGE_TIME 250

static byte time, is_record;

static void __fastcall__ open_results(const qp_task *) {
    time = 0;
    is_record = !demo && score > best_score;
    if (is_record) {
        best_score = score;
        clerk_save();
    }
}

static void set_line(void) {
    switch (time) {
    case 1:
        text_put(LINE_1, CENTRED, 26, PEN_YELLOW, is_record ? "A NEW RECORD" : "SUNK");
        break;
    case LINE_TIME:
        text_put(LINE_2, 50, 42, PEN_WHITE, text_number("LANDS  ", level + 1, ""));
        break;
    case 2 * LINE_TIME:
        text_put(LINE_3, 50, 52, PEN_WHITE, text_number("COINS  ", coins, ""));
        break;
    case 3 * LINE_TIME:
        text_put(LINE_4, 50, 62, PEN_WHITE, text_number("HITS   ", kills, ""));
        break;
    default:
        return;
    }
    sound_play(is_record ? SOUND_LAND : SOUND_COIN);
}

static qp_status show_results(void) {
    if (!HAS_TIME())
        return QP_OK;
    ++time;
    set_line();
    if (time == PAGE_TIME)
        rules_begin(1);
    else if (time > 4 * LINE_TIME && (buttons & JOY_BTN_1_MASK))
        rules_begin(0);
    return QP_OK;
}

QP_OVERLAY_END()
