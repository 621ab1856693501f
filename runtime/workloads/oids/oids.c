/* The oids. One picture serves all three sizes, scaled by Suzy. */
#include "oids.h"

#define MOST_TO_START 6

static const byte scales[SIZES] = {QP_SCALE_ONE, 43, 25};
static const byte widths[SIZES] = {18, 12, 7};
static const byte speeds[SIZES] = {10, 24, 40}; /* the least, in 256ths of a pixel */
static const byte points[SIZES] = {2, 5, 10};

static qp_object oid = {QP_OBJECT_MOVE | QP_OBJECT_WRAP | QP_OBJECT_ANIMATE,
                        QP_OPTION_DRAW | QP_OPTION_COLLIDE | QP_OPTION_OFFSET, TYPE_OID};

static byte least_speed;

/* Never 0, or an oid could stay out of sight along an edge. */
static int __fastcall__ velocity(byte random) {
    static byte speed;
    speed = least_speed + (random & 63);
    return random & 64 ? -speed : speed;
}

/* At the spot. With the table full, it comes in later. */
static void __fastcall__ make(byte size) {
    static unsigned random;
    static byte slot;
    random = qp_random();
    least_speed = speeds[size] + (byte)(player.wave < 16 ? player.wave << 2 : 64);
    oid.vx = velocity(random);
    oid.vy = velocity(PIXEL(random));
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

static void __fastcall__ split(unsigned slot) {
    static byte size;
    qp_table_select(&oids);
    size = qp_object_extra[slot];
    world_spot_at(slot);
    if (qp_object_delete(slot) != QP_OK) /* the turn ended first */
        return;
    --player.oids[size];
    rules_award(points[size]);
    if (size < SMALL) {
        player.oids[size + 1] += 2;
        make(size + 1);
        make(size + 1);
    }
    effects_explode(size);
}

/* Splitting is slow, so it is a job, which runs once this frame is on its way to the screen. */
void __fastcall__ oids_hit(byte slot) {
    if (qp_post(split, slot) == QP_OK)
        qp_object_options[slot] &= ~QP_OPTION_COLLIDE;
}

static qp_status update_oids(void) {
    qp_pass_begin(&pass, &oids, QP_PASS_DRAW);
    qp_pass_next(&pass);
    return QP_OK;
}

const qp_task oids_task = {"oids", QP_ORDER_DRAW, 0, update_oids};
