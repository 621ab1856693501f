/* The heap, on the 6502. */
#include "sim/analysis/guests/heap.h"
#include "tests/runtime/memory.h"

#include <string.h>

Rig *rig;

enum { FIXED = 1, INTERRUPT = 2, OWNERS = 32, PLAIN = 4, LONG = 16, WATCHED_BYTES = 64 };
enum { R_OWNER, R_SIZE = 2, R_FLAGS = 4, R_ALIGN, R_NAME, R_DATA = 15, R_NUMBER = 17 };

static unsigned owners, record;

static int build(void **state) {
    (void)state;
    rig = rig_new("tests/runtime/programs/heap.s");
    owners = rig_address(rig, "owners");
    record = rig_address(rig, "the_record");
    call("watch", 0, 0);
    rig_save(rig);
    return 0;
}

static unsigned owner(unsigned n) { return owners + 2 * n; }
static unsigned data(unsigned n) { return word(owner(n)); }

static void aim(unsigned n, unsigned size) {
    rig_poke16(rig, "qp_heap_owner", (uint16_t)owner(n));
    rig_poke16(rig, "qp_heap_size", (uint16_t)size);
}

static RigResult on(const char *routine, unsigned n, unsigned size) {
    aim(n, size);
    return call(routine, 0, 0);
}

static int claim(unsigned n, unsigned size) { return status(on("qp_heap_claim", n, size)); }
static int release(unsigned n) { return status(on("qp_heap_release", n, 0)); }
static int resize(unsigned n, unsigned size) { return status(on("qp_heap_resize", n, size)); }
static int tidy(void) { return status(call("qp_heap_tidy", 0, 0)); }
static int check(void) { return status(call("qp_heap_check", record, 0)); }

static RigResult claim_as(unsigned holder, unsigned size, unsigned flags, unsigned align,
                          const char *name) {
    set_word(record + R_OWNER, holder);
    set_word(record + R_SIZE, size);
    *ram(record + R_FLAGS) = (uint8_t)flags;
    *ram(record + R_ALIGN) = (uint8_t)align;
    memset(ram(record + R_NAME), 0, 9);
    memcpy(ram(record + R_NAME), name, MIN(strlen(name), 9));
    return call("qp_heap_claim_as", record, 0);
}

static cJSON *listing(void) { return heap_describe(ram(0), rig_address(rig, "qp_heap_start")); }
static const cJSON *item(const cJSON *json, const char *key) {
    return cJSON_GetObjectItem(json, key);
}

static void count_up(unsigned address, unsigned size, unsigned from) {
    uint8_t *bytes = ram(address);
    for (unsigned i = 0; i < size; i++)
        bytes[i] = (uint8_t)(from + i + i / 256);
}

static void assert_counts_up(unsigned address, unsigned size, unsigned from) {
    const uint8_t *bytes = ram(address);
    for (unsigned i = 0; i < size; i++)
        if (bytes[i] != (uint8_t)(from + i + i / 256))
            fail_msg("byte %u of %u at $%04X is wrong", i, size, address);
}

static void is_set_up_over_an_area_and_released_as_a_whole(void **state) {
    (void)state;
    rig_restore(rig);
    assert_int_equal(claim(0, 0), NO_MEMORY);
    const unsigned bad[][2] = {{0x1FF, 100}, {AREA, 7}, {AREA, 2}, {0xFB00, 257}, {0xF000, 0x2000}};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        aim(0, bad[i][1]);
        assert_int_equal(status(call("qp_heap_init", bad[i][0], 0)), INVALID);
    }
    start_heap(1000, TIDY);
    assert_int_equal(status(call("qp_heap_init", AREA, 0)), BUSY);
    assert_int_equal(status(call("qp_heap_set_mode", 3, 0)), INVALID);
    assert_int_equal(call("qp_heap_space", 0, 0).ax, 996);
    assert_int_equal(claim(0, 10), OK);
    assert_int_equal(status(claim_as(owner(1), 10, FIXED, 0, "a")), OK);
    assert_int_equal(status(call("qp_heap_done", 0, 0)), OK);
    assert_int_equal(data(0) | data(1), 0);
    memset(ram(AREA), 0x55, 1000);
    assert_int_equal(claim(0, 1), NO_MEMORY);
    for (unsigned i = 0; i < 1000; i++)
        assert_int_equal(*ram(AREA + i), 0x55);
    cJSON *json = listing();
    assert_true(cJSON_IsNull(json));
    cJSON_Delete(json);
    aim(0, 8);
    assert_int_equal(status(call("qp_heap_init", AREA, 0)), OK);
    assert_int_equal(claim(0, 0), OK);
}

