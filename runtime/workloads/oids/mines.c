/* Homing mines, and the gems that they leave. */
#include "oids.h"

#define GEM_FRAMES 250

byte mines_about;

static qp_object mine = {QP_OBJECT_MOVE | QP_OBJECT_WRAP | QP_OBJECT_ANIMATE,
                         QP_OPTION_DRAW | QP_OPTION_COLLIDE | QP_OPTION_OFFSET,
                         TYPE_MINE,
                         0,
                         0,
                         0,
                         0,
                         0,
                         0,
                         9,
                         9};
static qp_object gem = {QP_OBJECT_MOVE | QP_OBJECT_WRAP,
                        QP_OPTION_DRAW | QP_OPTION_COLLIDE | QP_OPTION_DIE,
                        TYPE_GUN_GEM,
                        0,
                        0,
                        0,
                        0,
                        GEM_FRAMES,
                        1,
                        7,
                        7};

/* A timer's job. With the table full, there is no new mine. */
void __fastcall__ mines_lay(unsigned) {
    world_spot_at_edge();
    if (world_make(&mines, &mine) != QP_NO_OBJECT)
        sound_play(SOUND_MINE);
    mines_about = 1;
}

static void blow_up(void) {
    static byte heading;
    world_spot_at(pass.slot);
    qp_object_delete(pass.slot);
    rules_award(20);
    effects_explode(MEDIUM);
    if (!ship_alive)
        return;
    gem.type = qp_random() & 3 ? TYPE_GUN_GEM : TYPE_SHIELD_GEM;
    heading = world_heading_to_ship();
    gem.vx = HEADING_X(heading) >> 1;
    gem.vy = HEADING_Y(heading) >> 1;
    world_make(&mines, &gem);
}

/* Moves a velocity an eighth of the way to the wanted one. */
static void __fastcall__ ease(signed char *whole, byte *fraction, signed char sine) {
    static int velocity, wanted;
    velocity = *fraction;
    PIXEL(velocity) = *whole;
    wanted = player.wave < 5 ? sine : sine + (sine >> 1);
    velocity += ((ship_alive ? wanted : -wanted) - velocity) >> 3;
    *fraction = velocity;
    *whole = PIXEL(velocity);
}

/* One mine a frame turns to the ship, or away from where it was lost. The fourth frame counts. */
static void steer(void) {
    static byte slot, heading;
    slot = frames & 3;
    if (slot == mines.capacity) {
        mines_about = qp_table_count(&mines);
        return;
    }
    if (!(qp_object_flags[slot] & QP_OBJECT_LIVE) || qp_object_type[slot] != TYPE_MINE)
        return;
    world_spot_at(slot);
    heading = world_heading_to_ship();
    ease(qp_object_vx + slot, qp_object_vx_fraction + slot, HEADING_X(heading));
    ease(qp_object_vy + slot, qp_object_vy_fraction + slot, HEADING_Y(heading));
}

static qp_status update_mines(void) {
    if (mines_about == 0)
        return QP_OK;
    qp_pass_begin(&pass, &mines, QP_PASS_DRAW);
    while (qp_pass_next(&pass))
        blow_up();
    steer();
    return QP_OK;
}

const qp_task mines_task = {"mines", QP_ORDER_DRAW + 2, 0, update_mines};
