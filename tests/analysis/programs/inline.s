; Two threads with no call open, which swap stacks in line and go on by a direct jump. With no
; jump into a switcher, a switch starts with its TXS.
        .include "guest.inc"
        .zeropage
mine:   .res    1
other:  .res    1
rounds: .res    1
        .code
        rts_frame $7F, second, other
        poke    rounds, 10
        tsx
        stx     mine
        ldx     other
        txs
        rts

first:  spend   101
        dec     rounds
        beq     done
        tsx
        stx     mine
        ldx     other
        txs
        jmp     second
done:   halt

second: spend   51
        tsx                     ; 2
        stx     other           ; 3
        ldx     mine            ; 3
        txs                     ; 2
        jmp     first           ; 3
