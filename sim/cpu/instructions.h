/* The instruction set: the one statement of each opcode's operation, length and cost. */
#ifndef QPROF_INSTRUCTIONS_H
#define QPROF_INSTRUCTIONS_H

#include "sim/cpu/cpu.h"

/* clang-format off */

/* Opcode, operation, kind, mode, cycles on a 65C02 and on an NMOS 6502 (0 if it is not documented).
 * A page crossing, a taken branch (BRA included) and decimal mode add to them. */
#define INSTRUCTIONS(X) \
    X(0x00, BRK, SYSTEM,  IMP, 7, 7)  X(0x01, ORA, READ,    IZX, 6, 6) \
    X(0x02, NOP, SKIP,    IMM, 2, 0)  X(0x03, NOP, SKIP,    IMP, 1, 0) \
    X(0x04, TSB, MODIFY,  ZP,  5, 0)  X(0x05, ORA, READ,    ZP,  3, 3) \
    X(0x06, ASL, MODIFY,  ZP,  5, 5)  X(0x07, RMB, MODIFY,  ZP,  5, 0) \
    X(0x08, PHP, PUSH,    IMP, 3, 3)  X(0x09, ORA, READ,    IMM, 2, 2) \
    X(0x0A, ASL, MODIFY,  ACC, 2, 2)  X(0x0B, NOP, SKIP,    IMP, 1, 0) \
    X(0x0C, TSB, MODIFY,  ABS, 6, 0)  X(0x0D, ORA, READ,    ABS, 4, 4) \
    X(0x0E, ASL, MODIFY,  ABS, 6, 6)  X(0x0F, BBR, TEST,    ZPR, 5, 0) \
    X(0x10, BPL, BRANCH,  REL, 2, 2)  X(0x11, ORA, READ,    IZY, 5, 5) \
    X(0x12, ORA, READ,    IZP, 5, 0)  X(0x13, NOP, SKIP,    IMP, 1, 0) \
    X(0x14, TRB, MODIFY,  ZP,  5, 0)  X(0x15, ORA, READ,    ZPX, 4, 4) \
    X(0x16, ASL, MODIFY,  ZPX, 6, 6)  X(0x17, RMB, MODIFY,  ZP,  5, 0) \
    X(0x18, CLC, IMPLIED, IMP, 2, 2)  X(0x19, ORA, READ,    ABY, 4, 4) \
    X(0x1A, INC, MODIFY,  ACC, 2, 0)  X(0x1B, NOP, SKIP,    IMP, 1, 0) \
    X(0x1C, TRB, MODIFY,  ABS, 6, 0)  X(0x1D, ORA, READ,    ABX, 4, 4) \
    X(0x1E, ASL, MODIFY,  ABX, 6, 7)  X(0x1F, BBR, TEST,    ZPR, 5, 0) \
    X(0x20, JSR, CALL,    ABS, 6, 6)  X(0x21, AND, READ,    IZX, 6, 6) \
    X(0x22, NOP, SKIP,    IMM, 2, 0)  X(0x23, NOP, SKIP,    IMP, 1, 0) \
    X(0x24, BIT, READ,    ZP,  3, 3)  X(0x25, AND, READ,    ZP,  3, 3) \
    X(0x26, ROL, MODIFY,  ZP,  5, 5)  X(0x27, RMB, MODIFY,  ZP,  5, 0) \
    X(0x28, PLP, MASK,    IMP, 4, 4)  X(0x29, AND, READ,    IMM, 2, 2) \
    X(0x2A, ROL, MODIFY,  ACC, 2, 2)  X(0x2B, NOP, SKIP,    IMP, 1, 0) \
    X(0x2C, BIT, READ,    ABS, 4, 4)  X(0x2D, AND, READ,    ABS, 4, 4) \
    X(0x2E, ROL, MODIFY,  ABS, 6, 6)  X(0x2F, BBR, TEST,    ZPR, 5, 0) \
    X(0x30, BMI, BRANCH,  REL, 2, 2)  X(0x31, AND, READ,    IZY, 5, 5) \
    X(0x32, AND, READ,    IZP, 5, 0)  X(0x33, NOP, SKIP,    IMP, 1, 0) \
    X(0x34, BIT, READ,    ZPX, 4, 0)  X(0x35, AND, READ,    ZPX, 4, 4) \
    X(0x36, ROL, MODIFY,  ZPX, 6, 6)  X(0x37, RMB, MODIFY,  ZP,  5, 0) \
    X(0x38, SEC, IMPLIED, IMP, 2, 2)  X(0x39, AND, READ,    ABY, 4, 4) \
    X(0x3A, DEC, MODIFY,  ACC, 2, 0)  X(0x3B, NOP, SKIP,    IMP, 1, 0) \
    X(0x3C, BIT, READ,    ABX, 4, 0)  X(0x3D, AND, READ,    ABX, 4, 4) \
    X(0x3E, ROL, MODIFY,  ABX, 6, 7)  X(0x3F, BBR, TEST,    ZPR, 5, 0) \
    X(0x40, RTI, SYSTEM,  IMP, 6, 6)  X(0x41, EOR, READ,    IZX, 6, 6) \
    X(0x42, NOP, SKIP,    IMM, 2, 0)  X(0x43, NOP, SKIP,    IMP, 1, 0) \
    X(0x44, NOP, SKIP,    ZP,  3, 0)  X(0x45, EOR, READ,    ZP,  3, 3) \
    X(0x46, LSR, MODIFY,  ZP,  5, 5)  X(0x47, RMB, MODIFY,  ZP,  5, 0) \
    X(0x48, PHA, PUSH,    IMP, 3, 3)  X(0x49, EOR, READ,    IMM, 2, 2) \
    X(0x4A, LSR, MODIFY,  ACC, 2, 2)  X(0x4B, NOP, SKIP,    IMP, 1, 0) \
    X(0x4C, JMP, JUMP,    ABS, 3, 3)  X(0x4D, EOR, READ,    ABS, 4, 4) \
    X(0x4E, LSR, MODIFY,  ABS, 6, 6)  X(0x4F, BBR, TEST,    ZPR, 5, 0) \
    X(0x50, BVC, BRANCH,  REL, 2, 2)  X(0x51, EOR, READ,    IZY, 5, 5) \
    X(0x52, EOR, READ,    IZP, 5, 0)  X(0x53, NOP, SKIP,    IMP, 1, 0) \
    X(0x54, NOP, SKIP,    ZPX, 4, 0)  X(0x55, EOR, READ,    ZPX, 4, 4) \
    X(0x56, LSR, MODIFY,  ZPX, 6, 6)  X(0x57, RMB, MODIFY,  ZP,  5, 0) \
    X(0x58, CLI, MASK,    IMP, 2, 2)  X(0x59, EOR, READ,    ABY, 4, 4) \
    X(0x5A, PHY, PUSH,    IMP, 3, 0)  X(0x5B, NOP, SKIP,    IMP, 1, 0) \
    X(0x5C, NOP, SKIP,    ABS, 8, 0)  X(0x5D, EOR, READ,    ABX, 4, 4) \
    X(0x5E, LSR, MODIFY,  ABX, 6, 7)  X(0x5F, BBR, TEST,    ZPR, 5, 0) \
    X(0x60, RTS, RETURN,  IMP, 6, 6)  X(0x61, ADC, SUM,     IZX, 6, 6) \
    X(0x62, NOP, SKIP,    IMM, 2, 0)  X(0x63, NOP, SKIP,    IMP, 1, 0) \
    X(0x64, STZ, STORE,   ZP,  3, 0)  X(0x65, ADC, SUM,     ZP,  3, 3) \
    X(0x66, ROR, MODIFY,  ZP,  5, 5)  X(0x67, RMB, MODIFY,  ZP,  5, 0) \
    X(0x68, PLA, PULL,    IMP, 4, 4)  X(0x69, ADC, SUM,     IMM, 2, 2) \
    X(0x6A, ROR, MODIFY,  ACC, 2, 2)  X(0x6B, NOP, SKIP,    IMP, 1, 0) \
    X(0x6C, JMP, JUMP,    IND, 6, 5)  X(0x6D, ADC, SUM,     ABS, 4, 4) \
    X(0x6E, ROR, MODIFY,  ABS, 6, 6)  X(0x6F, BBR, TEST,    ZPR, 5, 0) \
    X(0x70, BVS, BRANCH,  REL, 2, 2)  X(0x71, ADC, SUM,     IZY, 5, 5) \
    X(0x72, ADC, SUM,     IZP, 5, 0)  X(0x73, NOP, SKIP,    IMP, 1, 0) \
    X(0x74, STZ, STORE,   ZPX, 4, 0)  X(0x75, ADC, SUM,     ZPX, 4, 4) \
    X(0x76, ROR, MODIFY,  ZPX, 6, 6)  X(0x77, RMB, MODIFY,  ZP,  5, 0) \
    X(0x78, SEI, MASK,    IMP, 2, 2)  X(0x79, ADC, SUM,     ABY, 4, 4) \
    X(0x7A, PLY, PULL,    IMP, 4, 0)  X(0x7B, NOP, SKIP,    IMP, 1, 0) \
    X(0x7C, JMP, JUMP,    IAX, 6, 0)  X(0x7D, ADC, SUM,     ABX, 4, 4) \
    X(0x7E, ROR, MODIFY,  ABX, 6, 7)  X(0x7F, BBR, TEST,    ZPR, 5, 0) \
    X(0x80, BRA, BRANCH,  REL, 2, 0)  X(0x81, STA, STORE,   IZX, 6, 6) \
    X(0x82, NOP, SKIP,    IMM, 2, 0)  X(0x83, NOP, SKIP,    IMP, 1, 0) \
    X(0x84, STY, STORE,   ZP,  3, 3)  X(0x85, STA, STORE,   ZP,  3, 3) \
    X(0x86, STX, STORE,   ZP,  3, 3)  X(0x87, SMB, MODIFY,  ZP,  5, 0) \
    X(0x88, DEY, IMPLIED, IMP, 2, 2)  X(0x89, BIT, READ,    IMM, 2, 0) \
    X(0x8A, TXA, IMPLIED, IMP, 2, 2)  X(0x8B, NOP, SKIP,    IMP, 1, 0) \
    X(0x8C, STY, STORE,   ABS, 4, 4)  X(0x8D, STA, STORE,   ABS, 4, 4) \
    X(0x8E, STX, STORE,   ABS, 4, 4)  X(0x8F, BBS, TEST,    ZPR, 5, 0) \
    X(0x90, BCC, BRANCH,  REL, 2, 2)  X(0x91, STA, STORE,   IZY, 6, 6) \
    X(0x92, STA, STORE,   IZP, 5, 0)  X(0x93, NOP, SKIP,    IMP, 1, 0) \
    X(0x94, STY, STORE,   ZPX, 4, 4)  X(0x95, STA, STORE,   ZPX, 4, 4) \
    X(0x96, STX, STORE,   ZPY, 4, 4)  X(0x97, SMB, MODIFY,  ZP,  5, 0) \
    X(0x98, TYA, IMPLIED, IMP, 2, 2)  X(0x99, STA, STORE,   ABY, 5, 5) \
    X(0x9A, TXS, SYSTEM,  IMP, 2, 2)  X(0x9B, NOP, SKIP,    IMP, 1, 0) \
    X(0x9C, STZ, STORE,   ABS, 4, 0)  X(0x9D, STA, STORE,   ABX, 5, 5) \
    X(0x9E, STZ, STORE,   ABX, 5, 0)  X(0x9F, BBS, TEST,    ZPR, 5, 0) \
    X(0xA0, LDY, READ,    IMM, 2, 2)  X(0xA1, LDA, READ,    IZX, 6, 6) \
    X(0xA2, LDX, READ,    IMM, 2, 2)  X(0xA3, NOP, SKIP,    IMP, 1, 0) \
    X(0xA4, LDY, READ,    ZP,  3, 3)  X(0xA5, LDA, READ,    ZP,  3, 3) \
    X(0xA6, LDX, READ,    ZP,  3, 3)  X(0xA7, SMB, MODIFY,  ZP,  5, 0) \
    X(0xA8, TAY, IMPLIED, IMP, 2, 2)  X(0xA9, LDA, READ,    IMM, 2, 2) \
    X(0xAA, TAX, IMPLIED, IMP, 2, 2)  X(0xAB, NOP, SKIP,    IMP, 1, 0) \
    X(0xAC, LDY, READ,    ABS, 4, 4)  X(0xAD, LDA, READ,    ABS, 4, 4) \
    X(0xAE, LDX, READ,    ABS, 4, 4)  X(0xAF, BBS, TEST,    ZPR, 5, 0) \
    X(0xB0, BCS, BRANCH,  REL, 2, 2)  X(0xB1, LDA, READ,    IZY, 5, 5) \
    X(0xB2, LDA, READ,    IZP, 5, 0)  X(0xB3, NOP, SKIP,    IMP, 1, 0) \
    X(0xB4, LDY, READ,    ZPX, 4, 4)  X(0xB5, LDA, READ,    ZPX, 4, 4) \
    X(0xB6, LDX, READ,    ZPY, 4, 4)  X(0xB7, SMB, MODIFY,  ZP,  5, 0) \
    X(0xB8, CLV, IMPLIED, IMP, 2, 2)  X(0xB9, LDA, READ,    ABY, 4, 4) \
    X(0xBA, TSX, SYSTEM,  IMP, 2, 2)  X(0xBB, NOP, SKIP,    IMP, 1, 0) \
    X(0xBC, LDY, READ,    ABX, 4, 4)  X(0xBD, LDA, READ,    ABX, 4, 4) \
    X(0xBE, LDX, READ,    ABY, 4, 4)  X(0xBF, BBS, TEST,    ZPR, 5, 0) \
    X(0xC0, CPY, READ,    IMM, 2, 2)  X(0xC1, CMP, READ,    IZX, 6, 6) \
    X(0xC2, NOP, SKIP,    IMM, 2, 0)  X(0xC3, NOP, SKIP,    IMP, 1, 0) \
    X(0xC4, CPY, READ,    ZP,  3, 3)  X(0xC5, CMP, READ,    ZP,  3, 3) \
    X(0xC6, DEC, MODIFY,  ZP,  5, 5)  X(0xC7, SMB, MODIFY,  ZP,  5, 0) \
    X(0xC8, INY, IMPLIED, IMP, 2, 2)  X(0xC9, CMP, READ,    IMM, 2, 2) \
    X(0xCA, DEX, IMPLIED, IMP, 2, 2)  X(0xCB, WAI, SYSTEM,  IMP, 3, 0) \
    X(0xCC, CPY, READ,    ABS, 4, 4)  X(0xCD, CMP, READ,    ABS, 4, 4) \
    X(0xCE, DEC, MODIFY,  ABS, 6, 6)  X(0xCF, BBS, TEST,    ZPR, 5, 0) \
    X(0xD0, BNE, BRANCH,  REL, 2, 2)  X(0xD1, CMP, READ,    IZY, 5, 5) \
    X(0xD2, CMP, READ,    IZP, 5, 0)  X(0xD3, NOP, SKIP,    IMP, 1, 0) \
    X(0xD4, NOP, SKIP,    ZPX, 4, 0)  X(0xD5, CMP, READ,    ZPX, 4, 4) \
    X(0xD6, DEC, MODIFY,  ZPX, 6, 6)  X(0xD7, SMB, MODIFY,  ZP,  5, 0) \
    X(0xD8, CLD, IMPLIED, IMP, 2, 2)  X(0xD9, CMP, READ,    ABY, 4, 4) \
    X(0xDA, PHX, PUSH,    IMP, 3, 0)  X(0xDB, STP, SYSTEM,  IMP, 3, 0) \
    X(0xDC, NOP, READ,    ABS, 4, 0)  X(0xDD, CMP, READ,    ABX, 4, 4) \
    X(0xDE, DEC, MODIFY,  ABX, 7, 7)  X(0xDF, BBS, TEST,    ZPR, 5, 0) \
    X(0xE0, CPX, READ,    IMM, 2, 2)  X(0xE1, SBC, SUM,     IZX, 6, 6) \
    X(0xE2, NOP, SKIP,    IMM, 2, 0)  X(0xE3, NOP, SKIP,    IMP, 1, 0) \
    X(0xE4, CPX, READ,    ZP,  3, 3)  X(0xE5, SBC, SUM,     ZP,  3, 3) \
    X(0xE6, INC, MODIFY,  ZP,  5, 5)  X(0xE7, SMB, MODIFY,  ZP,  5, 0) \
    X(0xE8, INX, IMPLIED, IMP, 2, 2)  X(0xE9, SBC, SUM,     IMM, 2, 2) \
    X(0xEA, NOP, SKIP,    IMP, 2, 2)  X(0xEB, NOP, SKIP,    IMP, 1, 0) \
    X(0xEC, CPX, READ,    ABS, 4, 4)  X(0xED, SBC, SUM,     ABS, 4, 4) \
    X(0xEE, INC, MODIFY,  ABS, 6, 6)  X(0xEF, BBS, TEST,    ZPR, 5, 0) \
    X(0xF0, BEQ, BRANCH,  REL, 2, 2)  X(0xF1, SBC, SUM,     IZY, 5, 5) \
    X(0xF2, SBC, SUM,     IZP, 5, 0)  X(0xF3, NOP, SKIP,    IMP, 1, 0) \
    X(0xF4, NOP, SKIP,    ZPX, 4, 0)  X(0xF5, SBC, SUM,     ZPX, 4, 4) \
    X(0xF6, INC, MODIFY,  ZPX, 6, 6)  X(0xF7, SMB, MODIFY,  ZP,  5, 0) \
    X(0xF8, SED, IMPLIED, IMP, 2, 2)  X(0xF9, SBC, SUM,     ABY, 4, 4) \
    X(0xFA, PLX, PULL,    IMP, 4, 0)  X(0xFB, NOP, SKIP,    IMP, 1, 0) \
    X(0xFC, NOP, READ,    ABS, 4, 0)  X(0xFD, SBC, SUM,     ABX, 4, 4) \
    X(0xFE, INC, MODIFY,  ABX, 7, 7)  X(0xFF, BBS, TEST,    ZPR, 5, 0)

