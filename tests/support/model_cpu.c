/* The model's 65C02: each instruction as the bus cycles that it makes, dummy ones included. */
#include "tests/support/model.h"

#include <string.h>

enum { C = 0x01, Z = 0x02, I = 0x04, D = 0x08, B = 0x10, ONE = 0x20, V = 0x40, N = 0x80 };
enum { STACK = 0x100, IRQ_VECTOR = 0xFFFE, LONG_NOP = 0x5C };

/* The data sheet's opcode matrix, without the columns $x3, $x7, $xB and $xF. After each name comes
 * its mode: - implied, # immediate, z zp, x zp,X, y zp,Y, a abs, X abs,X, Y abs,Y, ( (zp,X),
 * ) (zp),Y, p (zp), r relative, and ! for an instruction with cycles of its own. */
static const char *const matrix[16] = {
    "BRK! ORA( NOP# TSBz ORAz ASLz PHP! ORA# ASL- TSBa ORAa ASLa",
    "BPLr ORA) ORAp TRBz ORAx ASLx CLC- ORAY INC- TRBa ORAX ASLX",
    "JSR! AND( NOP# BITz ANDz ROLz PLP! AND# ROL- BITa ANDa ROLa",
    "BMIr AND) ANDp BITx ANDx ROLx SEC- ANDY DEC- BITX ANDX ROLX",
    "RTI! EOR( NOP# NOPz EORz LSRz PHA! EOR# LSR- JMPa EORa LSRa",
    "BVCr EOR) EORp NOPx EORx LSRx CLI- EORY PHY! NOPa EORX LSRX",
    "RTS! ADC( NOP# STZz ADCz RORz PLA! ADC# ROR- JMI! ADCa RORa",
    "BVSr ADC) ADCp STZx ADCx RORx SEI- ADCY PLY! JMX! ADCX RORX",
    "BRAr STA( NOP# STYz STAz STXz DEY- BIT# TXA- STYa STAa STXa",
    "BCCr STA) STAp STYx STAx STXy TYA- STAY TXS- STZa STAX STZX",
    "LDY# LDA( LDX# LDYz LDAz LDXz TAY- LDA# TAX- LDYa LDAa LDXa",
    "BCSr LDA) LDAp LDYx LDAx LDXy CLV- LDAY TSX- LDYX LDAX LDXY",
    "CPY# CMP( NOP# CPYz CMPz DECz INY- CMP# DEX- CPYa CMPa DECa",
    "BNEr CMP) CMPp NOPx CMPx DECx CLD- CMPY PHX! NOPa CMPX DECX",
    "CPX# SBC( NOP# CPXz SBCz INCz INX- SBC# NOP- CPXa SBCa INCa",
    "BEQr SBC) SBCp NOPx SBCx INCx SED- SBCY PLX! NOPa SBCX INCX",
};

/* Whether an entry of the matrix has one of the names in a list such as "LDA LDX". */
static bool is(const char *entry, const char *names) {
    for (;; names += 4)
        if (!memcmp(entry, names, 3))
            return true;
        else if (!names[3])
            return false;
}

/* An instruction's second cycle may be in page mode whatever the IRQ line does; a third may not. */
static uint8_t second(Model *m, uint16_t address) { return model_read(m, address, true); }
static uint8_t third(Model *m, uint16_t address) { return model_read(m, address, !m->irq_seen); }
static uint8_t slow(Model *m, uint16_t address) { return model_read(m, address, false); }

static void push(Model *m, uint8_t value) { model_write(m, STACK + m->s--, value); }
static uint8_t pull(Model *m) { return slow(m, STACK + ++m->s); }

static uint16_t pull_word(Model *m) {
    uint8_t low = pull(m);
    return low | pull(m) << 8;
}

static uint16_t read_word(Model *m, uint16_t low_address, uint16_t high_address) {
    uint8_t low = slow(m, low_address);
    return low | slow(m, high_address) << 8;
}

static uint16_t operand_word(Model *m) {
    uint8_t low = second(m, m->pc++);
    return low | third(m, m->pc++) << 8;
}

static void set_flag(Model *m, uint8_t flag, bool on) { m->p = on ? m->p | flag : m->p & ~flag; }

static uint8_t with_flags(Model *m, uint8_t value) {
    set_flag(m, N, value & 0x80);
    set_flag(m, Z, !value);
    return value;
}

/* For abs,X and abs,Y. The extra cycle reads the target, or across a page the last operand byte. */
static uint16_t add_index(Model *m, uint16_t base, uint8_t index, bool always) {
    uint16_t address = base + index;
    if (address >> 8 != base >> 8)
        slow(m, m->pc - 1);
    else if (always)
        slow(m, address);
    return address;
}

