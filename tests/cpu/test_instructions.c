/* Results and costs. Cycle counts are the data sheets'; tick counts were measured on consoles. */
#include "sim/cpu/disassemble.h"
#include "tests/cpu/board.h"

/* A row for each high nibble; `.` is an opcode that jams the chip or is not stable. Branches are
 * not taken. */
static const char cmos_cycles[] = "7621535532216465"
                                  "2551546524216465"
                                  "6621335542214465"
                                  "2551446524214465"
                                  "6621335532213465"
                                  "2551446524318465"
                                  "6621335542216465"
                                  "2551446524416465"
                                  "3621333522214445"
                                  "2651444525214555"
                                  "2621333522214445"
                                  "2551444524214445"
                                  "2621335522234465"
                                  "2551446524334475"
                                  "2621335522214465"
                                  "2551446524414475";

static const char nmos_cycles[] = "76.8335532224466"
                                  "25.8446624274477"
                                  "66.8335542224466"
                                  "25.8446624274477"
                                  "66.8335532223466"
                                  "25.8446624274477"
                                  "66.8335542225466"
                                  "25.8446624274477"
                                  "26263333222.4444"
                                  "26..4444252..5.."
                                  "26263333222.4444"
                                  "25.54444242.4444"
                                  "2628335522224466"
                                  "25.8446624274477"
                                  "2628335522224466"
                                  "25.8446624274477";

static void check_cycles(CpuModel model, const char *table) {
    for (unsigned opcode = 0; opcode < 256; opcode++) {
        g_autoptr(Board) board = board_new(model, BYTES(opcode, 0x10, 0x20));
        if (opcode % 0x20 == 0x10 && !(opcode & 0x20))
            board->cpu.p |= FLAG_N | FLAG_V | FLAG_C | FLAG_Z;
        if (opcode % 0x10 == 0x0F && opcode < 0x80)
            board->cpu.memory[0x10] = 0xFF;
        unsigned cycles = table[opcode] == '.' ? 0 : table[opcode] - '0';
        Time took = board_step(board, 1);
        if (took.cycles != cycles || took.ticks != cycles)
            fail_msg("$%02X took %u cycles, not %u", opcode, (unsigned)took.cycles, cycles);
        assert_int_equal(board->cpu.state == CPU_ILLEGAL, !cycles);
        assert_int_equal(cpu_instructions(&board->cpu), !!cycles);
        assert_int_equal(cpu_cost(&board->cpu, ORIGIN).cycles, cycles);
        assert_int_equal(instruction_decode(model, ORIGIN, (uint8_t[3]){opcode}).cycles, cycles);
    }
}

static void each_opcode_takes_its_cycles(G_GNUC_UNUSED void **state) {
    check_cycles(CPU_65C02, cmos_cycles);
    check_cycles(CPU_6502, nmos_cycles);
}

