/* Plays the demo: it keeps to the lane, goes for prizes near it, and shoots or dodges the rest. */
#include "world.h"

QP_OVERLAY_BEGIN(TITLE)

#define REACH 22     /* from the middle of the lane */
#define TOO_CLOSE 32 /* to shoot */
#define DODGE 18

byte pilot_steer(void) {
    static byte slot, x, y, lane, goal, nearest, helm;
    goal = lane = map_lane_x(boat_y - 16) - BOAT_WIDTH / 2;
    nearest = helm = 0;
    qp_table_select(&things);
    for (slot = 0; slot < THINGS; ++slot) {
        if (!(qp_object_flags[slot] & QP_OBJECT_LIVE) || (y = qp_object_y[slot]) > boat_y)
            continue;
        x = qp_object_x[slot];
        if (qp_object_type[slot] >= MINE) {
            if ((byte)(x - boat_x + 14) >= 28)
                continue;
            helm = JOY_BTN_1_MASK;
            if (y < nearest)
                continue;
            nearest = y;
            goal = x;
            if ((byte)(boat_y - y) < TOO_CLOSE) {
                nearest = HEIGHT;
                goal = x < boat_x ? x + DODGE : x - DODGE;
            }
        } else if (y >= nearest && (byte)(x - lane + REACH) < 2 * REACH) {
            nearest = y;
            goal = x;
        }
    }
    if (goal + 4 < boat_x)
        helm |= JOY_LEFT_MASK;
    else if (goal > boat_x + 4)
        helm |= JOY_RIGHT_MASK;
    return helm;
}

QP_OVERLAY_END()
