; Button events. qprof-jobs(3) is the reference.

.ifndef QP_CONTROLS_INC
QP_CONTROLS_INC = 1

        .include "qp_queue.inc"

        .global qp_controls_use, qp_controls_scan, qp_controls_sample
        .global qp_buttons      ; a word: the buttons held, as the events so far tell it

; A dispatch table has a press job and a release job (or 0) for each button, in this order.
QP_BUTTON_A       = $001
QP_BUTTON_B       = $002
QP_BUTTON_OPTION2 = $004
QP_BUTTON_OPTION1 = $008
QP_BUTTON_RIGHT   = $010
QP_BUTTON_LEFT    = $020
QP_BUTTON_DOWN    = $040
QP_BUTTON_UP      = $080
QP_BUTTON_PAUSE   = $100

.endif
