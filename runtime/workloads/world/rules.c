/* Boats, fuel, speed and score. Each new land is faster, and gives back a boat. */
#include "world.h"

#define BOATS 3
#define MOST_BOATS 5
#define SLOWEST 0x180 /* 8.8 pixels a frame */
#define BOOST 0x80
#define LOW_FUEL 48
#define WRECK_TIME 70 /* frames */
#define BANNER_TIME 120
#define MOST_SCORE 65000U

unsigned score, best_score, coins, kills;
byte demo, boats, fuel, level;

static byte wrecked, banner;

static const char *const land_names[LANDS] = {
    "THE MEADOWS", "THE DUNES",    "THE GLACIER",   "THE JUNGLE",
    "THE EMBERS",  "AUTUMN WOODS", "NIGHT HARBOUR", "THE CRYSTAL COAST",
};

void __fastcall__ rules_begin(byte as_demo) {
    sound_muted = demo = as_demo;
    score = coins = kills = 0;
    level = wrecked = banner = boat_helm = 0;
    boats = BOATS;
    fuel = FULL_TANK;
    qp_table_wipe(&things);
    boat_launch();
    sound_tune(demo ? TUNE_TITLE : TUNE_RACE);
    page_show(demo ? ASSET_TITLE : 0);
}

void rules_enter_land(void) {
    screen_fade_to(stream_land);
    if (boats == 0)
        return;
    if (level < 99)
        ++level;
    if (boats < MOST_BOATS)
        ++boats;
    score += 50;
    sound_play(SOUND_LAND);
    if (!demo)
        banner = BANNER_TIME;
}

static void race(void) {
    if (boat_helm & JOY_BTN_2_MASK) {
        map_speed += BOOST;
        if ((frames & 15) == 8) {
            score += 2;
            sound_play(SOUND_BOOST);
        }
    }
    if ((frames & 15) == 0)
        ++score;
    if (score > MOST_SCORE)
        score = MOST_SCORE;
    if ((frames & 3) == 0 && --fuel == 0)
        boat_sink();
    if (fuel < LOW_FUEL && (frames & 31) == 0)
        sound_play(SOUND_ALARM);
}

static void replace_boat(void) {
    if (++wrecked != WRECK_TIME)
        return;
    wrecked = 0;
    if (--boats == 0) {
        banner = 0;
        page_show(ASSET_RESULTS);
        return;
    }
    if (fuel < FULL_TANK / 2)
        fuel = FULL_TANK / 2;
    boat_launch();
}

static void show_banner(void) {
    if (banner == BANNER_TIME)
        text_put(LINE_1, CENTRED, 30, PEN_YELLOW, land_names[stream_land]);
    if (--banner == 0)
        text_hide(LINE_1);
}

static qp_status apply_rules(void) {
    if (buttons != 0)
        qp_random(); /* so that the player's timing shapes the river */
    map_speed = SLOWEST + ((level < 8 ? level : 8) << 4);
    if (boat_afloat)
        race();
    else if (boats != 0)
        replace_boat();
    if (banner != 0 && HAS_TIME())
        show_banner();
    return QP_OK;
}

const qp_task rules_task = {"rules", QP_ORDER_PRESENT + 8, 0, apply_rules};
