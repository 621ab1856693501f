/* What the CPU tells its machine and its observer, and when it takes interrupts. */
#include "tests/cpu/board.h"

enum { NOP = 0xEA, CLI = 0x58, SEI = 0x78 };

static void assert_event(const Event *event, uint16_t pc, uint16_t target, uint64_t start,
                         uint64_t end) {
    assert_non_null(event);
    assert_int_equal(event->pc, pc);
    assert_int_equal(event->target, target);
    assert_int_equal(event->start.cycles, start);
    assert_int_equal(event->end.cycles, end);
}

static void flows_are_logged(G_GNUC_UNUSED void **state) {
    /* jsr $0410; cli; cli; jmp $0408; jmp $040B; jmp ($0411); rts */
    g_autoptr(Board) board =
        board_new(CPU_65C02, BYTES(0x20, 0x11, 0x04, CLI, CLI, 0x4C, 0x08, 0x04, 0x4C, 0x0B, 0x04,
                                   0x6C, 0x12, 0x04, 0, 0, 0, 0x60, 0x00, 0x05));
    board_run_to(board, 28);
    static const struct {
        unsigned kind, pc, target, s, end;
    } expected[] = {
        {LOG_CALL, 0x400, 0x411, 0xFD, 6},    {LOG_RETURN, 0x411, 0x403, 0xFF, 12},
        {LOG_UNMASK, 0x403, 0x404, 0xFF, 14}, {LOG_JUMP, 0x405, 0x408, 0xFF, 19},
        {LOG_JUMP, 0x408, 0x40B, 0xFF, 22},   {LOG_INDIRECT, 0x40B, 0x500, 0xFF, 28},
    };
    size_t count = 0;
    for (guint i = 0; i < board->events->len; i++) {
        const Event *event = &g_array_index(board->events, Event, i);
        if (event->kind == EVENT_FIRST)
            continue;
        assert_true(count < G_N_ELEMENTS(expected));
        assert_int_equal(event->kind, expected[count].kind);
        assert_int_equal(event->pc, expected[count].pc);
        assert_int_equal(event->target, expected[count].target);
        assert_int_equal(event->s, expected[count].s);
        assert_int_equal(event->end.cycles, expected[count++].end);
    }
    assert_int_equal(count, G_N_ELEMENTS(expected));
    assert_int_equal(board->cpu.lowest_s, 0xFD);
}

static void watches_report_data_and_pointers(G_GNUC_UNUSED void **state) {
    /* inc $11; lda ($10); sta $12; lda $12 */
    g_autoptr(Board) board =
        board_new(CPU_65C02, BYTES(0xE6, 0x11, 0xB2, 0x10, 0x85, 0x12, 0xA5, 0x12));
    board->cpu.memory[0x0100] = 0x42;
    cpu_trap(&board->cpu, 0x11, 1, WATCH_READ, true);
    cpu_trap(&board->cpu, 0x11, 2, WATCH_WRITE, true);
    board_run_to(board, 16);
    assert_event(board_find(board, LOG_READ, 0), 0x400, 0x11, 0, 5);
    assert_event(board_find(board, LOG_WRITE, 0), 0x400, 0x11, 0, 5);
    assert_event(board_find(board, LOG_READ, 1), 0x402, 0x11, 5, 10);
    assert_event(board_find(board, LOG_WRITE, 1), 0x404, 0x12, 10, 13);
    assert_int_equal(board_find(board, LOG_WRITE, 1)->value, 0x42);
    assert_int_equal(board_count(board, LOG_READ), 2);
}

static void devices_see_the_access_cycle(G_GNUC_UNUSED void **state) {
    /* lda DEVICE_STREAM; inc DEVICE_STATUS */
    g_autoptr(Board) board = board_new(CPU_LYNX2, BYTES(0xAD, 0x01, 0xD0, 0xEE, 0x00, 0xD0));
    assert_int_equal(board_step(board, 1).ticks, 18 + DEVICE_STRETCH);
    assert_int_equal(board->accessed.ticks, 13);
    assert_int_equal(cpu_cost(&board->cpu, ORIGIN).ticks, 18 + DEVICE_STRETCH);
    board_step(board, 1);
    assert_int_equal(board->accessed.cycles, 4 + 5);
    assert_int_equal(board->written, 1);
}

