/* Main draws while two more threads calculate on Suzy, under a fast tick. */
#include "check.h"

#include <lynx.h>
#include <qp_suzy.h>
#include <string.h>

#define FRONT ((unsigned char *)0x7000)
#define BACK ((unsigned char *)0x9000)
#define SCREEN_BYTES (80 * 102)
#define SPRITES 12

static const unsigned char stripes[] = {3, 0x12, 0x30, 3, 0x45, 0x60, 3, 0x78, 0x90, 0};
static SCB_REHV_PAL sprites[SPRITES];
static volatile unsigned products, quotients, spare;
static volatile unsigned char stop;

static void lay_out(void) {
    unsigned char i;
    for (i = 0; i < SPRITES; ++i) {
        SCB_REHV_PAL *sprite = &sprites[i];
        sprite->sprctl0 = BPP_4 | TYPE_XOR;
        sprite->sprctl1 = LITERAL | REHV;
        sprite->sprcoll = NO_COLLIDE;
        sprite->next = i + 1 < SPRITES ? (char *)(sprite + 1) : 0;
        sprite->data = (unsigned char *)stripes;
        sprite->hpos = i * 7;
        sprite->vpos = i * 3;
        sprite->hsize = (20 + i) << 8;
        sprite->vsize = (30 - i) << 8;
        memcpy(sprite->penpal, "\x01\x23\x45\x67\x89\xAB\xCD\xEF", 8);
    }
}

static void draw_into(unsigned char *buffer) {
    memset(buffer, 0, SCREEN_BYTES);
    CHECK(qp_draw_buffer(buffer) == QP_OK && qp_draw(sprites) == QP_OK);
}

static void multiply(void) {
    unsigned n = 12345;
    while (!stop) {
        unsigned long expected;
        n = n * 75 + 74;
        CHECK(qp_multiply_start(n, 0xABCD) == QP_OK);
        expected = n * 0xABCDUL;
        CHECK(qp_multiply_collect() == expected);
        ++products;
    }
}

static void divide(void) {
    unsigned long n = 0xFEDCBA98;
    while (!stop) {
        n -= 987654;
        CHECK(qp_divide_start(n, 1000) == QP_OK);
        CHECK(qp_divide_collect() == n / 1000);
        ++quotients;
    }
}

static void fill_in(void) {
    for (;;)
        ++spare;
}

QP_C_THREAD(multiplier, 2, multiply, QP_NORMAL, 48, 64);
QP_C_THREAD(divider, 3, divide, QP_NORMAL, 48, 64);
QP_C_THREAD(filler, 4, fill_in, QP_BACKGROUND, 48, 64);

void main(void) {
    unsigned char i;
    lay_out();
    draw_into(FRONT);
    CHECK(FRONT[0] == 0x11);
    qp_c_thread_start(&multiplier);
    qp_c_thread_start(&divider);
    qp_c_thread_start(&filler);
    qp_preempt(1, QP_HZ(500));
    for (i = 0; i < 3; ++i) {
        draw_into(BACK);
        CHECK(memcmp(FRONT, BACK, SCREEN_BYTES) == 0);
    }
    CHECK(products > 10 && quotients > 10);

    /* A thread that may not block is refused while another has Suzy. */
    while (qp_critical_enter(), !qp_suzy_lock.owner)
        qp_critical_leave();
    CHECK(qp_draw(sprites) == QP_INVALID && qp_multiply_start(1, 2) == QP_INVALID);
    qp_critical_leave();

    stop = 1;
    while (qp_thread_running(2) || qp_thread_running(3))
        qp_yield();
    CHECK(qp_wait_blank() == QP_OK);
    spare = 0;
    CHECK(qp_wait_swap() == QP_OK && spare == 0);
    qp_swap(BACK);
    CHECK(qp_wait_swap() == QP_OK && spare > 1000);
    finish(PASSED);
}
