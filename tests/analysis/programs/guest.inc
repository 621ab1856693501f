; Shared by the known-answer programs. The numbers in their comments are data-sheet cycles.

.macro halt
        .byte   $DB             ; STP, 3
.endmacro

.macro poke address, value      ; 6; 5 in the zero page
        lda     #value
        sta     address
.endmacro

.macro poke_word address, value
        poke    address, <(value)
        poke    address+1, >(value)
.endmacro

; Takes exactly `cycles`, from 6 up and 1 more than a multiple of 5. Clobbers X.
.macro spend cycles
        .local  @loop
        .assert (cycles) .mod 5 = 1, error
        ldx     #(cycles) / 5
@loop:  dex
        bne     @loop
        .assert >@loop = >*, error, "the loop crosses a page"
.endmacro

; If TICKING is defined, lets interrupts in, to a handler that only returns.
.macro allow_ticks
        .local  @handler, @done
    .ifdef ::TICKING
        poke_word $FFFE, @handler
        cli
        bra     @done
@handler:
        rti
@done:
    .endif
.endmacro

; The frame that RTI starts a thread from, with `saved` registers beneath it.
.macro rti_frame top, entry, saved, cell
        poke_word $FF + (top), entry
        poke    $FE + (top), 0
        poke    cell, (top) - 3 - (saved)
.endmacro

; The body of the plainest yield, which takes 24 with its JSR.
.macro swap_stacks cell
        lda     cell
        tsx
        stx     cell
        tax
        txs
        rts
.endmacro

.macro rts_frame top, entry, cell
        poke_word $FF + (top), entry - 1
        poke    cell, (top) - 2
.endmacro

SCBNEXT  = $FC10
MATHD    = $FC52
MATHB    = $FC54
MATHH    = $FC60
VIDBAS   = $FC08
SUZYBUSEN = $FC90
SPRGO    = $FC91
SPRSYS   = $FC92
RCART0   = $FCB2
TIM1BKUP = $FD04
TIM1CTLA = $FD05
TIM1CNT  = $FD06
TIM2CTLA = $FD09
TIM3BKUP = $FD0C
TIM3CTLA = $FD0D
TIM3CNT  = $FD0E
INTRST   = $FD80
INTSET   = $FD81
SYSCTL1  = $FD87
IODAT    = $FD8B
SDONEACK = $FD90
CPUSLEEP = $FD91
SERCTL   = $FD8C
DISPADRH = $FD95

; The BS93 header.
.macro lynx_start
        .import __RAM_START__, __RAM_LAST__
        .segment "HEADER"
        .dbyt   $8008, __RAM_START__, __RAM_LAST__ - __RAM_START__ + 10
        .byte   "BS93"
        .code
.endmacro

; Starts Suzy on the chain at SCBNEXT, and sleeps until she has drawn it.
.macro run_suzy
        .local  @sleep
        poke    SPRGO, 1
        stz     SDONEACK
@sleep: stz     CPUSLEEP
        lda     SPRSYS
        lsr     a
        bcs     @sleep
        stz     SDONEACK
.endmacro