static void owners_are_zeroed_on_release_and_failure(void **state) {
    (void)state;
    start_heap(1000, STATIC);
    const unsigned sizes[] = {993, 0xBFF9, 0xFFFC, 0xFFFF};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        set_word(owner(0), 0x1234);
        assert_int_equal(claim(0, sizes[i]), NO_MEMORY);
        assert_int_equal(data(0), 0);
        set_word(owner(0), 0x1234);
        assert_int_equal(status(claim_as(owner(0), sizes[i], 0, 0, "")), NO_MEMORY);
        assert_int_equal(data(0), 0);
    }
    assert_int_equal(status(claim_as(owner(0), 1, 0, 2, "")), INVALID);
    assert_int_equal(status(claim_as(owner(0), 1, 0, 0, "ninechars")), INVALID);
    assert_int_equal(claim(0, 992), OK);
    set_word(owner(1), data(0));
    assert_int_equal(status(on("qp_heap_release_checked", 1, 0)), NOT_FOUND);
    assert_int_equal(resize(1, 5), NOT_FOUND);
    assert_int_equal(release(0), OK);
    assert_int_equal(data(0), 0);
    assert_int_equal(release(0), NOT_FOUND);
    assert_int_equal(status(on("qp_heap_release_checked", 1, 0)), NOT_FOUND);
}

static void an_owner_may_be_the_first_word_of_the_zero_page(void **state) {
    (void)state;
    start_heap(1000, TIDY);
    assert_int_equal(claim(0, 10), OK);
    rig_poke16(rig, "qp_heap_owner", 0);
    assert_int_equal(status(call("qp_heap_claim", 0, 0)) | release(0) | check(), OK);
    assert_int_equal(word(0), AREA + PLAIN);
    assert_int_equal(status(call("qp_heap_done", 0, 0)), OK);
    assert_int_equal(word(0), 0);
}

static void each_mode_compacts_when_it_should(void **state) {
    (void)state;
    for (unsigned mode = STATIC; mode <= TIDY; mode++) {
        start_heap(1000, mode);
        assert_int_equal(claim(0, 400) | claim(1, 400), OK);
        count_up(data(1), 400, 7);
        assert_int_equal(release(0), OK);
        assert_int_equal(data(1), mode == TIDY ? AREA + PLAIN : AREA + 408);
        assert_int_equal(claim(2, 500), mode == STATIC ? NO_MEMORY : OK);
        assert_int_equal(data(1), mode == STATIC ? AREA + 408 : AREA + PLAIN);
        assert_int_equal(tidy(), OK);
        assert_int_equal(data(1), AREA + PLAIN);
        assert_counts_up(data(1), 400, 7);
    }
}

static void fixed_and_ownerless_blocks_stay(void **state) {
    (void)state;
    start_heap(1000, STATIC);
    claim(0, 100);
    claim_as(owner(1), 10, FIXED, 0, "");
    claim(2, 100);
    claim_as(0, 10, 0, 0, "");
    unsigned fixed = data(1), ownerless = word(record + R_DATA);
    assert_int_equal(release(0) | release(2) | tidy(), OK);
    assert_int_equal(data(1), fixed);
    assert_int_equal(status(call("qp_heap_describe", record, 0)), OK);
    assert_int_equal(*ram(record + R_FLAGS), FIXED);
    assert_int_equal(resize(1, 500), NO_MEMORY);
    *ram(fixed - 2) = 0;
    assert_int_equal(tidy(), OK);
    assert_int_equal(data(1), AREA + LONG);
    set_word(owner(3), ownerless);
    assert_int_equal(status(on("qp_heap_release_checked", 3, 0)), OK);
    assert_int_equal(call("qp_heap_space", 0, 0).ax, 996 - LONG - 10);
}

