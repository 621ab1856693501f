/* What the suites for assets and saves share. */
#ifndef QPROF_TESTS_ASSETS_H
#define QPROF_TESTS_ASSETS_H

#include "runtime/include/qp.h"
#include "tests/support/rig.h"

#include <string.h>

enum { MOST_FILES = 64 };

/* A cart of tests/runtime/programs/assets.s. Its files have ids from 1; its overlays follow. */
typedef struct {
    Sandbox *box;
    Rig *rig;
    GString *entries;
    GBytes *files[MOST_FILES + 1];
    unsigned count;
} Shelf;

static inline Shelf *shelf_new(void) {
    Shelf *shelf = g_new0(Shelf, 1);
    shelf->box = sandbox_new();
    shelf->entries = g_string_new(NULL);
    return shelf;
}

static inline void shelf_free(Shelf *shelf) {
    g_clear_pointer(&shelf->rig, rig_free);
    sandbox_free(shelf->box);
    g_string_free(shelf->entries, true);
    for (unsigned id = 1; id <= shelf->count; id++)
        g_bytes_unref(shelf->files[id]);
    g_free(shelf);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Shelf, shelf_free)

/* Noise, in which about `repeats` in 100 steps copy something earlier instead. */
static inline GBytes *make_data(unsigned seed, size_t size, int repeats) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    uint8_t *data = g_malloc(size + 1);
    for (size_t at = 0; at < size;) {
        if (at == 0 || g_rand_int_range(random, 0, 100) >= repeats) {
            data[at++] = (uint8_t)g_rand_int(random);
            continue;
        }
        size_t reach = (size_t)1 << g_rand_int_range(random, 0, 16);
        size_t distance = 1 + g_rand_int(random) % MIN(at, reach);
        size_t length = 3 + g_rand_int(random) % ((size_t)2 << g_rand_int(random) % 64 / 8);
        for (size_t end = MIN(size, at + length); at < end; at++)
            data[at] = data[at - distance];
    }
    return g_bytes_new_take(data, size);
}

/* Takes `data`. `keys` are more members of its entry, each after a comma. Returns the id. */
static inline uint8_t shelf_add(Shelf *shelf, GBytes *data, const char *keys) {
    g_autofree char *name = g_strdup_printf("file%u.bin", ++shelf->count);
    size_t size = 0;
    const void *bytes = g_bytes_get_data(data, &size);
    sandbox_write_bytes(shelf->box, name, size ? bytes : "", size);
    g_string_append_printf(shelf->entries, "{\"file\": \"%s\"%s},", name, keys);
    shelf->files[shelf->count] = data;
    return (uint8_t)shelf->count;
}

static inline Rig *shelf_build(Shelf *shelf) {
    sandbox_copy(shelf->box, "assets.s", "tests/runtime/programs/assets.s");
    g_autofree char *profile = g_strdup_printf("{\"program\": \"assets.s\", \"assets\": [%s"
                                               "{\"overlay\": \"ONE\"}, {\"overlay\": \"TWO\"}]}",
                                               shelf->entries->str);
    return shelf->rig = rig_new("%s", sandbox_write(shelf->box, "cart.json", profile));
}

static inline uint8_t *ram_at(Rig *rig, unsigned address) { return rig_ram(rig, "$0") + address; }

static inline void assert_holds(Rig *rig, unsigned address, GBytes *data) {
    size_t size = 0;
    const void *bytes = g_bytes_get_data(data, &size);
    if (size)
        assert_memory_equal(ram_at(rig, address), bytes, size);
}

static inline RigResult call_with(Rig *rig, const char *name, unsigned ax, unsigned y) {
    return rig_call(rig, name,
                    (RigCall){.a = (uint8_t)ax, .x = (uint8_t)(ax >> 8), .y = (uint8_t)y});
}

static inline unsigned status_of(RigResult result) {
    if (result.p & FLAG_C)
        assert_int_not_equal(result.a, QP_OK);
    return result.p & FLAG_C ? result.a : QP_OK;
}

#define assert_call(rig, name, ax, y, status)                                                      \
    assert_int_equal(status_of(call_with(rig, name, ax, y)), status)

static inline void open_heap(Rig *rig, unsigned address, unsigned size) {
    rig_poke16(rig, "qp_heap_size", (uint16_t)size);
    assert_call(rig, "qp_heap_init", address, 0, QP_OK);
}

#endif
