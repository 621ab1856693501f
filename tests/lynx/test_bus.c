/* The Lynx's bus: DMA bursts, page mode, waits and overlays. */
#include "sim/boards/lynx/stalls.h"
#include "tests/support/lab.h"

#include <string.h>

/* The length of the stall that is requested at a tick, straight from the rules. The first frame
 * starts at tick 1, and x counts from its extra burst. */
static unsigned requested(uint64_t tick, unsigned line_ticks, unsigned lines, bool dma) {
    uint64_t offset = tick + lines * line_ticks - 9;
    unsigned line = offset / line_ticks % lines, x = offset % line_ticks;
    unsigned blank = lines > 105 ? lines - 102 : 3, first = line_ticks - 1925;
    unsigned way = line * line_ticks + x;
    if (tick % 256 == 5 && (!dma || (way >= first && way < (blank - 1) * line_ticks + first)))
        return 4;
    bool burst = (line == blank && !x) ||
                 (line >= blank && x >= first && x < first + 1920 && (x - first) % 192 == 0);
    return dma && burst ? 28 : 0;
}

static void check_schedule(unsigned line_backup, unsigned frame_backup, bool dma, GRand *random) {
    Timers timers;
    timers_init(&timers);
    timers_write(&timers, TIMER_FRAME, TIMER_BKUP, frame_backup, 0);
    timers_write(&timers, TIMER_FRAME, TIMER_CTLA, 0x1F, 0);
    timers_write(&timers, TIMER_LINE, TIMER_BKUP, line_backup, 0);
    timers_write(&timers, TIMER_LINE, TIMER_CTLA, 0x18, 0);
    Stalls stalls;
    stalls_init(&stalls);
    uint64_t now = 1, refresh = 0;
    stalls_follow(&stalls, &timers, dma, now);
    while (now < 4 * FRAME_TICKS) {
        BusWindow window = stalls_window(&stalls, now, now + g_rand_int_range(random, 1, 60000));
        unsigned used = window.ticks + g_rand_int_range(random, 0, CPU_OVERRUN_TICKS);
        uint64_t start = now;
        for (unsigned tick = 1; tick <= used; tick++) {
            for (unsigned left = 1; left; left--) {
                unsigned length = requested(++now, 16 * (line_backup + 1), frame_backup + 1, dma);
                refresh += length == 4 ? length : 0;
                left += length;
            }
            if (start + window_length(window, tick) != now)
                fail_msg("tick %u of the window at %" G_GUINT64_FORMAT, tick, start);
        }
        assert_int_equal(stalls_refresh_ticks(&stalls, now), refresh);
    }
    stalls_deinit(&stalls);
}

static void windows_follow_the_rules(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    check_schedule(158, 104, true, random);
    check_schedule(121, 104, true, random);
    check_schedule(122, 104, true, random);
    check_schedule(126, 104, true, random);
    check_schedule(189, 104, false, random);
    check_schedule(151, 110, true, random);
    check_schedule(255, 255, true, random);
    check_schedule(158, 3, true, random);
}

static void a_frame_has_1021_bursts(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("bra *");
    lab_run_until(lab, 10 * FRAME_TICKS + 100);
    BusTicks bus = lab->machine->ops->bus(lab->machine);
    assert_int_equal(bus.video, 10 * 1021 * 28);
    assert_in_range(bus.refresh, 10 * 19 * 4, 10 * 20 * 4);
    assert_int_equal(lab_count(lab, LOG_FRAME), 10);
    assert_int_equal(lab_event(lab, LOG_FRAME, 0)->start.ticks, FRAME_TICKS + 20);
    assert_int_equal(lab_event(lab, LOG_FRAME, 9)->start.ticks, 10 * FRAME_TICKS + 20);
}

typedef struct {
    const char *name;
    uint8_t bytes[3], length;
    unsigned times;
    double counts[3]; /* of 64 us, at 75, 60 and 50 Hz; 0 if not measured */
} OpcodeRun;

