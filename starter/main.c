/* A ship that the joypad steers. README.md says where to go from here. */
#include <asset_ids.h>
#include <lynx.h>
#include <qp_assets.h>
#include <qp_suzy.h>

#define WIDTH 160
#define HEIGHT 102

/* cc65's layout leaves these free. */
static void *const screens[] = {(void *)0xC038, (void *)0xE018};

/* One pixel of pen 0, stretched over the screen. */
static unsigned char pixel[] = {3, 0x00, 0x00, 0};
static SCB_REHV_PAL sky = {BPP_4 | TYPE_BACKNONCOLL, LITERAL | REHV,  NO_COLLIDE, 0, pixel, 0, 0,
                           WIDTH * 0x100U,           HEIGHT * 0x100U, {0}};

static unsigned char ship_data[ASSET_SHIP_SIZE];
static SCB_REHV_PAL ship = {ASSET_SHIP_BPP | TYPE_NONCOLL,
                            PACKED | REHV,
                            NO_COLLIDE,
                            0,
                            ship_data,
                            72,
                            70,
                            0x100,
                            0x100,
                            {0x01, 0x23, 0x45, 0x67, 0x89, 0xAB, 0xCD, 0xEF}};

static void load(void) {
    unsigned char pens[ASSET_PENS_SIZE], i;
    qp_load_at(ASSET_SHIP, ship_data);
    qp_load_at(ASSET_PENS, pens);
    for (i = 0; i < sizeof pens; ++i)
        MIKEY.palette[i] = pens[i];
}

static void steer(void) {
    unsigned char buttons = SUZY.joystick;
    if ((buttons & JOYPAD_LEFT) && ship.hpos > 0)
        --ship.hpos;
    if ((buttons & JOYPAD_RIGHT) && ship.hpos < WIDTH - ASSET_SHIP_WIDTH)
        ++ship.hpos;
    if ((buttons & JOYPAD_UP) && ship.vpos > 0)
        --ship.vpos;
    if ((buttons & JOYPAD_DOWN) && ship.vpos < HEIGHT - ASSET_SHIP_HEIGHT)
        ++ship.vpos;
}

static void draw(void) {
    qp_draw(&sky);
    qp_draw(&ship);
}

static void play(void) {
    unsigned char hidden = 0;
    for (;;) {
        steer();
        qp_draw_buffer(screens[hidden]);
        draw();
        qp_swap(screens[hidden]);
        qp_wait_swap();
        hidden ^= 1;
    }
}

void main(void) {
    load();
    play();
}
