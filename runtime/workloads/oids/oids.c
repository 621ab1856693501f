/* The oids. One picture serves all three sizes, scaled by Suzy. */
#include "oids.h"

#define MOST_TO_START 6

static const byte scales[SIZES] = {QP_SCALE_ONE, 43, 25};
static const byte widths[SIZES] = {18, 12, 7};
static const byte speeds[SIZES] = {3, 5, 7};
static const byte points[SIZES] = {2, 5, 10};

static qp_object oid = {
    QP_OBJECT_MOVE | QP_OBJECT_WRAP | QP_OBJECT_ANIMATE,
    QP_OPTION_DRAW | QP_OPTION_COLLIDE | QP_OPTION_OFFSET,
    TYPE_OID,
};

/* At the spot. It never moves straight along an edge, where it could stay out of sight.
 * With the table full, it comes in later. */
static void __fastcall__ make(byte size) {
    static unsigned random;
    static byte slot, heading;
    random = qp_random();
    heading = random & (HEADINGS - 1);
    if ((byte)((heading + 1) & 7) <= 2)
        heading = (heading + 4) & (HEADINGS - 1);
    world_aim(&oid, heading,
              speeds[size] + (PIXEL(random) & 3) + (player.wave < 16 ? player.wave >> 1 : 8));
    oid.scale = scales[size];
    oid.width = oid.height = widths[size];
    oid.frame = (byte)random >> 5;
    slot = world_make(&oids, &oid);
    if (slot == QP_NO_OBJECT)
        ++player.unseen[size];
    else
        qp_object_extra[slot] = size;
}

/* Brings in one of the oids that are still to come, if there is room for it to split. */
void oids_send_one(void) {
    static byte size;
    for (size = LARGE; player.unseen[size] == 0;)
        if (++size == SIZES)
            return;
    if (qp_table_count(&oids) >= (size == LARGE ? MOST_TO_START : oids.capacity - 2))
        return;
    --player.unseen[size];
    world_spot_at_edge();
    make(size);
}

static void split(void) {
    static byte size;
    size = qp_object_extra[pass.slot];
    world_spot_at(pass.slot);
    qp_object_delete(pass.slot);
    --player.oids[size];
    rules_award(points[size]);
    if (size < SMALL) {
        player.oids[size + 1] += 2;
        make(size + 1);
        make(size + 1);
    }
    effects_explode(size);
}

/* Splitting is slow, so a second oid that was hit waits for the next frame. */
static qp_status update_oids(void) {
    static byte busy;
    busy = 0;
    qp_pass_begin(&pass, &oids, QP_PASS_DRAW);
    while (qp_pass_next(&pass)) {
        if (busy)
            qp_object_trigger(pass.slot, HIT);
        else
            split();
        busy = 1;
    }
    return QP_OK;
}

const qp_task oids_task = {"oids", QP_ORDER_DRAW, 0, update_oids};