/* Measured on a console by Bastian Schick. */
static const OpcodeRun opcode_runs[] = {
    {"$03", {0x03}, 1, 32768, {152, 148, 145}},
    {"nop", {0xEA}, 1, 16384, {152, 147, 144}},
    {"$02", {0x02}, 2, 16384, {152}},
    {"adc #", {0x69}, 2, 16384, {152}},
    {"pha", {0x48}, 1, 8192, {131, 0, 124}},
    {"pla", {0x68}, 1, 8192, {177}},
    {"adc zp", {0x65}, 2, 8192, {130}},
    {"adc abs", {0x6D}, 3, 8192, {169, 163, 160}},
    {"lda zp,x", {0xB5}, 2, 8192, {169, 163, 160}},
    {"jmp", {0x4C}, 3, 8192, {122}},
    {"bra", {0x80}, 2, 8192, {122}},
    {"bcs, not taken", {0xB0}, 2, 8192, {76}},
    {"bcc, taken", {0x90}, 2, 8192, {122}},
    {"$DC", {0xDC}, 3, 8192, {169}},
    {"$5C", {0x5C}, 3, 4096, {177}},
    {"inc abs", {0xEE}, 3, 4096, {130}},
    {"inc zp", {0xE6}, 2, 4096, {111}},
};

/* Lays a run out at $1000 between two marks, and then an exit. */
static void lay_out(uint8_t *memory, const OpcodeRun *run) {
    static const uint8_t mark[] = {0x8D, 0xFF, 0x02}, leave[] = {0x9C, 0xC5, 0xFD};
    uint8_t *at = mempcpy(memory + 0x1000, mark, sizeof mark);
    for (unsigned i = 0; i < run->times; i++) {
        at = mempcpy(at, run->bytes, run->length);
        if (run->bytes[0] == 0x4C) {
            at[-2] = (at - memory) & 0xFF;
            at[-1] = (at - memory) >> 8;
        }
    }
    memcpy(mempcpy(at, mark, sizeof mark), leave, sizeof leave);
}

static void opcode_runs_match_a_console(G_GNUC_UNUSED void **state) {
    static const unsigned line_backups[] = {126, 158, 189}, hertz[] = {75, 60, 50};
    for (size_t rate = 0; rate < G_N_ELEMENTS(hertz); rate++) {
        g_autoptr(Lab) lab = lab_new("poke TIM0BKUP, %u | poke TIM2CTLA, $9F | await INTSET, 4 |"
                                     "poke TIM2CTLA, $1F | clc | jmp $1000",
                                     line_backups[rate]);
        for (size_t i = 0; i < G_N_ELEMENTS(opcode_runs); i++) {
            const OpcodeRun *run = &opcode_runs[i];
            double console = run->counts[rate];
            if (console == 0)
                continue;
            lab_boot(lab);
            lay_out(lab->machine->cpu.memory, run);
            lab_run(lab);
            double counts = (double)lab_lap(lab, 0).ticks / 1024;
            g_debug("%s at %u Hz: %.1f for %.0f", run->name, hertz[rate], counts, console);
            if (counts < console * 0.985 || counts > console * 1.015)
                fail_msg("%s: %.1f counts, not %.0f", run->name, counts, console);
        }
    }
}

/* The microseconds for 64 of an instruction, with DMA off. */
static uint64_t time_64(const char *set_up, const char *instruction) {
    g_autoptr(Lab) lab = lab_new("stz DISPCTL | %s | mark | .repeat 64 | %s | .endrepeat | mark",
                                 set_up, instruction);
    lab_run(lab);
    return lab_lap(lab, 0).ticks / 16;
}

static void registers_add_their_waits(G_GNUC_UNUSED void **state) {
    uint64_t ram = time_64("", "lda $0210");
    assert_in_range(ram, 73, 74); /* 18 ticks each, 12 more for paragraphs, and refresh */
    assert_int_equal(time_64("", "lda INTSET"), ram);
    assert_int_equal(time_64("", "lda SERCTL"), ram);
    assert_int_equal(time_64("", "sta TMPADRL"), ram);
    assert_in_range(time_64("", "lda TIM3BKUP"), 127, 130); /* one access in two rounds */
    assert_in_range(time_64("", "sta AUD2VOL"), 127, 130);
    assert_in_range(time_64("", "lda RCART0") - ram, 40, 41);
    assert_in_range(time_64("poke MAPCTL, $8C", "lda $0210"), 80, 82); /* 4 slow cycles */
}

static void overlays_hide_ram(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab =
        lab_new("poke MAPCTL, $0F | poke $FC88, $11 | poke $FDA0, $22 | poke $FFF8, $33 |"
                "stz MAPCTL | poke $FE10, $44 | poke $FFFC, $55 | keep $FC88 | keep $FDA0 |"
                "keep $FFF8 | keep $FFFC | poke MAPCTL, $0F | lda $FC88 | ldy $FDA0 |"
                "keep | tya | keep | keep $FE10 | keep $FFFC | stz MAPCTL");
    lab_expect(lab, 1, 0, 0x33, 0x80, 0x11, 0x22, 0x44, 0x55);
}

