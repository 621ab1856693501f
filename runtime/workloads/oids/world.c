/* The object tables, and the geometry that their users share. */
#include "oids.h"

extern qp_sprite oid_sprite, blast_sprite, mine_sprite, gun_gem_sprite, shield_gem_sprite;

static qp_sprite *const sprites[] = {&oid_sprite, &blast_sprite, &mine_sprite, &gun_gem_sprite,
                                     &shield_gem_sprite};

qp_table oids = QP_TABLE("oids", 14, 1, QP_TABLE_COLLIDE);   /* the extra byte is the size */
qp_table mines = QP_TABLE("mines", 3, 0, QP_TABLE_COLLIDE);  /* and gems */
qp_table shots = QP_TABLE("shots", 10, 0, QP_TABLE_COLLIDE); /* and the ship */
qp_table effects = QP_TABLE("effects", 26, 0, 0);

static qp_table *const tables[] = {&oids, &mines, &shots, &effects};
#define TABLES (sizeof tables / sizeof *tables)

/* A turn and three quarters. */
const signed char sines[] = {
    0,   19,  37,  53,  68,  80,  89,  94,  96,  94,  89,  80,  68,  53,  37,  19,  0,   -19, -37,
    -53, -68, -80, -89, -94, -96, -94, -89, -80, -68, -53, -37, -19, 0,   19,  37,  53,  68,  80,
    89,  94,  96,  94,  89,  80,  68,  53,  37,  19,  0,   -19, -37, -53, -68, -80, -89, -94,
};

#define MARGIN 15 /* how far a corner goes past the top or left edge before it wraps */

qp_pass pass;
byte spot_x, spot_y;

static byte heap[1536];

void world_init(void) {
    byte n;
    qp_heap_init(heap, sizeof heap);
    for (n = 0; n < TABLES; ++n)
        check(qp_table_claim(tables[n]) == QP_OK, "the heap is too small");
    qp_objects_set_sprites(sprites);
    qp_wrap_window.left = -MARGIN;
    qp_wrap_window.top = BAR_HEIGHT - MARGIN;
    qp_wrap_window.width = WIDTH + MARGIN - 2;
    qp_wrap_window.height = HEIGHT - BAR_HEIGHT + MARGIN - 2;
}

void world_wipe(void) {
    byte n;
    for (n = 0; n < TABLES; ++n)
        qp_table_wipe(tables[n]);
    ship_alive = 0;
}

/* Moves the spot to the middle of an object of the selected table. */
void __fastcall__ world_spot_at(byte slot) {
    static byte at;
    at = slot;
    spot_x = qp_object_width[at];
    spot_x >>= 1;
    spot_y = spot_x;
    spot_x += qp_object_x[at];
    spot_y += qp_object_y[at];
}

/* Just out of sight, and away from the ship. */
void world_spot_at_edge(void) {
    static byte random;
    random = qp_random();
    if ((byte)(ship_x - 30) < WIDTH - 60 && (random & 0x80 || (byte)(ship_y - 36) > 40)) {
        spot_x = -6;
        spot_y = 24 + (random & 63);
    } else {
        spot_x = 48 + (random & 63);
        spot_y = BAR_HEIGHT - 6;
    }
}

/* Makes an object with its middle at the spot. The values must give its width. */
byte __fastcall__ world_make(qp_table *table, register qp_object *values) {
    static byte half;
    half = values->width;
    half >>= 1;
    values->x = (byte)(spot_x - half) << 8;
    values->y = (byte)(spot_y - half) << 8;
    qp_table_select(table);
    return qp_object_make(values);
}

/* From the spot, to the nearest heading. */
byte world_heading_to_ship(void) {
    static byte across, down, less, more, heading;
    across = ship_x - spot_x;
    down = ship_y - spot_y;
    less = across & 0x80 ? (byte)-across : across;
    more = down & 0x80 ? (byte)-down : down;
    heading = 0;
    if (less > more) {
        heading = less;
        less = more;
        more = heading;
    }
    if (less > (byte)(more >> 1))
        less = less > (byte)(more - (more >> 2)) ? 4 : 3;
    else if (less > (byte)(more >> 2))
        less = 2;
    else
        less = less > (byte)(more >> 3);
    heading = heading ? 8 - less : less;
    if (!(down & 0x80))
        heading = 16 - heading;
    if (across & 0x80)
        heading = -heading;
    return heading & (HEADINGS - 1);
}
