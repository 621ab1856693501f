/* Each chip against the timing diagrams of its data sheet, and every chip against itself when it
 * is run a cycle at a time. */
#include "sim/chips/chip.h"
#include "tests/support/command.h"

enum { MHZ = 1000000, CRYSTAL = 1843200 };

static Chip power_on(ChipSetup setup) {
    Chip chip;
    setup.clock_hz = setup.clock_hz ? setup.clock_hz : MHZ;
    setup.input_hz = setup.input_hz ? setup.input_hz : 60;
    chip_init(&chip, &setup);
    return chip;
}

static bool put(Chip *chip, uint64_t cycle, unsigned reg, uint8_t value) {
    chip_run(chip, cycle);
    return chip_write(chip, reg, value);
}

static uint8_t get(Chip *chip, uint64_t cycle, unsigned reg) {
    chip_run(chip, cycle);
    return chip_read(chip, reg);
}

/* What a register would read in each cycle from `first`, had it not been read before. */
static void expect_reads(Chip chip, uint64_t first, unsigned reg, const char *expected) {
    g_autoptr(GString) seen = g_string_new(NULL);
    for (uint64_t cycle = first; seen->len < strlen(expected); cycle++) {
        Chip copy = chip;
        g_string_append_printf(seen, "%s%02X", seen->len ? " " : "", get(&copy, cycle, reg));
    }
    assert_string_equal(seen->str, expected);
}

static void expect_interrupt(Chip *chip, uint64_t cycle) {
    assert_int_equal(chip_due(chip), cycle);
    chip_run(chip, cycle - 1);
    assert_false(chip->output.active);
    chip_run(chip, cycle);
    assert_true(chip->output.active);
    assert_int_equal(chip->output.since, cycle);
}

/* Starts the timer whose low register is `low` in cycle 100. */
static Chip via_started(uint8_t acr, unsigned low, uint16_t count) {
    Chip via = power_on((ChipSetup){.kind = CHIP_VIA});
    put(&via, 1, VIA_ACR, acr);
    put(&via, 2, VIA_IER, 0xE0);
    put(&via, 3, low, (uint8_t)count);
    assert_int_equal(chip_due(&via), CHIP_NEVER);
    put(&via, 100, low + 1, (uint8_t)(count >> 8));
    return via;
}

static void via_timer_1_fires_once_after_n_plus_one_and_a_half(G_GNUC_UNUSED void **state) {
    Chip via = via_started(0x80, VIA_T1_LOW, 3);
    expect_reads(via, 101, VIA_T1_LOW, "03 02 01 00 FF 03 02");
    expect_reads(via, 101, VIA_T1_HIGH, "00 00 00 00 FF 00 00");
    expect_reads(via, 101, VIA_IFR, "00 00 00 00 C0 C0 C0");
    expect_reads(via, 101, VIA_PORT_B, "00 00 00 00 80 80 80 80 80 80 80");
    expect_interrupt(&via, 105);
    get(&via, 106, VIA_T1_LOW);
    assert_int_equal(get(&via, 1000, VIA_IFR), 0);
    assert_int_equal(chip_due(&via), CHIP_NEVER);
}

static void via_timer_1_runs_free_every_n_plus_two(G_GNUC_UNUSED void **state) {
    Chip via = via_started(0xC0, VIA_T1_LOW, 998);
    expect_interrupt(&via, 1100);
    put(&via, 1101, VIA_IFR, 0x40);
    put(&via, 1102, VIA_T1_LATCH_LOW, 8);
    put(&via, 1103, VIA_T1_LATCH_HIGH, 0);
    expect_reads(via, 2099, VIA_PORT_B, "80 00 00 00 00 00 00 00 00 00 00 80");
    expect_interrupt(&via, 2100);
    chip_run(&via, 2135);
    assert_int_equal(via.output.lost, 3);
    put(&via, 2136, VIA_T1_LATCH_HIGH, 0);
    expect_interrupt(&via, 2140);
}

