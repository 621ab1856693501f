; What the interrupt modules share with each other and with the scheduler.

        .include "lynx.inc"
        .include "qp_irq.inc"

OPCODE_BNE    = $D0
OPCODE_BIT = $2C
OPCODE_DEC_ZP = $C6
OPCODE_RTS = $60
OPCODE_JMP = $4C
OPCODE_STA = $8D

; In a timer's first control register.
TIMER_INTERRUPTS = $80
TIMER_RELOADS    = $10
TIMER_COUNTS     = $08

        .globalzp qp_due                ; the thread that should run in place of this one, or 0
        .global qp_irq_due              ; where qp_irq_return goes on if there is one
        .global qp_irq_switch           ; a JMP to where that switch is made
        .global qp_irq_held             ; a JMP, taken instead if something holds the switch off
        .global qp_irq_leaves           ; the first of the sources' leaves
        .global qp_irq_set_done         ; the end of qp_irq_set; X = the offset of source Y's leaf
        .global qp_irq, qp_irq_search   ; the dispatcher, and its search of the sources in A
        .global qp_irq_vector           ; points the IRQ vector at the dispatcher; clobbers A
        .global qp_irq_entry, qp_irq_entry_high ; immediate operands: that address
        .global qp_irq_first_bit        ; the source that is put first, or 0
        .global qp_irq_bits             ; by source
        .global qp_irq_polled           ; the sources that cc65's interruptors are shown
        .global qp_irq_poll             ; shows them
        .global qp_irq_blank            ; a JMP to the vertical blank's first watcher, if it has any
        .global qp_irq_blank_handler    ; a JMP to its handler
        .global qp_irq_watch            ; ends watch_blank
        .global qp_tick_bit             ; the source that pre-empts, or 0
        .global qp_fast_end             ; a JMP; leaves any fast mode, keeping A, X and Y
        .global qp_no_operation

; Reached with the source's bit in A. A source with a handler has STA in place of BIT.
.macro leaf
        bit     INTRST
        jmp     qp_irq_poll
.endmacro
LEAF_BYTES = 6

; Sets the operand of the absolute instruction at `instruction`. Clobbers A.
.macro patch instruction, target
        lda     #<(target)
        sta     instruction + 1
        lda     #>(target)
        sta     instruction + 2
.endmacro

; Replaces three bytes of code with a JMP. Clobbers A.
.macro detour place, target
        lda     #OPCODE_JMP
        sta     place
        patch   place, target
.endmacro

; Makes `watcher` see each vertical blank before the game's handler does. It is a bare handler that
; keeps A and ends with the JMP at `exit`. Interrupts must be masked. Clobbers A, X and Y.
.macro watch_blank watcher, exit
        lda     qp_irq_blank + 1
        sta     exit + 1
        lda     qp_irq_blank + 2
        sta     exit + 2
        patch   qp_irq_blank, watcher
        jsr     qp_irq_watch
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
