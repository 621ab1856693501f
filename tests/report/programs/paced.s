; A game whose pace and fate are given by defines. Each picture reads the joypad, moves by it, draws
; where it is and swaps. Work is counted in units of about 1,000 cycles, and a frame holds 52.
        .export _main

.macro default name, value
    .ifndef name
        name = value
    .endif
.endmacro

        default WORK, 10
        default SYNC, 0         ; 0: never waits; 1: waits before the swap; 2: after it
        default HICCUP, 0       ; more work, in one picture
        default HICCUP_AT, 20
        default FATE, 0         ; 1: hangs in a wait; 2: hangs busy; 3 to 5: crashes
        default FATE_AT, 30
        default TWIST_AT, 0     ; from this picture on it moves otherwise
        default SCROLL, 0       ; 1: the low byte of the display's address changes too
        default SWAPS, 1        ; 0: it draws in the buffer on show
        default LUCK, 0         ; 1: where it starts depends on the time; 2: much more so
        default PAD, 0          ; unused bytes, which take time to load
        default DEARER, 0       ; cycles added to `react`, in twos
        default ONLY_LUCK, 0    ; 1 + the only luck with which `react` runs

JOYSTICK = $FCB0
TIM2CNT  = $FD0A
DISPADR  = $FD94
EMPTY    = $8000

        .rodata
        .res    PAD

        .zeropage
picture: .res   2
position: .res  1
level:  .res    1               ; rises every 16 pictures
buffer: .res    2
luck:   .res    1               ; from 0 to 3, or to 104

        .code
_main:  sei
        stz     picture
        stz     picture+1
    .if LUCK
        lda     TIM2CNT
    .if LUCK = 1
        lsr
        lsr
        lsr
        lsr
        lsr
    .endif
        sta     luck
    .else
        stz     luck
    .endif
        stz     position
        stz     level
        stz     buffer
        lda     #$A0
        sta     buffer+1
play:   inc     picture
        bne     :+
        inc     picture+1
:       lda     picture
        and     #15
        bne     :+
        inc     level
:       jsr     move
    .if ONLY_LUCK
        lda     luck
        cmp     #ONLY_LUCK - 1
        bne     * + 5
    .endif
        jsr     react
        ldy     #WORK
        jsr     work
        lda     picture+1
        bne     draw
    .if HICCUP
        lda     picture
        cmp     #HICCUP_AT
        bne     :+
        ldy     #HICCUP
        jsr     work
:
    .endif
        lda     picture
        cmp     #FATE_AT
        bne     draw
        jsr     meet_fate
draw:   lda     position
        sta     (buffer)
    .if SYNC = 1
        jsr     wait_for_blank
    .endif
    .if SWAPS
        lda     buffer
        sta     DISPADR
        lda     buffer+1
        sta     DISPADR+1
        eor     #$60
        sta     buffer+1
    .endif
    .if SCROLL
        lda     buffer
        eor     #80
        sta     buffer
    .endif
    .if SYNC = 2
        jsr     wait_for_blank
    .endif
        jmp     play

.proc move
        lda     position
        cmp     #$80
        rol
        clc
        adc     JOYSTICK
    .if ::TWIST_AT
        ldx     picture
        cpx     #::TWIST_AT
    .else
        clc
    .endif
        adc     #1
        adc     luck
        sta     position
        rts
.endproc

.proc react                     ; about 100 cycles, and 20 more for each point of luck
    .if ::LUCK = 2              ; or, in most pictures, 5 for each
        lda     picture
        and     #3
        beq     :+
        lda     luck
:       inc     a
        jsr     count_down
    .else
        lda     luck
        asl
        asl
        adc     #17
        tax
:       dex
        bne     :-
    .endif
    .repeat ::DEARER
        nop
    .endrepeat
        rts
.endproc

    .if LUCK = 2
.proc count_down
:       dec     a
        bne     :-
        rts
.endproc
    .endif

.proc work
:       ldx     #91
:       nop
        nop
        nop
        dex
        bne     :-
        dey
        bne     :--
        rts
.endproc

.proc wait_for_blank
:       lda     TIM2CNT
        bne     :-
:       lda     TIM2CNT
        beq     :-
        rts
.endproc

.proc meet_fate
    .if ::FATE = 1
:       bra     :-
    .elseif ::FATE = 2
:       inc     position
        bra     :-
    .elseif ::FATE = 3
        jsr     EMPTY
    .elseif ::FATE = 4
        jmp     EMPTY + $123
    .elseif ::FATE = 5
        lda     #>EMPTY         ; so that it returns there
        pha
        pha
    .endif
        rts
.endproc
