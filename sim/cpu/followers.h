/* The opcodes that most often follow each, in compiled and in written code. Testing for one and
 * jumping straight to its handler beats an indirect jump. Each is the same on every model. */
#ifndef QPROF_FOLLOWERS_H
#define QPROF_FOLLOWERS_H

/* Expands to TRY(follower) for each follower of `opcode`, if it has any. */
#define TRY_FOLLOWERS(opcode) SECOND_OF(AFTER_##opcode, , )
#define SECOND_OF(...) SECOND(__VA_ARGS__)
#define SECOND(first, second, ...) second

/* clang-format off */
#define AFTER_0x06 , TRY(0x26)           /* ASL: ROL */
#define AFTER_0x0A , TRY(0x8D) TRY(0x26) /* ASL: STA, ROL */
#define AFTER_0x10 , TRY(0x46) TRY(0xB1) /* BPL: LSR, LDA */
#define AFTER_0x18 , TRY(0x71) TRY(0x65) /* CLC: ADC, ADC */
#define AFTER_0x1A , TRY(0x29)           /* INC: AND */
#define AFTER_0x20 , TRY(0xA0) TRY(0xB1) /* JSR: LDY, LDA */
#define AFTER_0x26 , TRY(0x26) TRY(0xCA) /* ROL: ROL, DEX */
#define AFTER_0x29 , TRY(0xF0) TRY(0xA0) /* AND: BEQ, LDY */
#define AFTER_0x2A , TRY(0xB0)           /* ROL: BCS */
#define AFTER_0x2C , TRY(0xD0) TRY(0x30) /* BIT: BNE, BMI */
#define AFTER_0x30 , TRY(0x70)           /* BMI: BVS */
#define AFTER_0x38 , TRY(0xE9) TRY(0xA5) /* SEC: SBC, LDA */
#define AFTER_0x45 , TRY(0x29)           /* EOR: AND */
#define AFTER_0x46 , TRY(0x66)           /* LSR: ROR */
#define AFTER_0x48 , TRY(0xA5) TRY(0xC8) /* PHA: LDA, INY */
#define AFTER_0x4A , TRY(0xB0) TRY(0x90) /* LSR: BCS, BCC */
#define AFTER_0x4C , TRY(0xA0) TRY(0xE6) /* JMP: LDY, INC */
#define AFTER_0x60 , TRY(0xA0) TRY(0x20) /* RTS: LDY, JSR */
#define AFTER_0x65 , TRY(0x85) TRY(0x8D) /* ADC: STA, STA */
#define AFTER_0x66 , TRY(0x66) TRY(0x6A) /* ROR: ROR, ROR */
#define AFTER_0x68 , TRY(0x60) TRY(0x88) /* PLA: RTS, DEY */
#define AFTER_0x69 , TRY(0x0A) TRY(0x85) /* ADC: ASL, STA */
#define AFTER_0x6A , TRY(0x66) TRY(0x9D) /* ROR: ROR, STA */
#define AFTER_0x70 , TRY(0xAD)           /* BVS: LDA */
#define AFTER_0x71 , TRY(0x91) TRY(0x85) /* ADC: STA, STA */
#define AFTER_0x7D , TRY(0x6A) TRY(0x7D) /* ADC: ROR, ADC */
#define AFTER_0x80 , TRY(0x69) TRY(0x20) /* BRA: ADC, JSR */
#define AFTER_0x85 , TRY(0xA5) TRY(0x86) /* STA: LDA, STX */
#define AFTER_0x86 , TRY(0xB1) TRY(0x20) /* STX: LDA, JSR */
#define AFTER_0x88 , TRY(0x10) TRY(0xB1) /* DEY: BPL, LDA */
#define AFTER_0x89 , TRY(0xF0)           /* BIT: BEQ */
#define AFTER_0x8A , TRY(0x91) TRY(0x71) /* TXA: STA, ADC */
#define AFTER_0x8C , TRY(0xD0) TRY(0x8C) /* STY: BNE, STY */
#define AFTER_0x8D , TRY(0xD0)           /* STA: BNE */
#define AFTER_0x8E , TRY(0x8D)           /* STX: STA */
#define AFTER_0x90 , TRY(0x88) TRY(0xE8) /* BCC: DEY, INX */
#define AFTER_0x91 , TRY(0xC8)           /* STA: INY */
#define AFTER_0x92 , TRY(0xE6) TRY(0xA0) /* STA: INC, LDY */
#define AFTER_0x95 , TRY(0xB5)           /* STA: LDA */
#define AFTER_0x98 , TRY(0x65)           /* TYA: ADC */
#define AFTER_0x99 , TRY(0x8A) TRY(0x88) /* STA: TXA, DEY */
#define AFTER_0x9C , TRY(0xCE)           /* STZ: DEC */
#define AFTER_0x9D , TRY(0xE8)           /* STA: INX */
#define AFTER_0xA0 , TRY(0xB1) TRY(0x20) /* LDY: LDA, JSR */
#define AFTER_0xA2 , TRY(0xAD) TRY(0x20) /* LDX: LDA, JSR */
#define AFTER_0xA5 , TRY(0x65)           /* LDA: ADC */
#define AFTER_0xA6 , TRY(0x20) TRY(0xA5) /* LDX: JSR, LDA */
#define AFTER_0xA9 , TRY(0x8D)           /* LDA: STA */
#define AFTER_0xAA , TRY(0x88) TRY(0xB1) /* TAX: DEY, LDA */
#define AFTER_0xAC , TRY(0x8C)           /* LDY: STY */
#define AFTER_0xAD , TRY(0x8D) TRY(0xC9) /* LDA: STA, CMP */
#define AFTER_0xB0 , TRY(0xA0) TRY(0xA9) /* BCS: LDY, LDA */
#define AFTER_0xB1 , TRY(0xAA) TRY(0x60) /* LDA: TAX, RTS */
#define AFTER_0xB5 , TRY(0x65) TRY(0xD0) /* LDA: ADC, BNE */
#define AFTER_0xB9 , TRY(0xAA) TRY(0x91) /* LDA: TAX, STA */
#define AFTER_0xBC , TRY(0x8D) TRY(0xF0) /* LDY: STA, BEQ */
#define AFTER_0xBD , TRY(0x8D) TRY(0xBC) /* LDA: STA, LDY */
#define AFTER_0xC0 , TRY(0xD0)           /* CPY: BNE */
#define AFTER_0xC4 , TRY(0xD0)           /* CPY: BNE */
#define AFTER_0xC5 , TRY(0x90)           /* CMP: BCC */
#define AFTER_0xC6 , TRY(0xD0) TRY(0x10) /* DEC: BNE, BPL */
#define AFTER_0xC8 , TRY(0xD0)           /* INY: BNE */
#define AFTER_0xC9 , TRY(0x90) TRY(0xD0) /* CMP: BCC, BNE */
#define AFTER_0xCA , TRY(0xD0) TRY(0x10) /* DEX: BNE, BPL */
#define AFTER_0xCE , TRY(0xAD) TRY(0xEA) /* DEC: LDA, NOP */
#define AFTER_0xD0 , TRY(0x91)           /* BNE: STA */
#define AFTER_0xDA , TRY(0x48)           /* PHX: PHA */
#define AFTER_0xE0 , TRY(0xB0)           /* CPX: BCS */
#define AFTER_0xE5 , TRY(0x8D)           /* SBC: STA */
#define AFTER_0xE6 , TRY(0xD0) TRY(0xF0) /* INC: BNE, BEQ */
#define AFTER_0xE8 , TRY(0xD0) TRY(0xE8) /* INX: BNE, INX */
#define AFTER_0xE9 , TRY(0x85) TRY(0xB0) /* SBC: STA, BCS */
#define AFTER_0xEA , TRY(0xAD) TRY(0xEA) /* NOP: LDA, NOP */
#define AFTER_0xEE , TRY(0xCA) TRY(0xE8) /* INC: DEX, INX */
#define AFTER_0xF0 , TRY(0xC8)           /* BEQ: INY */
#define AFTER_0xF6 , TRY(0x88)           /* INC: DEY */
#define AFTER_0xFA , TRY(0x40) TRY(0x68) /* PLX: RTI, PLA */
/* clang-format on */

#endif