/* The NMOS 6502's stable undocumented opcodes, each in row $100 + opcode. instructions.c has those
 * that only repeat another. */
#define UNDOCUMENTED(X) \
    X(0x103, SLO, MODIFY, IZX, 8, 8)  X(0x104, NOP, READ,   ZP,  3, 3) \
    X(0x107, SLO, MODIFY, ZP,  5, 5)  X(0x10B, ANC, READ,   IMM, 2, 2) \
    X(0x10C, NOP, READ,   ABS, 4, 4)  X(0x10F, SLO, MODIFY, ABS, 6, 6) \
    X(0x113, SLO, MODIFY, IZY, 8, 8)  X(0x114, NOP, READ,   ZPX, 4, 4) \
    X(0x117, SLO, MODIFY, ZPX, 6, 6)  X(0x11B, SLO, MODIFY, ABY, 7, 7) \
    X(0x11C, NOP, READ,   ABX, 4, 4)  X(0x11F, SLO, MODIFY, ABX, 7, 7) \
    X(0x123, RLA, MODIFY, IZX, 8, 8)  X(0x127, RLA, MODIFY, ZP,  5, 5) \
    X(0x12F, RLA, MODIFY, ABS, 6, 6)  X(0x133, RLA, MODIFY, IZY, 8, 8) \
    X(0x137, RLA, MODIFY, ZPX, 6, 6)  X(0x13B, RLA, MODIFY, ABY, 7, 7) \
    X(0x13F, RLA, MODIFY, ABX, 7, 7)  X(0x143, SRE, MODIFY, IZX, 8, 8) \
    X(0x147, SRE, MODIFY, ZP,  5, 5)  X(0x14B, ALR, READ,   IMM, 2, 2) \
    X(0x14F, SRE, MODIFY, ABS, 6, 6)  X(0x153, SRE, MODIFY, IZY, 8, 8) \
    X(0x157, SRE, MODIFY, ZPX, 6, 6)  X(0x15B, SRE, MODIFY, ABY, 7, 7) \
    X(0x15F, SRE, MODIFY, ABX, 7, 7)  X(0x163, RRA, MODIFY, IZX, 8, 8) \
    X(0x167, RRA, MODIFY, ZP,  5, 5)  X(0x16B, ARR, READ,   IMM, 2, 2) \
    X(0x16F, RRA, MODIFY, ABS, 6, 6)  X(0x173, RRA, MODIFY, IZY, 8, 8) \
    X(0x177, RRA, MODIFY, ZPX, 6, 6)  X(0x17B, RRA, MODIFY, ABY, 7, 7) \
    X(0x17F, RRA, MODIFY, ABX, 7, 7)  X(0x180, NOP, READ,   IMM, 2, 2) \
    X(0x183, SAX, STORE,  IZX, 6, 6)  X(0x187, SAX, STORE,  ZP,  3, 3) \
    X(0x18F, SAX, STORE,  ABS, 4, 4)  X(0x197, SAX, STORE,  ZPY, 4, 4) \
    X(0x1A3, LAX, READ,   IZX, 6, 6)  X(0x1A7, LAX, READ,   ZP,  3, 3) \
    X(0x1AF, LAX, READ,   ABS, 4, 4)  X(0x1B3, LAX, READ,   IZY, 5, 5) \
    X(0x1B7, LAX, READ,   ZPY, 4, 4)  X(0x1BF, LAX, READ,   ABY, 4, 4) \
    X(0x1C3, DCP, MODIFY, IZX, 8, 8)  X(0x1C7, DCP, MODIFY, ZP,  5, 5) \
    X(0x1CB, AXS, READ,   IMM, 2, 2)  X(0x1CF, DCP, MODIFY, ABS, 6, 6) \
    X(0x1D3, DCP, MODIFY, IZY, 8, 8)  X(0x1D7, DCP, MODIFY, ZPX, 6, 6) \
    X(0x1DB, DCP, MODIFY, ABY, 7, 7)  X(0x1DF, DCP, MODIFY, ABX, 7, 7) \
    X(0x1E3, ISC, MODIFY, IZX, 8, 8)  X(0x1E7, ISC, MODIFY, ZP,  5, 5) \
    X(0x1EF, ISC, MODIFY, ABS, 6, 6)  X(0x1F3, ISC, MODIFY, IZY, 8, 8) \
    X(0x1F7, ISC, MODIFY, ZPX, 6, 6)  X(0x1FB, ISC, MODIFY, ABY, 7, 7) \
    X(0x1FF, ISC, MODIFY, ABX, 7, 7)

