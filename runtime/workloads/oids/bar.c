/* The info bar: the score, ships in reserve, the logo, the hyperspace gauge and the wave. It is one
 * chain of sprites, drawn only when it has changed and the frame has time. */
#include "oids.h"

#include <string.h>

#define DIGITS 6 /* the last is always 0 */
#define RESERVES 5
#define GAUGE_X 112
#define GAUGE_WIDTH (FULL_CHARGE / 8)

extern qp_sprite dot_sprite, life_sprite;
extern const Text text_name, text_best;

enum { PANEL, EDGE, TROUGH, GAUGE, LOGO, BEST, WAVE };
enum { SCORE = WAVE + 2, RESERVE = SCORE + DIGITS, PARTS = RESERVE + RESERVES };

static SCB_REHV_PAL parts[PARTS];
static byte digits[DIGITS - 1];
static unsigned shown_score;
static byte rolling;
static byte stale; /* a bit for each buffer that needs it drawn */
#define BOTH_BUFFERS 3

static void set_block(register SCB_REHV_PAL *part, byte x, byte y, byte width, byte height,
                      byte pen) {
    label_set(part, &text_name, x, y, pen);
    part->sprctl0 = dot_sprite.sprctl0;
    part->data = (byte *)dot_sprite.image;
    part->hsize = width << 8;
    part->vsize = height << 8;
}

void bar_init(void) {
    byte n;
    set_block(&parts[PANEL], 0, 0, WIDTH, BAR_HEIGHT - 1, PEN_PANEL);
    set_block(&parts[EDGE], 0, BAR_HEIGHT - 1, WIDTH, 1, PEN_DIM);
    set_block(&parts[TROUGH], GAUGE_X, 3, GAUGE_WIDTH, 3, PEN_DIM);
    set_block(&parts[GAUGE], GAUGE_X, 3, 0, 3, PEN_GREEN);
    label_set(&parts[LOGO], &text_name, 80, 2, PEN_GLOW);
    label_set(&parts[BEST], &text_best, 42, 2, PEN_RIM);
    for (n = 0; n < 2; ++n)
        label_set(&parts[WAVE + n], text_digits[0], 147 + 6 * n, 2, PEN_CYAN);
    for (n = 0; n < DIGITS; ++n)
        label_set(&parts[SCORE + n], text_digits[0], 2 + 6 * n, 2, PEN_WHITE);
    for (n = 0; n < RESERVES; ++n) {
        memcpy(&parts[RESERVE + n], &life_sprite, sizeof *parts);
        parts[RESERVE + n].hpos = 42 + 7 * n;
        parts[RESERVE + n].vpos = 2;
    }
    for (n = 1; n < PARTS; ++n)
        parts[n - 1].next = (char *)&parts[n];
}

static void __fastcall__ set_digit(register SCB_REHV_PAL *part, byte digit) {
    part->data = (byte *)text_digits[digit]->image;
    stale = BOTH_BUFFERS;
}

/* After a change of lives, wave or player. */
void bar_refresh(void) {
    register SCB_REHV_PAL *part = &parts[RESERVE];
    static byte n, tens;
    for (n = 1; n <= RESERVES; ++n, ++part)
        part->sprctl1 = !demo && n < player.lives ? LITERAL | REHV : SKIP;
    parts[BEST].sprctl1 = demo ? LITERAL | REHV : SKIP;
    for (tens = 0, n = player.wave; n >= 10; n -= 10)
        ++tens;
    set_digit(&parts[WAVE], tens);
    set_digit(&parts[WAVE + 1], n);
}

/* Shows the player's score at once, or the best one behind the title. */
void bar_show_score(void) {
    static const unsigned powers[DIGITS - 1] = {10000, 1000, 100, 10, 1};
    static unsigned rest;
    static byte n;
    qp_timer_stop(TIMER_SCORE);
    rolling = 0;
    shown_score = player.score;
    rest = demo ? best_score : shown_score;
    for (n = 0; n < DIGITS - 1; ++n) {
        for (digits[n] = 0; rest >= powers[n]; rest -= powers[n])
            ++digits[n];
        set_digit(&parts[SCORE + n], digits[n]);
    }
}

/* A timer's job: counts the score up by ten, or by a hundred while it is far behind. */
static void __fastcall__ roll_score(unsigned) {
    register SCB_REHV_PAL *part = &parts[SCORE + DIGITS - 2];
    static byte n;
    n = DIGITS - 2;
    if (shown_score == player.score) {
        qp_timer_stop(TIMER_SCORE);
        rolling = 0;
        return;
    }
    if (player.score - ++shown_score > 20) {
        shown_score += 9;
        --n;
        --part;
    }
    for (; ++digits[n] == 10; --n, --part)
        set_digit(part, digits[n] = 0);
    set_digit(part, digits[n]);
}

void bar_roll_score(void) {
    if (!rolling)
        rolling = qp_timer_repeat(TIMER_SCORE, roll_score, 0, 2) == QP_OK;
}

static qp_status draw_bar(void) {
    static byte gauge, buffer;
    if (gauge != (byte)(ship_charge >> 3)) {
        gauge = ship_charge >> 3;
        parts[GAUGE].hsize = gauge << 8;
        parts[GAUGE].penpal[0] = gauge == GAUGE_WIDTH ? PEN_GREEN : PEN_ORANGE;
        stale = BOTH_BUFFERS;
    }
    buffer = frames & 1 ? 1 : 2;
    if (stale & buffer && LINES_LEFT > 10) {
        stale ^= buffer;
        screen_draw_bar(parts);
    }
    return QP_OK;
}

const qp_task bar_task = {"bar", QP_ORDER_DRAW + 16, QP_TASK_SYSTEM, draw_bar};
