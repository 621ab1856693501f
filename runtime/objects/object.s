; Changing one object of the selected table. Y is its slot, and is kept. Each export fails with
; QP_NOT_FOUND unless the object is live. Stack: 5.

        .include "objects.inc"

        .code

; Returns to its caller's caller with QP_NOT_FOUND unless slot Y is live. Keeps A and X.
.proc qp_objects_check_slot
        cpy     qp_objects_capacity
        bcs     none
        pha
        lda     (qp_object_flags),y
        bpl     dead
        pla
        rts
dead:   pla
none:   pla
        pla
        jmp     qp_heap_not_found
.endproc

; Cycles: 85.
qp_object_delete:
        jsr     qp_objects_check_slot
qp_objects_erase:
        lda     #0
        sta     (qp_object_flags),y
        sta     (qp_object_options),y
        bra     off_lane

; Sets the timer to A, which each pass lowers by X; it expires at or below 0. X = 0 stops it.
; Cycles: 125.
qp_object_set_timer:
        jsr     qp_objects_check_slot
qp_objects_store_timer:
        eor     #$FF
        inc     a
        bne     :+
        dec     a               ; a stored 0 means "expired", so a time of 0 counts as 1
:       sta     (qp_object_timer),y
        txa
        sta     (qp_object_decrement),y

qp_objects_choose_lane:
        lda     (qp_object_flags),y
        eor     #QP_OBJECT_LIVE | QP_OBJECT_MOVE
        ora     (qp_object_triggers),y
        bne     off_lane
        lda     (qp_object_timer),y
        beq     off_lane
        lda     (qp_object_decrement),y
        .assert OFF_LANE = <-1, error
        dec     a
        bra     :+
off_lane:
        lda     #OFF_LANE
:       sta     (qp_object_lane),y
        lda     #QP_OK
        tax
        clc
        rts
