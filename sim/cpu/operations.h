/* What each operation computes, and where each mode finds its operand. */
#ifndef QPROF_OPERATIONS_H
#define QPROF_OPERATIONS_H

#include "sim/cpu/instructions.h"

#include <glib.h>

/* These checks would keep the interpreter's state in memory, and take minutes to compile. */
#define LIGHTLY_CHECKED                                                                            \
    __attribute__((no_sanitize("null", "alignment", "pointer-overflow", "object-size")))

#define INLINE static inline __attribute__((always_inline, unused)) LIGHTLY_CHECKED

/* The registers in the form that is quickest to update. S and the I and D flags stay in the Cpu. */
typedef struct {
    Cpu *cpu;
    size_t a, x, y;    /* below 256 */
    unsigned nz;       /* Z if the low byte is 0; N if bit 7 or bit 8 is set */
    unsigned carry;    /* 0 or 1 */
    unsigned overflow; /* V is bit 7 */
} Registers;

INLINE bool is_negative(const Registers *r) { return r->nz & 0x180; }
INLINE bool is_zero(const Registers *r) { return !(uint8_t)r->nz; }

INLINE void set_status(Registers *r, unsigned p) {
    r->nz = (p & FLAG_N) << 1 | (~p & FLAG_Z);
    r->carry = p & FLAG_C;
    r->overflow = p << 1;
}

INLINE uint8_t status(const Registers *r) {
    unsigned kept = r->cpu->p & (FLAG_ONE | FLAG_B | FLAG_D | FLAG_I);
    return (uint8_t)(kept | (r->overflow >> 1 & FLAG_V) | ((r->nz | r->nz >> 1) & FLAG_N) |
                     (is_zero(r) ? FLAG_Z : 0) | r->carry);
}

INLINE Registers registers_load(Cpu *cpu) {
    Registers r = {.cpu = cpu, .a = cpu->a, .x = cpu->x, .y = cpu->y};
    set_status(&r, cpu->p);
    return r;
}

INLINE void registers_save(const Registers *r) {
    r->cpu->p = status(r);
    r->cpu->a = (uint8_t)r->a;
    r->cpu->x = (uint8_t)r->x;
    r->cpu->y = (uint8_t)r->y;
}

INLINE void set_flag(Cpu *cpu, unsigned flag, unsigned from) {
    cpu->p = (uint8_t)((cpu->p & ~flag) | (from & flag));
}

INLINE uint8_t result(Registers *r, size_t value) {
    r->nz = (uint8_t)value;
    return (uint8_t)value;
}

INLINE void set_only_zero(Registers *r, size_t value) {
    r->nz = (is_negative(r) ? 0x100 : 0) | (value != 0);
}

INLINE void compare(Registers *r, size_t left, size_t right) {
    r->carry = left >= right;
    result(r, left - right);
}

/* The stack */

/* Each push returns whether it took S from 0 to $FF. */
INLINE bool push(Cpu *cpu, size_t value) {
    uint8_t s = cpu->s;
    cpu->memory[STACK_PAGE + (size_t)s] = (uint8_t)value;
    cpu->s = s - 1;
    if (__builtin_expect(s > cpu->lowest_s, 1))
        return false;
    if (s)
        cpu->lowest_s = s - 1;
    return !s;
}

INLINE uint8_t pull(Cpu *cpu) { return cpu->memory[STACK_PAGE + (size_t)++cpu->s]; }

INLINE bool push_word(Cpu *cpu, size_t word) {
    size_t s = cpu->s;
    if (__builtin_expect(s < cpu->lowest_s + (size_t)2, 0)) {
        bool wrapped = push(cpu, (uint8_t)(word >> 8));
        return push(cpu, (uint8_t)word) || wrapped;
    }
    uint16_t bytes = GUINT16_TO_LE((uint16_t)word);
    memcpy(cpu->memory + STACK_PAGE + s - 1, &bytes, sizeof bytes);
    cpu->s = (uint8_t)(s - 2);
    return false;
}

INLINE size_t word_at(const uint8_t *bytes) {
    uint16_t word;
    memcpy(&word, bytes, sizeof word);
    return GUINT16_FROM_LE(word);
}

