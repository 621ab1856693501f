/* Finds what touches what. */
#include "oids.h"

/* The boxes overlap, but oids are round: this leaves out the corners. */
static byte touches_ship(void) {
    static byte across, down, reach;
    world_spot_at(qp_collide_first);
    across = spot_x - ship_x;
    down = spot_y - ship_y;
    if (across & 0x80)
        across = -across;
    if (down & 0x80)
        down = -down;
    reach = qp_object_width[qp_collide_first];
    reach -= reach >> 2;
    return (byte)(across + down) < (byte)(reach + 3);
}

/* A mine gets a trigger, and its own task reacts. */
static void strike(void) {
    if (qp_object_type[qp_collide_first] == TYPE_OID)
        oids_hit(qp_collide_first);
    else
        qp_object_trigger(qp_collide_first, 1);
}

static void take_gem(void) {
    if (qp_object_type[qp_collide_first] == TYPE_GUN_GEM)
        ship_arm();
    else
        ship_shield = 240;
    qp_object_delete(qp_collide_first);
    rules_award(25);
    sound_play(SOUND_GEM);
}

static void __fastcall__ search(qp_table *targets) {
    static byte is_gem;
    qp_collide_begin(targets, &shots);
    while (qp_collide_next()) {
        qp_table_select(targets);
        is_gem = qp_object_type[qp_collide_first] >= TYPE_GUN_GEM;
        if (qp_collide_second != SHIP_SLOT) {
            if (is_gem)
                continue;
            strike();
            qp_table_select(&shots);
            qp_object_delete(qp_collide_second);
            return; /* another shot that has hit will still be touching in the next frame */
        }
        if (is_gem) {
            take_gem();
        } else if (ship_shield != 0) {
            if (targets == &mines)
                strike();
        } else if (touches_ship()) {
            strike();
            ship_explode();
            return;
        }
    }
}

/* A mine is wide enough that no shot gets through it in two frames. */
static qp_status update_hits(void) {
    search(&oids);
    if (mines_about != 0 && frames & 1)
        search(&mines);
    return QP_OK;
}

/* By its number it would run before anything has moved. */
static qp_status __fastcall__ add_hits(const qp_task *task) {
    return qp_task_depend_name(task, "shots");
}

const qp_task hits_task = {"hits", QP_ORDER_PHYSICS, 0, update_hits, add_hits};