static void the_models_differ(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("keep MAPCTL | keep MIKEYHREV | poke $FD40, $5A | keep $FD40 |"
                                 "poke GCOLMAP, $FF | keep GCOLMAP |"
                                 ".byte $87, $EA | keep $EA"); /* SMB0, or two NOPs */
    lab_expect(lab, 0xFC, 2, 0x5A, 0x0F, 1);
    lab->setup.model = CPU_LYNX1;
    lab_boot(lab);
    lab_expect(lab, 0x0C, 1, 0xFF, 0x0F, 0);
}

static void sleep_needs_all_its_conditions(G_GNUC_UNUSED void **state) {
#define TRY "stz CPUSLEEP | keep SPRSYS, 1 |"
    g_autoptr(Lab) lab = lab_new(
        "mark | stz CPUSLEEP | mark | big_sprite | stz SUZYBUSEN |" TRY "poke SUZYBUSEN, 1 |"
        "timer 6, 0, $88 |" TRY "poke INTRST, $40 |" TRY "big_sprite |" TRY TRY
        "poke SDONEACK, $A5 | timer 6, 50, $88 | stz TIM6CTLB |" TRY "poke INTRST, $40 |" TRY);
    lab_expect(lab, 1, 1, 0, 1, 1, 1, 0);
    assert_in_range(lab_lap(lab, 0).ticks, 17, 19);
}

static void a_sprite_drawn_asleep_is_suzys_time(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("big_sprite | mark | stz CPUSLEEP | mark");
    lab_run(lab);
    BusTicks bus = lab->machine->ops->bus(lab->machine);
    assert_int_equal(lab_lap(lab, 0).cycles, 4);
    assert_true(bus.suzy >= SCREEN_WIDTH * SCREEN_HEIGHT * 2);
    assert_true(bus.cpu < 3000);
    assert_int_equal(lab_event(lab, LOG_SLEEP, 0)->value, 0);
    assert_int_equal(lab_event(lab, LOG_SLEEP, lab_count(lab, LOG_SLEEP) - 1)->value, 1);
    assert_int_equal(lab->machine->cpu.memory[0x2000 + 8159], 0x11);
}

static void the_debug_port_prints_lines(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("poke $FDC3, <text, >text | poke $FDC2, $3C | poke $FDC1, '!' |"
                                 "stz $FDC0 | poke $FDC0, 1 | exit 7 | text: .asciiz \"x=\"");
    lab_run_until(lab, FRAME_TICKS);
    assert_string_equal(lab->output->str, "x=3C!\n");
    assert_int_equal(lab->machine->state, MACHINE_EXITED);
    assert_int_equal(lab->machine->exit_code, 7);
}

static void loops_that_overrun_the_palette_miss_the_ports(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab =
        lab_new("poke 0, <GCOLMAP, >GCOLMAP | ldy #$3F | again: sta GCOLMAP,y |"
                "sta (0),y | dey | bpl again | poke 0, $C5 | ldy #0 | lda #9 | sta (0),y");
    lab_run_until(lab, FRAME_TICKS);
    assert_string_equal(lab->output->str, "");
    assert_int_equal(lab->machine->exit_code, 9);
}

static void the_program_can_switch_off(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("stz SYSCTL1");
    lab_run_until(lab, FRAME_TICKS);
    assert_int_equal(lab->machine->state, MACHINE_HALTED);
}

static void counters_are_wide(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("timer 1, 0, $98 | bra *");
    lab_run_until(lab, UINT64_C(4800000000));
    assert_in_range(cpu_now(&lab->machine->cpu).ticks, UINT64_C(4800000000), UINT64_C(4800000060));
    assert_int_equal(lab_count(lab, LOG_FRAME), UINT64_C(4800000000) / FRAME_TICKS);
}

/* Random accesses to every register, with the sleep, the UART and the display's timing among them.
 */