INLINE size_t pull_word(Cpu *cpu) {
    size_t s = cpu->s + (size_t)2;
    if (__builtin_expect(s > 0xFF, 0)) {
        size_t low = pull(cpu);
        return low | (size_t)pull(cpu) << 8;
    }
    cpu->s = (uint8_t)s;
    return word_at(cpu->memory + STACK_PAGE + s - 1);
}

/* Addresses */

/* Where in zero page the pointer of (zp), (zp,x) or (zp),y is. */
INLINE size_t pointer_address(const Registers *r, Mode mode, size_t pc) {
    return (uint8_t)(r->cpu->memory[pc + 1] + (mode == MODE_IZX ? r->x : 0));
}

/* The operand's address, before the indexing that can cross a page. */
INLINE size_t base_address(const Registers *r, Mode mode, size_t pc) {
    const uint8_t *memory = r->cpu->memory;
    if (mode_has_pointer(mode)) {
        size_t pointer = pointer_address(r, mode, pc);
        return memory[pointer] | (size_t)memory[(uint8_t)(pointer + 1)] << 8;
    }
    if (mode == MODE_IMM)
        return pc + 1;
    if (mode >= MODE_ABS && mode != MODE_ZPR)
        return word_at(memory + pc + 1);
    return (uint8_t)(memory[pc + 1] + (mode == MODE_ZPX ? r->x : mode == MODE_ZPY ? r->y : 0));
}

INLINE size_t index_of(const Registers *r, Mode mode) {
    if (mode == MODE_ABX || mode == MODE_IAX)
        return r->x;
    return mode == MODE_ABY || mode == MODE_IZY ? r->y : 0;
}

/* The operand's address, in a mode that has one. */
INLINE uint16_t operand_address(const Registers *r, Mode mode, size_t pc) {
    return (uint16_t)(base_address(r, mode, pc) + index_of(r, mode));
}

/* The operations. Those on an operand share a signature, though few need the opcode. */

#define WITH_OPERAND Registers *r, uint8_t value, __attribute__((unused)) unsigned opcode

enum { OPCODE_BIT_IMMEDIATE = 0x89 };

INLINE void do_LDA(WITH_OPERAND) { r->a = result(r, value); }
INLINE void do_LDX(WITH_OPERAND) { r->x = result(r, value); }
INLINE void do_LDY(WITH_OPERAND) { r->y = result(r, value); }
INLINE void do_AND(WITH_OPERAND) { r->a = result(r, r->a & value); }
INLINE void do_ORA(WITH_OPERAND) { r->a = result(r, r->a | value); }
INLINE void do_EOR(WITH_OPERAND) { r->a = result(r, r->a ^ value); }
INLINE void do_CMP(WITH_OPERAND) { compare(r, r->a, value); }
INLINE void do_CPX(WITH_OPERAND) { compare(r, r->x, value); }
INLINE void do_CPY(WITH_OPERAND) { compare(r, r->y, value); }

INLINE void do_NOP(__attribute__((unused)) Registers *r, __attribute__((unused)) uint8_t value,
                   __attribute__((unused)) unsigned opcode) {}

INLINE void do_BIT(WITH_OPERAND) {
    if (opcode == OPCODE_BIT_IMMEDIATE) {
        set_only_zero(r, r->a & value);
        return;
    }
    r->nz = ((unsigned)r->a & value) | (value & 0x80U) << 1;
    r->overflow = (unsigned)value << 1;
}

/* In binary mode; see decimal.c for the other. */
INLINE void do_ADC(WITH_OPERAND) {
    unsigned a = (unsigned)r->a, sum = a + r->carry + value;
    r->overflow = (a ^ sum) & (value ^ sum);
    r->carry = sum >> 8;
    r->a = result(r, sum);
}

INLINE void do_SBC(WITH_OPERAND) { do_ADC(r, (uint8_t)~value, opcode); }

INLINE uint8_t shift_left(Registers *r, unsigned value, unsigned fill) {
    r->carry = value >> 7;
    return result(r, value << 1 | fill);
}

INLINE uint8_t shift_right(Registers *r, unsigned value, unsigned fill) {
    r->carry = value & 1;
    return result(r, value >> 1 | fill << 7);
}

