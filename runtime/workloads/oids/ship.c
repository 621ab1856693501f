/* The player's ship and its shots. They share a table, so one search finds what either touches. */
#include "oids.h"

#define BOX 7 /* smaller than the picture, to be kind */
#define PICTURE 11
#define TURN_RATE 4   /* 256 is a whole turn */
#define SHOT_RANGE 26 /* frames */
#define RELOAD 8
#define GUN_TICKS 600

extern qp_sprite ship_sprite, flame_sprite, shield_sprite;

byte ship_alive, ship_x, ship_y, ship_heading, ship_shield, ship_charge;

static qp_object ship = {
    QP_OBJECT_MOVE | QP_OBJECT_WRAP, QP_OPTION_COLLIDE, 0, 0, 0, 0, 0, 0, 0, BOX, BOX};
static qp_object shot = {QP_OBJECT_MOVE | QP_OBJECT_WRAP,
                         QP_OPTION_COLLIDE | QP_OPTION_DIE,
                         0,
                         0,
                         0,
                         0,
                         0,
                         SHOT_RANGE,
                         1,
                         2,
                         2};

static byte buttons, angle, reload, triple;
static int vx, vy;
static signed char ahead_x, ahead_y; /* from the middle to the nose */

static void __fastcall__ disarm(unsigned) { triple = 0; }

void ship_arm(void) {
    triple = 1;
    qp_timer_once(TIMER_GUN, disarm, 0, GUN_TICKS);
}

static void __fastcall__ appear(byte shield) {
    vx = vy = 0;
    qp_table_wipe(&shots);
    check(world_make(&shots, &ship) == SHIP_SLOT, "the ship is not in its slot");
    if (ship_shield < shield)
        ship_shield = shield;
}

void ship_launch(void) {
    ship_x = spot_x = WIDTH / 2;
    ship_y = spot_y = (HEIGHT + BAR_HEIGHT) / 2;
    angle = ship_shield = 0;
    triple = 0;
    ship_charge = FULL_CHARGE;
    ship_alive = 1;
    appear(90);
}

static void spot_at_ship(void) {
    spot_x = ship_x;
    spot_y = ship_y;
}

void ship_explode(void) {
    ship_alive = 0;
    qp_table_select(&shots);
    qp_object_delete(SHIP_SLOT);
    spot_at_ship();
    effects_explode(LARGE);
    effects_sparks(24);
    effects_shake(24);
}

static void hyperspace(void) {
    unsigned random = qp_random();
    spot_at_ship();
    effects_sparks(10);
    sound_play(SOUND_JUMP);
    spot_x = 16 + (random & 127);
    spot_y = 24 + (random >> 8 & 63);
    ship_charge = 0;
    appear(30);
}

/* The triple gun fans its three shots out over three frames. */
static void fire(void) {
    static byte heading;
    if (reload != 0)
        --reload;
    else if (buttons & QP_BUTTON_A)
        reload = RELOAD;
    if (reload == RELOAD) {
        heading = ship_heading;
        sound_play(SOUND_SHOT);
    } else if (triple && reload >= RELOAD - 2) {
        heading = ship_heading + (reload & 1 ? 1 : HEADINGS - 1) & (HEADINGS - 1);
    } else {
        return;
    }
    spot_x = ship_x + ahead_x;
    spot_y = ship_y + ahead_y;
    shot.vx = HEADING_X(heading) << 3;
    shot.vy = HEADING_Y(heading) << 3;
    world_make(&shots, &shot);
}

