; The cache, for a game with more than 255 assets.
;
; To cache.s every asset then has id 1, and each slot's true id is kept here. A hint is the slot
; that an id last had, which may since have gone to another.

        .include "cache.inc"
        .import _qp_cache_last_wide, _qp_cache_hints, _qp_cache_wide_ids
        .import qp_cache_absent, qp_cache_allot, qp_loader_open
        .export _qp_asset_resolve_wide, _qp_asset_wait_wide
        .export _qp_asset_status_wide := qp_asset_status_wide
        .export _qp_asset_pin_wide := qp_asset_pin_wide
        .export _qp_asset_unpin_wide := qp_asset_unpin_wide
        .constructor qp_cache_widen

STAND_IN = 1

slot_wide_id = _qp_cache_wide_ids - 2   ; word
hint         = qp_asset_pointer

        .bss
id:     .res 2                  ; the high byte is 0 between calls, as those that take a byte need

        .segment "ONCE"

.proc qp_cache_widen
        divert  qp_cache_lookup, JMP_OPCODE, lookup
        divert  qp_cache_absent, JSR_OPCODE, allot
        divert  qp_loader_open, JSR_OPCODE, open
        rts
.endproc

        .code

.macro with_high_byte routine
        jsr     qp_critical_enter
        stx     id+1
        jsr     routine
.endmacro

; Each is as the routine that it calls, for id AX. Cycles: 200 more. Stack: 4 more.
qp_asset_resolve_wide:
        with_high_byte qp_asset_resolve
leave:  stz     id+1
        jmp     qp_critical_leave
qp_asset_status_wide:
        with_high_byte qp_asset_status
        bra     leave
qp_asset_pin_wide:
        with_high_byte qp_asset_pin
        bra     leave
qp_asset_unpin_wide:
        with_high_byte qp_asset_unpin
        bra     leave
qp_asset_wait_wide:
        with_high_byte qp_asset_pin
        stz     id+1
        jmp     qp_cache_await

_qp_asset_wait_wide:
        jsr     qp_asset_wait_wide
        bra     data_or_null
_qp_asset_resolve_wide:
        jsr     qp_asset_resolve_wide
data_or_null:
        bcc     :+
        txa
:       rts

; In place of qp_cache_lookup.
.proc lookup
        sta     id
        ora     id+1
        beq     missing
        compare16 _qp_cache_last_wide, id
        bcc     missing
        jsr     point_at_hint
        lda     (hint)
        beq     absent
        tax
        lda     slot_id,x
        beq     absent
        lda     slot_wide_id,x
        cmp     id
        bne     absent
        lda     slot_wide_id+1,x
        cmp     id+1
        beq     found
absent: ldx     #0
found:  ldy     #STAND_IN
        txa
        clc
        rts
missing:
        lda     #QP_NOT_FOUND
        sec
        rts
.endproc

.proc allot
        jsr     qp_cache_allot
        bcs     done
        lda     id
        sta     slot_wide_id,x
        lda     id+1
        sta     slot_wide_id+1,x
        jsr     point_at_hint
        txa
        sta     (hint)
done:   rts
.endproc

; Keeps X, and clears the carry.
.proc point_at_hint
        clc
        lda     id
        adc     #<(_qp_cache_hints - 1)
        sta     hint
        lda     id+1
        adc     #>(_qp_cache_hints - 1)
        sta     hint+1
        rts
.endproc

; Opens the entry of the first in the loader's queue.
.proc open
        ldy     qp_cache_first
        lda     slot_wide_id,y
        ldx     slot_wide_id+1,y
        jmp     qp_cart_open
.endproc
