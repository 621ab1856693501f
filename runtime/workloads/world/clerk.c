/* A background thread for slow errands, which come as messages. */
#include "world.h"

#include <qp_saves.h>

#define SAVE 0 /* any other message is a set's id */

byte clerk_checked;

static const unsigned checksums[LANDS * SETS_PER_LAND] = {
    ASSET_MEADOWS_CHECKSUM, ASSET_DUNES_CHECKSUM,  ASSET_GLACIER_CHECKSUM, ASSET_JUNGLE_CHECKSUM,
    ASSET_EMBERS_CHECKSUM,  ASSET_AUTUMN_CHECKSUM, ASSET_HARBOUR_CHECKSUM, ASSET_CRYSTAL_CHECKSUM,
};

static unsigned record; /* a copy that holds still during a save */
static qp_save save = {QP_93C46, 0, 16, &record, sizeof record};

QP_MESSAGES(errands, 4);

static void check_set(byte id) {
    const void *tiles = qp_asset_wait(id);
    check(tiles != 0, "a set of tiles did not load");
    check(qp_checksum(tiles, SET_BYTES) == checksums[id - ASSET_MEADOWS], "a tile is wrong");
    clerk_checked = id;
}

static void clerk(void) {
    unsigned errand;
    for (;;) {
        qp_receive(errands, &errand);
        if (errand != SAVE) {
            check_set(errand);
            continue;
        }
        qp_critical_enter();
        record = best_score;
        qp_critical_leave();
        qp_save_data(&save); /* on a cart with no EEPROM the record lasts until power-off */
    }
}

QP_C_THREAD(thread, THREAD_CLERK, clerk, QP_BACKGROUND, 56, 32);

QP_OVERLAY_BEGIN(SETUP)

void clerk_start(void) {
    if (qp_restore_data(&save) == QP_OK)
        best_score = record;
    check(qp_c_thread_start(&thread) == QP_OK, "no clerk");
}

QP_OVERLAY_END()

void __fastcall__ clerk_check(byte set) { qp_send(errands, set); }

void clerk_save(void) { qp_send(errands, SAVE); }
