; Main and an intruder share a value, and count their own wrong results. The program halts at $0203
; if there were none, and at $0204 otherwise.
;   RACE     0 a lost update    1 a torn read    2 a torn write    3 shared scratch
;   FORM     0 to 4: the instructions that do it
;   GUARD    0 none    1 a mask    2 a lock    3 a way of sharing that needs neither
;   THREADS  1 makes the intruder a second thread, not a handler
;   FAR      1 takes the value out of the zero page
;   INSIDE and OUTSIDE are how many NOPs lie in the race's window and beyond it.
;   LAPS     main goes round 256 times for each
; They also share a flag, a counter and a ring, which is always right.
        .include "guest.inc"

        .zeropage
pointer: .res   2
mine:   .res    2
theirs: .res    2
other_s: .res   1
wrong:  .res    1
lock:   .res    1
held:   .res    1
side:   .res    1
flag:   .res    1
ticks:  .res    1
head:   .res    1
tail:   .res    1
ring:   .res    8
.if FAR .and (RACE <> 3 .or FORM <> 1)
        .data
.endif
value:  .res    2
spare:  .res    2
last:   .res    1

.macro pad count
    .repeat count
        nop
    .endrepeat
.endmacro

.macro expect_equal
        beq     :+
        poke    wrong, 1
:
.endmacro

.macro enter
    .if GUARD = 1
        php
        sei
    .elseif GUARD = 2
:       lda     #1
        tsb     lock
        bne     :-
    .endif
.endmacro

.macro leave
    .if GUARD = 1
        plp
    .elseif GUARD = 2
        stz     lock
    .endif
.endmacro

.macro update
    .if GUARD = 3
        inc     value
    .elseif FORM = 0
        lda     value
        pad     INSIDE
        clc
        adc     #1
        sta     value
    .elseif FORM = 1
        ldx     value
        inx
        pad     INSIDE
        stx     value
    .elseif FORM = 2
        ldx     #2
        lda     value - 2,x
        sta     held
        pad     INSIDE
        lda     held
        inc     a
        sta     value - 2,x
    .elseif FORM = 3
        ldy     #0
        lda     (pointer),y
        pad     INSIDE
        inc     a
        sta     (pointer),y
    .else
        lda     value
        jsr     add_one
        sta     value
    .endif
.endmacro

; The two bytes are equal in every whole value.
.macro read_pair
    .if FORM .mod 3 = 0
        lda     value
        pad     INSIDE
        ldx     value + 1
    .elseif FORM .mod 3 = 1
        ldx     value + 1
        pad     INSIDE
        lda     value
    .else
        ldy     side
        lda     value,y
        pad     INSIDE
        ldx     value + 1,y
    .endif
.endmacro

.macro check_pair
        stx     held
        cmp     held
        expect_equal
.endmacro

.macro write_pair
        tax
    .if FORM .mod 2
        stx     value + 1
        pad     INSIDE
        sta     value
    .else
        sta     value
        pad     INSIDE
        stx     value + 1
    .endif
.endmacro

; Keeps A in a cell for a while, and gives it back.
.macro keep cell
    .if FORM = 0
        sta     cell
        pad     INSIDE
        lda     cell
    .elseif FORM = 1
        sta     cell
        poke    cell + 1, >identity
        pad     INSIDE
        lda     (cell)
    .elseif FORM = 2
        jsr     keep_in_static
    .elseif FORM = 3
        sta     cell
        jsr     patched
    .else
        sta     cell
        jsr     add_one
        lda     #0
        ora     cell
    .endif
.endmacro

        .code
first:  jmp     start
        halt
failed: halt
        .res    $100 - (* - first)
identity:
    .repeat 256, i
        .byte   i
    .endrepeat

patched:
        pad     INSIDE
patch:  lda     #0
        rts

.if RACE = 3 .and FORM = 3
scratch = patch + 1
.else
scratch = value
.endif

start:  poke_word $FFFE, handler
        poke_word pointer, value
        rti_frame $7F, second, 3, other_s
        cli

again:  enter
.if RACE = 0
        update
.elseif RACE = 1
retry:  read_pair
    .if GUARD = 3 .and FORM .mod 3 = 1
        cpx     value + 1
        bne     retry
    .elseif GUARD = 3
        cmp     value
        bne     retry
    .endif
        check_pair
.elseif RACE = 2 .and GUARD = 3
        lda     side
        eor     #2
        tay
        lda     mine
        sta     value,y
        pad     INSIDE
        sta     value + 1,y
        sty     side
.elseif RACE = 2
        lda     mine
        write_pair
.else
        lda     mine
        keep    scratch
        cmp     mine
        expect_equal
.endif
        leave
        pad     OUTSIDE
        jsr     share_safely
        inc     mine
        bne     :+
        inc     mine + 1
        lda     mine + 1
        cmp     #LAPS
        beq     finish
:       jmp     again

finish: sei
.if RACE = 0
        lda     theirs
        cmp     value
        expect_equal
.endif
        lda     wrong
        beq     :+
        jmp     failed
:       jmp     failed - 1

intrude:
.if RACE = 0
        inc     value
.elseif RACE = 1
        lda     theirs
        write_pair
.elseif RACE = 2
    .if GUARD = 3
        ldy     side
        lda     value,y
        ldx     value + 1,y
    .else
        read_pair
    .endif
        stx     last
        cmp     last
        expect_equal
.else
    .if GUARD = 3
        ldx     scratch
        ldy     scratch + 1
    .endif
        lda     theirs
        keep    scratch
    .if GUARD = 3
        stx     scratch
        sty     scratch + 1
    .endif
.endif
        inc     theirs
        rts

second: enter
        php
        sei
        jsr     intrude
        plp
        leave
        ldx     #9
:       dex
        bne     :-
        bra     second

handler:
        pha
        phx
        phy
        poke    flag, 1
        inc     ticks
        ldx     head
        lda     ticks
        sta     ring,x
        inx
        txa
        and     #7
        sta     head
.if THREADS
        tsx
        lda     other_s
        stx     other_s
        tax
        txs
.else
        lda     lock
        bne     :+
        jsr     intrude
:
.endif
        ply
        plx
        pla
        rti

share_safely:
        lda     flag
        beq     :+
        stz     flag
        lda     ticks
:       ldx     tail
        cpx     head
        beq     :+
        lda     ring,x
        inx
        txa
        and     #7
        sta     tail
:       rts

add_one:
        pad     INSIDE
        inc     a
        rts

keep_in_static:
        sta     value
        pad     INSIDE
        lda     value
        rts
