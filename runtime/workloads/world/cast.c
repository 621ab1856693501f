/* The kinds of object, and their frames in art/sprites.png. */
#include "world.h"

#define TYPES (PLANE + 1)
#define BLAST_TIME 16

typedef struct {
    byte first_frame, frames, pace, width, height;
} Look;

static const Look looks[TYPES] = {
    {0, 2, 3, BOAT_WIDTH, 12}, /* BOAT */
    {2, 2, 3, BOAT_WIDTH, 12}, /* BOAT_LEFT */
    {4, 2, 3, BOAT_WIDTH, 12}, /* BOAT_RIGHT */
    {6, 1, 255, 5, 5},         /* SHOT */
    {20, 4, 3, 12, 12},        /* BLAST */
    {8, 4, 7, 8, 8},           /* COIN */
    {12, 2, 15, 9, 10},        /* FUEL */
    {14, 2, 15, 8, 8},         /* MINE */
    {7, 1, 255, 4, 4},         /* SHELL */
    {16, 1, 255, 12, 7},       /* RAIDER */
    {17, 1, 255, 12, 7},       /* RAIDER_LEFT */
    {18, 2, 1, 11, 8},         /* PLANE */
};

qp_table ours = QP_TABLE("ours", 4, 0, QP_TABLE_COLLIDE);
qp_table things = QP_TABLE("things", THINGS, 0, QP_TABLE_COLLIDE);

static byte sheet[ASSET_SPRITES_SIZE];
static const void *images[ASSET_SPRITES_FRAMES];
static qp_sprite sprites[TYPES];
static qp_sprite *sprite_of[TYPES];

QP_OVERLAY_BEGIN(SETUP)

static void dress(register qp_sprite *sprite, register const Look *look) {
    screen_make_sprite((SCB_REHV_PAL *)sprite, ASSET_SPRITES_BPP | TYPE_NONCOLL, PACKED);
    sprite->width = look->width;
    sprite->height = look->height;
    sprite->pace = look->pace;
    sprite->count = look->frames;
    sprite->frames = images + look->first_frame;
}

void cast_init(void) {
    static const qp_window screen = {0, 0, WIDTH, HEIGHT};
    static const qp_window approaches = {0, 256 - 2 * TILE_HEIGHT, WIDTH, HEIGHT + 2 * TILE_HEIGHT};
    byte i;
    check(qp_load_at(ASSET_SPRITES, sheet) == QP_OK, "no sprites");
    for (i = 0; i < ASSET_SPRITES_FRAMES; ++i)
        images[i] = QP_FRAME(sheet, i);
    for (i = 0; i < TYPES; ++i)
        dress(sprite_of[i] = &sprites[i], &looks[i]);
    qp_objects_set_sprites(sprite_of);
    qp_plot_window = screen;
    qp_kill_window = approaches;
    check(qp_table_claim(&ours) == QP_OK && qp_table_claim(&things) == QP_OK, "no tables");
}

QP_OVERLAY_END()

byte __fastcall__ cast_make(byte type, byte x, byte y) {
    static qp_object values = {QP_OBJECT_MOVE | QP_OBJECT_KILL | QP_OBJECT_ANIMATE};
    values.type = type;
    WHOLE(values.x) = x;
    WHOLE(values.y) = y;
    values.timer = BLAST_TIME;
    values.decrement = type == BLAST;
    values.options = QP_OPTION_DRAW | QP_OPTION_PLOT;
    values.options |= type == BLAST ? QP_OPTION_DIE : QP_OPTION_COLLIDE;
    return qp_object_make(&values);
}

/* Moves, animates and draws. Nothing here asks for attention. */
void __fastcall__ cast_draw(qp_table *table) {
    static qp_pass pass;
    qp_pass_begin(&pass, table, QP_PASS_DRAW);
    qp_pass_next(&pass);
}
