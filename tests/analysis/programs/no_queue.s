; Indirect jumps that are no queues. KIND chooses where the index comes from, BY how the jump is
; made, COUNT how many objects there are, and SEED what they do.
.include "guest.inc"

        .zeropage
object: .res    1
rounds: .res    1
seed:   .res    1
next:   .res    1
vector: .res    2
stack:  .res    8

        .code
        poke    seed, SEED
        poke    rounds, 20
        stz     next
round:  poke    object, COUNT - 1
step:   ldx     object
    .if KIND <= 1               ; state machines, whose states are set at every step or only at some
        lda     states,x
    .elseif KIND = 2            ; a switch table
        jsr     any
    .elseif KIND = 3            ; a bytecode loop
        inc     next
        ldx     next
        lda     $0200,x
        and     #6
    .elseif KIND = 4            ; a data stack, as in Forth
        jsr     any
        tax
        jsr     any
        sta     stack,x
        lda     stack,x
    .else                       ; a mailbox
        ldx     #0
        lda     states,x
        stz     object
    .endif
        jsr     enter
        dec     object
        bpl     step
        dec     rounds
        bne     round
        halt

enter:  tax
    .if BY = 0
        jmp     (table,x)
    .elseif BY = 1
        lda     before+1,x
        pha
        lda     before,x
        pha
        rts
    .else
        lda     table,x
        sta     patch+1
        lda     table+1,x
        sta     patch+2
patch:  jmp     $0000
    .endif

job_1:  jmp     change
job_2:  jmp     change
job_3:  jmp     change

change:
    .if KIND = 1
        jsr     any
        beq     :+
        rts
:
    .endif
        jsr     any
        ldx     object
        sta     states,x
        rts

; Returns 0, 2, 4 or 6.
any:    lda     seed
        asl
        bcc     :+
        eor     #$1D
:       sta     seed
        and     #6
        rts

table:  .word   job_1, job_2, job_3, job_1
before: .word   job_1 - 1, job_2 - 1, job_3 - 1, job_1 - 1
states: .repeat COUNT, i
        .byte   i * 2 & 6
        .endrepeat