static void via_timer_2_fires_once_and_counts_on(G_GNUC_UNUSED void **state) {
    Chip via = via_started(0, VIA_T2_LOW, 2);
    expect_reads(via, 101, VIA_T2_LOW, "02 01 00 FF FE FD");
    expect_interrupt(&via, 104);
    assert_int_equal(get(&via, 105, VIA_IFR), 0xA0);
    get(&via, 106, VIA_T2_LOW);
    assert_int_equal(get(&via, 200000, VIA_IFR), 0);
    Chip counting_pulses = via_started(0x20, VIA_T2_LOW, 2);
    expect_reads(counting_pulses, 101, VIA_T2_LOW, "02 02 02 02 02");
    assert_int_equal(chip_due(&counting_pulses), CHIP_NEVER);
    put(&counting_pulses, 200, VIA_ACR, 0);
    expect_reads(counting_pulses, 201, VIA_T2_LOW, "02 01 00");
}

static void via_enables_gate_the_output_but_not_the_flags(G_GNUC_UNUSED void **state) {
    Chip via = via_started(0, VIA_T1_LOW, 2);
    put(&via, 101, VIA_IER, 0x40);
    assert_int_equal(get(&via, 102, VIA_IER), 0xA0);
    assert_int_equal(get(&via, 110, VIA_IFR), 0x40);
    put(&via, 111, VIA_IER, 0xC0);
    assert_int_equal(via.output.since, 111);
    put(&via, 112, VIA_IFR, 0xA0);
    assert_int_equal(get(&via, 113, VIA_IFR), 0xC0);
}

static void ports_read_their_outputs_and_their_pins(G_GNUC_UNUSED void **state) {
    Chip via = power_on((ChipSetup){.kind = CHIP_VIA, .pins = {0x0F, 0x33}});
    put(&via, 1, VIA_DDR_A, 0xC3);
    put(&via, 2, VIA_PORT_A_PLAIN, 0x55);
    assert_int_equal(get(&via, 3, VIA_PORT_A), 0x4D);
    assert_int_equal(get(&via, 4, VIA_PORT_B), 0x33);
    Chip cia = power_on((ChipSetup){.kind = CHIP_CIA, .pins = {0x0F, 0x33}});
    put(&cia, 1, CIA_DDR_A, 0xC3);
    put(&cia, 2, CIA_PORT_A, 0x55);
    assert_int_equal(get(&cia, 3, CIA_PORT_A), 0x4D);
    assert_int_equal(get(&cia, 4, CIA_PORT_B), 0x33);
}

/* Starts timer A in cycle 100. */
static Chip cia_started(uint8_t control, uint16_t count, uint8_t enabled) {
    Chip cia = power_on((ChipSetup){.kind = CHIP_CIA});
    put(&cia, 10, CIA_A_LOW, (uint8_t)count);
    put(&cia, 20, CIA_A_HIGH, (uint8_t)(count >> 8));
    put(&cia, 30, CIA_ICR, 0x80 | enabled);
    assert_int_equal(chip_due(&cia), CHIP_NEVER);
    put(&cia, 100, CIA_CONTROL_A, control);
    return cia;
}

static void cia_timer_repeats_every_n_plus_one(G_GNUC_UNUSED void **state) {
    Chip cia = cia_started(0x03, 3, 1);
    expect_reads(cia, 101, CIA_A_LOW, "03 03 02 01 03 03 02 01 03");
    expect_reads(cia, 101, CIA_ICR, "00 00 00 00 01 81 81");
    expect_reads(cia, 101, CIA_PORT_B, "00 00 00 00 40 00 00 00 40");
    expect_reads(cia_started(0x07, 3, 0), 104, CIA_PORT_B, "40 00 00 00 00 40");
    cia = cia_started(0x01, 999, 1);
    for (uint64_t cycle = 1102; cycle < 5000; cycle += 1000) {
        expect_interrupt(&cia, cycle);
        assert_int_equal(get(&cia, cycle + 20, CIA_ICR), 0x81);
        assert_int_equal(get(&cia, cycle + 30, CIA_ICR), 0);
    }
    chip_run(&cia, 7500);
    assert_int_equal(cia.output.lost, 2);
}

