; Claiming and wiping tables.

        .include "objects.inc"
        .export _qp_table_claim := qp_table_claim
        .export _qp_table_wipe := qp_table_wipe

qp_this_table = qp_objects_table

        .bss
request: .tag qp_block

        .code

; Sets qp_heap_size for the table at qp_objects_table with capacity A. Fails with QP_INVALID or
; QP_NO_MEMORY.
.proc qp_objects_block_size
        sta     qp_objects_slot
        tax
        beq     invalid
        stz     qp_heap_size+1
        lda     #1
        sta     qp_heap_size
        ldx     #OWN_COLUMNS
        ldy     #qp_table::support
        lda     (qp_this_table),y
        bpl     :+
        lda     #COLLIDE_SLOTS
        cmp     qp_objects_slot
        bcc     invalid
:       jsr     add_columns
        ldy     #qp_table::extra
        lda     (qp_this_table),y
        tax
        beq     done
add_columns:
        clc
        lda     qp_heap_size
        adc     qp_objects_slot
        sta     qp_heap_size
        bcc     :+
        inc     qp_heap_size+1
        beq     too_large
:       dex
        bne     add_columns
done:   clc
        rts
too_large:
        jmp     qp_heap_no_memory
invalid:
        jmp     qp_heap_invalid
.endproc

; Claims the block of the table at AX, empty, and selects it. The block is aligned to the largest
; power of two in the capacity, which keeps columns from crossing pages. Fails with QP_EXISTS if it
; is claimed already, QP_INVALID, or as qp_heap_claim_as does.
; Cycles: those of qp_heap_claim_as, 1,200, and 36 a slot. Stack: 14; 18 when the heap compacts.
.proc qp_table_claim
        sta     qp_this_table
        stx     qp_this_table+1
        sta     request + qp_block::owner
        stx     request + qp_block::owner + 1
        ldy     #qp_table::data + 1
        lda     (qp_this_table),y
        beq     :+
        lda     #QP_EXISTS
        jmp     qp_heap_fail
:       ldy     #qp_table::capacity
        lda     (qp_this_table),y
        dec     a
        ora     (qp_this_table),y
        eor     (qp_this_table),y
        sta     request + qp_block::align
        lda     (qp_this_table),y
        jsr     qp_objects_block_size
        bcs     done
        copy16  request + qp_block::size, qp_heap_size
        ldy     #qp_table::name + 8
:       lda     (qp_this_table),y
        sta     request + qp_block::name - qp_table::name,y
        dey
        cpy     #qp_table::name
        bcs     :-
        lda     #<request
        ldx     #>request
        jsr     qp_heap_claim_as
        bcs     done
        lda     #<qp_objects_follow
        ldx     #>qp_objects_follow
        point   qp_heap_moved
        lda     #0
        ldy     #qp_table::passes
        sta     (qp_this_table),y
        lda     qp_this_table
        ldx     qp_this_table+1
        bra     qp_table_wipe
done:   rts
.endproc

; Deletes every object of the table at AX. Cycles: those of selecting, 70, and 36 a slot. Stack: 4.
.proc qp_table_wipe
        jsr     qp_table_select
        bcs     qp_table_claim::done
        lda     #1
        ldy     #qp_table::widest
        sta     (qp_objects_selected),y
        ldy     #qp_table::tallest
        sta     (qp_objects_selected),y
        ldy     #0
.endproc
        .assert * = qp_objects_clear_from, error

; Empties the selected table's slots from Y on, and closes its lane.
.proc qp_objects_clear_from
again:  lda     #OFF_LANE
        sta     (qp_object_lane),y
        cpy     qp_objects_capacity
        beq     done
        lda     #0
        sta     (qp_object_flags),y
        sta     (qp_object_options),y
        iny
        bra     again
done:   jmp     qp_heap_ok
.endproc
