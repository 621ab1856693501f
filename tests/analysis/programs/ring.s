; A ring that the main loop serves. BY says how it holds its jobs and enters them. Jobs are posted
; by the main loop, and late in the run by an interrupt too: a timer's with TICKING, or a BRK with
; BREAKING. The two stores are at posted_main and posted_irq.
.include "guest.inc"

BY_VECTOR = 0                   ; addresses, through JMP ()
BY_TABLE  = 1                   ; ids, through JMP (,X)
BY_RTS    = 2                   ; ids, pushed and returned to
BY_PATCH  = 3                   ; ids, through a patched JSR; an empty slot holds 0
SIZE      = 16

        .zeropage
head:   .res    1
tail:   .res    1
rounds: .res    1
seed:   .res    1
vector: .res    2

; The job's id is in A: 2, 4 or 6.
.macro put label
        ldx     tail
    .if BY = BY_VECTOR
        tay
        lda     table,y
        sta     ring,x
        lda     table+1,y
label:  sta     ring_hi,x
    .else
label:  sta     ring,x
    .endif
        inx
        txa
        and     #SIZE - 1
        sta     tail
.endmacro

        lynx_start
        sei
        stz     head
        stz     tail
        poke    seed, 1
        poke    rounds, 60
        poke    $FFF9, $08
        poke_word $FFFE, tick
        cli
round:  jsr     post_any
        lda     seed
        lsr
        bcc     serve
        jsr     post_any
        jsr     post_any
serve:  ldx     head
    .if BY = BY_PATCH
        ldy     ring,x
        beq     empty
        stz     ring,x
    .else
        cpx     tail
        beq     empty
    .endif
        txa
        inc
        and     #SIZE - 1
        sta     head
    .if BY = BY_PATCH
        lda     table,y
        sta     call+1
        lda     table+1,y
        sta     call+2
call:   jsr     $0000
    .else
        jsr     enter
    .endif
        bra     serve
empty:
    .ifdef TICKING
        lda     rounds
        cmp     #20
        bne     :+
        poke    TIM1BKUP, 250
        poke    TIM1CTLA, $98
:
    .elseif .defined(BREAKING)
        lda     rounds
        cmp     #3
        bne     :+
        brk
        nop
:
    .endif
        dec     rounds
        bne     round
done:   bra     done

enter:
    .if BY = BY_VECTOR
        lda     ring,x
        sta     vector
        lda     ring_hi,x
        sta     vector+1
        jmp     (vector)
    .elseif BY = BY_TABLE
        lda     ring,x
        tax
        jmp     (table,x)
    .else
        ldy     ring,x
        lda     before+1,y
        pha
        lda     before,y
        pha
        rts
    .endif

post_any:
        lda     seed
        asl
        bcc     :+
        eor     #$1D
:       sta     seed
        and     #6
        beq     post_any
        sei
        put     posted_main
        cli
        rts

tick:   pha
        phx
        phy
        poke    INTRST, $02
        lda     #2
        put     posted_irq
        ply
        plx
        pla
        rti

job_1:  nop
        rts
job_2:  spend   31
        rts
job_3:  spend   61
        rts

table:  .word   0, job_1, job_2, job_3
before: .word   0, job_1 - 1, job_2 - 1, job_3 - 1
ring:   .res    SIZE, 0
ring_hi: .res   SIZE, 0
