/* What each operation computes, and where each mode finds its operand. */
#ifndef QPROF_OPERATIONS_H
#define QPROF_OPERATIONS_H

#include "sim/cpu/instructions.h"

#include <glib.h>

/* These checks would slow the handlers, and take minutes to compile. */
#define LIGHTLY_CHECKED                                                                            \
    __attribute__((no_sanitize("null", "alignment", "pointer-overflow", "object-size")))

#define INLINE static inline __attribute__((always_inline, unused)) LIGHTLY_CHECKED

/* While instructions run, `p` holds only I and D, and the other flags are kept apart. */

INLINE bool is_negative(const Cpu *cpu) { return cpu->nz & 0x180; }
INLINE bool is_zero(const Cpu *cpu) { return !(uint8_t)cpu->nz; }

INLINE void set_status(Cpu *cpu, unsigned p) {
    cpu->nz = (p & FLAG_N) << 1 | (~p & FLAG_Z);
    cpu->carry = p & FLAG_C;
    cpu->overflow = p << 1;
}

INLINE uint8_t status(const Cpu *cpu) {
    unsigned kept = cpu->p & (FLAG_ONE | FLAG_B | FLAG_D | FLAG_I);
    return (uint8_t)(kept | (cpu->overflow >> 1 & FLAG_V) | ((cpu->nz | cpu->nz >> 1) & FLAG_N) |
                     (is_zero(cpu) ? FLAG_Z : 0) | cpu->carry);
}

INLINE void set_flag(Cpu *cpu, unsigned flag, unsigned from) {
    cpu->p = (uint8_t)((cpu->p & ~flag) | (from & flag));
}

INLINE uint8_t result(Cpu *cpu, size_t value) {
    cpu->nz = (uint8_t)value;
    return (uint8_t)value;
}

INLINE void set_only_zero(Cpu *cpu, size_t value) {
    cpu->nz = (is_negative(cpu) ? 0x100 : 0) | (value != 0);
}

