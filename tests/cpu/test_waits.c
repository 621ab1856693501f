/* Which loops are waits, and for exactly how long. */
#include "tests/cpu/board.h"

enum { FLAG = 0x10 };

static uint64_t waited(const Board *board) {
    uint64_t cycles = 0, end = 0;
    for (guint i = 0; i < board->events->len; i++) {
        const Event *event = &g_array_index(board->events, Event, i);
        if (event->kind == LOG_WAIT) {
            assert_true(event->start.cycles >= end);
            end = event->end.cycles;
            cycles += end - event->start.cycles;
        }
    }
    return cycles;
}

static void interrupt(Board *board) { cpu_set_irq(&board->cpu, true); }

static void a_wait_counts_from_its_first_pass_to_its_last_branch(G_GNUC_UNUSED void **state) {
    /* cli; wait: lda FLAG; beq wait; stp. The handler is inc FLAG; rti. */
    for (uint64_t due = 2 + 600; due <= 2 + 603; due += 3) {
        g_autoptr(Board) board = board_new(CPU_65C02, BYTES(0x58, 0xA5, FLAG, 0xF0, 0xFC, 0xDB));
        board_load(board, HANDLER, BYTES(0xE6, FLAG, 0x40));
        board_run_to(board, due);
        interrupt(board);
        board_run_to(board, 1000);
        assert_int_equal(waited(board), cpu_now(&board->cpu).cycles - 2 - (7 + 5 + 6) - 3);
        const Event *entry = board_find(board, LOG_INTERRUPT, 0);
        assert_int_equal(entry[-1].kind, LOG_WAIT);
        assert_int_equal(entry[-1].end.cycles, entry->start.cycles);
    }
}

static void a_wait_may_call_and_store(G_GNUC_UNUSED void **state) {
    /* wait: jsr busy; beq wait; stp. busy: dec $20; stx $21; inc $20; lda FLAG; rts */
    enum { PASS = 6 + 5 + 3 + 5 + 3 + 6 + 3, PASSES = 100000 };
    g_autoptr(Board) board = board_new(CPU_65C02, BYTES(0x20, 0x00, 0x03, 0xF0, 0xFB, 0xDB));
    board_load(board, 0x0300, BYTES(0xC6, 0x20, 0x86, 0x21, 0xE6, 0x20, 0xA5, FLAG, 0x60));
    board->cpu.x = 7;
    board_run_to(board, PASS * PASSES);
    assert_int_equal(waited(board), PASS * PASSES);
    uint64_t calls = 0, cycles = 0;
    for (unsigned i = 0; board_find(board, LOG_CALL, i); i++) {
        const Event *call = board_find(board, LOG_CALL, i);
        calls += call->repeats;
        cycles += call->end.cycles - call->start.cycles;
    }
    assert_int_equal(calls, PASSES);
    assert_int_equal(cycles, 6 * PASSES);
    assert_int_equal(cpu_cost(&board->cpu, 0x0302).count, PASSES);
    assert_int_equal(cpu_instructions(&board->cpu), 7 * PASSES);
}

static void a_poll_ends_on_the_right_read(G_GNUC_UNUSED void **state) {
    /* wait: lda DEVICE_STATUS; beq wait; stp. Each read is 3 cycles into a pass of 7. */
    for (uint64_t ready = 70000; ready < 70008; ready++) {
        g_autoptr(Board) board = board_new(CPU_65C02, BYTES(0xAD, 0x00, 0xD0, 0xF0, 0xFB, 0xDB));
        board->ready_tick = ready;
        board_run_to(board, 100000);
        assert_int_equal(waited(board), (ready - 3 + 6) / 7 * 7 + 6);
    }
}

static void a_poll_is_interrupted_after_the_read_that_raised_the_line(G_GNUC_UNUSED void **state) {
    /* wait: lda DEVICE_STATUS; beq wait; cli; bra wait. The handler is a lone STP. */
    g_autoptr(Board) board =
        board_new(CPU_65C02, BYTES(0xAD, 0x00, 0xD0, 0xF0, 0xFB, 0x58, 0x80, 0xF8));
    board_load(board, HANDLER, BYTES(0xDB));
    board->ready_tick = 700;
    board_run_to(board, 700 + 6 + 2);
    board->ready_tick = 711 + 70;
    board->alarms = true;
    board_run_to(board, 10000);
    const Event *entry = board_find(board, LOG_INTERRUPT, 0);
    assert_int_equal(entry->pc, ORIGIN + 3);
    assert_int_equal(entry->start.cycles, 711 + 70 + 4);
    assert_int_equal(cpu_cost(&board->cpu, ORIGIN).cycles, (101 + 11) * 4);
    assert_int_equal(waited(board), 706 + 74);
}

