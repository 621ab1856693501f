/* The two buffers, and the colours. */
#include "oids.h"

#define BUFFER_BYTES (WIDTH / 2 * HEIGHT)
#define BAR_BYTES (WIDTH / 2 * BAR_HEIGHT)
#define DISPLAY_ON 0x0D
#define DISPLAY_FLIP 0x02
#define NO_COLLISIONS 0x24 /* in SPRSYS */
#define LEFT_HANDED 0x08

/* sky.s */
extern const byte sky_sprites[];

/* Colours are 0xGBR, as Mikey holds them. */
#define RGB(red, green, blue) ((green) << 8 | (blue) << 4 | (red))

static const unsigned high_pens[] = {
    RGB(14, 2, 3), RGB(15, 8, 1),  RGB(15, 14, 4), RGB(3, 15, 7),
    RGB(2, 9, 13), RGB(8, 14, 15), RGB(0, 0, 0),   RGB(15, 15, 15),
};

/* Pens 1 to 3 for the planet and the bar, and 4 to 7 for the oids. */
static const unsigned wave_pens[4][7] = {
    {RGB(1, 1, 4), RGB(2, 3, 7), RGB(4, 8, 12), RGB(4, 2, 3), RGB(7, 4, 4), RGB(11, 8, 6),
     RGB(14, 12, 9)},
    {RGB(3, 1, 1), RGB(6, 2, 2), RGB(12, 6, 3), RGB(2, 3, 6), RGB(4, 6, 10), RGB(8, 11, 13),
     RGB(13, 15, 15)},
    {RGB(2, 0, 3), RGB(5, 2, 6), RGB(10, 5, 12), RGB(2, 4, 3), RGB(3, 7, 5), RGB(7, 11, 6),
     RGB(12, 14, 9)},
    {RGB(0, 2, 3), RGB(1, 4, 6), RGB(4, 10, 11), RGB(4, 3, 5), RGB(7, 5, 8), RGB(11, 9, 11),
     RGB(14, 13, 14)},
};

static const unsigned glow[8] = {
    RGB(15, 15, 15), RGB(15, 15, 8), RGB(15, 12, 4), RGB(15, 8, 8),
    RGB(13, 7, 14),  RGB(8, 10, 15), RGB(6, 14, 15), RGB(11, 15, 15),
};

/* The game is drawn as if the screen began below the bar. Suzy then keeps sprites out of the bar,
 * but goes as many lines past the bottom, so each buffer has those to spare. */
static byte buffer[BUFFER_BYTES + BAR_BYTES + 3];
static byte *shown;
byte *screen_hidden = (byte *)0xC038; /* just above cc65's memory */
static byte flipped, flip_wanted;

static void __fastcall__ set_pen(byte pen, unsigned colour) {
    MIKEY.palette[pen] = colour >> 8;
    MIKEY.palette[(byte)(pen + 16)] = colour;
}

void __fastcall__ screen_colour(byte wave) {
    register const unsigned *colours = wave_pens[(wave - 1) & 3];
    byte pen;
    for (pen = 1; pen < 8; ++pen)
        set_pen(pen, *colours++);
}

/* A flipped display reads its buffer backwards. */
static void show(void) { MIKEY.scrbase = flipped ? shown + BUFFER_BYTES - 1 : shown; }

void screen_init(void) {
    byte pen;
    shown = (byte *)((unsigned)(buffer + 3) & ~3); /* as Mikey needs it */
    set_pen(0, RGB(0, 0, 1));
    screen_colour(1);
    for (pen = 8; pen < 16; ++pen)
        set_pen(pen, high_pens[pen - 8]);
    show();
}

/* A button's job: turns the picture and the pad upside down, for the other hand. */
void __fastcall__ screen_flip(unsigned) { flip_wanted ^= 1; }

static void draw_below_bar(void) {
    SUZY.voff = BAR_HEIGHT;
    qp_draw_buffer(screen_hidden + BAR_BYTES);
}

void __fastcall__ screen_draw_bar(const void *sprites) {
    SUZY.voff = 0;
    qp_draw_buffer(screen_hidden);
    qp_draw(sprites);
    draw_below_bar();
}

/* This runs as the blank begins, when the display can change unseen. */
static qp_status clear_screen(void) {
    if (flipped != flip_wanted) {
        flipped = flip_wanted;
        MIKEY.dispctl = flipped ? DISPLAY_ON | DISPLAY_FLIP : DISPLAY_ON;
        SUZY.sprsys = flipped ? NO_COLLISIONS | LEFT_HANDED : NO_COLLISIONS;
        show();
    }
    if ((frames & 3) == 0)
        set_pen(PEN_GLOW, glow[frames >> 2 & 7]);
    draw_below_bar();
    qp_draw(sky_sprites);
    dots_draw_stars();
    return QP_OK;
}

/* Mikey takes the new address in the next blank, which is when the next frame begins. */
static qp_status present(void) {
    static byte *drawn;
    drawn = screen_hidden;
    screen_hidden = shown;
    shown = drawn;
    frame_posted = 0;
    show();
    return QP_OK;
}

const qp_task clear_task = {"clear", QP_ORDER_FIRST, QP_TASK_SYSTEM, clear_screen};
const qp_task present_task = {"present", QP_ORDER_PRESENT, QP_TASK_SYSTEM, present};