static void blocks_are_described_by_pointer_number_and_name(void **state) {
    (void)state;
    start_heap(1000, STATIC);
    claim(0, 5);
    claim(1, 6);
    claim_as(owner(2), 7, 0, 0, "eight");
    claim_as(owner(3), 300, INTERRUPT, 31, "eightchr");
    release(0);
    const char *routines[] = {"qp_heap_describe", "qp_heap_describe_number",
                              "qp_heap_describe_name"};
    for (unsigned by = 0; by < 3; by++) {
        memset(ram(record), 0x7F, 19);
        assert_int_equal(status(call(routines[by], record, 0)), NOT_FOUND);
        if (by == 0)
            set_word(record + R_DATA, data(3));
        else if (by == 1)
            set_word(record + R_NUMBER, 2);
        else
            memcpy(ram(record + R_NAME), "eightchr", 9);
        RigResult result = call(routines[by], record, 0);
        assert_int_equal(status(result), OK);
        assert_cost(result, 1000 + 4 * 380, 6);
        assert_int_equal(word(record + R_OWNER), owner(3));
        assert_int_equal(word(record + R_SIZE), 300);
        assert_int_equal(word(record + R_FLAGS), INTERRUPT | 31 << 8);
        assert_string_equal((char *)ram(record + R_NAME), "eightchr");
        assert_int_equal(word(record + R_DATA), data(3));
        assert_int_equal(word(record + R_NUMBER), 2);
    }
}

static void assert_damage(unsigned number, unsigned address, const char *name) {
    assert_int_equal(check(), DAMAGED);
    assert_int_equal(word(record + R_NUMBER), number);
    assert_int_equal(word(record + R_DATA), address);
    assert_string_equal((char *)ram(record + R_NAME), name);
    cJSON *json = listing();
    const cJSON *damage = item(json, "damage");
    assert_int_equal(item(damage, "number")->valueint, number);
    assert_int_equal(item(damage, "address")->valueint, address);
    assert_string_equal(*name ? item(damage, "name")->valuestring : "", name);
    assert_int_equal(cJSON_GetArraySize(item(json, "blocks")), number);
    assert_true(cJSON_IsNull(item(json, "free_bytes")));
    cJSON_Delete(json);
}

static void a_check_names_the_block_whose_guard_was_overwritten(void **state) {
    (void)state;
    const char *names[] = {"", "level", "screen"};
    for (unsigned kind = 0; kind < 3; kind++) {
        for (unsigned damage = 0; damage < 6; damage++) {
            start_heap(1000, MESSY);
            assert_int_equal(claim(3, 9) | claim(0, 20), OK);
            if (kind == 0)
                claim(1, 30);
            else
                claim_as(kind == 1 ? owner(1) : 0, 30, 0, 0, names[kind]);
            unsigned victim = kind ? word(record + R_DATA) : data(1);
            assert_int_equal(claim(2, 40) | release(3) | check(), OK);
            const uint8_t fillers[] = {0x00, 0xFF, 0x5A};
            memset(ram(data(0) + 20), fillers[damage / 2], 1 + damage % 2);
            assert_damage(1, victim, names[kind]);
            unsigned after = data(2);
            assert_int_equal(tidy(), DAMAGED);
            assert_int_equal(claim(4, 950), DAMAGED);
            assert_int_equal(data(2), after);
            assert_damage(1, victim, names[kind]);
        }
    }
}

static void the_listing_is_valid_whatever_memory_holds(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned damaged = 0;
    for (unsigned round = 0; round < 500; round++) {
        start_heap(200, STATIC);
        claim_as(owner(0), 3, 0, 3, "\xC3\xA9\xFF\"\xE2\x82");
        claim(1, 2);
        claim_as(0, 1, 0, 0, "x");
        for (unsigned i = 0; i < round % 5; i++)
            *ram(AREA + g_rand_int(random) % 48) = (uint8_t)g_rand_int(random);
        cJSON *json = listing();
        assert_int_equal(check(), cJSON_IsNull(item(json, "damage")) ? OK : DAMAGED);
        damaged += !cJSON_IsNull(item(json, "damage"));
        char *text = cJSON_PrintUnformatted(json);
        assert_true(g_utf8_validate(text, -1, NULL));
        cJSON_free(text);
        cJSON_Delete(json);
    }
    assert_in_range(damaged, 100, 400);
    g_autofree uint8_t *noise = g_malloc(0x10000);
    for (unsigned i = 0; i < 0x10000; i++)
        noise[i] = (uint8_t)g_rand_int(random);
    for (unsigned at = 0xF800; at < 0x10000; at++) {
        cJSON *json = heap_describe(noise, (uint16_t)at);
        assert_true(cJSON_IsNull(json) || cJSON_IsArray(item(json, "blocks")));
        cJSON_Delete(json);
    }
}