static void skipped_passes_still_deepen_the_stack(G_GNUC_UNUSED void **state) {
    /* wait: pha; pha; pla; pla; bra wait */
    g_autoptr(Board) board = board_new(CPU_65C02, BYTES(0x48, 0x48, 0x68, 0x68, 0x80, 0xFA));
    board_run_to(board, 1700);
    board->cpu.lowest_s = 0xFF;
    board_run_to(board, 1700 + 3);
    assert_int_equal(board->cpu.lowest_s, 0xFE);
    board_run_to(board, 3400);
    assert_int_equal(board->cpu.lowest_s, 0xFD);
}

static void a_brk_written_into_a_loop_is_no_part_of_a_wait(G_GNUC_UNUSED void **state) {
    /* cli; wait: nop; nop; nop, and later brk; nop; bra wait */
    g_autoptr(Board) board = board_new(CPU_65C02, BYTES(0x58, 0xEA, 0xEA, 0xEA, 0xEA, 0x80, 0xFA));
    board_run_to(board, 2 + 100 * 11);
    cpu_poke(&board->cpu, ORIGIN + 3, 0x00);
    board_run_to(board, 2 + 100 * 11 + (4 + 7 + 6 + 3) + 2);
    interrupt(board);
    board_run_to(board, 2 + 100 * 11 + 20 + 2 + (7 + 6) + 2 + 7);
    assert_int_equal(board_count(board, LOG_INTERRUPT), 3);
    assert_int_equal(waited(board), 100 * 11 + 4 + 2 + 2);
}

static void work_is_not_waiting(G_GNUC_UNUSED void **state) {
    static const uint8_t programs[][8] = {
        {0xCA, 0x80, 0xFD},                               /* a register counts */
        {0xE6, FLAG, 0xA9, 0x00, 0xF0, 0xFA},             /* only memory counts */
        {0xAD, 0x01, 0xD0, 0xF0, 0xFB},                   /* reading has an effect */
        {0x8D, 0x00, 0xD0, 0x80, 0xFB},                   /* so has writing */
        {0xA5, FLAG, 0x49, 0x01, 0x85, FLAG, 0x80, 0xF8}, /* it takes two passes to repeat */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_autoptr(Board) board = board_new(CPU_65C02, programs[i], sizeof programs[i]);
        board_run_to(board, 100000);
        assert_int_equal(waited(board), 0);
    }
}

static void a_loop_may_work_and_wait_by_turns(G_GNUC_UNUSED void **state) {
    /* loop: lda $20; clc; adc FLAG; sta $20; bra loop */
    enum { PASS = 14, SPELL = 1000 * PASS };
    g_autoptr(Board) board =
        board_new(CPU_65C02, BYTES(0xA5, 0x20, 0x18, 0x65, FLAG, 0x85, 0x20, 0x80, 0xF7));
    board_run_to(board, SPELL);
    assert_int_equal(waited(board), SPELL);
    board->cpu.memory[FLAG] = 1;
    board_run_to(board, 2 * SPELL);
    assert_in_range(waited(board), SPELL, SPELL + 4 * PASS);
    board->cpu.memory[FLAG] = 0;
    board_run_to(board, 12 * SPELL);
    assert_in_range(waited(board), 11 * SPELL, 11 * SPELL + 4 * PASS);
}

static void an_event_loop_waits_as_soon_as_its_work_is_done(G_GNUC_UNUSED void **state) {
    /* loop: lda FLAG; beq next; dec FLAG; next: bra loop */
    enum { WORK = 3 + 2 + 5 + 3, IDLE = 3 + 3 + 3, ITEMS = 200, ROUND = ITEMS * WORK + 100 * IDLE };
    g_autoptr(Board) board =
        board_new(CPU_65C02, BYTES(0xA5, FLAG, 0xF0, 2, 0xC6, FLAG, 0x80, 0xF8));
    uint64_t before = 0;
    for (unsigned round = 1; round <= 300; round++) {
        board->cpu.memory[FLAG] = ITEMS;
        board_run_to(board, round * ROUND);
        /* The first time, it takes a pass to notice. Later, the wait ends where the ways part. */
        if (round == 1)
            assert_in_range(waited(board), 99 * IDLE, 100 * IDLE);
        else
            assert_int_equal(waited(board) - before, 3 + 2 + 100 * IDLE);
        before = waited(board);
    }
}

static void a_wait_is_found_though_every_pass_is_interrupted(G_GNUC_UNUSED void **state) {
    /* cli; wait: 20 of nop; pha; pla; bra wait */
    enum { NOPS = 20, PERIOD = 40, ENTRY_AND_RTI = 7 + 6, SETTLED = 50, LATER = 100 };
    g_autoptr(Board) board = board_new(CPU_65C02, BYTES(0x58));
    memset(board->cpu.memory + ORIGIN + 1, 0xEA, NOPS);
    board_load(board, ORIGIN + 1 + NOPS, BYTES(0x48, 0x68, 0x80, -NOPS - 4));
    uint64_t busy[2];
    for (unsigned period = 1; period <= SETTLED + LATER; period++) {
        interrupt(board);
        board_run_to(board, period * PERIOD);
        busy[period > SETTLED] = cpu_now(&board->cpu).cycles - waited(board);
    }
    assert_int_equal(busy[1] - busy[0], LATER * ENTRY_AND_RTI);
}