static uint16_t operand_address(Model *m, const char *entry) {
    char mode = entry[3];
    bool always = is(entry, "STA STZ INC DEC");
    if (mode == 'a')
        return operand_word(m);
    if (mode == 'X' || mode == 'Y')
        return add_index(m, operand_word(m), mode == 'X' ? m->x : m->y, always);
    uint8_t cell = second(m, m->pc++);
    if (mode == 'x' || mode == 'y' || mode == '(') {
        third(m, m->pc - 1);
        cell += mode == 'y' ? m->y : m->x;
    }
    if (mode == 'z' || mode == 'x' || mode == 'y')
        return cell;
    uint16_t pointer = read_word(m, cell, (uint8_t)(cell + 1));
    if (mode != ')')
        return pointer;
    if (always || pointer % 256 + m->y > 0xFF)
        slow(m, (uint8_t)(cell + 1));
    return pointer + m->y;
}

static void add(Model *m, uint8_t value) {
    int sum = m->a + value + (m->p & C);
    if (m->p & D) {
        int low = m->a % 16 + value % 16 + (m->p & C);
        sum = (m->a & 0xF0) + (value & 0xF0) + (low > 9 ? (low + 6) % 16 + 16 : low);
    }
    set_flag(m, V, (m->a ^ sum) & (value ^ sum) & 0x80);
    if (m->p & D && sum >= 0xA0)
        sum += 0x60;
    set_flag(m, C, sum > 0xFF);
    m->a = with_flags(m, sum);
}

static void subtract(Model *m, uint8_t value) {
    int borrow = !(m->p & C), difference = m->a - value - borrow;
    set_flag(m, V, (m->a ^ value) & (m->a ^ difference) & 0x80);
    set_flag(m, C, difference >= 0);
    if (m->p & D)
        difference -= (difference < 0 ? 0x60 : 0) + (m->a % 16 - value % 16 < borrow ? 6 : 0);
    m->a = with_flags(m, difference);
}

/* The register that a letter of a name stands for. */
static uint8_t *named(Model *m, char letter) {
    return letter == 'X' ? &m->x : letter == 'Y' ? &m->y : letter == 'S' ? &m->s : &m->a;
}

/* What an instruction does with the value that it has read. */
static void use(Model *m, const char *entry, uint8_t value) {
    if (is(entry, "LDA LDX LDY")) {
        *named(m, entry[2]) = with_flags(m, value);
    } else if (is(entry, "CMP CPX CPY")) {
        set_flag(m, C, *named(m, entry[2]) >= value);
        with_flags(m, *named(m, entry[2]) - value);
    } else if (is(entry, "ORA")) {
        m->a = with_flags(m, m->a | value);
    } else if (is(entry, "AND")) {
        m->a = with_flags(m, m->a & value);
    } else if (is(entry, "EOR")) {
        m->a = with_flags(m, m->a ^ value);
    } else if (is(entry, "BIT")) {
        set_flag(m, Z, !(m->a & value));
        if (entry[3] != '#')
            m->p = (m->p & ~(N | V)) | (value & (N | V));
    } else if (is(entry, "ADC SBC")) {
        (is(entry, "ADC") ? add : subtract)(m, value);
        if (m->p & D) {
            slow(m, m->pc);
            m->follows_on = false;
        }
    }
}

static uint8_t modify(Model *m, const char *entry, uint8_t value) {
    if (is(entry, "TSB TRB")) {
        set_flag(m, Z, !(m->a & value));
        return is(entry, "TSB") ? value | m->a : value & ~m->a;
    }
    if (is(entry, "INC DEC"))
        return with_flags(m, value + (is(entry, "INC") ? 1 : -1));
    bool in = is(entry, "ROL ROR") && m->p & C, left = is(entry, "ASL ROL");
    set_flag(m, C, value & (left ? 0x80 : 1));
    return with_flags(m, left ? value << 1 | in : value >> 1 | in << 7);
}

static void implied(Model *m, const char *entry) {
    static const char letters[] = "CZID..V";
    second(m, m->pc);
    m->follows_on = true;
    if (is(entry, "ASL ROL LSR ROR INC DEC"))
        m->a = modify(m, entry, m->a);
    else if (is(entry, "INX INY DEX DEY"))
        *named(m, entry[2]) = with_flags(m, *named(m, entry[2]) + (entry[0] == 'I' ? 1 : -1));
    else if (is(entry, "TXS"))
        m->s = m->x;
    else if (is(entry, "TAX TAY TXA TYA TSX"))
        *named(m, entry[2]) = with_flags(m, *named(m, entry[1]));
    else if (!is(entry, "NOP"))
        set_flag(m, 1 << (strchr(letters, entry[2]) - letters), entry[0] == 'S');
}

static void take_branch(Model *m, int8_t distance, bool sequential) {
    uint16_t target = m->pc + distance;
    model_read(m, m->pc, sequential);
    if (target >> 8 != m->pc >> 8)
        slow(m, m->pc);
    m->pc = target;
}