static void page_crossings_cost_loads_but_not_stores(G_GNUC_UNUSED void **state) {
    static const struct {
        CpuModel model;
        uint8_t opcode, within, across;
    } cases[] = {
        {CPU_65C02, 0xBD, 4, 5}, {CPU_65C02, 0xB9, 4, 5}, {CPU_65C02, 0xB1, 5, 6},
        {CPU_65C02, 0x9D, 5, 5}, {CPU_65C02, 0x99, 5, 5}, {CPU_65C02, 0x91, 6, 6},
        {CPU_65C02, 0x1E, 6, 7}, {CPU_65C02, 0xFE, 7, 7}, {CPU_6502, 0x1E, 7, 7},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        for (unsigned across = 0; across < 2; across++) {
            g_autoptr(Board) board = board_new(cases[i].model, BYTES(cases[i].opcode, 0xFF, 0x20));
            board->cpu.memory[0xFF] = 0xFF; /* a pointer that wraps round zero page */
            board->cpu.memory[0x00] = 0x20;
            board->cpu.x = board->cpu.y = across;
            unsigned cycles = across ? cases[i].across : cases[i].within;
            assert_int_equal(board_step(board, 1).cycles, cycles);
            assert_int_equal(cpu_cost(&board->cpu, ORIGIN).crossings, cycles - cases[i].within);
        }
}

static void taken_branches_cost_one_more_or_two(G_GNUC_UNUSED void **state) {
    g_autoptr(Board) board = board_new(CPU_65C02, BYTES(0xD0, 0x00, 0x0F, 0x10, 0x00, 0xD0, 0xF0));
    assert_int_equal(board_step(board, 1).cycles, 3);
    assert_int_equal(board_step(board, 1).cycles, 6);
    assert_int_equal(board_step(board, 1).cycles, 4);
    assert_int_equal(board->cpu.pc, 0x03F7);
}

static void undocumented_opcodes_compute_as_published(G_GNUC_UNUSED void **state) {
    enum { N = FLAG_N, V = FLAG_V, Z = FLAG_Z, C = FLAG_C, D = FLAG_D };
    /* X is $0F. The operand is the byte at $40, or for the last rows the number $C3. */
    static const struct {
        uint8_t opcode, a, flags, a_after, x_after, byte_after, flags_after;
    } cases[] = {
        {0x07, 0x01, 0, 0x87, 0x0F, 0x86, N | C}, {0x27, 0x0F, C, 0x07, 0x0F, 0x87, C},
        {0x47, 0x61, 0, 0x00, 0x0F, 0x61, Z | C}, {0x67, 0x20, 0, 0x82, 0x0F, 0x61, N | V},
        {0x67, 0x08, D, 0x70, 0x0F, 0x61, D},     {0xC7, 0xC2, 0, 0xC2, 0x0F, 0xC2, Z | C},
        {0xE7, 0xC5, C, 0x01, 0x0F, 0xC4, C},     {0x87, 0x3C, 0, 0x3C, 0x0F, 0x0C, 0},
        {0xA7, 0x00, 0, 0xC3, 0xC3, 0xC3, N},     {0x2B, 0x81, 0, 0x81, 0x0F, 0xC3, N | C},
        {0x4B, 0xFF, 0, 0x61, 0x0F, 0xC3, C},     {0x6B, 0x83, C, 0xC1, 0x0F, 0xC3, N | V | C},
        {0xCB, 0xF4, 0, 0xF4, 0x41, 0xC3, 0},     {0xEB, 0xC4, C, 0x01, 0x0F, 0xC3, C}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        uint8_t operand = cases[i].opcode % 16 == 7 ? 0x40 : 0xC3;
        g_autoptr(Board) board = board_new(CPU_6502, BYTES(cases[i].opcode, operand));
        board->cpu.memory[0x40] = 0xC3;
        board->cpu.a = cases[i].a;
        board->cpu.x = 0x0F;
        board->cpu.p |= cases[i].flags;
        board_step(board, 1);
        assert_int_equal(board->cpu.a, cases[i].a_after);
        assert_int_equal(board->cpu.x, cases[i].x_after);
        assert_int_equal(board->cpu.memory[0x40], cases[i].byte_after);
        assert_int_equal(board->cpu.p & (N | V | Z | C | D), cases[i].flags_after);
    }
}

static void decimal_mode_follows_the_chip(G_GNUC_UNUSED void **state) {
    enum { ADC = 0x69, SBC = 0xE9, N = FLAG_N, Z = FLAG_Z, C = FLAG_C };
    static const struct {
        CpuModel model;
        uint8_t opcode, a, operand, carry, result, flags, cycles;
    } cases[] = {
        {CPU_65C02, SBC, 0x00, 0x81, C, 0x19, 0, 3},
        {CPU_65C02, SBC, 0x90, 0x0F, C, 0x7B, C, 3},
        {CPU_6502, SBC, 0x90, 0x0F, C, 0x8B, N | C, 2},
        {CPU_65C02, ADC, 0x99, 0x01, 0, 0, Z | C, 3},
        {CPU_6502, ADC, 0x99, 0x01, 0, 0x00, N | C, 2},
        {CPU_LYNX2, ADC, 0x58, 0x46, C, 0x05, C, 3},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Board) board =
            board_new(cases[i].model, BYTES(cases[i].opcode, cases[i].operand));
        board->cpu.a = cases[i].a;
        board->cpu.p |= FLAG_D | cases[i].carry;
        assert_int_equal(board_step(board, 1).cycles, cases[i].cycles);
        assert_int_equal(board->cpu.a, cases[i].result);
        assert_int_equal(board->cpu.p & (N | Z | C), cases[i].flags);
    }
}

static unsigned to_decimal(unsigned number) { return number / 10 % 10 << 4 | number % 10; }