static void stolen_ticks_are_added(G_GNUC_UNUSED void **state) {
    g_autoptr(Board) board = board_new(CPU_65C02, BYTES(NOP, NOP, NOP, NOP));
    static const CpuTiming timing = {.cycle_ticks = 1};
    cpu_set_timing(&board->cpu, &timing);
    StallTable table;
    stall_table_init(&table, 1000);
    stall_table_clear(&table);
    stall_table_add(&table, 50, 100);
    stall_table_add(&table, 305, 30);
    stall_table_fill(&table, 1000);
    cpu_run(&board->cpu, &(CpuSlice){8, UINT64_MAX, &table, 200, 0});
    stall_table_deinit(&table);
    assert_int_equal(board_find(board, EVENT_FIRST, 2)->start.ticks, 4);
    assert_int_equal(board_find(board, EVENT_FIRST, 3)->start.ticks, 36);
    assert_int_equal(cpu_now(&board->cpu).ticks, 38);
    assert_int_equal(cpu_ticks(&board->cpu), 8);
}

static void only_a_changed_opcode_is_overwritten(G_GNUC_UNUSED void **state) {
    /* inx; lda #$E8; sta $0400; sta $0402; inc $0400; bra $0400 */
    g_autoptr(Board) board = board_new(CPU_65C02, BYTES(0xE8, 0xA9, 0xE8, 0x8D, 0x00, 0x04, 0x8D,
                                                        0x02, 0x04, 0xEE, 0x00, 0x04, 0x80, 0xF2));
    board_step(board, 4);
    assert_int_equal(board_count(board, EVENT_OVERWRITE), 0);
    assert_int_equal(cpu_cost(&board->cpu, ORIGIN).count, 1);
    board_step(board, 1);
    assert_int_equal(board_find(board, EVENT_OVERWRITE, 0)->target, ORIGIN);
    assert_int_equal(cpu_cost(&board->cpu, ORIGIN).count, 0);
    board_step(board, 2);
    assert_int_equal(board_find(board, EVENT_FIRST, 6)->pc, ORIGIN);
}

static void a_slice_can_end_before_a_watched_instruction(G_GNUC_UNUSED void **state) {
    g_autoptr(Board) board = board_new(CPU_65C02, BYTES(0xE8, 0xC8, 0x80, 0xFC));
    board->stops = true;
    cpu_trap(&board->cpu, ORIGIN + 1, 1, WATCH_EXECUTE, true);
    for (unsigned hits = 1; hits <= 100; hits++) {
        cpu_run(&board->cpu, &(CpuSlice){1000, UINT64_MAX, NULL, 0, 0});
        assert_int_equal(board->cpu.x, hits);
        assert_int_equal(board->cpu.y, hits - 1);
        assert_int_equal(board_count(board, EVENT_EXECUTE), hits);
    }
}

static void costs_outgrow_their_counters(G_GNUC_UNUSED void **state) {
    enum { PASSES = 1500000 };
    for (unsigned watched = 0; watched < 2; watched++) {
        g_autoptr(Board) board = board_new(CPU_65C02, BYTES(0xE8, 0x80, 0xFD));
        cpu_discard_log(&board->cpu);
        cpu_trap(&board->cpu, ORIGIN + 1, 1, WATCH_EXECUTE, watched);
        while (cpu_now(&board->cpu).cycles < 5 * PASSES)
            cpu_run(&board->cpu, &(CpuSlice){CPU_SLICE_TICKS, 5 * PASSES, NULL, 0, 0});
        AddressCost cost = cpu_cost(&board->cpu, ORIGIN + 1);
        assert_int_equal(cost.count, PASSES);
        assert_int_equal(cost.cycles, 3 * PASSES);
        assert_int_equal(cost.ticks, 3 * PASSES);
        cpu_clear_costs(&board->cpu);
        assert_int_equal(cpu_cost(&board->cpu, ORIGIN + 1).count, 0);
    }
}

static void brk_returns_past_its_signature(G_GNUC_UNUSED void **state) {
    for (CpuModel model = CPU_6502; model <= CPU_65C02; model++) {
        g_autoptr(Board) board = board_new(model, BYTES(0x00, 0x00, 0x9A));
        board->cpu.p = FLAG_D;
        board_step(board, 1);
        assert_int_equal(board->cpu.p & (FLAG_D | FLAG_I), FLAG_I | (model ? 0 : FLAG_D));
        assert_int_equal(board->cpu.memory[0x01FD], FLAG_ONE | FLAG_B | FLAG_D);
        board_step(board, 2);
        assert_event(board_find(board, LOG_INTERRUPT, 0), ORIGIN + 2, HANDLER, 0, 7);
        assert_event(board_find(board, LOG_RTI, 0), HANDLER, ORIGIN + 2, 7, 13);
        assert_event(board_find(board, LOG_TXS, 0), ORIGIN + 2, 0xFF, 13, 15);
        assert_int_equal(board_find(board, LOG_TXS, 0)->value, 0xFC);
    }
}

