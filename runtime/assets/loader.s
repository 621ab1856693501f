; The loader thread. It serves requests in order, evicts to make room, and never moves a block.

        .include "cache.inc"
        .include "qp_marks.inc"
        .import popa, qp_shield_enter, qp_shield_leave
        .export _qp_loader_start

        .data
thread: qp_thread 0, loader, 0, QP_LOADER_STACK

        .bss
qp_loader_started: .res 1
qp_loader_waiters: .res 1
qp_loader_done:    .tag QpSemaphore     ; signalled for each waiter when a load ends

        .code

_qp_loader_start:
        pha
        jsr     popa
        tay
        pla

; Starts the loader as thread Y, of class A. Fails with QP_EXISTS if it runs already, or as
; qp_thread_start does. Stack: 10.
.proc qp_loader_start
        jsr     qp_critical_enter
        sty     thread + QpThread::number
        sta     thread + QpThread::class
        lda     #QP_EXISTS
        ldx     qp_loader_started
        bne     done
        lda     #<thread
        ldx     #>thread
        jsr     qp_thread_start
        bne     done
        inc     qp_loader_started
done:   jmp     qp_cache_finish
.endproc

.proc loader
        lda     #<qp_cache_requests
        ldx     #>qp_cache_requests
        jsr     qp_wait
        jsr     load

        jsr     qp_critical_enter
        ldx     qp_cache_first
ready:  sta     slot_status,x
        lda     slot_behind,x
        sta     qp_cache_first
        jsr     qp_cache_fix
wake:   lda     qp_loader_waiters
        beq     done
        dec     qp_loader_waiters
        lda     #<qp_loader_done
        ldx     #>qp_loader_done
        jsr     qp_signal
        bra     wake
done:   jsr     qp_critical_leave
        bra     loader
.endproc

; Loads the first in the queue. Returns a status.
.proc load
        ldx     qp_cache_first
        lda     slot_id,x
        ldx     #0
open:   jsr     qp_cart_open
        bcs     done
again:  jsr     qp_shield_enter
        jsr     place
        pha
        jsr     qp_shield_leave
        pla
        cmp     #QP_BUSY
        beq     again
        tax
        bne     refused
        jmp     qp_cart_fetch
refused:
        jmp     qp_cart_close
done:   rts
.endproc
        .export qp_loader_open = load::open     ; cache_wide.s finds the id from qp_cache_first

; Finds the open entry a place. Returns a status, which is QP_BUSY after evicting to try again.
.proc place
        lda     qp_cart_entry + entry::address + 1
        bne     place_fixed
        ldy     qp_heap_mode
        phy
        .assert QP_HEAP_STATIC = 0, error
        stz     qp_heap_mode
        lda     qp_cache_first
        clc
        adc     #<slot_data
        ldx     #>slot_data
        bcc     :+
        inx
:       jsr     qp_asset_claim
        ply
        sty     qp_heap_mode
        cmp     #QP_NO_MEMORY
        bne     done

        ldx     #0
next:   lda     slot_newer,x
        beq     full
        tax
        lda     slot_pins,x
        ora     slot_end+1,x
        bne     next
        lda     slot_data+1,x
        beq     next
        jsr     qp_cache_evict
        lda     #QP_BUSY
        rts
full:   lda     #QP_NO_MEMORY
done:   rts
.endproc

; Evicts whatever lies where the entry goes.
.proc place_fixed
end     =       qp_asset_pointer
        add16   end, qp_cart_entry + entry::address, qp_cart_entry + entry::size
        ldx     last_slot
each:   lda     slot_status,x
        bne     onward
        lda     qp_cart_entry + entry::address
        cmp     slot_end,x
        lda     qp_cart_entry + entry::address + 1
        sbc     slot_end+1,x
        bcs     onward
        lda     slot_data,x
        cmp     end
        lda     slot_data+1,x
        sbc     end+1
        bcs     onward
        lda     #QP_DENIED
        ldy     slot_pins,x
        bne     done
        jsr     qp_cache_evict
onward: dex
        dex
        bne     each

        ldx     qp_cache_first
        lda     end
        sta     slot_end,x
        lda     end+1
        sta     slot_end+1,x
        lda     qp_cart_entry + entry::address
        sta     slot_data,x
        lda     qp_cart_entry + entry::address + 1
        sta     slot_data+1,x
        lda     #QP_OK
done:   rts
.endproc

        qp_marks
        qp_mark QP_MARK_DISPATCH + QP_QUEUE_LOADER, loader::ready
        qp_marks_end
