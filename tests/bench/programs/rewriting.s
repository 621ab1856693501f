; Code that rewrites itself constantly: an operand on every pass, and an opcode on every eighth.

        .export _main

OPCODE_INX = $E8
OPCODE_DEX = $CA
TABLE      = $A000

        .data
.proc _main
again:  ldy #8
pass:   txa
store:  sta TABLE
        inc store + 1
step:   inx
        dey
        bne pass
        lda step
        eor #OPCODE_INX ^ OPCODE_DEX
        sta step
        bra again
.endproc
