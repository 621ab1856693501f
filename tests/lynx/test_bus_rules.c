/* Each rule of the Lynx's bus by itself. The ticks are counted from the rules in docs/accuracy.md:
 * a slow cycle takes 5, and a fast one 4. */
#include "tests/support/lab.h"

/* After sim/error.h, whose fail() cmocka hides with a macro. */
#include "tests/cpu/board.h"

enum { NOP = 0xEA, LDA_IMMEDIATE = 0xA9, LDA = 0xAD, INDEX = 0x10 };

/* The ticks of the last of `count` instructions from `start` on. */
static uint64_t last_takes(uint16_t start, bool irq, unsigned count, const uint8_t *code,
                           size_t size) {
    g_autoptr(Board) board = board_new(CPU_LYNX2, code, 0);
    board_load(board, start, code, size);
    board->cpu.pc = start;
    board->cpu.x = board->cpu.y = INDEX;
    cpu_set_irq(&board->cpu, irq);
    return board_step(board, count).ticks;
}

#define TAKES(count, ...) last_takes(ORIGIN, false, count, BYTES(__VA_ARGS__))

static void the_third_cycle_is_fast_for_an_operand_or_a_branch(G_GNUC_UNUSED void **state) {
    assert_int_equal(TAKES(1, LDA, 0x00, 0x20), 5 + 4 + 4 + 5);
    assert_int_equal(TAKES(1, 0xD0, 0x10), 5 + 4 + 4);
    assert_int_equal(TAKES(1, 0xA5, 0x10), 5 + 4 + 5);
    assert_int_equal(TAKES(1, 0x20, 0x00, 0x20), 5 + 4 + 4 * 5);
}

static void a_fourth_cycle_is_slow(G_GNUC_UNUSED void **state) {
    assert_int_equal(TAKES(1, 0xD0, 0xF0), 5 + 4 + 4 + 5);           /* bne, across a page */
    assert_int_equal(TAKES(1, 0x9D, 0x00, 0x20), 5 + 4 + 4 + 5 + 5); /* sta abs,x */
    assert_int_equal(TAKES(1, 0xBD, 0xF8, 0x20), 5 + 4 + 4 + 5 + 5); /* lda abs,x, across a page */
    assert_int_equal(TAKES(1, 0x7C, 0x00, 0x20), 5 + 4 + 4 + 3 * 5); /* jmp (abs,x) */
}

static void an_opcode_is_fast_only_after_a_read_of_code(G_GNUC_UNUSED void **state) {
    assert_int_equal(TAKES(2, NOP, NOP), 4 + 4);
    assert_int_equal(TAKES(2, 0x0A, NOP), 4 + 4);
    assert_int_equal(TAKES(2, LDA_IMMEDIATE, 0, NOP), 4 + 4);
    assert_int_equal(TAKES(2, 0x03, NOP), 4 + 4);
    assert_int_equal(TAKES(2, 0xF0, 0, NOP), 4 + 4);
    assert_int_equal(TAKES(2, 0xD0, 0, NOP), 5 + 4);
    assert_int_equal(TAKES(2, 0x48, NOP), 5 + 4);
}

static void the_cycle_after_the_end_of_a_row_is_slow(G_GNUC_UNUSED void **state) {
    assert_int_equal(last_takes(0x040E, false, 1, BYTES(LDA, 0x00, 0x20)), 5 + 4 + 5 + 5);
    assert_int_equal(last_takes(0x040E, false, 2, BYTES(LDA_IMMEDIATE, 0, NOP)), 5 + 4);
    assert_int_equal(last_takes(0x040E, false, 2, BYTES(NOP, NOP)), 5 + 5);
    assert_int_equal(last_takes(0x040F, false, 2, BYTES(NOP, NOP)),
                     4 + 4); /* $0410 is read twice */
}