static char *random_program(GRand *random) {
    GString *text = g_string_new("handler irq | big_sprite | cli | again:");
    for (int i = 0; i < 150; i++) {
        static const unsigned ranges[][2] = {{0xFD00, 0xFD0C}, {0xFD00, 0xFD40}, {0xFD80, 0xFD82},
                                             {0xFD8A, 0xFD96}, {0xFD9C, 0xFDC5}, {0xFCB0, 0xFCB4}};
        const unsigned *range = ranges[g_rand_int_range(random, 0, G_N_ELEMENTS(ranges))];
        int address = g_rand_int_range(random, (int)range[0], (int)range[1]);
        if (g_rand_boolean(random))
            g_string_append_printf(text, "| poke %d, %d", address,
                                   g_rand_int_range(random, 0, 256));
        else
            g_string_append_printf(text, "| keep %d | delay %d", address, i);
    }
    g_string_append(text, "| jmp again |"
                          "irq: pha | stz SERCTL | lda INTSET | sta INTRST | pla | rti");
    return g_string_free(text, false);
}

static char *summarise(Lab *lab) {
    Machine *machine = lab->machine;
    Screen screen;
    machine->ops->screen(machine, &screen);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(sum, machine->cpu.memory, MEMORY_SIZE);
    g_checksum_update(sum, screen.rgb, sizeof screen.rgb);
    uint64_t totals[4] = {cpu_now(&machine->cpu).ticks, machine->ops->bus(machine).video};
    for (size_t i = 0; i < lab->events->len; i++) {
        const Event *event = &g_array_index(lab->events, Event, i);
        if (event->kind == LOG_RAISE || event->kind == LOG_INTERRUPT || event->kind == LOG_FRAME)
            totals[2] += event->start.ticks;
        if (event->kind == LOG_REFIRE)
            totals[3] += event->data;
    }
    g_checksum_update(sum, (const guchar *)totals, sizeof totals);
    return g_strdup(g_checksum_get_string(sum));
}

static void results_do_not_depend_on_slices(G_GNUC_UNUSED void **state) {
    enum { LENGTH = 4 * FRAME_TICKS };
    for (guint32 seed = 0; seed < 20; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autofree char *program = random_program(random);
        g_autoptr(Lab) lab = lab_new("%s", program);
        lab_run_until(lab, LENGTH);
        g_autofree char *whole = summarise(lab);

        lab->setup.shortcuts_off = SHORTCUT_ALL;
        lab_boot(lab);
        for (uint64_t tick = 0; tick < LENGTH; tick += g_rand_int_range(random, 1, 300))
            lab->machine->ops->advance(lab->machine, (Time){UINT64_MAX, tick});
        lab_run_until(lab, LENGTH);
        g_autofree char *sliced = summarise(lab);
        if (strcmp(whole, sliced) != 0)
            fail_msg("seed %u", seed);
    }
}

/* Random stores to Suzy and Mikey, then noise. The books must balance all the same. */
static void no_program_upsets_the_machine(G_GNUC_UNUSED void **state) {
    g_autoptr(Lab) lab = lab_new("handler $1000 | jmp $1000");
    lab->setup.eeprom = 1;
    for (guint32 seed = 0; seed < 40; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        lab_boot(lab);
        uint8_t *at = lab->machine->cpu.memory + 0x1000;
        for (int i = 0; i < 3000; i++) {
            uint16_t address = g_rand_int_range(random, 0xFC00, 0xFDC5);
            const uint8_t store[] = {0xA9, g_rand_int(random) | (address == 0xFD87 ? 2 : 0), 0x8D,
                                     address, address >> 8};
            at = mempcpy(at, store, sizeof store);
        }
        for (int i = 0; i < 3000; i++)
            *at++ = g_rand_int(random);
        lab_run_until(lab, 4 * FRAME_TICKS);
        g_free(summarise(lab));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_follow_the_rules),
        cmocka_unit_test(a_frame_has_1021_bursts),
        cmocka_unit_test(opcode_runs_match_a_console),
        cmocka_unit_test(registers_add_their_waits),
        cmocka_unit_test(overlays_hide_ram),
        cmocka_unit_test(the_models_differ),
        cmocka_unit_test(sleep_needs_all_its_conditions),
        cmocka_unit_test(a_sprite_drawn_asleep_is_suzys_time),
        cmocka_unit_test(the_debug_port_prints_lines),
        cmocka_unit_test(loops_that_overrun_the_palette_miss_the_ports),
        cmocka_unit_test(the_program_can_switch_off),
        cmocka_unit_test(counters_are_wide),
        cmocka_unit_test(results_do_not_depend_on_slices),
        cmocka_unit_test(no_program_upsets_the_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