static void cia_one_shot_reloads_and_stops(G_GNUC_UNUSED void **state) {
    Chip cia = cia_started(0x09, 3, 0);
    expect_reads(cia, 101, CIA_A_LOW, "03 03 02 01 03 03 03 03 03");
    expect_reads(cia, 104, CIA_CONTROL_A, "09 08");
    assert_int_equal(get(&cia, 200, CIA_ICR), 0x01);
    assert_int_equal(chip_steady_until(&cia, CIA_ICR), CHIP_NEVER);
}

static void cia_latch_waits_for_a_load_while_the_timer_runs(G_GNUC_UNUSED void **state) {
    Chip cia = cia_started(0x01, 0x200, 0);
    put(&cia, 110, CIA_A_HIGH, 0x40);
    assert_int_equal(get(&cia, 120, CIA_A_HIGH), 0x01);
    put(&cia, 130, CIA_CONTROL_A, 0x10);
    assert_int_equal(get(&cia, 140, CIA_A_HIGH), 0x40);
    assert_int_equal(get(&cia, 141, CIA_CONTROL_A), 0);
}

static void cia_timer_b_counts_the_underflows_of_a(G_GNUC_UNUSED void **state) {
    Chip cia = cia_started(0x01, 99, 2);
    put(&cia, 110, CIA_B_LOW, 4);
    put(&cia, 120, CIA_B_HIGH, 0);
    put(&cia, 130, CIA_CONTROL_B, 0x41);
    chip_run(&cia, 650);
    uint64_t first = cia.output.since;
    assert_in_range(first, 601, 604);
    assert_int_equal(get(&cia, 651, CIA_ICR), 0x83);
    chip_run(&cia, 1150);
    assert_int_equal(cia.output.since, first + 500);
}

static void cia_time_of_day_counts_the_mains(G_GNUC_UNUSED void **state) {
    static const uint8_t before_noon[] = {0x09, 0x59, 0x59, 0x11}, noon[] = {0, 0, 0, 0x92};
    Chip cia = power_on((ChipSetup){.kind = CHIP_CIA, .input_hz = 50});
    put(&cia, 1, CIA_CONTROL_A, 0x80);
    put(&cia, 2, CIA_ICR, 0x84);
    for (unsigned step = 0; step < 8; step++) {
        chip_write(&cia, CIA_CONTROL_B, step < 4 ? 0x80 : 0);
        chip_write(&cia, CIA_HOURS - step % 4, (step < 4 ? noon : before_noon)[3 - step % 4]);
    }
    assert_int_equal(get(&cia, 99999, CIA_HOURS), 0x11);
    expect_interrupt(&cia, 100001);
    assert_int_equal(get(&cia, 100002, CIA_MINUTES), 0x59);
    assert_int_equal(get(&cia, 100003, CIA_TENTHS), 0x09);
    assert_int_equal(get(&cia, 100004, CIA_HOURS), 0x92);
    get(&cia, 100005, CIA_TENTHS);
    assert_int_equal(get(&cia, 12100000, CIA_SECONDS), 0x12);
}

/* With the crystal as the clock, a bit at 19,200 baud takes 96 cycles. */
static Chip acia_opened(uint8_t control, uint8_t command) {
    Chip acia = power_on((ChipSetup){.kind = CHIP_ACIA, .clock_hz = CRYSTAL, .input_hz = CRYSTAL});
    assert_int_equal(get(&acia, 1, ACIA_STATUS), 0x10);
    assert_false(chip_listens(&acia));
    put(&acia, 2, ACIA_CONTROL, control);
    put(&acia, 3, ACIA_COMMAND, command);
    return acia;
}

