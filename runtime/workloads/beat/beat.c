/* An urgent thread keeps a 240 Hz beat while the game thread draws for longer than a frame, reads
 * 20 KB from the cart and runs long divisions on Suzy. */
#include "../verdict.h"

#include <lynx.h>
#include <qp_suzy.h>

#define SCREEN ((unsigned char *)0xE018)
#define SPRITES 16

extern const qp_thread music_thread;
extern volatile unsigned beats;
extern qp_semaphore beat;
unsigned sum_cart(void);

static const unsigned char pixel[] = {3, 0x84, 0x00, 0};
static SCB_REHV_PAL sprites[SPRITES];

/* Each sprite covers the screen in its own colour. */
static void draw(void) {
    unsigned char i;
    unsigned before;
    for (i = 0; i < SPRITES; ++i) {
        SCB_REHV_PAL *sprite = &sprites[i];
        sprite->sprctl0 = BPP_1 | TYPE_BACKNONCOLL;
        sprite->sprctl1 = REHV;
        sprite->sprcoll = NO_COLLIDE;
        sprite->next = i + 1 < SPRITES ? (char *)(sprite + 1) : 0;
        sprite->data = (unsigned char *)pixel;
        sprite->hsize = 160U << 8;
        sprite->vsize = 102 << 8;
        sprite->penpal[0] = i * 0x11;
    }
    before = beats;
    expect(qp_draw(sprites) == QP_OK, "qp_draw failed");
    expect(beats - before > 4, "the draw was shorter than a frame");
    expect(SCREEN[0] == 0xFF && SCREEN[80 * 102 - 1] == 0xFF, "the picture is wrong");
}

static unsigned read_cart(void) {
    unsigned sum;
    expect(qp_lock(&qp_cart_lock) == QP_OK, "qp_lock failed");
    sum = sum_cart();
    qp_unlock(&qp_cart_lock);
    return sum;
}

/* Small divisors take Suzy longest. */
static void divide(void) {
    unsigned long dividend = 0xFEDCBA98;
    unsigned i;
    for (i = 0; i < 200; ++i, dividend -= 12345) {
        expect(qp_divide_start(dividend, 2) == QP_OK, "qp_divide_start failed");
        expect(qp_divide_collect() == dividend >> 1, "a quotient is wrong");
    }
}

void steady(void) {
    unsigned cart = read_cart();
    for (;;) {
        draw();
        expect(read_cart() == cart, "the cart read differently");
        divide();
    }
}

void main(void) {
    qp_draw_buffer(SCREEN);
    qp_swap(SCREEN);
    expect(qp_thread_start(&music_thread) == QP_OK, "qp_thread_start failed");
    qp_irq_signal(7, &beat);
    qp_irq_timer(7, QP_HZ(240));
    steady();
}
