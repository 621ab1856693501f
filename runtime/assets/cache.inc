; The cache. A slot is an even offset from 2 on. Slot 0 heads the ring that orders them by use.

        .include "assets.inc"

        .global _qp_cache_limits, _qp_cache_map, _qp_cache_data, _qp_cache_ends
        .global _qp_cache_tags, _qp_cache_counts, _qp_cache_links
last_slot   = _qp_cache_limits
last_id     = _qp_cache_limits + 1
slot_of     = _qp_cache_map - 1         ; by id, or 0
slot_data   = _qp_cache_data - 2        ; word: the owner of its block
slot_end    = _qp_cache_ends - 2        ; word: past an asset at a fixed address, else 0
slot_id     = _qp_cache_tags - 2        ; 0 if the slot is free
slot_status = _qp_cache_tags - 1        ; QP_OK, QP_BUSY, or why it failed, perhaps with ASK
slot_pins   = _qp_cache_counts - 2
slot_behind = _qp_cache_counts - 1      ; the next in the loader's queue
slot_older  = _qp_cache_links
slot_newer  = _qp_cache_links + 1

ASK = $80                               ; the next use asks the loader

        .global qp_cache_lookup, qp_cache_use, qp_cache_answer, qp_cache_evict, qp_cache_fix
        .global qp_cache_finish, qp_cache_await, qp_cache_requests, qp_cache_first
        .global qp_loader_started, qp_loader_waiters, qp_loader_done