static void decimal_sums_are_right(G_GNUC_UNUSED void **state) {
    for (CpuModel model = CPU_6502; model <= CPU_65C02; model++) {
        g_autoptr(Board) board = board_new(model, BYTES(0x65, 0x10, 0xE5, 0x10));
        Cpu *cpu = &board->cpu;
        for (unsigned i = 0; i < 100 * 100 * 4; i++) {
            unsigned a = i / 400, operand = i / 4 % 100, carry = i & 1, subtract = i & 2;
            unsigned sum = a + (subtract ? 99 - operand : operand) + carry;
            cpu->pc = ORIGIN + subtract;
            cpu->a = to_decimal(a);
            cpu->p = FLAG_D | carry;
            cpu->memory[0x10] = to_decimal(operand);
            board_step(board, 1);
            assert_int_equal(cpu->a | (cpu->p & FLAG_C) << 8, to_decimal(sum) | (sum > 99) << 8);
        }
    }
}

static void only_the_second_lynx_has_bit_instructions(G_GNUC_UNUSED void **state) {
    /* smb0 $03; bbs0 $03,*+6. On a Lynx I, every byte is a NOP. */
    g_autoptr(Board) second = board_new(CPU_LYNX2, BYTES(0x87, 0x03, 0x8F, 0x03, 0x03));
    g_autoptr(Board) first = board_new(CPU_LYNX1, BYTES(0x87, 0x03, 0x8F, 0x03, 0x03));
    board_step(second, 2);
    assert_int_equal(second->cpu.memory[3], 1);
    assert_int_equal(second->cpu.pc, ORIGIN + 8);
    board_step(first, 5);
    assert_int_equal(first->cpu.memory[3], 0);
    assert_int_equal(first->cpu.pc, ORIGIN + 5);
}

static void no_lynx_stops(G_GNUC_UNUSED void **state) {
    for (CpuModel model = CPU_LYNX1; model <= CPU_LYNX2; model++) {
        g_autoptr(Board) board = board_new(model, BYTES(0xCB, 0xDB, 0x80, 0xFE));
        assert_int_equal(board_step(board, 2).cycles, 1);
        board_run_to(board, 1000);
        assert_int_equal(board->cpu.state, CPU_RUNNING);
    }
}

static void only_the_nmos_indirect_jump_stays_in_its_page(G_GNUC_UNUSED void **state) {
    for (CpuModel model = CPU_6502; model <= CPU_LYNX2; model++) {
        g_autoptr(Board) board = board_new(model, BYTES(0x6C, 0xFF, 0x20));
        board_load(board, 0x20FF, BYTES(0x34, 0x12));
        board->cpu.memory[0x2000] = 0x56;
        board_step(board, 1);
        assert_int_equal(board->cpu.pc, model == CPU_6502 ? 0x5634 : 0x1234);
    }
}

static void addresses_wrap(G_GNUC_UNUSED void **state) {
    g_autoptr(Board) board = board_new(CPU_65C02, BYTES(0x4C, 0xFF, 0xFF));
    board->cpu.memory[0xFFFF] = 0xBD; /* lda $FFFF,x; jsr $0400 */
    board_load(board, 0, BYTES(0xFF, 0xFF, 0x20, 0x00, 0x04));
    board->cpu.x = 3;
    board->cpu.s = 0;
    board_run_to(board, 3 + 5 + 6);
    assert_int_equal(board->cpu.a, 0x20);
    assert_int_equal(board->cpu.pc, ORIGIN);
    assert_int_equal(board->cpu.memory[0x01FF], 4);
    assert_int_equal(board_find(board, LOG_WRAP, 0)->pc, 2);
}