#define ALL_ROWS(X) INSTRUCTIONS(X) UNDOCUMENTED(X)

/* What each computes is in operations.h. */
#define OPERATIONS(X) \
    X(ADC) X(SBC) X(AND) X(ORA) X(EOR) X(BIT) X(CMP) X(CPX) X(CPY) X(LDA) X(LDX) X(LDY) \
    X(STA) X(STX) X(STY) X(STZ) X(ASL) X(LSR) X(ROL) X(ROR) X(INC) X(DEC) X(TSB) X(TRB) \
    X(RMB) X(SMB) X(TAX) X(TAY) X(TXA) X(TYA) X(TSX) X(INX) X(INY) X(DEX) X(DEY) X(CLC) \
    X(SEC) X(CLV) X(CLD) X(SED) X(NOP) X(PHA) X(PHX) X(PHY) X(PHP) X(PLA) X(PLX) X(PLY) \
    X(PLP) X(CLI) X(SEI) X(BPL) X(BMI) X(BVC) X(BVS) X(BCC) X(BCS) X(BNE) X(BEQ) X(BRA) \
    X(BBR) X(BBS) X(JMP) X(JSR) X(RTS) X(BRK) X(RTI) X(TXS) X(WAI) X(STP) X(SLO) \
    X(RLA) X(SRE) X(RRA) X(DCP) X(ISC) X(SAX) X(LAX) X(ANC) X(ALR) X(ARR) X(AXS) X(ILLEGAL)

