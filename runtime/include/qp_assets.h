/* Loading from the cart, and the asset cache. qprof-assets(3) is the reference.
 *
 * An id is the number of an entry in the cart's directory. For the assets of a profile, qprof
 * writes their constants to asset_ids.h. Any thread may call these, but no interrupt handler. */
#ifndef QP_ASSETS_H
#define QP_ASSETS_H

#include "qp_heap.h"
#include "qp_suzy.h"

qp_status __fastcall__ qp_load(unsigned id); /* to the address in its entry */
qp_status __fastcall__ qp_load_at(unsigned char id, void *address);
qp_status __fastcall__ qp_load_block(unsigned char id, void *owner); /* claims it on the heap */
unsigned __fastcall__ qp_load_size(unsigned id); /* its bytes once loaded, or QP_NO_SIZE */
#define QP_NO_SIZE 0xFFFFU

/* Code that moves the cart without qp_cart_lock says so with this, each time. */
#define QP_CART_MOVED() (FileBlockByte[1] = 0x80)
extern unsigned char FileBlockByte[2];
#pragma zpsym("FileBlockByte")

/* Makes room to keep 1 to 127 assets at a time, with ids up to `last_id`. Use it once. */
#define QP_CACHE(slots, last_id) QP_CACHE_SLOTS(slots, last_id)
#define QP_CACHE_SLOTS(slots, last_id)                                                             \
    const unsigned char qp_cache_limits[2 * QP_BELOW(slots, 128)] = {2 * (slots), last_id};        \
    unsigned char qp_cache_map[last_id], qp_cache_data[2 * (slots)], qp_cache_ends[2 * (slots)],   \
        qp_cache_tags[2 * (slots)], qp_cache_counts[2 * (slots)], qp_cache_links[2 * (slots) + 2]

qp_status __fastcall__ qp_loader_start(unsigned char thread, unsigned char class);

/* Both return NULL on failure, and the first also on a miss. qp_asset_status() tells which. */
void *__fastcall__ qp_asset_resolve(unsigned char id);
void *__fastcall__ qp_asset_wait(unsigned char id);
qp_status __fastcall__ qp_asset_status(unsigned char id);

/* A pinned asset is neither evicted nor moved. Pinning asks for it if need be. Pins nest. */
qp_status __fastcall__ qp_asset_pin(unsigned char id);
qp_status __fastcall__ qp_asset_unpin(unsigned char id);

/* Between these, at file scope, code and constant arrays go to the overlay. */
/* clang-format off */
#define QP_OVERLAY_BEGIN(overlay) \
    QP_SEGMENT(code-name, overlay) QP_SEGMENT(rodata-name, overlay##_DATA)
#define QP_OVERLAY_END() QP_PRAGMA(code-name(pop)) QP_PRAGMA(rodata-name(pop))
/* clang-format on */
#define QP_SEGMENT(kind, segment) QP_PRAGMA(kind(push, #segment))
#define QP_PRAGMA(text) _Pragma(#text)

/* The sprite data of a frame of a loaded sheet. */
#define QP_FRAME(sheet, frame) ((unsigned char *)(sheet) + ((const unsigned *)(sheet))[frame])

/* As in ASSET_NAME_CHECKSUM. For one thread at a time. */
unsigned __fastcall__ qp_checksum(const void *data, unsigned size);

#ifdef QP_WIDE_IDS
#include "qp_wide_ids.h"
#endif

#endif