/* Whether the jump or return that ends a subroutine has the tag of its call. It runs twice, as the
 * first run of any code is more careful. */
static bool keeps_tag(const uint8_t *code, size_t size) {
    g_autoptr(Board) board = board_new(CPU_65C02, BYTES(0x20, 0x00, 0x05, 0x80, 0xFB));
    board_load(board, 0x0500, code, size);
    board_run_to(board, 500);
    const Event *call = board_find(board, LOG_CALL, 1), *next = call + 1;
    while (next->kind > LOG_INDIRECT || (next->kind == LOG_JUMP && next->target >= 0x0500))
        next++;
    assert_true(next->data == call->tag || !next->data);
    return next->data;
}

static void tags_follow_moves_and_sums(G_GNUC_UNUSED void **state) {
    enum { PHA = 0x48, PLA = 0x68, PHX = 0xDA, PLX = 0xFA, PHY = 0x5A, RTS = 0x60 };
    assert_true(keeps_tag(BYTES(RTS)));
    /* tay; tya */
    assert_true(keeps_tag(BYTES(PLX, PLA, 0xA8, 0xA9, 0, PHY, PHX, RTS)));
    /* sta $20; lda #0; ldy $20 */
    assert_true(keeps_tag(BYTES(PLX, PLA, 0x85, 0x20, 0xA9, 0, 0xA4, 0x20, PHY, PHX, RTS)));
    /* clc; adc #0; sta $21; inx; stx $20; jmp ($20) */
    assert_true(
        keeps_tag(BYTES(PLX, PLA, 0x18, 0x69, 0, 0x85, 0x21, 0xE8, 0x86, 0x20, 0x6C, 0x20, 0)));
    /* sta into the operand of a jmp */
    assert_true(keeps_tag(BYTES(PLA, PLA, 0x8D, 0x07, 0x05, 0x4C, 0x03, 0x00)));
    /* ora #0; a jmp between; and a constant stored over the address */
    assert_false(keeps_tag(BYTES(PLX, PLA, 0x09, 0, PHA, PHX, RTS)));
    assert_false(keeps_tag(BYTES(PLX, PLA, 0x4C, 0x05, 0x05, PHA, PHX, RTS)));
    assert_false(keeps_tag(BYTES(0xA9, 0x04, 0x8D, 0xFF, 0x01, RTS)));
}

static void a_saved_stack_pointer_keeps_its_tag_through_an_interrupt(G_GNUC_UNUSED void **state) {
    /* tsx; brk; stx $20; ldx #0; ldx $20; txs. The handler is phx; ldx #0; plx; rti. */
    g_autoptr(Board) board =
        board_new(CPU_65C02, BYTES(0xBA, 0x00, 0x00, 0x86, 0x20, 0xA2, 0, 0xA6, 0x20, 0x9A, 0xDB));
    board_load(board, HANDLER, BYTES(0xDA, 0xA2, 0, 0xFA, 0x40));
    board_run_to(board, 100);
    assert_int_equal(board_find(board, LOG_TXS, 0)->data, board_find(board, LOG_TSX, 0)->tag);
    assert_int_equal(board_find(board, LOG_RTI, 0)->data, board_find(board, LOG_INTERRUPT, 0)->tag);
}

static void a_trace_has_every_instruction(G_GNUC_UNUSED void **state) {
    /* ldx #3; wait: lda $10,x; bne wait */
    g_autoptr(Board) board = board_new(CPU_65C02, BYTES(0xA2, 3, 0xB5, 0x10, 0xD0, 0xFC));
    board->cpu.memory[0x13] = 9;
    cpu_trace(&board->cpu, true);
    board_run_to(board, 2 + 100 * 7);
    assert_int_equal(board_count(board, LOG_STEP), 201);
    const Event *step = board_find(board, LOG_STEP, 1);
    assert_event(step, ORIGIN + 2, 0x13, 2, 2);
    StepData data;
    memcpy(&data, &step->data, sizeof data);
    assert_true(step->value == 0xB5 && data.x == 3 && data.operand[0] == 0x10 && data.before == 9);
}