static void branch(Model *m, const char *entry, uint8_t opcode) {
    static const uint8_t flags[] = {N, V, C, Z};
    int8_t distance = (int8_t)second(m, m->pc++);
    if (is(entry, "BRA") || !(m->p & flags[opcode >> 6]) == !(opcode & 0x20))
        take_branch(m, distance, !m->irq_seen);
    else
        m->follows_on = true;
}

/* RMB and SMB in column $x7; BBR and BBS in column $xF. */
static void bit_instruction(Model *m, uint8_t opcode) {
    uint8_t bit = 1 << (opcode >> 4 & 7), cell = second(m, m->pc++);
    uint8_t value = slow(m, cell);
    slow(m, cell);
    if (opcode % 16 == 7) {
        model_write(m, cell, opcode & 0x80 ? value | bit : value & ~bit);
        return;
    }
    int8_t distance = (int8_t)slow(m, m->pc++);
    if (!(value & bit) == !(opcode & 0x80))
        take_branch(m, distance, false);
    else
        m->follows_on = true;
}

static void enter_handler(Model *m, uint8_t status) {
    push(m, m->pc >> 8);
    push(m, m->pc);
    push(m, status | ONE);
    m->p = (m->p | I) & ~D;
    m->pc = read_word(m, IRQ_VECTOR, IRQ_VECTOR + 1);
}

static void pull_instruction(Model *m, const char *entry) {
    slow(m, STACK + m->s);
    if (is(entry, "PLA PLX PLY"))
        *named(m, entry[2]) = with_flags(m, pull(m));
    if (is(entry, "PLP RTI"))
        m->p = pull(m) | B | ONE;
    if (is(entry, "RTS RTI"))
        m->pc = pull_word(m);
    if (is(entry, "RTS"))
        slow(m, m->pc++);
}

static void special(Model *m, const char *entry) {
    if (is(entry, "JMI JMX")) {
        uint16_t pointer = operand_word(m) + (is(entry, "JMX") ? m->x : 0);
        slow(m, m->pc - 1);
        m->pc = read_word(m, pointer, pointer + 1);
        return;
    }
    uint8_t operand = second(m, m->pc);
    if (is(entry, "JSR")) {
        m->pc++;
        slow(m, STACK + m->s);
        push(m, m->pc >> 8);
        push(m, m->pc);
        m->pc = operand | slow(m, m->pc) << 8;
    } else if (is(entry, "BRK")) {
        m->pc++;
        enter_handler(m, m->p | B);
    } else if (is(entry, "PHA PHX PHY PHP")) {
        push(m, is(entry, "PHP") ? m->p | B | ONE : *named(m, entry[2]));
    } else {
        pull_instruction(m, entry);
    }
}

static void access_memory(Model *m, const char *entry, uint8_t opcode) {
    uint16_t address = operand_address(m, entry);
    if (is(entry, "JMP")) {
        m->pc = address;
    } else if (opcode == LONG_NOP) {
        for (int i = 0; i < 5; i++)
            slow(m, m->pc - 1);
    } else if (is(entry, "STA STX STY STZ")) {
        model_write(m, address, is(entry, "STZ") ? 0 : *named(m, entry[2]));
    } else if (is(entry, "ASL ROL LSR ROR INC DEC TSB TRB")) {
        uint8_t value = slow(m, address);
        slow(m, address);
        model_write(m, address, modify(m, entry, value));
    } else {
        use(m, entry, slow(m, address));
    }
}

static void execute(Model *m, const char *entry, uint8_t opcode) {
    if (entry[3] == '-') {
        implied(m, entry);
    } else if (entry[3] == '#') {
        m->follows_on = true;
        use(m, entry, second(m, m->pc++));
    } else if (entry[3] == 'r') {
        branch(m, entry, opcode);
    } else if (entry[3] == '!') {
        special(m, entry);
    } else {
        access_memory(m, entry, opcode);
    }
}

void model_step(Model *m) {
    uint8_t opcode = model_fetch_opcode(m, m->pc), column = opcode % 16;
    m->follows_on = false;
    if (m->interrupting) {
        m->interrupting = false;
        second(m, m->pc);
        enter_handler(m, m->p & ~B);
        return;
    }
    m->pc++;
    bool masked = m->p & I;
    if (column % 4 != 3) {
        const char *entry = matrix[opcode / 16] + 5 * (column - column / 4);
        execute(m, entry, opcode);
        if (is(entry, "RTI BRK"))
            masked = m->p & I;
    } else if (column % 8 == 7 && m->lynx2) {
        bit_instruction(m, opcode);
    } else {
        m->follows_on = masked = true; /* a NOP of one cycle */
    }
    m->follows_on &= !m->irq_seen;
    m->interrupting = m->irq_seen && !masked;
}
