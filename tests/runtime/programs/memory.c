/* Uses every C entry point of the heap and the object tables. Exits with the first wrong line. */
#include "qp_objects.h"

#include <lynx.h>
#include <string.h>

#define CHECK(condition) check((condition) != 0, __LINE__)

static void check(unsigned char sound, unsigned char line) {
    if (!sound)
        QP_DEBUG_EXIT = line;
}

static unsigned char area[3000];
static char *text, *filler;
static qp_block block = {&text, 20, QP_BLOCK_INTERRUPT, 15, "text"};
static qp_block found;

static void use_heap(void) {
    CHECK(qp_heap_init(area, sizeof area) == QP_OK);
    CHECK(qp_heap_claim(&filler, 5000) == QP_NO_MEMORY && !filler);
    CHECK(qp_heap_claim(NULL, 5) == QP_INVALID);
    CHECK(qp_heap_claim(&filler, 300) == QP_OK && filler == (char *)area + 4);
    CHECK(qp_heap_claim_as(&block) == QP_OK && block.data == text);
    CHECK(QP_BLOCK_FLAGS(text) == QP_BLOCK_INTERRUPT);
    strcpy(text, "still here");
    CHECK(qp_heap_release(&filler) == QP_OK && !filler);
    CHECK(qp_heap_release(&filler) == QP_NOT_FOUND);
    CHECK(qp_heap_tidy_step(5000) == QP_OK && text != block.data);
    CHECK(qp_heap_resize(&text, 100) == QP_OK && qp_heap_tidy() == QP_OK);
    CHECK(((unsigned)text & 15) == 0 && strcmp(text, "still here") == 0);
    CHECK(qp_heap_space() == sizeof area - 4 - 16 - 100);
    CHECK(qp_heap_describe_number(&found) == QP_OK && found.owner == &text && found.size == 100);
    CHECK(qp_heap_describe(&found) == QP_OK && qp_heap_describe_name(&found) == QP_OK);
    CHECK(qp_heap_check(&found) == QP_OK && strcmp(found.name, "text") == 0);
    CHECK(qp_heap_set_mode(QP_HEAP_TIDY) == QP_OK);
}

static const unsigned char image[] = {3, 0x11, 0x00, 0};
static const void *const frames[] = {image, image};
static qp_sprite dot = {
    BPP_4 | TYPE_NORMAL, LITERAL | REHV, NO_COLLIDE, 0, 0, 0, 0, 0, 0, {1}, 2, 1, 0, 2, frames};
static qp_sprite *const sprites[] = {&dot};

static qp_table rocks = QP_TABLE("rocks", 2, 2, QP_TABLE_COLLIDE);
static qp_table shots = QP_TABLE("shots", 1, 0, QP_TABLE_COLLIDE);
static qp_object values = {QP_OBJECT_MOVE, QP_OPTION_COLLIDE, 0, 0x1000, 0x2000, -0x180, 0x40};
static qp_scan scan = {&rocks, QP_SCAN_EQUAL, QP_COLUMN_EXTRA + 1, 0x0F, 7, 0};
static qp_pass pass;

static void make_objects(void) {
    qp_objects_set_sprites(sprites);
    CHECK(qp_table_claim(&shots) == QP_OK && qp_object_make(&values) == 0);
    CHECK(qp_object_take() == QP_NO_OBJECT);
    CHECK(qp_table_claim(&rocks) == QP_OK && qp_object_take() == 0);
    CHECK(qp_object_make(&values) == 1 && qp_object_width[1] == 2 && qp_object_height[1] == 1);
    CHECK(qp_table_resize(&rocks, 9) == QP_OK && rocks.capacity == 9);
    CHECK(qp_object_set_size(1, 5, 6) == QP_OK && qp_object_height[1] == 6);
    CHECK(qp_object_set_timer(1, 10, 3) == QP_OK && qp_object_trigger(1, 0x90) == QP_OK);
    CHECK(qp_object_set_flags(1, QP_OBJECT_MOVE | QP_OBJECT_GRAVITY | QP_OBJECT_GAME) == QP_OK);
    qp_object_options[1] |= QP_OPTION_USER_DRAW | QP_OPTION_OFFSET;
    qp_table_column(QP_COLUMN_EXTRA + 1)[1] = 0x37;
    CHECK(qp_object_extra[9 + 1] == 0x37);
}