/* Returns at how many instruction boundaries an interrupt found the block wrong. */
static unsigned torn_sightings(unsigned way, unsigned flags) {
    const char *routines[] = {"qp_heap_tidy", "qp_heap_tidy_step", "qp_heap_resize"};
    unsigned torn = 0;
    for (unsigned at = 0;; at++) {
        start_heap(WATCHED_BYTES + 100, MESSY);
        claim(0, 20);
        claim_as(owner(1), WATCHED_BYTES, flags, 0, "");
        count_up(data(1), WATCHED_BYTES, 0);
        unsigned before = data(1);
        if (way < 2)
            release(0);
        aim(0, 60);
        RigCall registers = rig_ax(9000);
        registers.raise = 0x02;
        registers.boundary = at;
        if (!rig_call(rig, routines[way], registers).raised)
            return torn;
        assert_int_not_equal(data(1), before);
        assert_int_equal(rig_peek(rig, "sightings"), 1);
        torn += rig_peek(rig, "torn") != 0;
    }
}

static void an_interrupt_never_sees_its_block_half_moved(void **state) {
    (void)state;
    for (unsigned way = 0; way < 3; way++)
        assert_int_equal(torn_sightings(way, INTERRUPT), 0);
    assert_in_range(torn_sightings(0, 0), 100, 1000);
}

static void moves_of_every_length_and_offset_are_exact_and_within_their_cycles(void **state) {
    (void)state;
    for (unsigned round = 0; round < 900; round++) {
        unsigned size = round < 600 ? round : (round - 599) * 53, gap = round * 37 % 301;
        start_heap(20000, STATIC);
        assert_int_equal(claim(0, gap) | claim(1, size), OK);
        claim_as(owner(2), 50, FIXED, 0, "");
        count_up(data(1), size, round);
        count_up(data(2), 50, 1);
        release(0);
        RigResult result = call("qp_heap_tidy", 0, 0);
        assert_cost(result, 250 + 3 * 340 + 1100 + size * 108 / 10, 10);
        assert_int_equal(data(1), AREA + PLAIN);
        assert_counts_up(data(1), size, round);
        assert_counts_up(data(2), 50, 1);
        assert_int_equal(check(), OK);
    }
}

static void steps_keep_to_their_cycles_and_end_in_a_tidy_heap(void **state) {
    (void)state;
    for (unsigned cycles = 4000; cycles < 65536; cycles += 1777) {
        start_heap(20000, STATIC);
        unsigned size = (cycles - 3850) / 12 % 600, steps = 0;
        for (unsigned n = 0; n < 30; n++) {
            assert_int_equal(claim(n, size), OK);
            count_up(data(n), size, n);
        }
        for (unsigned n = 0; n < 30; n += 3)
            release(n);
        RigResult result;
        do {
            result = call("qp_heap_tidy_step", cycles, 0);
            assert_cost(result, cycles, 10);
            assert_int_equal(check(), OK);
            assert_in_range(++steps, 1, 60);
        } while (status(result) == BUSY);
        assert_int_equal(status(result), OK);
        assert_int_equal(data(29), AREA + 19 * (size + PLAIN) + PLAIN);
        assert_counts_up(data(29), size, 29);
    }
    start_heap(20000, STATIC);
    assert_int_equal(claim(0, 1) | claim(1, 2000) | release(0), OK);
    assert_int_equal(status(call("qp_heap_tidy_step", 3999, 0)), INVALID);
    assert_int_equal(status(call("qp_heap_tidy_step", 20000, 0)), FULL);
    assert_int_equal(status(call("qp_heap_tidy_step", 30000, 0)), OK);
    assert_int_equal(data(1), AREA + PLAIN);
}