/* clang-format on */

#define OPERATION_ENUM(name) OP_##name,
typedef enum { OPERATIONS(OPERATION_ENUM) } Operation;

typedef enum {
    KIND_READ,
    KIND_SUM, /* a read that heeds decimal mode */
    KIND_STORE,
    KIND_MODIFY,
    KIND_IMPLIED,
    KIND_SKIP,
    KIND_PUSH,
    KIND_PULL,
    KIND_MASK,   /* may change the I flag */
    KIND_BRANCH, /* this and those below may change the flow */
    KIND_TEST,   /* branches on a bit in zero page */
    KIND_JUMP,
    KIND_CALL,
    KIND_RETURN,
    KIND_SYSTEM, /* always ends in an event or a change of state */
} Kind;

/* In order of length. */
typedef enum {
    MODE_IMP, /* implied */
    MODE_ACC, /* a */
    MODE_IMM, /* #n */
    MODE_REL, /* branch */
    MODE_ZP,  /* zp */
    MODE_ZPX, /* zp,x */
    MODE_ZPY, /* zp,y */
    MODE_IZP, /* (zp) */
    MODE_IZX, /* (zp,x) */
    MODE_IZY, /* (zp),y */
    MODE_ABS, /* abs */
    MODE_ABX, /* abs,x */
    MODE_ABY, /* abs,y */
    MODE_IND, /* (abs) */
    MODE_IAX, /* (abs,x) */
    MODE_ZPR, /* zp,branch */
} Mode;

