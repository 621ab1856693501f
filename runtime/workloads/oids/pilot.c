/* Plays the game behind the title: turns to the nearest oid, and fires when it is ahead. */
#include "oids.h"

#define FAR 255

byte pilot_buttons;

static byte target, rival, distance;

static byte __fastcall__ distance_to(byte slot) {
    static byte across, down;
    if (!(qp_object_flags[slot] & QP_OBJECT_LIVE))
        return FAR;
    world_spot_at(slot);
    across = spot_x - ship_x;
    down = spot_y - ship_y;
    if (across & 0x80)
        across = ~across;
    if (down & 0x80)
        down = ~down;
    return across + down;
}

static void look(void) {
    if (++rival == oids.capacity)
        rival = 0;
    if (distance_to(rival) < distance)
        target = rival;
}

static void aim(void) {
    static byte error;
    pilot_buttons = 0;
    distance = distance_to(target);
    if (distance == FAR)
        return;

    /* The heading from the oid to the ship is half a turn from the one that is wanted. */
    error = world_heading_to_ship() - ship_heading;
    error &= HEADINGS - 1;
    if (error != 16)
        pilot_buttons = error < 16 ? QP_BUTTON_LEFT : QP_BUTTON_RIGHT;
    if ((byte)(error - 13) <= 6)
        pilot_buttons |= distance > 60 ? QP_BUTTON_A | QP_BUTTON_UP : QP_BUTTON_A;
    else if (distance < 16 && ship_shield == 0)
        pilot_buttons |= QP_BUTTON_DOWN;
}

static qp_status update_pilot(void) {
    qp_table_select(&oids);
    if (frames & 1)
        look();
    else
        aim();
    return QP_OK;
}

/* Just before the oids' task, which selects the same table. */
const qp_task pilot_task = {"pilot", QP_ORDER_INPUT, 0, update_pilot};
