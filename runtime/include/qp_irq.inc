; Interrupts: a handler for each source. See qprof-threads(3).

.ifndef QP_IRQ_INC
QP_IRQ_INC = 1

        .include "qp.inc"

; A source is a timer's number, 0 to 7.
QP_IRQ_LINE  = 0
QP_IRQ_BLANK = 2
QP_IRQ_UART  = 4

; Loads AX with a timer's rate: A = its backup value, X = its clock. Below 62 Hz it takes timer 3,
; 5 or 7, which then counts the output of timer 1, 3 or 5.
QP_LINKED    = 7
QP_LINKED_HZ = 900
.macro qp_load_rate hz
        .local  clock, counts
        .assert (hz) >= 4 && (hz) <= 100000, error, "the rate must be 4 to 100000 Hz"
    .if (hz) < 62
        clock  = QP_LINKED
        counts = (QP_LINKED_HZ * 2 / (hz) + 1) / 2
    .else
        clock  = ((hz) < 3907) + ((hz) < 1954) + ((hz) < 977) + ((hz) < 489) + ((hz) < 245) + ((hz) < 123)
        counts = ((2000000 >> clock) / (hz) + 1) / 2
    .endif
        lda     #counts - 1
        ldx     #clock
.endmacro

        .global qp_irq_set      ; Y = source, AX = bare handler or 0
        .global qp_irq_set_first ; the same, for the one source that must be served soonest
        .global qp_irq_call     ; Y = source, AX = subroutine or 0
        .global qp_irq_timer    ; Y = timer, AX = rate, or 0 to stop it
        .global qp_irq_install  ; for a program that does not run cc65's constructors

; A bare handler starts with A pushed, and ends by jumping here.
        .global qp_irq_return

        .globalzp qp_hold       ; minus the number of reasons not to switch threads now

; These enclose the part of a handler that may itself be interrupted.
.macro qp_irq_nest
        dec     qp_hold
        cli
.endmacro

.macro qp_irq_unnest
        sei
        inc     qp_hold
.endmacro

; Leaves out the code that runs cc65's interruptors, in a program that has none.
.macro qp_irq_without_interruptors
        .import __INTERRUPTOR_COUNT__
        .export qp_irq_poll
        .assert __INTERRUPTOR_COUNT__ = 0, lderror, "the program has interruptors"
qp_irq_poll:
        sta     $FD80           ; INTRST
        jmp     qp_irq_return
.endmacro

.endif