static void calls_cost_what_their_sources_say(void **state) {
    (void)state;
    for (unsigned offset = 0; offset < 256; offset++) {
        start_heap(2000, MESSY);
        claim(0, offset);
        bool ends_page = (AREA + PLAIN + offset) % 256 >= 256 - PLAIN;
        RigResult result = on("qp_heap_claim", 1, 77);
        assert_in_range(result.cycles, ends_page ? 96 : 91, ends_page ? 97 : 91);
        assert_int_equal(data(1), AREA + 2 * PLAIN + offset);
        assert_cost(on("qp_heap_release", 1, 0), owner(1) % 256 == 255 ? 59 : 58, 2);
    }
    rig_restore(rig);
    aim(0, 4000);
    assert_cost(call("qp_heap_init", AREA, 0), 150, 2);
    assert_cost(call("qp_heap_set_mode", MESSY, 0), 60, 2);
    for (unsigned n = 0; n < 20; n++)
        assert_cost(claim_as(owner(n), 9, 0, 7, "name"), 1400 + 2 * 350 * n, 12);
    assert_cost(on("qp_heap_resize", 19, 100), 1200 + 90 * 40, 12);
    assert_cost(call("qp_heap_space", 0, 0), 90 + 250 * 40, 4);
    assert_cost(on("qp_heap_release_checked", 19, 0), 200, 6);
    assert_cost(call("qp_heap_done", 0, 0), 170 + 250 * 40, 6);
}

/* The model: what each owner should hold. It also predicts success from the gaps between blocks. */
typedef struct {
    bool live;
    unsigned size, header, flags, align, seed, address, extent;
} Model;

typedef struct {
    Model blocks[OWNERS];
    unsigned mode, size;
    bool only_plain;
    GRand *random;
} World;

static unsigned below(World *world, unsigned limit) { return g_rand_int(world->random) % limit; }

static unsigned free_bytes(const World *world) {
    unsigned bytes = world->size - PLAIN;
    for (const Model *block = world->blocks; block < world->blocks + OWNERS; block++)
        bytes -= block->live ? block->header + block->extent : 0;
    return bytes;
}

static unsigned gap_from(const World *world, unsigned from) {
    unsigned to = AREA + world->size - PLAIN;
    for (const Model *block = world->blocks; block < world->blocks + OWNERS; block++)
        if (block->live && block->address - block->header >= from)
            to = MIN(to, block->address - block->header);
    return to - from;
}

static unsigned largest_gap(const World *world) {
    unsigned largest = gap_from(world, AREA);
    for (const Model *block = world->blocks; block < world->blocks + OWNERS; block++)
        if (block->live)
            largest = MAX(largest, gap_from(world, block->address + block->extent));
    return largest;
}

static void compare(World *world, bool may_move, unsigned resized) {
    assert_int_equal(check(), OK);
    cJSON *json = listing();
    const cJSON *listed;
    int live = 0;
    cJSON_ArrayForEach (listed, item(json, "blocks")) {
        unsigned n = ((unsigned)item(listed, "owner")->valueint - owners) / 2;
        Model *block = &world->blocks[n];
        assert_true(block->live);
        if (block->address && (block->flags & FIXED || (!may_move && n != resized)))
            assert_int_equal(data(n), block->address);
        block->address = data(n);
        block->extent = (unsigned)item(listed, "size")->valueint;
        assert_in_range(block->extent, block->size, block->size + 3);
        assert_int_equal(block->address & block->align, 0);
        assert_counts_up(block->address, block->size, block->seed);
    }
    for (unsigned n = 0; n < OWNERS; n++) {
        live += world->blocks[n].live;
        assert_int_equal(data(n) != 0, world->blocks[n].live);
    }
    assert_int_equal(cJSON_GetArraySize(item(json, "blocks")), live);
    assert_int_equal(item(json, "free_bytes")->valueint, free_bytes(world));
    assert_int_equal(call("qp_heap_space", 0, 0).ax, free_bytes(world));
    assert_int_equal(*ram(AREA - 1) | *ram(AREA + world->size), 0);
    cJSON_Delete(json);
}

