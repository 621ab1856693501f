/* The shape of the river, a row of corners at a time.
 *
 * One corner changes in each row, and only if its neighbour towards the lane is water. So every
 * channel leads back to the lane, and no tile has land on opposite corners alone. */
#include "world.h"

#define CORNERS (COLUMNS + 1)
#define WIDENING 90 /* chances in 256 */

byte river_land = 0x21, river_lane = 2;

static byte last_land = 0x21;

/* The lane moves only over water that has been there for two rows. */
static void wander(void) {
    static byte leftwards;
    byte lane = leftwards ? river_lane - 1 : river_lane + 1;
    if (lane == 0 || lane == CORNERS - 2 || (RANDOM() & 7) == 0)
        leftwards ^= 1;
    else if (((river_land | last_land) >> lane & 3) == 0 && RANDOM() < 150)
        river_lane = lane;
}

static void reshape(void) {
    static byte tries, corner, bit, inner, narrowing;
    narrowing = level < 8 ? 120 + level * 12 : 216;
    corner = RANDOM() & 7;
    for (tries = 0; tries < 8; ++tries) {
        corner = (corner + 3) & 7;
        if (corner >= CORNERS || (byte)(corner - river_lane) < 2)
            continue;
        bit = 1 << corner;
        inner = corner < river_lane ? bit << 1 : bit >> 1;
        if ((river_land & inner) == 0 && RANDOM() < (river_land & bit ? WIDENING : narrowing)) {
            river_land ^= bit;
            return;
        }
    }
}

void __fastcall__ river_next(byte at_sea) {
    wander();
    last_land = river_land;
    if (at_sea)
        river_land = 0;
    else if (river_land == 0)
        river_land = 1 | 1 << (CORNERS - 1);
    else
        reshape();
}