static void use_objects(void) {
    CHECK(qp_heap_release(&text) == QP_OK);
    qp_gravity.y = 0x10;
    qp_plot_offset.x = 4;
    qp_game_window.left = 15;
    qp_pass_begin(&pass, &rocks, QP_PASS_DRAW);
    CHECK(qp_pass_next(&pass) == (QP_REASON_GAME | QP_REASON_TRIGGER));
    CHECK(pass.slot == 1 && pass.triggers == 0x90 && QP_OBJECT_TIME_LEFT(1) == 7);
    CHECK(qp_pass_next(&pass) == QP_REASON_DRAW && pass.x == 10 && pass.y == 0x20);
    CHECK(qp_pass_next(&pass) == 0 && qp_object_vx[1] == -2);
    CHECK(qp_object_read(1, &values) == QP_OK && values.x == 0x0E80 && values.y == 0x2050);
    CHECK(qp_scan_next(&scan) == 1 && qp_scan_next(&scan) == QP_NO_OBJECT);
    CHECK(qp_collide_begin(&rocks, &shots) == QP_OK && qp_collide_next());
    CHECK(qp_collide_first == 1 && qp_collide_second == 0 && !qp_collide_next());
    CHECK(qp_object_delete(1) == QP_OK && qp_object_delete(1) == QP_NOT_FOUND);
    CHECK(qp_table_count(&rocks) == 1 && qp_table_wipe(&rocks) == QP_OK);
    CHECK(qp_table_count(&rocks) == 0 && qp_table_release(&rocks) == QP_OK);
    CHECK(qp_heap_done() == QP_OK && qp_table_select(&shots) == QP_NOT_FOUND);
}

static qp_table herd = QP_TABLE("herd", 3, 1, QP_TABLE_COLLIDE);
static qp_search search;

static void use_wide_world(void) {
    qp_heap_init(area, sizeof area);
    CHECK(qp_table_use_wide_world(&herd) == QP_OK && qp_table_use_long_timers(&herd) == QP_OK);
    CHECK(qp_table_claim(&herd) == QP_OK && qp_object_take() == 0 && qp_object_take() == 1);
    CHECK(qp_object_place(0, 0x1234, 0x5678) == QP_OK && qp_object_place(2, 0, 0) == QP_NOT_FOUND);
    CHECK(QP_OBJECT_X(0) == 0x1234 && QP_OBJECT_Y(0) == 0x5678);
    qp_object_options[0] = qp_object_options[1] = QP_OPTION_COLLIDE;
    qp_object_place(1, 0x1334, 0x5678);
    CHECK(qp_search_begin(&search, &herd, &herd) == QP_OK && !qp_search_next(&search));
    qp_object_x_high[1] = 0x12;
    CHECK(qp_search_begin(&search, &herd, &herd) == QP_OK && qp_search_next(&search));
    CHECK(search.first == 0 && search.second == 1);
    CHECK(qp_object_set_long_timer(1, 40000U, 7) == QP_OK && qp_object_trigger(1, 0x81) == QP_OK);
    qp_pass_begin(&pass, &herd, QP_PASS_NO_DRAW);
    CHECK(qp_pass_next_masked(&pass, 0x0F) == QP_REASON_TRIGGER && pass.triggers == 1);
    CHECK(qp_object_time_left(1) == 39993U && qp_object_time_left(2) == 0);
    CHECK(qp_object_triggers[1] == 0x80);
}

void main(void) {
    use_heap();
    make_objects();
    use_objects();
    use_wide_world();
    QP_DEBUG_EXIT = 0;
}
