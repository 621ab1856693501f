; What the interrupt modules share with each other and with the scheduler.

        .include "lynx.inc"
        .include "qp_irq.inc"

OPCODE_BIT = $2C
OPCODE_JMP = $4C
OPCODE_STA = $8D

        .globalzp qp_due                ; the thread that should run in place of this one, or 0
        .global qp_irq_switch           ; a JMP to where that switch is made
        .global qp_irq_vector           ; points the IRQ vector at the dispatcher; clobbers A
        .global qp_irq_entry, qp_irq_entry_high ; immediate operands: that address
        .global qp_irq_first, qp_irq_first_bit
        .global qp_irq_bits             ; by source
        .global qp_irq_polled           ; the sources that cc65's interruptors are shown
        .global qp_irq_poll             ; shows them
        .global qp_irq_serving          ; those that they are being shown now
        .global qp_irq_blank            ; a JMP to the vertical blank's handler
        .global qp_fast_end             ; a JMP; leaves any fast mode, keeping A, X and Y
        .global qp_no_operation

; Sets the operand of the absolute instruction at `instruction`. Clobbers A.
.macro patch instruction, target
        lda     #<(target)
        sta     instruction + 1
        lda     #>(target)
        sta     instruction + 2
.endmacro

; Turns a source's bit, in A, into twice its number, in X.
.macro source_index
        ldx     #0
        bit     #%11110000
        beq     :+
        ldx     #2 * 4
:       bit     #%11001100
        beq     :+
        inx
        inx
        inx
        inx
:       bit     #%10101010
        beq     :+
        inx
        inx
:
.endmacro

; The end of a C entry point: calls the routine and widens its status to an int.
.macro c_status routine
        jsr     routine
        ldx     #0
        rts
.endmacro

; The same for f(unsigned char, unsigned), whose first argument goes in Y.
.macro c_status_y routine
        .import popa
        pha
        jsr     popa
        tay
        pla
        c_status routine
.endmacro

; The body of a routine that stores AX in `table` for source Y, and then registers `wrapper` through
; `register`. That routine also gets any bad source, and any request to remove a handler.
.macro register_through table, wrapper, register
        .local  pass
        cpy     #8
        bcs     pass
        cpx     #0
        beq     pass
        php
        sei
        phy
        pha
        tya
        asl     a
        tay
        pla
        sta     table,y
        txa
        sta     table + 1,y
        ply
        plp
        lda     #<wrapper
        ldx     #>wrapper
pass:   jmp     register
.endmacro
