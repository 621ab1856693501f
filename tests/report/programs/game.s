; A game with a little of everything: two threads that yield to each other, a queue of two jobs, and
; a picture in each frame. The numbers in the comments are data-sheet cycles.
;
; SLOW=1   adds a cycle to the switch
; WORK=N   sets the cost of `draw`
; BLANK=N  adds 2 * N cycles to the handler
; SPIKE=N  makes picture N take two frames; so does the B button
; FAULTY=1 wraps the stack
; QUIT=N   exits with that status at picture 5
        .include "lynx.inc"
        .export _main

.macro default name, value
.ifndef name
name = value
.endif
.endmacro
        default SLOW, 0
        default WORK, 100
        default BLANK, 0
        default SPIKE, 0
        default FAULTY, 0
        default QUIT, 0

EXIT_PORT = $FDC5
BUTTON_B = $02
FIRST_BUFFER = $C0

        .zeropage
other:  .res    1               ; the stack pointer of the thread that is not running
blanks: .res    1
picture: .res   1
buffer: .res    1
head:   .res    1
tail:   .res    1
ring:   .res    2

        .code
_main:  sei
        lda     #$0C
        sta     MAPCTL
        lda     #<blank
        sta     $FFFE
        lda     #>blank
        sta     $FFFF
        lda     #>(music - 1)
        sta     $17F
        lda     #<(music - 1)
        sta     $17E
        lda     #$7D
        sta     other
        stz     picture
        lda     #FIRST_BUFFER
        sta     buffer
        lda     #$0F            ; every pen is green
        ldx     #15
@pen:   sta     GCOLMAP,x
        stz     RBCOLMAP,x
        dex
        bpl     @pen
        lda     #$9F
        sta     VTIMCTLA
        lda     #$FF
        sta     INTRST
        cli
        jsr     wait_for_blank

play:   inc     picture
.if FAULTY
        ldy     #0
@wrap:  pha
        dey
        bne     @wrap
        lda     #>(music - 1)
        sta     $17F
        lda     #<(music - 1)
        sta     $17E
.endif
        stz     head
        stz     tail
        lda     #0
        jsr     post
        lda     #2
        jsr     post
        jsr     yield
        jsr     run_queue
.if QUIT
        lda     picture
        cmp     #5
        bne     @stay
        lda     #QUIT
        sta     EXIT_PORT
@stay:
.endif
.if SPIKE
        lda     picture
        cmp     #SPIKE
        beq     @late
.endif
        lda     JOYSTICK
        and     #BUTTON_B
        beq     @show
@late:  jsr     explode
@show:  jsr     wait_for_blank
        lda     buffer
        eor     #$60
        sta     buffer
        sta     DISPADRH
        bra     play

.proc music
        jsr     yield
        bra     music
.endproc

.proc yield                     ; 6
        tsx                     ; 2
.if ::SLOW
        lda     a:other         ; 4
.else
        lda     other           ; 3
.endif
        stx     other           ; 3
        tax                     ; 2
        txs                     ; 2
        rts                     ; 6: 24 in all
.endproc

post:   ldx     tail
accepted:
        sta     ring,x
        inc     tail
        rts

.proc run_queue
        ldy     head
        ldx     ring,y
        inc     head
        jsr     call_handler
        lda     head
        cmp     tail
        bne     run_queue
        rts
.endproc

call_handler:
        jmp     (handlers,x)
handlers:
        .addr   draw, score

.proc draw                      ; 2 * WORK + 6
.repeat ::WORK
        nop
.endrepeat
        rts
.endproc

.proc score
        ldx     #1              ; 2
        lda     $02FF,x         ; 4, and 1 for the page
        rts                     ; 6: 13 in all
.endproc

.proc explode                   ; about 64,000 cycles: more than a frame
        ldy     #50
@outer: ldx     #0
@inner: dex
        bne     @inner
        dey
        bne     @outer
        rts
.endproc

.proc wait_for_blank
        stz     blanks
@wait:  lda     blanks
        beq     @wait
        rts
.endproc

.proc blank
        pha
        lda     #VBL_INTERRUPT
        sta     INTRST
        inc     blanks
.repeat ::BLANK
        nop
.endrepeat
        pla
        rti
.endproc