INLINE void compare(Cpu *cpu, size_t left, size_t right) {
    cpu->carry = left >= right;
    result(cpu, left - right);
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
INLINE size_t pointer_address(const Cpu *cpu, Mode mode, size_t pc) {
    return (uint8_t)(cpu->memory[pc + 1] + (mode == MODE_IZX ? cpu->x : 0));
}

/* The operand's address, before the indexing that can cross a page. */
INLINE size_t base_address(const Cpu *cpu, Mode mode, size_t pc) {
    const uint8_t *memory = cpu->memory;
    if (mode_has_pointer(mode)) {
        size_t pointer = pointer_address(cpu, mode, pc);
        return memory[pointer] | (size_t)memory[(uint8_t)(pointer + 1)] << 8;
    }
    if (mode == MODE_IMM)
        return pc + 1;
    if (mode >= MODE_ABS && mode != MODE_ZPR)
        return word_at(memory + pc + 1);
    return (uint8_t)(memory[pc + 1] + (mode == MODE_ZPX ? cpu->x : mode == MODE_ZPY ? cpu->y : 0));
}

INLINE size_t index_of(const Cpu *cpu, Mode mode) {
    if (mode == MODE_ABX || mode == MODE_IAX)
        return cpu->x;
    return mode == MODE_ABY || mode == MODE_IZY ? cpu->y : 0;
}

/* The operand's address, in a mode that has one. */
INLINE uint16_t operand_address(const Cpu *cpu, Mode mode, size_t pc) {
    return (uint16_t)(base_address(cpu, mode, pc) + index_of(cpu, mode));
}

/* The operations. Those on an operand share a signature, though few need the opcode. */

#define WITH_OPERAND Cpu *cpu, uint8_t value, __attribute__((unused)) unsigned opcode

enum { OPCODE_BIT_IMMEDIATE = 0x89 };

INLINE void do_LDA(WITH_OPERAND) { cpu->a = result(cpu, value); }
INLINE void do_LDX(WITH_OPERAND) { cpu->x = result(cpu, value); }
INLINE void do_LDY(WITH_OPERAND) { cpu->y = result(cpu, value); }
INLINE void do_AND(WITH_OPERAND) { cpu->a = result(cpu, cpu->a & value); }
INLINE void do_ORA(WITH_OPERAND) { cpu->a = result(cpu, cpu->a | value); }
INLINE void do_EOR(WITH_OPERAND) { cpu->a = result(cpu, cpu->a ^ value); }
INLINE void do_CMP(WITH_OPERAND) { compare(cpu, cpu->a, value); }
INLINE void do_CPX(WITH_OPERAND) { compare(cpu, cpu->x, value); }
INLINE void do_CPY(WITH_OPERAND) { compare(cpu, cpu->y, value); }

INLINE void do_NOP(__attribute__((unused)) Cpu *cpu, __attribute__((unused)) uint8_t value,
                   __attribute__((unused)) unsigned opcode) {}

INLINE void do_BIT(WITH_OPERAND) {
    if (opcode == OPCODE_BIT_IMMEDIATE) {
        set_only_zero(cpu, cpu->a & value);
        return;
    }
    cpu->nz = ((unsigned)cpu->a & value) | (value & 0x80U) << 1;
    cpu->overflow = (unsigned)value << 1;
}

/* In binary mode; see decimal.c for the other. */
INLINE void do_ADC(WITH_OPERAND) {
    unsigned a = (unsigned)cpu->a, sum = a + cpu->carry + value;
    cpu->overflow = (a ^ sum) & (value ^ sum);
    cpu->carry = sum >> 8;
    cpu->a = result(cpu, sum);
}

INLINE void do_SBC(WITH_OPERAND) { do_ADC(cpu, (uint8_t)~value, opcode); }

INLINE uint8_t shift_left(Cpu *cpu, unsigned value, unsigned fill) {
    cpu->carry = value >> 7;
    return result(cpu, value << 1 | fill);
}

INLINE uint8_t shift_right(Cpu *cpu, unsigned value, unsigned fill) {
    cpu->carry = value & 1;
    return result(cpu, value >> 1 | fill << 7);
}

INLINE uint8_t do_ASL(WITH_OPERAND) { return shift_left(cpu, value, 0); }
INLINE uint8_t do_ROL(WITH_OPERAND) { return shift_left(cpu, value, cpu->carry); }
INLINE uint8_t do_LSR(WITH_OPERAND) { return shift_right(cpu, value, 0); }
INLINE uint8_t do_ROR(WITH_OPERAND) { return shift_right(cpu, value, cpu->carry); }
INLINE uint8_t do_INC(WITH_OPERAND) { return result(cpu, value + 1U); }
INLINE uint8_t do_DEC(WITH_OPERAND) { return result(cpu, value - 1U); }

INLINE uint8_t do_TSB(WITH_OPERAND) {
    set_only_zero(cpu, cpu->a & value);
    return (uint8_t)(value | cpu->a);
}

INLINE uint8_t do_TRB(WITH_OPERAND) {
    set_only_zero(cpu, cpu->a & value);
    return (uint8_t)(value & ~cpu->a);
}

#define ON_A_BIT __attribute__((unused)) const Cpu *cpu, uint8_t value, unsigned opcode

INLINE uint8_t do_RMB(ON_A_BIT) { return (uint8_t)(value & ~(1U << opcode_bit(opcode))); }
INLINE uint8_t do_SMB(ON_A_BIT) { return (uint8_t)(value | 1U << opcode_bit(opcode)); }
INLINE bool do_BBS(ON_A_BIT) { return value >> opcode_bit(opcode) & 1; }
INLINE bool do_BBR(ON_A_BIT) { return !do_BBS(cpu, value, opcode); }

INLINE uint8_t do_STA(const Cpu *cpu) { return (uint8_t)cpu->a; }
INLINE uint8_t do_STX(const Cpu *cpu) { return (uint8_t)cpu->x; }
INLINE uint8_t do_STY(const Cpu *cpu) { return (uint8_t)cpu->y; }
INLINE uint8_t do_STZ(__attribute__((unused)) const Cpu *cpu) { return 0; }

INLINE void do_TAX(Cpu *cpu) { cpu->x = result(cpu, cpu->a); }
INLINE void do_TAY(Cpu *cpu) { cpu->y = result(cpu, cpu->a); }
INLINE void do_TXA(Cpu *cpu) { cpu->a = result(cpu, cpu->x); }
INLINE void do_TYA(Cpu *cpu) { cpu->a = result(cpu, cpu->y); }
INLINE void do_TSX(Cpu *cpu) { cpu->x = result(cpu, cpu->s); }
INLINE void do_INX(Cpu *cpu) { cpu->x = result(cpu, cpu->x + 1U); }
INLINE void do_INY(Cpu *cpu) { cpu->y = result(cpu, cpu->y + 1U); }
INLINE void do_DEX(Cpu *cpu) { cpu->x = result(cpu, cpu->x - 1U); }
INLINE void do_DEY(Cpu *cpu) { cpu->y = result(cpu, cpu->y - 1U); }
INLINE void do_CLC(Cpu *cpu) { cpu->carry = 0; }
INLINE void do_SEC(Cpu *cpu) { cpu->carry = 1; }
INLINE void do_CLV(Cpu *cpu) { cpu->overflow = 0; }
INLINE void do_CLD(Cpu *cpu) { set_flag(cpu, FLAG_D, 0); }
INLINE void do_SED(Cpu *cpu) { set_flag(cpu, FLAG_D, FLAG_D); }
INLINE void do_CLI(Cpu *cpu) { set_flag(cpu, FLAG_I, 0); }
INLINE void do_SEI(Cpu *cpu) { set_flag(cpu, FLAG_I, FLAG_I); }

INLINE bool do_PHA(Cpu *cpu) { return push(cpu, cpu->a); }
INLINE bool do_PHX(Cpu *cpu) { return push(cpu, cpu->x); }
INLINE bool do_PHY(Cpu *cpu) { return push(cpu, cpu->y); }
INLINE bool do_PHP(Cpu *cpu) { return push(cpu, status(cpu) | FLAG_ONE | FLAG_B); }
INLINE void do_PLA(Cpu *cpu) { cpu->a = result(cpu, pull(cpu)); }
INLINE void do_PLX(Cpu *cpu) { cpu->x = result(cpu, pull(cpu)); }
INLINE void do_PLY(Cpu *cpu) { cpu->y = result(cpu, pull(cpu)); }

INLINE void do_PLP(Cpu *cpu) {
    cpu->p = pull(cpu) | FLAG_ONE | FLAG_B;
    set_status(cpu, cpu->p);
}

INLINE bool is_taken(const Cpu *cpu, Operation branch) {
    switch (branch) {
        /* clang-format off */
    case OP_BPL: return !is_negative(cpu);
    case OP_BMI: return is_negative(cpu);
    case OP_BVC: return !(cpu->overflow & 0x80);
    case OP_BVS: return cpu->overflow & 0x80;
    case OP_BCC: return !cpu->carry;
    case OP_BCS: return cpu->carry;
    case OP_BNE: return !is_zero(cpu);
    case OP_BEQ: return is_zero(cpu);
    default: return true;
        /* clang-format on */
    }
}

/* ADC or SBC in decimal mode. */
void decimal_add(Cpu *cpu, uint8_t value, bool nmos);
void decimal_subtract(Cpu *cpu, uint8_t value, bool nmos);

/* The NMOS 6502's undocumented operations. Most modify a byte, and then use it as an operand. */

INLINE void add_in_any_mode(WITH_OPERAND) {
    if (cpu->p & FLAG_D)
        decimal_add(cpu, value, true);
    else
        do_ADC(cpu, value, opcode);
}

INLINE void subtract_in_any_mode(WITH_OPERAND) {
    if (cpu->p & FLAG_D)
        decimal_subtract(cpu, value, true);
    else
        do_SBC(cpu, value, opcode);
}

#define THEN(first, second)                                                                        \
    value = first(cpu, value, 0);                                                                  \
    second(cpu, value, 0);                                                                         \
    return value

INLINE uint8_t do_SLO(WITH_OPERAND) { THEN(do_ASL, do_ORA); }
INLINE uint8_t do_RLA(WITH_OPERAND) { THEN(do_ROL, do_AND); }
INLINE uint8_t do_SRE(WITH_OPERAND) { THEN(do_LSR, do_EOR); }
INLINE uint8_t do_RRA(WITH_OPERAND) { THEN(do_ROR, add_in_any_mode); }
INLINE uint8_t do_DCP(WITH_OPERAND) { THEN(do_DEC, do_CMP); }
INLINE uint8_t do_ISC(WITH_OPERAND) { THEN(do_INC, subtract_in_any_mode); }
INLINE uint8_t do_SAX(const Cpu *cpu) { return (uint8_t)(cpu->a & cpu->x); }
INLINE void do_LAX(WITH_OPERAND) { cpu->a = cpu->x = result(cpu, value); }
INLINE void do_ALR(WITH_OPERAND) { cpu->a = shift_right(cpu, (unsigned)cpu->a & value, 0); }

INLINE void do_ANC(WITH_OPERAND) {
    do_AND(cpu, value, 0);
    cpu->carry = is_negative(cpu);
}

INLINE void do_AXS(WITH_OPERAND) {
    compare(cpu, cpu->a & cpu->x, value);
    cpu->x = (uint8_t)cpu->nz;
}

/* AND and ROR, with C and V from the adder, which in decimal mode also corrects each digit. */
INLINE void do_ARR(WITH_OPERAND) {
    unsigned both = (unsigned)cpu->a & value, rotated = shift_right(cpu, both, cpu->carry);
    cpu->overflow = both ^ both << 1;
    cpu->carry = both >> 7;
    if (cpu->p & FLAG_D) {
        if ((both & 0x0F) >= 0x05)
            rotated = (rotated & 0xF0) | ((rotated + 0x06) & 0x0F);
        cpu->carry = both >= 0x50;
        rotated += cpu->carry * 0x60;
    }
    cpu->a = (uint8_t)rotated;
}

#define APPLY(opcode, name, kind, mode, cmos, nmos) APPLY_##kind(opcode, do_##name)
#define APPLY_READ(opcode, operation)                                                              \
    case opcode:                                                                                   \
        operation(cpu, value, opcode);                                                             \
        return value;
#define APPLY_MODIFY(opcode, operation)                                                            \
    case opcode:                                                                                   \
        return operation(cpu, value, opcode);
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
INLINE uint8_t apply(Cpu *cpu, unsigned opcode, uint8_t value) {
    switch (opcode) {
        ALL_ROWS(APPLY) /* NOLINT(bugprone-branch-clone) */
    default:
        return value;
    }
}

#endif
