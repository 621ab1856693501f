; The cache's slots, in the order of their use. All but the public routines run in a critical
; section, and keep X = the slot.

        .include "cache.inc"
        .include "qp_marks.inc"
        .export _qp_asset_resolve, _qp_asset_pin := qp_asset_pin, _qp_asset_unpin := qp_asset_unpin
        .constructor qp_cache_init

RTS_OPCODE = $60

        .bss
qp_cache_requests: .tag QpSemaphore
qp_cache_first:    .res 1       ; of the loader's queue, or 0
last_queued:       .res 1

        .segment "ONCE"

.proc qp_cache_init
        ldx     last_slot
:       jsr     link_as_oldest
        dex
        dex
        bne     :-
        rts
.endproc

        .code

; Returns AX = the data of asset A. On a miss it asks the loader and fails with QP_BUSY. Fails with
; QP_NOT_FOUND, with QP_FULL if no slot can be had, or, once, with what made the last load fail.
; Cycles: 230 for a hit; 500 for a miss that finds a free slot. Stack: 6; 12 on a miss.
.proc qp_asset_resolve
        jsr     qp_critical_enter
        jsr     qp_cache_use
        bcs     qp_cache_finish
.endproc

; Leaves the critical section, and returns as qp_asset_resolve does.
.proc qp_cache_answer
        lda     slot_status,x
        bne     absent
        ldy     slot_data+1,x
        lda     slot_data,x
        phy
        plx
        clc
        jmp     qp_critical_leave
absent: and     #<~ASK
        cmp     #QP_BUSY
        beq     qp_cache_finish
        pha
        ora     #ASK
        sta     slot_status,x
        pla
.endproc

; Leaves the critical section, and returns status A.
.proc qp_cache_finish
        ldx     #0
        cmp     #QP_OK + 1
        jmp     qp_critical_leave
.endproc

.proc _qp_asset_resolve
        jsr     qp_asset_resolve
        bcc     :+
        txa
:       rts
.endproc

; Pins asset A, and asks for it if need be. Fails with QP_NOT_FOUND, or with QP_FULL if no slot can
; be had or it has 255 pins. Cycles: 300 for a hit. Stack: 6; 12 on a miss.
.proc qp_asset_pin
        jsr     qp_critical_enter
        jsr     qp_cache_use
        bcs     qp_cache_finish
        lda     #QP_FULL
        ldy     slot_pins,x
        iny
        beq     qp_cache_finish
        inc     slot_pins,x
fix:    jsr     qp_cache_fix
        lda     #QP_OK
        bra     qp_cache_finish
.endproc

; Takes one pin from asset A. Fails with QP_INVALID if it has none. Cycles: 180. Stack: 4.
.proc qp_asset_unpin
        jsr     qp_critical_enter
        jsr     qp_cache_lookup
        bcs     qp_cache_finish
        beq     invalid
        lda     slot_pins,x
        beq     invalid
        dec     slot_pins,x
        bra     qp_asset_pin::fix
invalid:
        lda     #QP_INVALID
        bra     qp_cache_finish
.endproc

; Returns Y = id A and X = its slot, with Z set if it has none. Fails with QP_NOT_FOUND.
.proc qp_cache_lookup
        tay
        dec     a
        cmp     last_id
        lda     #QP_NOT_FOUND
        bcs     :+
        ldx     slot_of,y
:       rts
.endproc

; Finds or makes the slot of id A, marks it as the newest, and asks the loader if need be.
.proc qp_cache_use
        jsr     qp_cache_lookup
        bcs     done
        bne     found
absent: jsr     allot
        bcs     done
found:  jsr     unlink
        ldy     slot_older
        jsr     link_after
        lda     slot_status,x
        bmi     request
        ora     slot_data+1,x   ; 0 after qp_heap_done
        beq     request
        clc
done:   rts
.endproc

.proc request
        lda     #QP_BUSY
posted: sta     slot_status,x
        stz     slot_behind,x
        txa
        ldy     qp_cache_first
        beq     only
        ldy     last_queued
        sta     slot_behind,y
        bra     queued
only:   sta     qp_cache_first
queued: sta     last_queued
        pha
        lda     #<qp_cache_requests
        ldx     #>qp_cache_requests
        jsr     qp_signal
        plx
        clc
        rts
.endproc

; Gives id Y the oldest slot that is neither pinned nor waiting for the loader.
.proc allot
        ldx     #0
next:   lda     slot_newer,x
        beq     full
        tax
        lda     slot_pins,x
        bne     next
        lda     slot_status,x
        cmp     #QP_BUSY
        beq     next
        phy
        jsr     qp_cache_evict
        ply
        txa
        sta     slot_of,y
        tya
        sta     slot_id,x
        clc
        rts
full:   lda     #QP_FULL
        sec
        rts
.endproc

; Frees the slot. Whatever the heap's mode, no other block moves.
.proc qp_cache_evict
        ldy     slot_id,x
        beq     unused
        lda     #0
        sta     slot_of,y
        stz     slot_id,x
        lda     slot_end+1,x
        bne     unused
        lda     qp_heap_released
        pha
        lda     #RTS_OPCODE
        sta     qp_heap_released
        txa
        pha
        clc
        adc     #<slot_data
        sta     qp_heap_owner
        lda     #>slot_data
        adc     #0
        sta     qp_heap_owner+1
        jsr     qp_heap_release
        plx
        pla
        sta     qp_heap_released
unused: stz     slot_data+1,x
        stz     slot_end+1,x
        stz     slot_status,x
        jsr     unlink
.endproc

link_as_oldest:
        ldy     #0

; Makes the slot the next newer than Y.
.proc link_after
        tya
        sta     slot_older,x
        lda     slot_newer,y
        sta     slot_newer,x
        txa
        sta     slot_newer,y
        ldy     slot_newer,x
        sta     slot_older,y
        rts
.endproc

.proc unlink
        ldy     slot_older,x
        lda     slot_newer,x
        sta     slot_newer,y
        tay
        lda     slot_older,x
        sta     slot_older,y
        rts
.endproc

; A loaded block may move only while it has no pins.
.proc qp_cache_fix
        lda     slot_status,x
        ora     slot_end+1,x
        bne     done
        lda     slot_data+1,x
        beq     done
        sta     qp_asset_pointer+1
        lda     slot_data,x
        sta     qp_asset_pointer
        lda     slot_pins,x
        beq     :+
        lda     #QP_BLOCK_FIXED
:       jmp     qp_asset_set_flags
done:   rts
.endproc

; For cache_wide.s.
        .export qp_cache_absent = qp_cache_use::absent, qp_cache_allot = allot

        qp_marks
        qp_mark QP_MARK_POST + QP_QUEUE_LOADER, request::posted
        qp_marks_end