static void acia_takes_a_byte_as_the_last_one_ends(G_GNUC_UNUSED void **state) {
    static const struct {
        uint8_t control, command;
        unsigned cycles;
    } formats[] = {{0x1F, 0x0B, 960}, {0x9F, 0x0B, 1056}, {0x9F, 0x2B, 1056}, {0x3F, 0x2B, 960},
                   {0xFF, 0x0B, 720}, {0x1E, 0x0B, 1920}, {0x10, 0x0B, 160}};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        Chip acia = acia_opened(formats[i].control, formats[i].command);
        assert_true(put(&acia, 190, ACIA_DATA, 0x15));
        assert_int_equal(acia.sent, 0x15);
        expect_reads(acia, 191, ACIA_STATUS, "00 10");
        put(&acia, 200, ACIA_DATA, 0);
        expect_reads(acia, 191 + formats[i].cycles, ACIA_STATUS, "00 10");
    }
}

static void acia_transmitter_interrupts_at_the_rate_of_bytes(G_GNUC_UNUSED void **state) {
    Chip acia = acia_opened(0x1F, 0x07);
    expect_interrupt(&acia, 96);
    assert_int_equal(get(&acia, 100, ACIA_STATUS), 0x90);
    expect_interrupt(&acia, 96 + 960);
    get(&acia, 1060, ACIA_STATUS);
    put(&acia, 1070, ACIA_STATUS, 0);
    assert_int_equal(get(&acia, 1071, ACIA_COMMAND), 0);
    assert_int_equal(get(&acia, 1072, ACIA_CONTROL), 0x1F);
    assert_int_equal(chip_due(&acia), CHIP_NEVER);
}

static void acia_receives_in_the_stop_bit(G_GNUC_UNUSED void **state) {
    Chip acia = acia_opened(0x1F, 0x09);
    for (uint64_t start = 3; start < 1000; start += 960) {
        chip_receive(&acia, 'q');
        expect_interrupt(&acia, start + 9 * 96 + 54);
        assert_int_equal(chip_read(&acia, ACIA_STATUS), 0x98);
        assert_int_equal(chip_read(&acia, ACIA_STATUS), 0x18);
        assert_false(chip_listens(&acia));
        assert_int_equal(chip_read(&acia, ACIA_DATA), 'q');
        assert_int_equal(chip_read(&acia, ACIA_STATUS), 0x10);
    }
}

static void a_port_gives_each_byte_once(G_GNUC_UNUSED void **state) {
    Chip port = power_on((ChipSetup){.kind = CHIP_PORT, .period = 10});
    assert_true(put(&port, 5, PORT_OUTPUT, 'a'));
    chip_receive(&port, 'A');
    expect_reads(port, 14, PORT_INPUT, "00 41 41");
    expect_interrupt(&port, 15);
    assert_int_equal(get(&port, 16, PORT_INPUT), 'A');
    assert_int_equal(get(&port, 17, PORT_INPUT), 0);
}

static void a_line_counter_matches_once_a_frame(G_GNUC_UNUSED void **state) {
    Chip lines = power_on((ChipSetup){.kind = CHIP_LINES, .period = 63, .lines = 312});
    put(&lines, 1, LINES_HIGH, 0x9B);
    put(&lines, 2, LINES_LOW, 4);
    put(&lines, 3, LINES_ENABLE, 1);
    expect_reads(lines, 256 * 63 - 1, LINES_LOW, "FF 00");
    expect_reads(lines, 256 * 63 - 1, LINES_HIGH, "1B 9B");
    expect_reads(lines, 312 * 63 - 1, LINES_LOW, "37 00");
    expect_interrupt(&lines, 260 * 63);
    assert_int_equal(chip_read(&lines, LINES_STATUS), 0xF1);
    chip_write(&lines, LINES_STATUS, 1);
    expect_interrupt(&lines, (312 + 260) * 63);
}