static void a_high_irq_line_leaves_only_the_second_cycle_fast(G_GNUC_UNUSED void **state) {
    assert_int_equal(last_takes(ORIGIN, true, 1, BYTES(LDA, 0x00, 0x20)), 5 + 4 + 5 + 5);
    assert_int_equal(last_takes(ORIGIN, true, 1, BYTES(0xD0, 0x10)), 5 + 4 + 5);
    assert_int_equal(last_takes(ORIGIN, true, 2, BYTES(NOP, NOP)), 5 + 4);
    assert_int_equal(last_takes(ORIGIN, true, 3, BYTES(0x58, NOP, NOP)), 34); /* the entry */
}

/* Three of LDA abs, whose cycles start at 0, 5, 9 and 13, and then at 18, 23, 27 and 31. */
static void a_burst_slows_the_cycle_after_it(G_GNUC_UNUSED void **state) {
    for (uint32_t request = 1; request <= 36; request++) {
        g_autoptr(Board) board =
            board_new(CPU_LYNX2, BYTES(LDA, 0, 0x20, LDA, 0, 0x20, LDA, 0, 0x20));
        StallTable table;
        stall_table_init(&table, 1000);
        stall_table_clear(&table);
        stall_table_add(&table, request, 28);
        stall_table_fill(&table, 1000);
        cpu_run(&board->cpu, &(CpuSlice){40, UINT64_MAX, &table, 0, 0});
        bool before_a_fast_one = (request - 1) % 18 < 9;
        assert_int_equal(cpu_now(&board->cpu).ticks, 3 * 18 + 28 + before_a_fast_one);
        stall_table_deinit(&table);
    }
}

/* Pairs of bursts, as in lines of 123 to 126 us. Returns a sum of the ticks of each address. */
static uint64_t run_through_pairs(uint32_t spacing, uint32_t slice) {
    enum { TICKS = 200000, PERIOD = 256 };
    /* loop: inx; lda abs; ldy #0; inc $10; bra loop */
    g_autoptr(Board) board =
        board_new(CPU_LYNX2, BYTES(0xE8, LDA, 0, 0x20, 0xA0, 0, 0xE6, 0x10, 0x80, 0xF6));
    Cpu *cpu = &board->cpu;
    g_autoptr(GRand) random = g_rand_new_with_seed(spacing);
    StallTable table;
    stall_table_init(&table, TICKS);
    stall_table_clear(&table);
    for (uint32_t tick = PERIOD; tick + PERIOD < TICKS;
         tick += PERIOD - g_rand_int_range(random, 0, 72)) {
        stall_table_add(&table, tick, 4);
        stall_table_add(&table, tick + 4 + spacing, 28);
    }
    stall_table_fill(&table, TICKS);
    for (uint32_t at; (at = cpu_ticks(cpu)) < TICKS / 2;)
        cpu_run(cpu, &(CpuSlice){MIN(slice, TICKS / 2 - at), UINT64_MAX, &table, at, 0});
    stall_table_deinit(&table);
    uint64_t sum = 0;
    for (unsigned address = ORIGIN; address < ORIGIN + 10; address++)
        sum = sum * 1009 + cpu_cost(cpu, address).ticks;
    return sum;
}

static void close_bursts_cost_what_they_do_step_by_step(G_GNUC_UNUSED void **state) {
    for (uint32_t spacing = STALL_REACH; spacing < 70; spacing += 3)
        assert_int_equal(run_through_pairs(spacing, CPU_SLICE_TICKS),
                         run_through_pairs(spacing, 1));
}

static void dummy_cycles_reach_devices(G_GNUC_UNUSED void **state) {
    static const struct {
        CpuModel model;
        uint8_t code[3], reads, writes;
    } cases[] = {
        {CPU_LYNX2, {0x0C, 0x00, 0xD0}, 2, 1}, /* tsb */
        {CPU_LYNX2, {0x99, 0x00, 0xD0}, 1, 1}, /* sta abs,y */
        {CPU_LYNX2, {0x99, 0xFF, 0xCF}, 0, 1}, /* the same, across a page */
        {CPU_LYNX2, {0xFE, 0x00, 0xD0}, 3, 1}, /* inc abs,x */
        {CPU_LYNX2, {0x91, 0x10}, 0, 1},       /* sta (zp),y */
        {CPU_6502, {0x91, 0x10}, 1, 1},        {CPU_6502, {0xEE, 0x00, 0xD0}, 1, 2}, /* inc */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Board) board = board_new(cases[i].model, cases[i].code, 3);
        board->cpu.memory[0x11] = 0xD0;
        board->cpu.x = board->cpu.y = 1;
        board_step(board, 1);
        assert_int_equal(board->reads, cases[i].reads);
        assert_int_equal(board->writes, cases[i].writes);
    }
}