/* How far into a program, begun with the line high and I set, the interrupt is taken. */
static unsigned interrupted_at(CpuModel model, const uint8_t *program, size_t size) {
    g_autoptr(Board) board = board_new(model, program, size);
    /* Twice, as the first run of any code is slower and more careful. */
    for (unsigned round = 0; round < 2; round++) {
        board->cpu.pc = ORIGIN;
        board->cpu.p |= FLAG_I;
        board->cpu.s = 0xFC;
        board_load(board, 0x01FD, BYTES(0, size - 1, ORIGIN >> 8));
        board_load(board, ORIGIN + size, BYTES(0xE8, 0x80, 0xFD));
        g_array_set_size(board->events, 0);
        cpu_set_irq(&board->cpu, true);
        board_run_to(board, 1000 + round * 1000);
    }
    return board_find(board, LOG_INTERRUPT, 0)->pc - ORIGIN;
}

static void one_instruction_runs_after_cli(G_GNUC_UNUSED void **state) {
    assert_int_equal(interrupted_at(CPU_65C02, BYTES(CLI, NOP, NOP)), 2);
    assert_int_equal(interrupted_at(CPU_LYNX2, BYTES(CLI, NOP, NOP)), 2);
    assert_int_equal(interrupted_at(CPU_LYNX2, BYTES(CLI, SEI, NOP)), 2);
    assert_int_equal(interrupted_at(CPU_LYNX2, BYTES(0x28, NOP, NOP)), 2);
    assert_int_equal(interrupted_at(CPU_LYNX2, BYTES(CLI, 0x03, 0x03, 0x03, NOP, NOP)), 5);
    assert_int_equal(interrupted_at(CPU_LYNX2, BYTES(NOP, 0x40, NOP)), 2); /* but RTI is prompt */
}

/* Where an entry returns to, if a line became active at a tick of the second instruction. */
static unsigned polled_at(CpuModel model, bool nmi, uint64_t tick, const uint8_t *program,
                          size_t size) {
    g_autoptr(Board) board = board_new(model, program, size);
    board_load(board, ORIGIN + size, BYTES(NOP, NOP, NOP));
    board_step(board, 2);
    (nmi ? cpu_raise_nmi : cpu_raise_irq)(&board->cpu, tick);
    board_step(board, 2);
    const Event *entry = board_find(board, LOG_INTERRUPT, 0);
    return entry ? entry->pc - ORIGIN : 0;
}

static void the_lines_are_polled_in_the_last_cycle_but_one(G_GNUC_UNUSED void **state) {
    for (unsigned nmi = 0; nmi < 2; nmi++) {
        /* lda abs, in cycles 2 to 5; and a taken branch, in cycles 2 to 4 */
        assert_int_equal(polled_at(CPU_6502, nmi, 4, BYTES(CLI, 0xAD, 0, 0)), 4);
        assert_int_equal(polled_at(CPU_6502, nmi, 5, BYTES(CLI, 0xAD, 0, 0)), 5);
        assert_int_equal(polled_at(CPU_6502, nmi, 2, BYTES(CLI, 0xD0, 0)), 3);
        assert_int_equal(polled_at(CPU_6502, nmi, 3, BYTES(CLI, 0xD0, 0)), 4);
        assert_int_equal(polled_at(CPU_65C02, nmi, 3, BYTES(CLI, 0xD0, 0)), 3);
        assert_int_equal(polled_at(CPU_6502, nmi, 2, BYTES(CLI, SEI)), 2);
        assert_int_equal(polled_at(CPU_6502, nmi, 3, BYTES(CLI, SEI)), nmi ? 3 : 0);
        assert_int_equal(polled_at(CPU_6502, nmi, 2, BYTES(NOP, CLI)), nmi ? 2 : 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flows_are_logged),
        cmocka_unit_test(watches_report_data_and_pointers),
        cmocka_unit_test(devices_see_the_access_cycle),
        cmocka_unit_test(stolen_ticks_are_added),
        cmocka_unit_test(only_a_changed_opcode_is_overwritten),
        cmocka_unit_test(a_slice_can_end_before_a_watched_instruction),
        cmocka_unit_test(costs_outgrow_their_counters),
        cmocka_unit_test(brk_returns_past_its_signature),
        cmocka_unit_test(tags_follow_moves_and_sums),
        cmocka_unit_test(a_saved_stack_pointer_keeps_its_tag_through_an_interrupt),
        cmocka_unit_test(a_trace_has_every_instruction),
        cmocka_unit_test(the_lines_are_polled_in_the_last_cycle_but_one),
        cmocka_unit_test(one_instruction_runs_after_cli),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
