/* Decimal arithmetic, digits above 9 included. An NMOS 6502 takes N and Z from earlier stages. */
#include "sim/cpu/operations.h"

void decimal_add(Cpu *cpu, uint8_t value, bool nmos) {
    unsigned a = (unsigned)cpu->a, binary = a + cpu->carry + value;
    unsigned low = (a & 0x0FU) + (value & 0x0FU) + cpu->carry;
    if (low > 9)
        low = ((low + 6) & 0x0F) + 0x10;
    unsigned sum = (a & 0xF0U) + (value & 0xF0U) + low;
    unsigned adjusted = sum >= 0xA0 ? sum + 0x60 : sum;
    cpu->overflow = (a ^ sum) & (value ^ sum);
    cpu->carry = adjusted > 0xFF;
    cpu->a = result(cpu, adjusted);
    if (nmos)
        cpu->nz = (sum & 0x80) << 1 | ((uint8_t)binary != 0);
}

void decimal_subtract(Cpu *cpu, uint8_t value, bool nmos) {
    int a = (int)cpu->a, borrow = !cpu->carry;
    int low = (a & 0x0F) - (value & 0x0F) - borrow;
    int difference = a - value - borrow;
    if (nmos && low < 0)
        difference += ((low - 6) & 0x0F) - 0x10 - low;
    if (difference < 0)
        difference -= 0x60;
    if (!nmos && low < 0)
        difference -= 6;
    do_SBC(cpu, value, 0);
    cpu->a = nmos ? (uint8_t)difference : result(cpu, (unsigned)difference);
}
