/* The player's boat and its shots. */
#include "world.h"

#define MIDDLE 5 /* of the hull, from its top */
#define TOP 30
#define BOTTOM (LAST_READABLE_LINE - MIDDLE)
#define TURN 72       /* 8.8 pixels a frame, gained in each frame */
#define FASTEST 0x240 /* sideways */
#define SHOT_SPEED 4
#define RELOAD 12 /* frames */
#define SHIELD_TIME 120

byte boat_x, boat_y, boat_helm;
byte boat_afloat, boat_shield;

static unsigned position; /* 8.8 */
static int drift;
static byte reloading;

void boat_launch(void) {
    boat_y = BOTTOM - 4;
    WHOLE(position) = boat_x = map_lane_x(boat_y) - BOAT_WIDTH / 2;
    drift = 0;
    boat_shield = SHIELD_TIME;
    boat_afloat = 1;
    qp_table_wipe(&ours);
    cast_make(BOAT, boat_x, boat_y);
}

void boat_sink(void) {
    boat_afloat = 0;
    qp_table_wipe(&ours);
    things_explode(boat_x - 5, boat_y - 3);
    things_explode(boat_x + 2, boat_y + 3);
    screen_flash = 1;
    sound_play(SOUND_BOOM);
}

/* It slides a little, as a boat does. */
static void steer(void) {
    qp_object_type[BOAT_SLOT] = BOAT;
    if (boat_helm & JOY_LEFT_MASK) {
        qp_object_type[BOAT_SLOT] = BOAT_LEFT;
        if (drift > -FASTEST)
            drift -= drift > 0 ? 2 * TURN : TURN;
    } else if (boat_helm & JOY_RIGHT_MASK) {
        qp_object_type[BOAT_SLOT] = BOAT_RIGHT;
        if (drift < FASTEST)
            drift += drift < 0 ? 2 * TURN : TURN;
    } else if (drift != 0) {
        drift += drift < 0 ? TURN : -TURN;
    }
    position += drift;
    if (WHOLE(position) > WIDTH - BOAT_WIDTH) {
        position -= drift;
        drift = 0;
    }
    if ((boat_helm & JOY_UP_MASK) && boat_y > TOP)
        --boat_y;
    if ((boat_helm & JOY_DOWN_MASK) && boat_y < BOTTOM)
        ++boat_y;
    qp_object_x[BOAT_SLOT] = boat_x = WHOLE(position);
    qp_object_y[BOAT_SLOT] = boat_y;
}

static void shoot(void) {
    static byte slot;
    if (reloading != 0) {
        --reloading;
    } else if (boat_helm & JOY_BTN_1_MASK) {
        slot = cast_make(SHOT, boat_x + 3, boat_y);
        if (slot == QP_NO_OBJECT)
            return;
        qp_object_vy[slot] = -SHOT_SPEED;
        qp_object_options[slot] |= QP_OPTION_DIE;
        qp_object_set_timer(slot, boat_y / SHOT_SPEED, 1);
        reloading = RELOAD;
        sound_play(SOUND_SHOT);
    }
}

/* This runs when only the tiles have been drawn, so the picture says where the land is. */
static qp_status sail(void) {
    if (!boat_afloat)
        return QP_OK;
    if (!demo)
        boat_helm = buttons;
    qp_table_select(&ours);
    steer();
    shoot();
    if (boat_shield != 0) {
        --boat_shield;
        qp_object_options[BOAT_SLOT] =
            boat_shield & 4 ? QP_OPTION_COLLIDE : QP_OPTION_COLLIDE | QP_OPTION_DRAW;
    } else if (screen_is_land(boat_x + BOAT_WIDTH / 2, boat_y + MIDDLE)) {
        boat_sink();
    }
    return QP_OK;
}

static qp_status draw_ours(void) {
    cast_draw(&ours);
    return QP_OK;
}

const qp_task boat_task = {"boat", QP_ORDER_PHYSICS, 0, sail};
const qp_task shots_task = {"shots", QP_ORDER_DRAW + 4, 0, draw_ours};
