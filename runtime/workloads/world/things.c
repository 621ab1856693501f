/* What is on the river: prizes, mines, raiders and planes. */
#include "world.h"

#define FUEL_ROWS 15 /* between cans, in the first land */
#define TANK_PER_CAN 100
#define ROW_TOP (256 - TILE_HEIGHT)

static byte slot;

static void place(byte type, byte x, byte y) {
    slot = cast_make(type, x, y);
    if (slot != QP_NO_OBJECT && type == PLANE)
        qp_object_vy_fraction[slot] = 0xA0;
}

static void place_danger(byte x, byte y) {
    static byte roll;
    roll = RANDOM();
    if (roll < 110)
        place(MINE, x, y);
    else if (roll < 200 || level < 2)
        place(roll & 1 ? RAIDER : RAIDER_LEFT, x, y);
    else
        place(PLANE, roll & 1 ? 12 : WIDTH - 24, y);
}

/* Something for the row that has just been laid, above the screen. */
void __fastcall__ things_populate_row(byte top) {
    static byte dry_rows, x;
    qp_table_select(&things);
    x = LANE_X(river_lane) - 20 + (RANDOM() & 31);
    if (++dry_rows >= FUEL_ROWS + (level < 10 ? level : 10)) {
        place(FUEL, x, top);
        if (slot != QP_NO_OBJECT)
            dry_rows = 0;
    } else if (RANDOM() < (level < 8 ? 80 + level * 12 : 176)) {
        place_danger(x, top);
    } else if (RANDOM() < 150) {
        place(COIN, x, top);
    }
}

void __fastcall__ things_explode(byte x, byte y) {
    qp_table_select(&things);
    cast_make(BLAST, x, y);
}

/* A raider crosses the river, turns at the banks, and from the second land on shoots. */
static void patrol(byte leftwards) {
    static byte x, y, ahead;
    x = qp_object_x[slot];
    y = qp_object_y[slot];
    if (y > LAST_READABLE_LINE - 3)
        return;
    ahead = leftwards ? x - 2 : x + 13;
    if (ahead >= WIDTH || screen_is_land(ahead, y + 3)) {
        qp_object_type[slot] = leftwards ? RAIDER : RAIDER_LEFT;
        return;
    }
    qp_object_x[slot] = leftwards ? x - 1 : x + 1;
    if (level != 0 && y < 30 && (byte)(x - boat_x + 1) < 2) {
        x = cast_make(SHELL, x + 4, y + 6);
        if (x != QP_NO_OBJECT)
            qp_object_vy[x] = 1;
    }
}

static void dive(void) {
    if (qp_object_y[slot] < boat_y - 16 || qp_object_y[slot] >= ROW_TOP)
        qp_object_vx[slot] = qp_object_x[slot] < boat_x ? 1 : -1;
}

/* Half of them think in each frame. All drift down with the map. */
static qp_status move_things(void) {
    static byte type;
    qp_table_select(&things);
    for (slot = 0; slot < THINGS; ++slot) {
        if (!(qp_object_flags[slot] & QP_OBJECT_LIVE))
            continue;
        qp_object_y[slot] += map_step;
        type = qp_object_type[slot];
        if (type < RAIDER || ((slot ^ frames) & 1))
            continue;
        if (type == PLANE)
            dive();
        else
            patrol(type == RAIDER_LEFT);
    }
    cast_draw(&things);
    return QP_OK;
}

static void destroy(byte tens) {
    static byte x, y;
    x = qp_object_x[slot];
    y = qp_object_y[slot];
    qp_object_delete(slot);
    things_explode(x - 1, y - 2);
    score += tens;
    sound_play(SOUND_CRACK);
}

static void touch(byte type) {
    if (type == COIN) {
        qp_object_delete(slot);
        score += 5;
        ++coins;
        sound_play(SOUND_COIN);
    } else if (type == FUEL) {
        qp_object_delete(slot);
        fuel = fuel < FULL_TANK - TANK_PER_CAN ? fuel + TANK_PER_CAN : FULL_TANK;
        sound_play(SOUND_FUEL);
    } else if (boat_shield == 0) {
        destroy(0);
        boat_sink();
    }
}

/* Nothing is fast enough to pass through anything in two frames, so a busy one may skip this. */
static qp_status find_hits(void) {
    static byte type, skipped;
    skipped = !skipped && !HAS_TIME();
    if (skipped)
        return QP_OK;
    qp_collide_begin(&things, &ours);
    while (boat_afloat && qp_collide_next()) {
        slot = qp_collide_first;
        qp_table_select(&things);
        type = qp_object_type[slot];
        if (qp_collide_second == BOAT_SLOT) {
            touch(type);
        } else if (type >= MINE && type != SHELL) {
            destroy(type == MINE ? 3 : type == PLANE ? 15 : 10);
            ++kills;
            qp_table_select(&ours);
            qp_object_delete(qp_collide_second);
        }
    }
    return QP_OK;
}

const qp_task things_task = {"things", QP_ORDER_DRAW, 0, move_things};
const qp_task hits_task = {"hits", QP_ORDER_PRESENT + 4, 0, find_hits};
