/* Fetches every file in each way, and calls both overlays. A file holds its id and the checksum of
 * its remaining bytes. Exits with the number of the step that failed. */
#include <asset_ids.h>
#include <qp_assets.h>

#define FIRST_FILE 3

typedef struct {
    unsigned id, checksum;
    unsigned char rest[1];
} File;

void *fetch(unsigned id); /* qp_asset_wait(), from a file that lacks asset_ids.h */

QP_CACHE(4, QP_LAST_ASSET);

static unsigned char heap[20000];
static File *file;
static unsigned id, size;

QP_OVERLAY_BEGIN(ONE)
static unsigned char one(void) { return 11; }
QP_OVERLAY_END()

QP_OVERLAY_BEGIN(TWO)
static unsigned char two(void) { return 22; }
QP_OVERLAY_END()

static void expect(unsigned char step, unsigned char holds) {
    if (!holds)
        QP_DEBUG_EXIT = step;
}

static void expect_file(unsigned char step) {
    expect(step,
           file != 0 && file->id == id && qp_checksum(file->rest, size - 4) == file->checksum);
}

static void load_each(void) {
    for (id = FIRST_FILE; id <= QP_LAST_ASSET; ++id) {
        size = qp_load_size(id);
        expect(1, qp_load_at(id, file = (File *)heap) == QP_OK);
        expect_file(2);
    }
    expect(3, qp_load_size(id) == QP_NO_SIZE && qp_load_at(id, heap) == QP_NOT_FOUND);
    qp_heap_init(heap, sizeof heap);
    expect(4, qp_load_block(--id, &file) == QP_OK);
    expect_file(5);
    qp_heap_release(&file);
}

static void cache_each(void) {
    qp_loader_start(2, QP_BACKGROUND);
    expect(6, qp_asset_pin(QP_LAST_ASSET) == QP_OK);
    for (id = FIRST_FILE; id < QP_LAST_ASSET; ++id) {
        expect(7, qp_asset_status(id) == QP_EMPTY && !qp_asset_resolve(id));
        file = fetch(id);
        expect(8, file != 0 && file->id == id && qp_asset_resolve(id) == file);
    }
    expect(9, qp_asset_status(FIRST_FILE) == QP_EMPTY && qp_asset_status(id) == QP_OK);
    expect(10, qp_asset_unpin(id) == QP_OK && qp_asset_unpin(id) == QP_INVALID);
    expect(11, qp_asset_pin(0) == QP_NOT_FOUND && qp_asset_pin(id + 1) == QP_NOT_FOUND);
}

void main(void) {
    load_each();
    cache_each();
    expect(12, qp_load(ASSET_ONE) == QP_OK && one() == 11);
    expect(13, qp_asset_wait(ASSET_TWO) != 0 && two() == 22);
    QP_DEBUG_EXIT = 0;
}
