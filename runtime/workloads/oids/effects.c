/* Explosions, sparks and the shaking of the screen. When the table is full, some are left out. */
#include "oids.h"

#define LIFE 31 /* frames: once through a blast's animation */
#define MOST_BLASTS 4

/* The most display lines that each step takes. */
#define BLAST_LINES 18
#define DOT_LINES 6
#define THROW_LINES 6

static const byte blast_scales[SIZES] = {128, 96, QP_SCALE_ONE};
static const byte blast_widths[SIZES] = {26, 19, 13};

static qp_object blast = {
    QP_OBJECT_ANIMATE, QP_OPTION_DRAW | QP_OPTION_DIE, TYPE_BLAST, 0, 0, 0, 0, LIFE, 1};
static qp_object spark = {QP_OBJECT_MOVE, QP_OPTION_DIE, 0, 0, 0, 0, 0, LIFE, 1, 1, 1};

static byte shake;
static byte sparks_owed, sparks_x, sparks_y;

/* From the spot, over the next few frames. */
void __fastcall__ effects_sparks(byte count) {
    if (count < sparks_owed)
        return;
    sparks_owed = count;
    sparks_x = spot_x;
    sparks_y = spot_y;
}

void __fastcall__ effects_shake(byte time) { shake = time; }

/* At the spot. */
void __fastcall__ effects_explode(byte size) {
    static byte made_at[MOST_BLASTS], oldest;
    if ((byte)(frames - made_at[oldest]) > LIFE) {
        made_at[oldest] = frames;
        if (++oldest == MOST_BLASTS)
            oldest = 0;
        blast.scale = blast_scales[size];
        blast.width = blast.height = blast_widths[size];
        world_make(&effects, &blast);
    }
    effects_sparks(10);
    if (size == LARGE && shake == 0)
        shake = 6;
    sound_play(size == LARGE ? SOUND_BOOM : SOUND_CRACK);
}

/* Successive sparks go far apart. */
static void throw_spark(void) {
    static byte heading;
    heading = (heading + 13) & (HEADINGS - 1);
    spark.vx = HEADING_X(heading) << 1;
    spark.vy = HEADING_Y(heading) << 1;
    spot_x = sparks_x;
    spot_y = sparks_y;
    world_make(&effects, &spark);
    --sparks_owed;
}

/* Whether the frame has these display lines to spare, after the words and the music's next beat. */
static byte __fastcall__ spare(byte lines) {
    lines += demo ? 14 : 8;
    return LINES_LEFT > lines;
}

/* Only words are drawn after this, so in a crowded frame it can leave things out to keep 60 Hz. */
static qp_status update_effects(void) {
    static byte thrown;
    qp_pass_begin(&pass, &effects, spare(BLAST_LINES) ? QP_PASS_DRAW : QP_PASS_NO_DRAW);
    qp_pass_next(&pass);
    if (spare(DOT_LINES))
        dots_draw_sparks(effects.capacity - 1);
    for (thrown = 0; thrown < 4 && sparks_owed != 0 && spare(THROW_LINES); ++thrown)
        throw_spark();
    if (shake != 0)
        --shake;
    qp_plot_offset.x = shake >> 1 & 1;
    qp_plot_offset.y = shake > 8 ? shake & 3 : shake & 1;
    return QP_OK;
}

const qp_task effects_task = {"effects", QP_ORDER_DRAW + 8, 0, update_effects};
