/* Decimal arithmetic, digits above 9 included. An NMOS 6502 takes N and Z from earlier stages. */
#include "sim/cpu/operations.h"

void decimal_add(Registers *r, uint8_t value, bool nmos) {
    unsigned a = (unsigned)r->a, binary = a + r->carry + value;
    unsigned low = (a & 0x0FU) + (value & 0x0FU) + r->carry;
    if (low > 9)
        low = ((low + 6) & 0x0F) + 0x10;
    unsigned sum = (a & 0xF0U) + (value & 0xF0U) + low;
    unsigned adjusted = sum >= 0xA0 ? sum + 0x60 : sum;
    r->overflow = (a ^ sum) & (value ^ sum);
    r->carry = adjusted > 0xFF;
    r->a = result(r, adjusted);
    if (nmos)
        r->nz = (sum & 0x80) << 1 | ((uint8_t)binary != 0);
}

void decimal_subtract(Registers *r, uint8_t value, bool nmos) {
    int a = (int)r->a, borrow = !r->carry;
    int low = (a & 0x0F) - (value & 0x0F) - borrow;
    int difference = a - value - borrow;
    if (nmos && low < 0)
        difference += ((low - 6) & 0x0F) - 0x10 - low;
    if (difference < 0)
        difference -= 0x60;
    if (!nmos && low < 0)
        difference -= 6;
    do_SBC(r, value, 0);
    r->a = nmos ? (uint8_t)difference : result(r, (unsigned)difference);
}
