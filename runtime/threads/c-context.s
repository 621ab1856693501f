; C threads. Each has its own values of cc65's zero page and of jmpvec.
;
; The owner's values stay in place while assembly threads run. One more set, the cache, lives in the
; immediate operands of the code that swaps the two. The other two sets are parked in memory.

        .include "fast.inc"
        .import jmpvec
        .export qp_c_tick

CELLS = zpspace + 2

; Exchanges a byte with its cached value, and adds that value's place to `offsets`.
.macro swap_cell cell
        .local  load
load:   ldx     #0
        lda     cell
        sta     load + 1
        stx     cell
        .pushseg
        .rodata
        .byte   load - qp_c_swap
        .popseg
.endmacro

        .rodata
offsets:

        .bss
parked: .res    2 * CELLS
spare:  .res    1

        .data
qp_c_owner:  .byte 1
qp_c_cached: .byte 2
places = * - 1                          ; by thread that is neither: where in `parked`
        .byte   0, 0, 0, CELLS

; For qp_fast_c_pair, here so that it needs no jump.
qp_c_tick:
        sole_tick

; Clobbers A and X.
qp_c_swap:
        swap_cell jmpvec + 1
        swap_cell jmpvec + 2
    .repeat zpsavespace - 2, i
        swap_cell {<(sreg + i)}
    .endrepeat

; Only what a C function keeps for its caller.
qp_c_swap_short:
    .repeat regbanksize, i
        swap_cell {<(regbank + i)}
    .endrepeat
sp_low: swap_cell {<qp_c_sp}
sp_high: swap_cell {<(qp_c_sp + 1)}
qp_c_swap_exit:
        jmp     qp_resume_hook

        .code

; Starts the C thread that AX describes. Returns a status. Clobbers A, X and Y.
.proc qp_c_thread_start
        enter_with_object
        jsr     qp_thread_prepare
        beq     :+
        jmp     qp_fail
:       patch   qp_c_hook, qp_c_switch
        lda     #C_SWAP
        sta     qp_uses_c,x
        ldy     #QpThread::c_stack + 1
        lda     (qp_object),y
        pha
        dey
        lda     (qp_object),y
        cpx     qp_c_owner              ; an earlier thread of this number may still be the owner
        beq     owner
        pha
        txa
        tay
        jsr     fetch
        pla
        sta     sp_low + 1
        pla
        sta     sp_high + 1
        ldx     qp_c_cached
        lda     #C_SWAP
        sta     qp_needs,x
        jmp     qp_thread_launch

owner:  sta     qp_c_sp
        pla
        sta     qp_c_sp + 1
        jmp     qp_thread_launch
.endproc

; Makes thread Y the owner, on its way to being resumed.
.proc qp_c_switch
        cpy     qp_c_cached
        beq     :+
        ldx     qp_saved_s,y            ; the thread just left may have no stack to spare
        txs
        jsr     fetch
        ldy     qp_c_cached
:       lda     qp_needs,y
        and     #FULL_FRAME
        sta     qp_needs,y
        ldx     qp_c_owner
        stx     qp_c_cached
        sty     qp_c_owner
        lda     qp_uses_c,x
        ora     qp_needs,x
        sta     qp_needs,x
        jmp     qp_c_swap
.endproc

; Brings thread Y's values into the cache. Clobbers A, X, Y and qp_object.
.proc fetch
        ldx     qp_c_cached
        cpy     qp_c_cached
        beq     done
        sty     qp_c_cached
        lda     places,y
        sta     places,x
        clc
        adc     #<parked
        sta     qp_object
        lda     #>parked
        adc     #0
        sta     qp_object + 1
        ldy     #CELLS - 1
cell:   ldx     offsets,y
        lda     qp_c_swap + 1,x
        sta     spare
        lda     (qp_object),y
        sta     qp_c_swap + 1,x
        lda     spare
        sta     (qp_object),y
        dey
        bpl     cell
done:   rts
.endproc