static void a_loop_may_wait_in_several_ways(G_GNUC_UNUSED void **state) {
    /* loop: lda FLAG; beq next; nop; next: bra loop */
    enum { SPELL = 9 * 10 * 20 };
    g_autoptr(Board) board = board_new(CPU_65C02, BYTES(0xA5, FLAG, 0xF0, 1, 0xEA, 0x80, 0xF9));
    uint64_t learning = 0;
    for (unsigned spell = 1; spell <= 20; spell++) {
        board->cpu.memory[FLAG] = spell % 2;
        board_run_to(board, spell * SPELL);
        learning = spell <= 2 ? spell * SPELL - waited(board) : learning;
        assert_int_equal(waited(board), spell * SPELL - learning);
    }
    assert_in_range(learning, 0, 2 * 10);
}

static void a_flag_that_is_already_set_is_no_wait(G_GNUC_UNUSED void **state) {
    /* wait: lda FLAG; beq wait; inx; bra wait */
    g_autoptr(Board) board = board_new(CPU_65C02, BYTES(0xA5, FLAG, 0xF0, 0xFC, 0xE8, 0x80, 0xF9));
    board_run_to(board, 600);
    board->cpu.memory[FLAG] = 1;
    board_run_to(board, 10000);
    assert_int_equal(waited(board), 600 + 5);
}

static void watched_passes_are_all_run(G_GNUC_UNUSED void **state) {
    static const struct {
        uint16_t address;
        Trap watch;
        unsigned kind;
    } cases[] = {{ORIGIN + 2, WATCH_EXECUTE, EVENT_EXECUTE}, {FLAG, WATCH_READ, LOG_READ}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Board) board = board_new(CPU_65C02, BYTES(0xA5, FLAG, 0xF0, 0xFC));
        board_run_to(board, 600);
        cpu_trap(&board->cpu, cases[i].address, 1, cases[i].watch, true);
        board_run_to(board, 1800);
        assert_int_equal(board_count(board, cases[i].kind), 200);
        assert_int_equal(waited(board), 1800);
    }
}

static void wai_waits_for_the_line(G_GNUC_UNUSED void **state) {
    g_autoptr(Board) board = board_new(CPU_65C02, BYTES(0xCB, 0xDB));
    board_run_to(board, 1000000);
    interrupt(board);
    board_run_to(board, 2000000);
    assert_int_equal(board->cpu.state, CPU_HALTED);
    assert_int_equal(board_count(board, LOG_INTERRUPT), 0); /* the I flag is set */
    assert_int_equal(waited(board), 1000000 - 3);
    assert_int_equal(cpu_cost(&board->cpu, ORIGIN).cycles, 1000000);
}

static void a_jump_to_itself_waits_while_an_interrupt_could_come(G_GNUC_UNUSED void **state) {
    /* The handler sets the I flag in the stacked status. */
    g_autoptr(Board) board = board_new(CPU_65C02, BYTES(0x58, 0x4C, 0x01, 0x04));
    board_load(board, HANDLER, BYTES(0x68, 0x09, FLAG_I, 0x48, 0x40));
    board_run_to(board, 2 + 3000);
    assert_int_equal(waited(board), 3000);
    interrupt(board);
    board_run_to(board, 10000);
    assert_int_equal(board->cpu.state, CPU_HALTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wait_counts_from_its_first_pass_to_its_last_branch),
        cmocka_unit_test(a_wait_may_call_and_store),
        cmocka_unit_test(a_poll_ends_on_the_right_read),
        cmocka_unit_test(a_poll_is_interrupted_after_the_read_that_raised_the_line),
        cmocka_unit_test(skipped_passes_still_deepen_the_stack),
        cmocka_unit_test(a_brk_written_into_a_loop_is_no_part_of_a_wait),
        cmocka_unit_test(work_is_not_waiting),
        cmocka_unit_test(a_loop_may_work_and_wait_by_turns),
        cmocka_unit_test(an_event_loop_waits_as_soon_as_its_work_is_done),
        cmocka_unit_test(a_wait_is_found_though_every_pass_is_interrupted),
        cmocka_unit_test(a_loop_may_wait_in_several_ways),
        cmocka_unit_test(a_flag_that_is_already_set_is_no_wait),
        cmocka_unit_test(watched_passes_are_all_run),
        cmocka_unit_test(wai_waits_for_the_line),
        cmocka_unit_test(a_jump_to_itself_waits_while_an_interrupt_could_come),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