INLINE uint8_t do_ASL(WITH_OPERAND) { return shift_left(r, value, 0); }
INLINE uint8_t do_ROL(WITH_OPERAND) { return shift_left(r, value, r->carry); }
INLINE uint8_t do_LSR(WITH_OPERAND) { return shift_right(r, value, 0); }
INLINE uint8_t do_ROR(WITH_OPERAND) { return shift_right(r, value, r->carry); }
INLINE uint8_t do_INC(WITH_OPERAND) { return result(r, value + 1U); }
INLINE uint8_t do_DEC(WITH_OPERAND) { return result(r, value - 1U); }

INLINE uint8_t do_TSB(WITH_OPERAND) {
    set_only_zero(r, r->a & value);
    return (uint8_t)(value | r->a);
}

INLINE uint8_t do_TRB(WITH_OPERAND) {
    set_only_zero(r, r->a & value);
    return (uint8_t)(value & ~r->a);
}

#define ON_A_BIT __attribute__((unused)) const Registers *r, uint8_t value, unsigned opcode

INLINE uint8_t do_RMB(ON_A_BIT) { return (uint8_t)(value & ~(1U << opcode_bit(opcode))); }
INLINE uint8_t do_SMB(ON_A_BIT) { return (uint8_t)(value | 1U << opcode_bit(opcode)); }
INLINE bool do_BBS(ON_A_BIT) { return value >> opcode_bit(opcode) & 1; }
INLINE bool do_BBR(ON_A_BIT) { return !do_BBS(r, value, opcode); }

INLINE uint8_t do_STA(const Registers *r) { return (uint8_t)r->a; }
INLINE uint8_t do_STX(const Registers *r) { return (uint8_t)r->x; }
INLINE uint8_t do_STY(const Registers *r) { return (uint8_t)r->y; }
INLINE uint8_t do_STZ(__attribute__((unused)) const Registers *r) { return 0; }

INLINE void do_TAX(Registers *r) { r->x = result(r, r->a); }
INLINE void do_TAY(Registers *r) { r->y = result(r, r->a); }
INLINE void do_TXA(Registers *r) { r->a = result(r, r->x); }
INLINE void do_TYA(Registers *r) { r->a = result(r, r->y); }
INLINE void do_TSX(Registers *r) { r->x = result(r, r->cpu->s); }
INLINE void do_INX(Registers *r) { r->x = result(r, r->x + 1U); }
INLINE void do_INY(Registers *r) { r->y = result(r, r->y + 1U); }
INLINE void do_DEX(Registers *r) { r->x = result(r, r->x - 1U); }
INLINE void do_DEY(Registers *r) { r->y = result(r, r->y - 1U); }
INLINE void do_CLC(Registers *r) { r->carry = 0; }
INLINE void do_SEC(Registers *r) { r->carry = 1; }
INLINE void do_CLV(Registers *r) { r->overflow = 0; }
INLINE void do_CLD(Registers *r) { set_flag(r->cpu, FLAG_D, 0); }
INLINE void do_SED(Registers *r) { set_flag(r->cpu, FLAG_D, FLAG_D); }
INLINE void do_CLI(Registers *r) { set_flag(r->cpu, FLAG_I, 0); }
INLINE void do_SEI(Registers *r) { set_flag(r->cpu, FLAG_I, FLAG_I); }

INLINE bool do_PHA(Registers *r) { return push(r->cpu, r->a); }
INLINE bool do_PHX(Registers *r) { return push(r->cpu, r->x); }
INLINE bool do_PHY(Registers *r) { return push(r->cpu, r->y); }
INLINE bool do_PHP(Registers *r) { return push(r->cpu, status(r) | FLAG_ONE | FLAG_B); }
INLINE void do_PLA(Registers *r) { r->a = result(r, pull(r->cpu)); }
INLINE void do_PLX(Registers *r) { r->x = result(r, pull(r->cpu)); }
INLINE void do_PLY(Registers *r) { r->y = result(r, pull(r->cpu)); }

INLINE void do_PLP(Registers *r) {
    r->cpu->p = pull(r->cpu) | FLAG_ONE | FLAG_B;
    set_status(r, r->cpu->p);
}

INLINE bool do_BPL(const Registers *r) { return !is_negative(r); }
INLINE bool do_BMI(const Registers *r) { return is_negative(r); }
INLINE bool do_BVC(const Registers *r) { return !(r->overflow & 0x80); }
INLINE bool do_BVS(const Registers *r) { return r->overflow & 0x80; }
INLINE bool do_BCC(const Registers *r) { return !r->carry; }
INLINE bool do_BCS(const Registers *r) { return r->carry; }
INLINE bool do_BNE(const Registers *r) { return !is_zero(r); }
INLINE bool do_BEQ(const Registers *r) { return is_zero(r); }
INLINE bool do_BRA(__attribute__((unused)) const Registers *r) { return true; }