static void page_mode_matches_a_console(G_GNUC_UNUSED void **state) {
    static const struct {
        uint8_t bytes[6], ticks;
    } cases[] = {
        {{0x03, 0x03}, 4},
        {{0x69, 0, 0x69, 0}, 8},
        {{0x6D, 0, 0, 0x6D, 0, 0}, 18},
        {{0xA5, 0, 0xA5, 0}, 14},
        {{0xEA, 0xEA}, 8},
        {{0x48, 0x48}, 14},
        {{0x68, 0x68}, 19},
        {{0xB5, 0, 0xB5, 0}, 18},
        {{0x4C, 0x03, 0x04, 0x4C, 0x06, 0x04}, 13},
        {{0x80, 0, 0x80, 0}, 13},
        {{0xE6, 0, 0xE6, 0}, 24},
        {{0x8F, 0, 1, 0x8F, 0, 1}, 23},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        for (unsigned on = 0; on < 2; on++) {
            g_autoptr(Board) board = board_new(CPU_LYNX2, cases[i].bytes, sizeof cases[i].bytes);
            cpu_set_page_mode(&board->cpu, on);
            Time took = board_step(board, 2);
            assert_int_equal(took.ticks, on ? cases[i].ticks : 5 * took.cycles);
        }
}

static void every_sixteenth_fetch_is_slow(G_GNUC_UNUSED void **state) {
    g_autoptr(Board) board = board_new(CPU_LYNX2, BYTES(0x03));
    memset(board->cpu.memory + ORIGIN, 0x03, 64);
    board_step(board, 64);
    assert_int_equal(cpu_now(&board->cpu).ticks, 64 * 4 + 4);
}

static void instructions_read_as_source(G_GNUC_UNUSED void **state) {
    static const struct {
        uint8_t bytes[4];
        Control control;
        const char *name, *text;
    } cases[] = {
        {{0x0A}, CONTROL_NONE, NULL, "asl a"},
        {{0xA9, 0x0F}, CONTROL_NONE, "unused", "lda #$0F"},
        {{0x91, 0x02}, CONTROL_NONE, "sp", "sta (sp),y"},
        {{0xBD, 0x10, 0x00}, CONTROL_NONE, NULL, "lda a:$0010,x"},
        {{0xD0, 0xFE}, CONTROL_BRANCH, NULL, "bne $0400"},
        {{0xBF, 0x12, 0x01}, CONTROL_BRANCH, NULL, "bbs3 $12,$0404"},
        {{0x80, 0x00}, CONTROL_JUMP, "next", "bra next"},
        {{0x7C, 0x34, 0x12}, CONTROL_INDIRECT, NULL, "jmp ($1234,x)"},
        {{0x20, 0x34, 0x12}, CONTROL_CALL, NULL, "jsr $1234"},
        {{0x40}, CONTROL_RETURN, NULL, "rti"},
        {{0x5C, 0x01, 0x02}, CONTROL_NONE, NULL, ".byte $5C,$01,$02"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = instruction_text(CPU_65C02, ORIGIN, cases[i].bytes, cases[i].name);
        assert_string_equal(text, cases[i].text);
        assert_int_equal(instruction_decode(CPU_65C02, ORIGIN, cases[i].bytes).control,
                         cases[i].control);
    }
}

static void ca65_assembles_the_disassembly(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autoptr(GString) source = g_string_new(".org $0400\n");
    g_autoptr(GByteArray) code = g_byte_array_new();
    for (unsigned opcode = 0; opcode < 256; opcode++) {
        if (opcode == 0xCB || opcode == 0xDB)
            continue; /* cc65 versions differ on which CPU has WAI and STP */
        uint8_t bytes[] = {opcode, 0x12, opcode & 0x10};
        g_autofree char *text = instruction_text(CPU_65C02, ORIGIN + code->len, bytes, NULL);
        g_string_append_printf(source, "%s\n", text);
        g_byte_array_append(code, bytes, instruction_decode(CPU_65C02, 0, bytes).length);
    }
    sandbox_write(box, "all.s", source->str);
    expect_status(sandbox_run(box, "ca65", "--cpu", "65C02", "all.s"), 0);
    expect_status(sandbox_run(box, "ld65", "-t", "none", "-o", "all.bin", "all.o"), 0);
    size_t size;
    const char *assembled = sandbox_read(box, "all.bin", &size);
    assert_int_equal(size, code->len);
    assert_memory_equal(assembled, code->data, size);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_opcode_takes_its_cycles),
        cmocka_unit_test(page_crossings_cost_loads_but_not_stores),
        cmocka_unit_test(taken_branches_cost_one_more_or_two),
        cmocka_unit_test(undocumented_opcodes_compute_as_published),
        cmocka_unit_test(decimal_mode_follows_the_chip),
        cmocka_unit_test(decimal_sums_are_right),
        cmocka_unit_test(only_the_second_lynx_has_bit_instructions),
        cmocka_unit_test(no_lynx_stops),
        cmocka_unit_test(only_the_nmos_indirect_jump_stays_in_its_page),
        cmocka_unit_test(addresses_wrap),
        cmocka_unit_test(page_mode_matches_a_console),
        cmocka_unit_test(every_sixteenth_fetch_is_slow),
        cmocka_unit_test(instructions_read_as_source),
        cmocka_unit_test(ca65_assembles_the_disassembly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
