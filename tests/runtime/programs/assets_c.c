/* Uses assets and saves from C. The exit code is the line of the first check that fails. */
#include <asset_ids.h>
#include <qp_assets.h>
#include <qp_saves.h>
#include <string.h>

#define CHECK(holds) ((holds) ? 0 : (QP_DEBUG_EXIT = __LINE__))

QP_CACHE(3, QP_LAST_ASSET);

static char heap[2000], buffer[ASSET_TEXT_SIZE];
static char *block;
static qp_table rocks = QP_TABLE("rocks", 4, 0, 0);
static qp_save words = {QP_93C46, 0, 32, "saved", 6}, objects = {QP_93C46, 32, 96, &rocks};

QP_OVERLAY_BEGIN(EXTRA)

static unsigned char prime(unsigned char n) {
    static const unsigned char primes[] = {2, 3, 5, 7};
    return primes[n];
}

QP_OVERLAY_END()

static void load(void) {
    CHECK(qp_load_size(ASSET_TEXT) == ASSET_TEXT_SIZE);
    CHECK(qp_load_size(QP_LAST_ASSET + 1) == QP_NO_SIZE);
    CHECK(qp_load_at(ASSET_TEXT, buffer) == QP_OK);
    CHECK(qp_checksum(buffer, sizeof buffer) == ASSET_TEXT_CHECKSUM);
    QP_CART_MOVED();
    CHECK(qp_load_block(ASSET_TEXT, &block) == QP_OK);
    CHECK(memcmp(block, buffer, sizeof buffer) == 0);
    CHECK(qp_load(ASSET_TEXT) == QP_INVALID);
    CHECK(qp_load(ASSET_EXTRA) == QP_OK && prime(3) == 7);
}

static void cache(void) {
    CHECK(qp_loader_start(2, QP_BACKGROUND) == QP_OK);
    CHECK(qp_asset_status(ASSET_TEXT) == QP_EMPTY);
    CHECK(qp_asset_resolve(ASSET_TEXT) == 0 && qp_asset_status(ASSET_TEXT) == QP_BUSY);
    CHECK(qp_asset_pin(ASSET_TEXT) == QP_OK);
    CHECK(memcmp(qp_asset_wait(ASSET_TEXT), buffer, sizeof buffer) == 0);
    CHECK(qp_asset_resolve(ASSET_TEXT) != 0);
    CHECK(qp_asset_unpin(ASSET_TEXT) == QP_OK && qp_asset_unpin(ASSET_TEXT) == QP_INVALID);
    CHECK(qp_asset_wait(0) == 0);
}

static void save(void) {
    unsigned char slot;
    CHECK(qp_save_data(&words) == QP_OK);
    words.data = buffer;
    CHECK(qp_restore_data(&words) == QP_OK && strcmp(buffer, "saved") == 0);
    CHECK(qp_restore_block(&words) == QP_OK && strcmp(words.data, "saved") == 0);
    CHECK(qp_table_use_wide_world(&rocks) == QP_OK && qp_table_use_long_timers(&rocks) == QP_OK);
    CHECK(qp_table_claim(&rocks) == QP_OK);
    slot = qp_object_take();
    qp_object_options[slot] = QP_OPTION_SAVE;
    qp_object_place(slot, 700, 900);
    qp_object_set_long_timer(slot, 3000, 1);
    CHECK(qp_save_table(&objects) == QP_OK && qp_restore_table(&objects) == QP_OK);
    CHECK(qp_table_count(&rocks) == 2);
    CHECK(QP_OBJECT_X(1) == 700 && QP_OBJECT_Y(1) == 900 && qp_object_time_left(1) == 3000);
}

void main(void) {
    qp_heap_init(heap, sizeof heap);
    load();
    cache();
    save();
    QP_DEBUG_EXIT = 0;
}