static void a_ticker_holds_its_bit_until_it_is_read(G_GNUC_UNUSED void **state) {
    Chip ticker = power_on((ChipSetup){.kind = CHIP_TICKER, .period = 100, .starts_off = true});
    expect_reads(ticker, 99, TICKER_STATUS, "00 80 80");
    assert_int_equal(get(&ticker, 150, TICKER_STATUS), 0x80);
    assert_int_equal(chip_due(&ticker), CHIP_NEVER);
    put(&ticker, 160, TICKER_CONTROL, 0x80);
    expect_interrupt(&ticker, 200);
    chip_run(&ticker, 450);
    assert_int_equal(ticker.output.lost, 2);
}

/* Runs `stepped` a cycle at a time, and checks what `lazy` said beforehand would happen. */
static void check_promises(Chip *stepped, const Chip *lazy, unsigned reg, uint64_t until) {
    uint64_t due = chip_due(lazy), steady = chip_steady_until(lazy, reg);
    assert_true(due > lazy->now && (!steady || steady > lazy->now));
    Chip first = *lazy, polled = *lazy;
    uint8_t value = chip_read(&first, reg);
    while (stepped->now < until) {
        if (stepped->now < steady)
            assert_int_equal(get(&polled, stepped->now, reg), value);
        chip_run(stepped, stepped->now + 1);
        if (stepped->now < due)
            assert_int_equal(stepped->output.active, lazy->output.active);
    }
    chip_run(&polled, until);
    assert_int_equal(polled.output.active, stepped->output.active);
}

static void leaping_equals_stepping(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned trial = 0; trial < 60 * CHIP_KINDS; trial++) {
        ChipKind kind = trial % CHIP_KINDS;
        Chip lazy = power_on((ChipSetup){.kind = kind,
                                         .clock_hz = 1000,
                                         .input_hz = kind == CHIP_ACIA ? 70001 : 60,
                                         .period = 3,
                                         .lines = 260});
        Chip stepped = lazy;
        for (int access = 0; access < 200; access++) {
            unsigned reg = g_rand_int(random) % chip_type(kind)->registers;
            uint64_t until = lazy.now + 1 + g_rand_int(random) % (access % 4 ? 6 : 300);
            check_promises(&stepped, &lazy, reg, until);
            chip_run(&lazy, until);
            assert_int_equal(lazy.output.active, stepped.output.active);
            assert_int_equal(lazy.output.since, stepped.output.since);
            assert_int_equal(lazy.output.lost, stepped.output.lost);
            uint8_t value = g_rand_boolean(random) ? 0 : (uint8_t)g_rand_int(random);
            if (g_rand_boolean(random))
                assert_int_equal(chip_read(&lazy, reg), chip_read(&stepped, reg));
            else
                assert_int_equal(chip_write(&lazy, reg, value), chip_write(&stepped, reg, value));
            if (value & 1 && chip_listens(&lazy)) {
                chip_receive(&lazy, value);
                chip_receive(&stepped, value);
            }
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(via_timer_1_fires_once_after_n_plus_one_and_a_half),
        cmocka_unit_test(via_timer_1_runs_free_every_n_plus_two),
        cmocka_unit_test(via_timer_2_fires_once_and_counts_on),
        cmocka_unit_test(via_enables_gate_the_output_but_not_the_flags),
        cmocka_unit_test(ports_read_their_outputs_and_their_pins),
        cmocka_unit_test(cia_timer_repeats_every_n_plus_one),
        cmocka_unit_test(cia_one_shot_reloads_and_stops),
        cmocka_unit_test(cia_latch_waits_for_a_load_while_the_timer_runs),
        cmocka_unit_test(cia_timer_b_counts_the_underflows_of_a),
        cmocka_unit_test(cia_time_of_day_counts_the_mains),
        cmocka_unit_test(acia_takes_a_byte_as_the_last_one_ends),
        cmocka_unit_test(acia_transmitter_interrupts_at_the_rate_of_bytes),
        cmocka_unit_test(acia_receives_in_the_stop_bit),
        cmocka_unit_test(a_port_gives_each_byte_once),
        cmocka_unit_test(a_line_counter_matches_once_a_frame),
        cmocka_unit_test(a_ticker_holds_its_bit_until_it_is_read),
        cmocka_unit_test(leaping_equals_stepping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