enum { OPCODE_COUNT = 256, OPCODE_BRK = 0x00, OPCODE_RTS = 0x60, OPCODE_NOP = 0xEA };

typedef struct {
    uint16_t row; /* the opcode whose table row applies: another one's, if the model lacks this */
    uint8_t operation, kind, mode;
    uint8_t length, cycles;
} Opcode;

Opcode opcode_describe(CpuModel model, uint8_t opcode);

/* Whether an NMOS 6502 takes this 65C02 instruction for a NOP. */
bool opcode_is_lost_on_nmos(uint8_t opcode);

static inline bool opcode_has_operand(Opcode opcode) {
    return opcode.mode >= MODE_ZP && opcode.kind != KIND_SKIP;
}

static inline unsigned mode_length(Mode mode) {
    return mode <= MODE_ACC ? 1 : mode < MODE_ABS ? 2 : 3;
}

static inline bool mode_has_pointer(Mode mode) { return mode >= MODE_IZP && mode <= MODE_IZY; }

static inline bool mode_is_by_x(Mode mode) {
    return mode == MODE_ZPX || mode == MODE_ABX || mode == MODE_IZX || mode == MODE_IAX;
}

static inline bool mode_is_by_y(Mode mode) {
    return mode == MODE_ZPY || mode == MODE_ABY || mode == MODE_IZY;
}

/* The bit that RMB, SMB, BBR or BBS works on. */
static inline unsigned opcode_bit(unsigned opcode) { return opcode >> 4 & 7; }

#endif