static void fly(void) {
    /* By heading: how far ahead the nose is, and the thrust. */
    static const signed char reach[] = {
        0,  1,  2,  3,  4,  5,  6,  6,  6,  6,  6,  5,  4, 3, 2, 1, 0, -1, -2, -3,
        -4, -5, -6, -6, -6, -6, -6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5,  6,  6,
    };
    static byte drag_mask;
    drag_mask = 3;
    if (buttons & QP_BUTTON_LEFT)
        angle -= TURN_RATE;
    if (buttons & QP_BUTTON_RIGHT)
        angle += TURN_RATE;
    ship_heading = angle + 4;
    ship_heading >>= 3;
    ahead_x = reach[ship_heading];
    ahead_y = -(reach + 8)[ship_heading];
    if (buttons & (QP_BUTTON_UP | QP_BUTTON_B)) {
        vx += ahead_x << 1;
        vy += ahead_y << 1;
        drag_mask = 1; /* more drag limits the speed, and less lets the ship glide */
        sound_play(SOUND_THRUST);
    }
    if ((frames & drag_mask) == 0) {
        vx -= (vx + 8) >> 4;
        vy -= (vy + 8) >> 4;
    }
    qp_object_vx[SHIP_SLOT] = PIXEL(vx);
    qp_object_vy[SHIP_SLOT] = PIXEL(vy);
    qp_object_vx_fraction[SHIP_SLOT] = vx;
    qp_object_vy_fraction[SHIP_SLOT] = vy;
}

/* The pictures cover a quarter turn. A mirrored sprite extends left or up from its position. The
 * flame and the shield are chained behind the ship. */
static void draw(void) {
    static int x, y;
    static byte picture;
    x = ship_x;
    if (ship_x > WIDTH + PICTURE)
        --PIXEL(x);
    y = (signed char)ship_y;

    ship_sprite.next = 0;
    if (ship_shield > 30 || ship_shield & 2) {
        shield_sprite.hpos = x - 7;
        shield_sprite.vpos = y - 7;
        ship_sprite.next = &shield_sprite;
    }
    if (buttons & (QP_BUTTON_UP | QP_BUTTON_B)) {
        flame_sprite.image = frames & 2 ? flame_sprite.frames[1] : flame_sprite.frames[0];
        flame_sprite.hpos = x - ahead_x - 1;
        flame_sprite.vpos = y - ahead_y - 1;
        flame_sprite.next = ship_sprite.next;
        ship_sprite.next = &flame_sprite;
    }

    picture = ship_heading;
    ship_sprite.sprctl0 = BPP_4 | TYPE_NONCOLL;
    ship_sprite.hpos = x - PICTURE / 2;
    ship_sprite.vpos = y - PICTURE / 2;
    if (picture > 16) {
        picture = 32 - picture;
        ship_sprite.sprctl0 |= HFLIP;
        ship_sprite.hpos += PICTURE - 1;
    }
    if (picture > 8) {
        picture = 16 - picture;
        ship_sprite.sprctl0 |= VFLIP;
        ship_sprite.vpos += PICTURE - 1;
    }
    ship_sprite.image = ship_sprite.frames[picture];
    qp_draw(&ship_sprite);
}

static qp_status update_ship(void) {
    if (!ship_alive)
        return QP_OK;
    buttons = demo ? pilot_buttons : (byte)qp_buttons;
    if (ship_charge < FULL_CHARGE)
        ++ship_charge;
    else if (buttons & QP_BUTTON_DOWN)
        hyperspace();
    if (ship_shield != 0 && frames & 1)
        --ship_shield;

    qp_table_select(&shots);
    ship_x = qp_object_x[SHIP_SLOT] + BOX / 2;
    ship_y = qp_object_y[SHIP_SLOT] + BOX / 2;
    fly();
    draw();
    fire();
    return QP_OK;
}

static qp_status update_shots(void) {
    qp_pass_begin(&pass, &shots, QP_PASS_NO_DRAW);
    qp_pass_next(&pass);
    dots_draw_shots(shots.capacity - 1);
    return QP_OK;
}

const qp_task ship_task = {"ship", QP_ORDER_DRAW + 4, 0, update_ship};
const qp_task shots_task = {"shots", QP_ORDER_DRAW + 5, 0, update_shots};
