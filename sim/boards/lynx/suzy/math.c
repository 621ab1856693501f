/* The math unit. Results are stored at once; only the busy bit takes time. */
#include "sim/boards/lynx/suzy/state.h"

#include <glib.h>

enum { MATHC = 0x53, MATHA = 0x55, MATHE = 0x63, MATHM = 0x6C };

enum {
    WRITE_TICKS = 5, /* the work starts when the write cycle ends */
    MULTIPLY_TICKS = 44,
    LONG_MULTIPLY_TICKS = 54, /* signed or accumulating */
    DIVIDE_TICKS = 176,
    DIVIDE_TICKS_PER_ZERO = 14, /* for each leading zero bit of the divisor */
};

/* The four-byte values are two neighbouring words, the low one first. */
static uint32_t load_long(const Suzy *suzy, Word low) {
    return suzy->words[low] | (uint32_t)suzy->words[low + 1] << 16;
}

static void store_long(Suzy *suzy, Word low, uint32_t value) {
    suzy->words[low] = (uint16_t)value;
    suzy->words[low + 1] = (uint16_t)(value >> 16);
}

/* Leaves the magnitude and returns the sign. The hardware tests the operand less one, so that $8000
 * is positive and 0 is negative. */
static bool take_sign(uint16_t *operand) {
    bool negative = (*operand - 1U) & 0x8000;
    if (negative)
        *operand = (uint16_t) - *operand;
    return negative;
}

static unsigned multiply(Suzy *suzy) {
    Math *math = &suzy->math;
    uint32_t product = (uint32_t)suzy->words[MATH_AB] * suzy->words[MATH_CD];
    math->warning = math->carry = false;
    if (suzy->system & SYS_SIGNED && math->ab_negative != math->cd_negative) {
        product = -product;
        math->carry = product != 0;
    }
    store_long(suzy, MATH_GH, product);
    if (suzy->system & SYS_ACCUMULATE) {
        uint32_t sum = load_long(suzy, MATH_LM) + product;
        store_long(suzy, MATH_LM, sum);
        math->warning = math->carry = sum < product;
    }
    return suzy->system & (SYS_SIGNED | SYS_ACCUMULATE) ? LONG_MULTIPLY_TICKS : MULTIPLY_TICKS;
}

static unsigned divide(Suzy *suzy) {
    uint32_t dividend = load_long(suzy, MATH_GH);
    uint32_t divisor = suzy->words[MATH_NP];
    uint32_t remainder = divisor ? dividend % divisor : 0;
    store_long(suzy, MATH_CD, divisor ? dividend / divisor : UINT32_MAX);
    store_long(suzy, MATH_LM, remainder);
    suzy->math.warning = divisor == 0;
    suzy->math.carry = divisor == 0 || remainder != 0;
    unsigned zeros = divisor ? 16 - g_bit_storage(divisor) : 16;
    return DIVIDE_TICKS + DIVIDE_TICKS_PER_ZERO * zeros;
}

static void keep_busy(Suzy *suzy, uint64_t now, unsigned ticks) {
    suzy->math.busy_until = now + WRITE_TICKS + ticks;
    suzy->unsafe = true;
}

bool math_heeds(uint8_t offset) {
    return offset == MATHC || offset == MATHA || offset == MATHE || offset == MATHM;
}

void math_written(Suzy *suzy, uint8_t offset, uint64_t now) {
    bool is_signed = suzy->system & SYS_SIGNED;
    switch (offset) {
    case MATHC:
        if (is_signed)
            suzy->math.cd_negative = take_sign(&suzy->words[MATH_CD]);
        break;
    case MATHA:
        if (is_signed)
            suzy->math.ab_negative = take_sign(&suzy->words[MATH_AB]);
        keep_busy(suzy, now, multiply(suzy));
        break;
    case MATHE:
        keep_busy(suzy, now, divide(suzy));
        break;
    case MATHM:
        suzy->math.warning = false;
        break;
    default:
        break;
    }
}
