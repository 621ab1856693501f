/* Lets the calls of qp_assets.h take any id, up to 4,095. For a game with more than 255 assets,
 * asset_ids.h includes this, and QP_WIDE_IDS brings it to the files that do without that. */
#ifndef QP_WIDE_IDS_H
#define QP_WIDE_IDS_H

#include "qp_assets.h"

qp_status __fastcall__ qp_load_at_wide(unsigned id, void *address);
qp_status __fastcall__ qp_load_block_wide(unsigned id, void *owner);
void *__fastcall__ qp_asset_resolve_wide(unsigned id);
void *__fastcall__ qp_asset_wait_wide(unsigned id);
qp_status __fastcall__ qp_asset_status_wide(unsigned id);
qp_status __fastcall__ qp_asset_pin_wide(unsigned id);
qp_status __fastcall__ qp_asset_unpin_wide(unsigned id);

#define qp_load_at qp_load_at_wide
#define qp_load_block qp_load_block_wide
#define qp_asset_resolve qp_asset_resolve_wide
#define qp_asset_wait qp_asset_wait_wide
#define qp_asset_status qp_asset_status_wide
#define qp_asset_pin qp_asset_pin_wide
#define qp_asset_unpin qp_asset_unpin_wide

#undef QP_CACHE
#define QP_CACHE(slots, last_id)                                                                   \
    const unsigned qp_cache_last_wide = last_id;                                                   \
    unsigned char qp_cache_hints[last_id], qp_cache_wide_ids[2 * (slots)];                         \
    QP_CACHE_SLOTS(slots, 1)

#endif
