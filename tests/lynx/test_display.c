/* What reaches the screen, and when it is fetched. */
#include "tests/support/lab.h"

/* Pen 1 is red, 2 green and 0 black. `line N` waits for the start of the frame's Nth line. */
#define PRELUDE                                                                                    \
    ".macro line n | .local again | again: lda TIM2CNT | cmp #104 - (n) | bne again | .endmacro |" \
    "poke RBCOLMAP + 1, $0F, 0 | stz GCOLMAP + 1 |"

enum { BLACK = 0x000000, RED = 0xFF0000, GREEN = 0x00FF00, BLUE = 0x0000FF };

static unsigned color_at(Lab *lab, unsigned x, unsigned y) {
    Screen screen;
    lab->machine->ops->screen(lab->machine, &screen);
    const uint8_t *rgb = screen.rgb + 3 * (size_t)(y * screen.width + x);
    return rgb[0] << 16 | rgb[1] << 8 | rgb[2];
}

static void show_frame(Lab *lab, unsigned frame) {
    lab_run_until(lab, (frame + 1) * FRAME_TICKS + 100);
}

static void pens_go_through_the_palette(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new(PRELUDE "poke $2000, $12 | poke $2000 + 8159, $01 |"
                                         "poke DISPADRL, 3 | bra *");
    show_frame(lab, 0);
    assert_int_equal(color_at(lab, 0, 0), RED);
    assert_int_equal(color_at(lab, 1, 0), GREEN);
    assert_int_equal(color_at(lab, 2, 0), BLACK);
    assert_int_equal(color_at(lab, 159, 101), RED);

    lab->image.rotation = 1;
    assert_int_equal(color_at(lab, 101, 1), GREEN);
    lab->image.rotation = 2;
    assert_int_equal(color_at(lab, 0, 158), GREEN);
}

static void flip_fetches_backwards(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new(PRELUDE "poke $2000, $12 | poke DISPCTL, $0F |"
                                         "poke DISPADRL, <($2000 + 8156), >($2000 + 8156) | bra *");
    show_frame(lab, 0);
    assert_int_equal(color_at(lab, 159, 101), RED);
    assert_int_equal(color_at(lab, 158, 101), GREEN);
}

static void the_address_is_latched_in_the_third_blank_line(G_GNUC_UNUSED void **state) {
    for (unsigned line = 1; line <= 2; line++) {
        g_autoptr(Lab) lab =
            lab_new(PRELUDE "poke $4000, $10 | line %u | poke DISPADRH, $40 | bra *", line);
        show_frame(lab, 0);
        assert_int_equal(color_at(lab, 0, 0), line == 1 ? RED : BLACK);
        assert_int_equal(lab_event(lab, LOG_FRAME, 0)->target, 0x4000);
        show_frame(lab, 1);
        assert_int_equal(color_at(lab, 0, 0), RED);
    }
}

static void colors_change_in_mid_frame_and_mid_line(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new(PRELUDE "line 53 | poke RBCOLMAP, $F0 | line 63 | delay 60 |"
                                         "poke RBCOLMAP, $0F | bra *");
    show_frame(lab, 0);
    assert_int_equal(color_at(lab, 159, 49), BLACK);
    assert_int_equal(color_at(lab, 0, 50), BLUE);
    assert_int_equal(color_at(lab, 50, 60), BLUE);
    assert_int_equal(color_at(lab, 110, 60), RED);
    show_frame(lab, 1);
    assert_int_equal(color_at(lab, 0, 0), RED);
}

static void drawing_behind_the_beam_is_not_shown(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new(PRELUDE "again: line 1 | poke $2000, $10 | line 50 | stz $2000 |"
                                         "inc $2000 + 8000 | bra again");
    show_frame(lab, 3);
    assert_int_equal(color_at(lab, 0, 0), RED);
}

static void a_sprite_appears_only_ahead_of_the_beam(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new(PRELUDE "big_sprite | line 53 | stz CPUSLEEP | bra *");
    show_frame(lab, 0);
    assert_int_equal(color_at(lab, 0, 40), BLACK);
    assert_int_equal(color_at(lab, 0, 100), RED);
}

static void a_buffer_wraps_and_ignores_overlays(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new(PRELUDE "poke $FE00, $10 | poke $10, $20 | stz MAPCTL |"
                                         "poke DISPADRH, $FE | bra *");
    show_frame(lab, 0);
    assert_int_equal(color_at(lab, 0, 0), RED);
    assert_int_equal(color_at(lab, 0x210 % 80 * 2, 0x210 / 80), GREEN);
}

static void rest_is_low_for_three_lines(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new(PRELUDE "poke IODIR, 8, 8 | .repeat 5, n | line n |"
                                         "keep IODAT, 8 | .endrepeat");
    lab_expect(lab, 8, 0, 0, 0, 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pens_go_through_the_palette),
        cmocka_unit_test(flip_fetches_backwards),
        cmocka_unit_test(the_address_is_latched_in_the_third_blank_line),
        cmocka_unit_test(colors_change_in_mid_frame_and_mid_line),
        cmocka_unit_test(drawing_behind_the_beam_is_not_shown),
        cmocka_unit_test(a_sprite_appears_only_ahead_of_the_beam),
        cmocka_unit_test(a_buffer_wraps_and_ignores_overlays),
        cmocka_unit_test(rest_is_low_for_three_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
