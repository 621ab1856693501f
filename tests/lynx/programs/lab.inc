; What every program given to lab_new() starts with.

.setcpu "65C02"
.include "lynx.inc"

.import __MAIN_START__, __MAIN_LAST__

RESULTS      = $0300
RESULT_COUNT = $FF
MARK         = $02FF
EXIT_PORT    = $FDC5

.segment "HEADER"
        .byte   $80, $08
        .dbyt   __MAIN_START__, __MAIN_LAST__ - __MAIN_START__ + 10
        .byte   "BS93"
.code

; Stores the values from an address upwards. Changes A.
.macro poke address, v1, v2, v3, v4
        lda     #v1
        sta     address
    .ifnblank v2
        poke    address + 1, v2, v3, v4
    .endif
.endmacro

; Adds the byte at an address, or A, to the results. Changes A and X.
.macro keep address, mask
    .ifnblank address
        lda     address
    .endif
    .ifnblank mask
        and     #mask
    .endif
        ldx     RESULT_COUNT
        sta     RESULTS,x
        inc     RESULT_COUNT
.endmacro

; Notes the time, for lab_lap().
.macro mark
        sta     MARK
.endmacro

; Polls until one of the bits is set. Changes A.
.macro await address, mask
        .local  again
again:  lda     address
        and     #mask
        beq     again
.endmacro

; Spends a little over `count` times 1.4 us. Changes Y.
.macro delay count
        .local  again
        ldy     #count
again:  dey
        bne     again
.endmacro

; Starts timer `n` with a full count.
.macro timer n, backup, control
        poke    TIM0BKUP + 4 * n, backup
        sta     TIM0CNT + 4 * n
        poke    TIM0CTLA + 4 * n, control
.endmacro

.macro handler address
        poke    $FFFE, <address, >address
.endmacro

; Readies Suzy to fill the buffer at $2000 with pen 1 when the CPU sleeps.
.macro big_sprite
        .local  scb, data, go
        bra     go
scb:    .byte   $C1, $90, 0
        .word   0, data, 0, 0, 160 * $100, 102 * $100
        .byte   $01, 0, 0, 0, 0, 0, 0, 0
data:   .byte   3, $11, $00, 0
go:     poke    SPRINIT, $F3
        poke    VIDBASL, $00, $20
        poke    SCBNEXTL, <scb, >scb
        poke    SUZYBUSEN, 1
        poke    SPRGO, 1
.endmacro

.macro exit status
        poke    EXIT_PORT, status
.endmacro
