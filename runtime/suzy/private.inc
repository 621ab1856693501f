        .include "../threads/private.inc"
        .include "qp_suzy.inc"

SPRITES_BUSY = $01                      ; in SPRSYS

; Calls or jumps to qp_lock or qp_unlock, for Suzy.
.macro suzy instruction, routine
        lda     #<qp_suzy_lock
        ldx     #>qp_suzy_lock
        instruction routine
.endmacro