static void random_claim(World *world, unsigned n, unsigned size) {
    Model block = {.size = size, .header = PLAIN, .seed = below(world, 256)};
    int result;
    if (world->only_plain || below(world, 2)) {
        result = claim(n, size);
    } else {
        block.header = LONG;
        block.flags = (below(world, 5) ? 0 : FIXED) | (below(world, 2) ? 0 : INTERRUPT);
        block.align = below(world, 2) ? 0 : (1U << below(world, 9)) - 1;
        result = status(claim_as(owner(n), size, block.flags, block.align, "block"));
    }
    bool compacts = world->only_plain && world->mode != STATIC;
    unsigned room = compacts ? free_bytes(world) : largest_gap(world);
    bool fits = room >= block.header + size + (block.align ? block.align + PLAIN : 0);
    if (fits || world->only_plain)
        assert_int_equal(result, fits ? OK : NO_MEMORY);
    block.live = result == OK;
    if (block.live)
        count_up(data(n), size, block.seed);
    world->blocks[n] = block;
    compare(world, world->mode != STATIC && (!fits || compacts), OWNERS);
}

static void random_resize(World *world, unsigned n, unsigned size) {
    Model *block = &world->blocks[n];
    bool compacts = world->only_plain && world->mode != STATIC;
    unsigned room = compacts ? free_bytes(world) : gap_from(world, block->address + block->extent);
    int result = resize(n, size);
    if (size <= block->extent + room || compacts)
        assert_int_equal(result, size <= block->extent + room ? OK : NO_MEMORY);
    if (result == OK) {
        assert_counts_up(data(n), MIN(size, block->size), block->seed);
        block->size = size;
        count_up(data(n), size, block->seed);
    }
    compare(world, world->mode != STATIC, n);
}

static void random_operation(World *world) {
    unsigned n = below(world, OWNERS), choice = below(world, 20);
    unsigned size = below(world, 3) ? below(world, 400) : below(world, 8);
    if (choice == 0) {
        assert_int_equal(tidy(), OK);
        compare(world, true, OWNERS);
    } else if (choice < 4) {
        unsigned cycles = 4000 + below(world, 8000);
        assert_cost(call("qp_heap_tidy_step", cycles, 0), cycles, 10);
        compare(world, true, OWNERS);
    } else if (!world->blocks[n].live) {
        random_claim(world, n, size);
    } else if (choice < 12) {
        random_resize(world, n, choice < 6 ? world->blocks[n].size + below(world, 6) : size);
    } else {
        const char *routine = choice % 2 ? "qp_heap_release" : "qp_heap_release_checked";
        assert_int_equal(status(on(routine, n, 0)), OK);
        world->blocks[n].live = false;
        compare(world, world->mode == TIDY, OWNERS);
    }
    if (world->only_plain && (world->mode == TIDY || choice == 0))
        assert_int_equal(largest_gap(world), free_bytes(world));
}

static void random_operations_agree_with_the_model(void **state) {
    (void)state;
    for (unsigned seed = 0; seed < 12; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        World world = {.mode = seed % 3, .only_plain = seed % 2, .random = random};
        world.size = 1500 + below(&world, 2500);
        start_heap(world.size, world.mode);
        *ram(AREA - 1) = *ram(AREA + world.size) = 0;
        for (unsigned step = 0; step < 400; step++)
            random_operation(&world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(is_set_up_over_an_area_and_released_as_a_whole),
        cmocka_unit_test(owners_are_zeroed_on_release_and_failure),
        cmocka_unit_test(an_owner_may_be_the_first_word_of_the_zero_page),
        cmocka_unit_test(each_mode_compacts_when_it_should),
        cmocka_unit_test(fixed_and_ownerless_blocks_stay),
        cmocka_unit_test(blocks_are_described_by_pointer_number_and_name),
        cmocka_unit_test(a_check_names_the_block_whose_guard_was_overwritten),
        cmocka_unit_test(the_listing_is_valid_whatever_memory_holds),
        cmocka_unit_test(an_interrupt_never_sees_its_block_half_moved),
        cmocka_unit_test(moves_of_every_length_and_offset_are_exact_and_within_their_cycles),
        cmocka_unit_test(steps_keep_to_their_cycles_and_end_in_a_tidy_heap),
        cmocka_unit_test(calls_cost_what_their_sources_say),
        cmocka_unit_test(random_operations_agree_with_the_model),
    };
    return cmocka_run_group_tests(tests, build, free_rig);
}
