; The textbook switcher for two threads, in plain 6502 and without the runtime: the baseline.

        .include "lynx.inc"
        .include "../worker.inc"
        .export _main

SECOND_TOP = $3F

        .zeropage
index:  .res    1
stacks: .res    2

        .bss
stale:  .res    2

        .code

.proc _main
        sei
        lda     #>second                ; the second thread's first frame
        sta     $0100 + SECOND_TOP
        lda     #<second
        sta     $0100 + SECOND_TOP - 1
        lda     #0
        sta     $0100 + SECOND_TOP - 2
        sta     index
        lda     #SECOND_TOP - 6
        sta     stacks + 1

        lda     #<switcher
        sta     INTVECTL
        lda     #>switcher
        sta     INTVECTH
        lda     #155                    ; 156 counts of 64 us: 100 Hz
        sta     TIM1BKUP
        sta     TIM1CNT
        lda     #$9E
        sta     TIM1CTLA
        cli
        worker  $11, stale, stale + 1
.endproc

.proc second
        worker  $22, stale + 1, stale
.endproc

.proc switcher                          ;  7 for the entry
        pha                             ; 10
        txa                             ; 12
        pha                             ; 15
        tya                             ; 17
        pha                             ; 20
        lda     #TIMER1_INTERRUPT       ; 22
        sta     INTRST                  ; 26
        ldy     index                   ; 29
        tsx                             ; 31
        stx     stacks,y                ; 35
        lda     index                   ; 38
        eor     #1                      ; 40
        sta     index                   ; 43
        tay                             ; 45
        ldx     stacks,y                ; 49
        txs                             ; 51
        pla                             ; 55
        tay                             ; 57
        pla                             ; 61
        tax                             ; 63
        pla                             ; 67
        cli                             ; 69
        rti                             ; 75
.endproc
