/* The tiles on the screen: a ring of rows, each a chain of sprites. */
#include "world.h"

#define ROWS (STRETCH_ROWS + 1)
#define ROW_Y 128 /* of every tile; Suzy's offset puts each row in its place */

/* Tiles, numbered by their corners: see art/painter.c. */
enum { WATER = 0, MORE_LAND = 6, MORE_WATER = 9, LAND = 15 };

typedef struct {
    SCB_REHV_PAL first;
    SCB_RENONE rest[COLUMNS - 1];
} Row;

unsigned map_speed;
byte map_step;

static Row storage[ROWS];
static Row *rows[ROWS]; /* from the top */
static byte lanes[ROWS];
static byte hidden_lines; /* of the top row */
static byte row_in_stretch;
static unsigned travel;
static byte land_below; /* the corners along the top of the newest row */
static byte is_planned, is_bare;

/* Lands meet at sea, where their tiles and colours can change unseen. */
static byte is_at_sea(void) {
    return stream_stretch == 0 ||
           (stream_stretch == STRETCHES - 1 && row_in_stretch >= STRETCH_ROWS - 3);
}

static void plan_row(void) {
    river_next(is_at_sea());
    is_planned = 1;
}

static void lay_tiles(void) {
    static byte below, above, tile, variants;
    static const void *tiles;
    register SCB_RENONE *sprite = (SCB_RENONE *)rows[0];
    below = land_below;
    land_below = above = river_land;
    lanes[0] = river_lane;
    variants = RANDOM();
    tiles = stream_tiles();
    for (; sprite != 0; sprite = (SCB_RENONE *)sprite->next) {
        tile = (above & 3) | (below & 3) << 2;
        if (tile == MORE_LAND || tile == MORE_WATER)
            check(0, "the map needs a tile that no set has");
        if (variants & 1)
            tile = tile == LAND ? MORE_LAND : tile == WATER ? MORE_WATER : tile;
        sprite->data = QP_FRAME(tiles, tile);
        above >>= 1;
        below >>= 1;
        variants >>= 1;
    }
}

/* Moves the bottom row to the top. Returns 0, and leaves it, if its tiles have yet to come. */
static byte add_row(void) {
    static byte i;
    static Row *row;
    if (!is_planned)
        plan_row();
    if (row_in_stretch == STRETCH_ROWS) {
        if (!stream_advance())
            return 0;
        row_in_stretch = 0;
    }
    row = rows[ROWS - 1];
    for (i = ROWS - 1; i != 0; --i) {
        rows[i] = rows[(byte)(i - 1)];
        lanes[i] = lanes[(byte)(i - 1)];
    }
    rows[0] = row;
    lay_tiles();
    is_planned = 0;
    if (++row_in_stretch == STRETCH_ROWS && stream_stretch == 0)
        rules_enter_land();
    return 1;
}

QP_OVERLAY_BEGIN(SETUP)

static void link_row(register Row *row) {
    register SCB_RENONE *sprite = (SCB_RENONE *)row;
    byte column;
    screen_make_sprite(&row->first, ASSET_MEADOWS_BPP | TYPE_BACKNONCOLL, LITERAL);
    row->first.vpos = ROW_Y;
    for (column = 1; column < COLUMNS; ++column) {
        sprite->next = (char *)&row->rest[column - 1];
        sprite = (SCB_RENONE *)sprite->next;
        *sprite = *(SCB_RENONE *)row;
        sprite->sprctl1 = LITERAL | REUSEPAL;
        sprite->next = 0;
        sprite->hpos = column * TILE_WIDTH;
    }
}

void map_init(void) {
    byte i;
    land_below = river_land;
    for (i = 0; i < ROWS; ++i)
        link_row(rows[i] = &storage[i]);
    for (i = 0; i < ROWS; ++i)
        while (!add_row())
            qp_wait_blank();
}

QP_OVERLAY_END()

/* The middle of the lane at a line of the screen. */
byte __fastcall__ map_lane_x(byte y) {
    static byte row;
    row = 0;
    for (y += hidden_lines; y >= TILE_HEIGHT; y -= TILE_HEIGHT)
        ++row;
    return LANE_X(lanes[row]);
}

static qp_status scroll(void) {
    travel += map_speed;
    map_step = WHOLE(travel);
    WHOLE(travel) = 0;
    if (map_step > hidden_lines) {
        if (!add_row()) {
            check(0, "the tiles came late");
            map_step = 0;
            return QP_OK;
        }
        hidden_lines += TILE_HEIGHT;
        is_bare = !is_at_sea();
    }
    hidden_lines -= map_step;
    return QP_OK;
}

static qp_status draw_tiles(void) {
    static byte i, offset;
    offset = ROW_Y + hidden_lines;
    for (i = 0; offset > ROW_Y - HEIGHT; ++i) {
        SUZY.voff = offset;
        qp_draw(rows[i]);
        offset -= TILE_HEIGHT;
    }
    SUZY.voff = 0;
    return QP_OK;
}

/* Work for the rows to come is spread over frames that have time to spare. */
static qp_status look_ahead(void) {
    if (!HAS_TIME())
        return QP_OK;
    if (is_bare) {
        is_bare = 0;
        if (hidden_lines > TILE_HEIGHT / 2)
            things_populate_row(-hidden_lines);
    } else if (!is_planned) {
        plan_row();
    }
    return QP_OK;
}

const qp_task scroll_task = {"scroll", QP_ORDER_LOGIC, QP_TASK_SYSTEM, scroll};
const qp_task tiles_task = {"tiles", QP_ORDER_LOGIC + 8, QP_TASK_SYSTEM, draw_tiles};
const qp_task ahead_task = {"ahead", QP_ORDER_LAST, QP_TASK_SYSTEM, look_ahead};
