; The steps that a pass takes in either size of world, and the places where other modules join it.
; Y is the slot.

        .include "objects.inc"

        .global qp_pass_at_object       ; A and X = its flags
        .global qp_pass_only_moves, qp_pass_update, qp_pass_kill, qp_pass_onward
        .global qp_pass_timer, qp_pass_triggers ; X = reasons
        .global qp_pass_expired         ; the same, and A = how far past 0 the timer went
        .global qp_pass_to_draw         ; A = options
        .global qp_pass_placed          ; X = options, A = y on the screen

.macro accelerate whole, fraction, amount
        clc
        lda     (fraction),y
        adc     amount
        sta     (fraction),y
        lda     (whole),y
        adc     amount+1
        sta     (whole),y
.endmacro

.macro travel whole, fraction, speed, speed_fraction
        clc
        lda     (fraction),y
        adc     (speed_fraction),y
        sta     (fraction),y
        lda     (whole),y
        adc     (speed),y
        sta     (whole),y
.endmacro

.macro apply_gravity
        accelerate qp_object_vx, qp_object_vx_fraction, qp_gravity
        accelerate qp_object_vy, qp_object_vy_fraction, qp_gravity+2
.endmacro

; Steps the frame if the flags in X ask for it. Keeps X.
.macro animate
        .local  done
        .assert QP_OBJECT_LIVE | QP_OBJECT_ANIMATE = $C0, error
        cpx     #QP_OBJECT_LIVE | QP_OBJECT_ANIMATE
        bcc     done
        lda     (qp_object_type),y
        cmp     qp_objects_still_type
        beq     done
        jsr     qp_objects_animate
done:
.endmacro

; Clears the velocity if the flags in A ask for it. X must be 0. Keeps A.
.macro stop
        .local  done
        bit     #QP_OBJECT_STOP
        beq     done
        txa
        sta     (qp_object_vx),y
        sta     (qp_object_vx_fraction),y
        sta     (qp_object_vy),y
        sta     (qp_object_vy_fraction),y
        lda     (qp_object_flags),y
done:
.endmacro
