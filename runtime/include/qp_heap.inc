; The compacting heap. qprof-memory(3) is the reference; each routine's source gives its cycles.
;
; A block is reached through its owner, a pointer outside the heap that only the heap writes.
; Routines return with carry clear, or with carry set and a status in A. They clobber A, X, Y and
; the heap's own zero page, but keep qp_heap_owner. No interrupt handler may call them.

.ifndef QP_HEAP_INC
QP_HEAP_INC = 1

        .include "qp.inc"

QP_HEAP_STATIC = 0              ; compacts only on request; the mode after qp_heap_init
QP_HEAP_MESSY  = 1              ; ... and when a claim does not fit
QP_HEAP_TIDY   = 2              ; ... and on every release

QP_BLOCK_FIXED     = $01        ; never moved
QP_BLOCK_INTERRUPT = $02        ; moved with interrupts masked
QP_BLOCK_FLAGS     = -2         ; from the data of a qp_heap_claim_as block: its flags, writable

QP_HEAP_STEP_MIN = 4000         ; the fewest cycles that qp_heap_tidy_step accepts

.struct qp_block
        owner   .addr           ; 0 for none, which fixes the block
        size    .word
        flags   .byte
        align   .byte           ; the alignment less one: 0, 1, 3 ... 255
        name    .byte 9         ; up to 8 characters and a 0
        data    .addr           ; a result
        number  .word           ; a result: how many live blocks lie below it
.endstruct

        .globalzp qp_heap_owner ; word: the address of the owner
        .globalzp qp_heap_size  ; word

        .global qp_heap_init            ; AX = area, qp_heap_size = its bytes
        .global qp_heap_done            ; releases every block and the area
        .global qp_heap_set_mode        ; A = QP_HEAP_ mode
        .global qp_heap_claim           ; qp_heap_owner, qp_heap_size
        .global qp_heap_claim_as        ; AX = qp_block; sets its data
        .global qp_heap_release         ; qp_heap_owner, which is trusted
        .global qp_heap_release_checked ; qp_heap_owner; refuses a copy of an owner
        .global qp_heap_resize          ; qp_heap_owner, qp_heap_size
        .global qp_heap_tidy
        .global qp_heap_tidy_step       ; AX = cycles; QP_BUSY until a round is complete
        .global qp_heap_space           ; returns AX = free bytes, holes included
        .global qp_heap_describe        ; AX = qp_block, with data set; fills in the rest
        .global qp_heap_describe_number ; ... with number set
        .global qp_heap_describe_name   ; ... with name set
        .global qp_heap_check           ; AX = qp_block, filled in for QP_DAMAGED

; Loads qp_heap_owner and, if given, qp_heap_size with constants. Clobbers A.
.macro qp_heap_for owner, size
        lda     #<(owner)
        sta     qp_heap_owner
        lda     #>(owner)
        sta     qp_heap_owner+1
    .ifnblank size
        lda     #<(size)
        sta     qp_heap_size
        lda     #>(size)
        sta     qp_heap_size+1
    .endif
.endmacro

.endif
