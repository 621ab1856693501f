/* Which tiles are in memory. Three sets are pinned: those of the stretch that is leaving the
 * screen, of the one coming on, and of the next, which the loader fetches meanwhile. To make room
 * for that it evicts the set that has just lost its pin. */
#include "world.h"

byte stream_land, stream_stretch;

static byte leaving, current, coming; /* ids */
static byte coming_land, coming_stretch, coming_set;
static const void *tiles;

static void order(void) {
    coming = ASSET_MEADOWS + coming_land * SETS_PER_LAND + coming_set;
    check(qp_asset_pin(coming) == QP_OK, "no slot for a set of tiles");
    clerk_check(coming);
}

QP_OVERLAY_BEGIN(SETUP)

void stream_init(void) {
    coming_stretch = 1; /* past the open sea, so that the first picture has a shore */
    order();
    while (!stream_advance())
        qp_wait_blank();
}

QP_OVERLAY_END()

byte stream_advance(void) {
    if (clerk_checked != coming)
        return 0;
    if (leaving != 0)
        qp_asset_unpin(leaving);
    leaving = current;
    current = coming;
    tiles = qp_asset_resolve(current);
    stream_land = coming_land;
    stream_stretch = coming_stretch;

    if (++coming_set == SETS_PER_LAND)
        coming_set = 0;
    if (++coming_stretch == STRETCHES) {
        coming_stretch = 0;
        coming_land = (coming_land + 1) % LANDS;
    }
    order();
    return 1;
}

const void *stream_tiles(void) {
    check(tiles != 0 && qp_asset_resolve(current) == tiles, "a pinned set of tiles has gone");
    return tiles;
}
