/* Suzy's registers and math unit. */
#include "tests/suzy/easel.h"

enum { CD = 0x52, AB = 0x54, NP = 0x56, GH = 0x60, EF = 0x62, LM = 0x6C, JK = 0x6E };
enum { SIGNED = 0x80, ACCUMULATE = 0x40, CLEAR_UNSAFE = 0x04 };
enum { BUSY = 0x80, WARNING = 0x40, CARRY = 0x20, UNSAFE = 0x04 };
enum { LATER = 1000, WRITE_TICKS = 5 };

static uint32_t get_long(const Suzy *suzy, uint8_t offset) {
    uint32_t value = 0;
    for (int i = 3; i >= 0; i--)
        value = value << 8 | suzy_read(suzy, offset + i, LATER);
    return value;
}

static unsigned flags(const Suzy *suzy) { return suzy_read(suzy, SPRSYS, LATER); }

static void multiply(Suzy *suzy, uint8_t mode, unsigned ab, unsigned cd) {
    suzy_write(suzy, SPRSYS, mode | CLEAR_UNSAFE, 0);
    set_word(suzy, CD, cd);
    set_word(suzy, AB, ab);
}

/* Counted from the end of the write to the end of a read, which takes 9 ticks. */
static void assert_busy_for(const Suzy *suzy, unsigned ticks) {
    uint64_t start = WRITE_TICKS + ticks - 9;
    assert_int_equal(suzy_steady_until(suzy, SPRSYS, 0), start);
    assert_true(suzy_read(suzy, SPRSYS, start - 1) & BUSY);
    assert_false(suzy_read(suzy, SPRSYS, start) & BUSY);
    assert_int_equal(suzy_steady_until(suzy, SPRSYS, start), UINT64_MAX);
}

static void products(void **state G_GNUC_UNUSED) {
    static const struct {
        unsigned mode, ab, cd, product, flags, ticks;
    } cases[] = {
        {0, 300, 7, 2100, 0, 44},
        {0, 0xFFFF, 0xFFFF, 0xFFFE0001, 0, 44},
        {SIGNED, 0xFFFE, 3, 0xFFFFFFFA, CARRY, 54},
        {SIGNED, 0xFFFE, 0xFFFD, 6, 0, 54},
        {SIGNED, 3, 0x8000, 0x18000, 0, 54}, /* $8000 counts as positive */
        {SIGNED, 3, 0, 0, 0, 54},
        {ACCUMULATE, 2, 2, 4, 0, 54},
    };
    g_autoptr(Easel) easel = easel_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        multiply(easel->suzy, cases[i].mode, cases[i].ab, cases[i].cd);
        assert_int_equal(get_long(easel->suzy, GH), cases[i].product);
        assert_int_equal(flags(easel->suzy), cases[i].flags | UNSAFE);
        assert_busy_for(easel->suzy, cases[i].ticks);
    }
}

static void a_product_outlasts_its_mode(void **state G_GNUC_UNUSED) {
    g_autoptr(Easel) easel = easel_new();
    multiply(easel->suzy, SIGNED, 0xFFFE, 3);
    suzy_write(easel->suzy, SPRSYS, 0, LATER);
    assert_int_equal(get_long(easel->suzy, GH), 0xFFFFFFFA);
}

static void writing_only_d_keeps_the_sign_even_of_zero(void **state G_GNUC_UNUSED) {
    g_autoptr(Easel) easel = easel_new();
    static const unsigned negatives[] = {0xFFF0, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(negatives); i++) {
        multiply(easel->suzy, SIGNED, 1, negatives[i]);
        suzy_write(easel->suzy, CD, 4, 0);
        set_word(easel->suzy, AB, 2);
        assert_int_equal(get_long(easel->suzy, GH), 0xFFFFFFF8);
    }
}

static void the_accumulator_overflows(void **state G_GNUC_UNUSED) {
    g_autoptr(Easel) easel = easel_new();
    set_word(easel->suzy, JK, 0xFFFF);
    set_word(easel->suzy, LM, 0xFFFE);
    multiply(easel->suzy, ACCUMULATE, 3, 3);
    assert_int_equal(get_long(easel->suzy, LM), 7);
    assert_int_equal(flags(easel->suzy), WARNING | CARRY | UNSAFE);
    suzy_write(easel->suzy, LM, 0, 0);
    suzy_write(easel->suzy, SPRSYS, CLEAR_UNSAFE, 0);
    assert_int_equal(flags(easel->suzy), CARRY);
}

static void quotients(void **state G_GNUC_UNUSED) {
    static const struct {
        unsigned dividend, divisor, quotient, remainder, flags, zeros;
    } cases[] = {
        {1000000, 7, 142857, 1, CARRY, 13},
        {0xFFFFFFFF, 0xFFFF, 0x10001, 0, 0, 0},
        {5, 0, 0xFFFFFFFF, 0, WARNING | CARRY, 16},
    };
    g_autoptr(Easel) easel = easel_new();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        set_word(easel->suzy, NP, cases[i].divisor);
        set_word(easel->suzy, GH, cases[i].dividend);
        set_word(easel->suzy, EF, cases[i].dividend >> 16);
        assert_int_equal(get_long(easel->suzy, CD), cases[i].quotient);
        assert_int_equal(get_long(easel->suzy, LM), cases[i].remainder);
        assert_int_equal(flags(easel->suzy), cases[i].flags | UNSAFE);
        assert_busy_for(easel->suzy, 176 + 14 * cases[i].zeros);
    }
}

static void sprites_and_math_share_their_registers(void **state G_GNUC_UNUSED) {
    g_autoptr(Easel) easel = easel_new();
    set_word(easel->suzy, CD - 0x40, 0x1234);
    set_word(easel->suzy, AB - 0x40, 0x5678);
    assert_int_equal(get_long(easel->suzy, CD), 0x56781234);
    assert_int_equal(flags(easel->suzy), 0); /* only the upper addresses start anything */
    suzy_write(easel->suzy, CD, 0x99, 0);
    assert_int_equal(get_long(easel->suzy, CD - 0x40), 0x56780099);

    draw(easel, (Sprite){.x = 0x0102});
    assert_int_equal(get_long(easel->suzy, CD), 0x01020000 + DATA + 1);
}

static void other_registers(void **state G_GNUC_UNUSED) {
    g_autoptr(Easel) easel = easel_new();
    assert_int_equal(suzy_read(easel->suzy, 0x88, 0), 1);
    assert_false(suzy_left_handed(easel->suzy));
    suzy_write(easel->suzy, SPRSYS, 0xFF, 0);
    assert_true(suzy_left_handed(easel->suzy));
    assert_int_equal(flags(easel->suzy), 0x1A);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products),
        cmocka_unit_test(a_product_outlasts_its_mode),
        cmocka_unit_test(writing_only_d_keeps_the_sign_even_of_zero),
        cmocka_unit_test(the_accumulator_overflows),
        cmocka_unit_test(quotients),
        cmocka_unit_test(sprites_and_math_share_their_registers),
        cmocka_unit_test(other_registers),
    };
    return cmocka_run_group_tests_name("suzy/math", tests, NULL, NULL);
}