/* The extra burst is requested 8 ticks after a borrow of timer 0, which comes at 1 modulo 16. */
static unsigned x_modulo_16(uint64_t tick) { return (tick - 9) % 16; }

static void a_timer_access_ends_at_its_turn(G_GNUC_UNUSED void **state) {
    static const unsigned ends[][2] = {{0, 12}, {2, 14}, {6, 2}};
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++) {
        g_autoptr(Lab) lab = lab_new("mark | lda $FD02 + 4 * %u | mark", ends[i][0]);
        lab_run(lab);
        assert_int_equal(x_modulo_16(lab_event(lab, LOG_WRITE, 1)->start.ticks), ends[i][1]);
    }
}

static void the_line_and_frame_interrupts_follow_the_borrow(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab =
        lab_new("poke TIM2CTLA, $9F | await INTSET, 4 | poke TIM0CTLA, $98 | await INTSET, 1");
    lab_run(lab);
    uint64_t extra_burst = FRAME_TICKS + 9 + 3 * LINE_TICKS;
    uint64_t line_start = lab_event(lab, LOG_RAISE, 1)->start.ticks;
    assert_int_equal(line_start, extra_burst - 2 * LINE_TICKS - 6);
    assert_int_equal(lab_event(lab, LOG_RAISE, 0)->start.ticks, line_start - LINE_TICKS + 17);
}

/* The first regular burst of a frame is requested at x = 619 of line 3. */
static void dma_stops_at_the_tick_of_the_write(G_GNUC_UNUSED void **state) {
    enum { REQUEST = 9 + 3 * LINE_TICKS + 619 };
    unsigned served = 0, dropped = 0;
    for (unsigned nops = 0; nops < 16; nops++) {
        g_autoptr(Lab) lab = lab_new("jmp $1000");
        lab_boot(lab);
        uint8_t *code = lab->machine->cpu.memory + 0x1000;
        memset(code, 0x03, 0x1000);
        lab_run_until(lab, REQUEST - 44);
        memcpy(code + lab->machine->cpu.pc - 0x1000 + nops, (uint8_t[]){0x9C, 0x92, 0xFD}, 3);
        cpu_trap(&lab->machine->cpu, 0xFD92, 1, WATCH_WRITE, true);
        lab_run_until(lab, REQUEST + 200);
        bool in_time = lab_event(lab, LOG_WRITE, 0)->end.ticks - 5 < REQUEST;
        assert_int_equal(lab->machine->ops->bus(lab->machine).video, in_time ? 28 : 2 * 28);
        served += !in_time;
        dropped += in_time;
    }
    assert_true(served > 0 && dropped > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_third_cycle_is_fast_for_an_operand_or_a_branch),
        cmocka_unit_test(a_fourth_cycle_is_slow),
        cmocka_unit_test(an_opcode_is_fast_only_after_a_read_of_code),
        cmocka_unit_test(the_cycle_after_the_end_of_a_row_is_slow),
        cmocka_unit_test(a_high_irq_line_leaves_only_the_second_cycle_fast),
        cmocka_unit_test(a_burst_slows_the_cycle_after_it),
        cmocka_unit_test(close_bursts_cost_what_they_do_step_by_step),
        cmocka_unit_test(dummy_cycles_reach_devices),
        cmocka_unit_test(a_timer_access_ends_at_its_turn),
        cmocka_unit_test(the_line_and_frame_interrupts_follow_the_borrow),
        cmocka_unit_test(dma_stops_at_the_tick_of_the_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