/* ADC or SBC in decimal mode. */
void decimal_add(Registers *r, uint8_t value, bool nmos);
void decimal_subtract(Registers *r, uint8_t value, bool nmos);

/* The NMOS 6502's undocumented operations. Most modify a byte, and then use it as an operand. */

INLINE void add_in_any_mode(WITH_OPERAND) {
    if (r->cpu->p & FLAG_D)
        decimal_add(r, value, true);
    else
        do_ADC(r, value, opcode);
}

INLINE void subtract_in_any_mode(WITH_OPERAND) {
    if (r->cpu->p & FLAG_D)
        decimal_subtract(r, value, true);
    else
        do_SBC(r, value, opcode);
}

#define THEN(first, second)                                                                        \
    value = first(r, value, 0);                                                                    \
    second(r, value, 0);                                                                           \
    return value

INLINE uint8_t do_SLO(WITH_OPERAND) { THEN(do_ASL, do_ORA); }
INLINE uint8_t do_RLA(WITH_OPERAND) { THEN(do_ROL, do_AND); }
INLINE uint8_t do_SRE(WITH_OPERAND) { THEN(do_LSR, do_EOR); }
INLINE uint8_t do_RRA(WITH_OPERAND) { THEN(do_ROR, add_in_any_mode); }
INLINE uint8_t do_DCP(WITH_OPERAND) { THEN(do_DEC, do_CMP); }
INLINE uint8_t do_ISC(WITH_OPERAND) { THEN(do_INC, subtract_in_any_mode); }
INLINE uint8_t do_SAX(const Registers *r) { return (uint8_t)(r->a & r->x); }
INLINE void do_LAX(WITH_OPERAND) { r->a = r->x = result(r, value); }
INLINE void do_ALR(WITH_OPERAND) { r->a = shift_right(r, (unsigned)r->a & value, 0); }

INLINE void do_ANC(WITH_OPERAND) {
    do_AND(r, value, 0);
    r->carry = is_negative(r);
}

INLINE void do_AXS(WITH_OPERAND) {
    compare(r, r->a & r->x, value);
    r->x = (uint8_t)r->nz;
}

/* AND and ROR, with C and V from the adder, which in decimal mode also corrects each digit. */
INLINE void do_ARR(WITH_OPERAND) {
    unsigned both = (unsigned)r->a & value, rotated = shift_right(r, both, r->carry);
    r->overflow = both ^ both << 1;
    r->carry = both >> 7;
    if (r->cpu->p & FLAG_D) {
        if ((both & 0x0F) >= 0x05)
            rotated = (rotated & 0xF0) | ((rotated + 0x06) & 0x0F);
        r->carry = both >= 0x50;
        rotated += r->carry * 0x60;
    }
    r->a = (uint8_t)rotated;
}

#define APPLY(opcode, name, kind, mode, cmos, nmos) APPLY_##kind(opcode, do_##name)
#define APPLY_READ(opcode, operation)                                                              \
    case opcode:                                                                                   \
        operation(r, value, opcode);                                                               \
        return value;
#define APPLY_MODIFY(opcode, operation)                                                            \
    case opcode:                                                                                   \
        return operation(r, value, opcode);
#define APPLY_SUM APPLY_READ
#define APPLY_TEST APPLY_MODIFY
#define APPLY_STORE(...)
#define APPLY_IMPLIED(...)
#define APPLY_SKIP(...)
#define APPLY_PUSH(...)
#define APPLY_PULL(...)
#define APPLY_MASK(...)
#define APPLY_BRANCH(...)
#define APPLY_JUMP(...)
#define APPLY_CALL(...)
#define APPLY_RETURN(...)
#define APPLY_SYSTEM(...)

/* Returns what a modifying instruction stores, or whether a testing one branches. */
INLINE uint8_t apply(Registers *r, unsigned opcode, uint8_t value) {
    switch (opcode) {
        ALL_ROWS(APPLY) /* NOLINT(bugprone-branch-clone) */
    default:
        return value;
    }
}

#endif
