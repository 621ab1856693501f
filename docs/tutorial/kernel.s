; Two threads on a breadboard computer. Timer 1 of its 6522 preempts them 1,000 times a second.
T1_LOW  = $6004
T1_HIGH = $6005
ACR     = $600B
IER     = $600E
PERIOD  = 1000

.zeropage
other:  .res 1                  ; the stack pointer of the thread that is not running
ups:    .res 1
downs:  .res 1

.code
.proc reset
        ldx #$7F                ; the second thread's stack, as if it had been interrupted
        txs
        lda #>count_down
        pha
        lda #<count_down
        pha
        lda #0
        pha                     ; its flags, A, X and Y
        pha
        pha
        pha
        tsx
        stx other
        ldx #$FF
        txs
        lda #$40                ; timer 1 repeats
        sta ACR
        lda #$C0                ; and interrupts
        sta IER
        lda #<(PERIOD - 2)
        sta T1_LOW
        lda #>(PERIOD - 2)
        sta T1_HIGH
        cli
:       inc ups
        bra :-
.endproc

.proc count_down
        dec downs
        bra count_down
.endproc

.proc tick                      ; 7 cycles to get here
        pha                     ; 3
        phx                     ; 3
        phy                     ; 3
        bit T1_LOW              ; 4, and clears the flag
        tsx                     ; 2
        lda other               ; 3
        stx other               ; 3
        tax                     ; 2
        txs                     ; 2
        ply                     ; 4
        plx                     ; 4
        pla                     ; 4
        rti                     ; 6
.endproc

.segment "VECTORS"
        .addr reset, reset, tick
