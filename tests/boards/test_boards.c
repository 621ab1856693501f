/* Programs on described boards, through the command line. Cycles are counted from data sheets. */
#include "cmd/program/board_file.h"
#include "tests/support/command.h"

#define VIA_TICKS(latch)                                                                           \
    "lda #$40 | sta $600B | lda #$C0 | sta $600E | lda #<" latch " | sta $6004 | lda #>" latch     \
    " | sta $6005 |"
#define SERIAL "lda #$1F | sta $5003 | lda #$0B | sta $5002 |"
#define PUT "put: pha | : lda $5001 | and #$10 | beq :- | pla | sta $5000 | rts |"
#define GET "get: lda $5001 | and #8 | beq get | lda $5000 | rts |"
#define MEMORY                                                                                     \
    "\"cpu\": \"65c02\", \"ram\": [{\"start\": 0, \"end\": \"$3FFF\"}],"                           \
    "\"rom\": [{\"start\": \"$8000\", \"end\": \"$FFFF\"}]"

/* Makes rom.bin from code that starts at reset and has the label `irq`, which NMI shares. */
static Sandbox *with_rom(const char *code) {
    Sandbox *box = sandbox_new();
    g_autofree char *text = g_strdup_printf(
        ".pc02 | reset: | %s | .segment \"VECTORS\" | .addr irq, reset, irq |", code);
    sandbox_write(box, "rom.s", g_strdelimit(text, "|", '\n'));
    expect_status(sandbox_run(box, "ca65", "-g", "rom.s"), 0);
    expect_status(sandbox_run(box, "ld65", "-C", tree_path(box, "docs/tutorial/rom.cfg"), "-o",
                              "rom.bin", "-Ln", "rom.lbl", "rom.o"),
                  0);
    return box;
}

#define run_on(box, board, ...)                                                                    \
    qprof_json(box, "run", "rom.bin", "--machine", board, "-f", "json", "-o", "ram:ram",           \
               __VA_ARGS__)

static uint8_t ram(Sandbox *box, size_t address) {
    return (uint8_t)sandbox_read(box, "ram", NULL)[address];
}

static void assert_clean(const cJSON *report) {
    assert_null(json_find(report, "hazards.0"));
    assert_null(json_find(report, "notes.0"));
}

static void a_timer_preempts_two_threads(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = sandbox_new();
    const cJSON *report = qprof_json(box, "run", tree_path(box, "docs/tutorial/kernel.s"), "-C",
                                     tree_path(box, "docs/tutorial/rom.cfg"), "--machine",
                                     "Breadboard", "--cycles", "100500", "-f", "json");
    assert_string_equal(json_string(report, "program.machine"), "breadboard");
    assert_int_equal(json_number(report, "switches.preempt.count"), 100);
    assert_int_equal(json_number(report, "switches.cost_cycles.min"), 50);
    assert_int_equal(json_number(report, "switches.cost_cycles.max"), 50);
    assert_int_equal(json_number(report, "interrupts.via.count"), 100);
    assert_clean(report);
}

/* The last write is in cycle 25, so the flag is set in cycle 127, and the NOPs start at 26. */
static void an_interrupt_follows_the_instruction_that_saw_it(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = with_rom("cli |" VIA_TICKS("100") ".res 100, $EA | irq: stp");
    const cJSON *report = run_on(box, "breadboard", "--until", "irq");
    assert_int_equal(json_number(report, "run.cycles"), 130 + 7);
}

static void no_interrupt_comes_before_the_timer_starts(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = with_rom(
        "cli | ldy #0 | : dey | bne :- | lda #<tick | sta $200 | lda #>tick | sta $201 |" VIA_TICKS(
            "998") ": inc $10 | bra :- | tick: bit $7FF4 | rti | irq: jmp ($200)");
    const cJSON *report = run_on(box, "breadboard", "--cycles", "100000");
    assert_int_equal(json_number(report, "interrupts.via.count"), 98);
    assert_clean(report);
}

static void a_handler_may_serve_one_flag_at_a_time(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box =
        with_rom(VIA_TICKS("998") "lda #$A0 | sta $600E | stz $6008 | lda #4 | sta $6009 | ldx #0 |"
                                  ": dex | bne :- | cli | : bra :- |"
                                  "irq: bit $600D | bvc :+ | bit $6004 | rti | : bit $6008 | rti");
    const cJSON *report = run_on(box, "breadboard", "--cycles", "1900");
    assert_int_equal(json_number(report, "interrupts.via.count"), 2);
    assert_clean(report);
}

static void a_flag_that_is_not_cleared_is_a_hazard(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = with_rom(VIA_TICKS("998") "cli | : bra :- | irq: rti");
    const cJSON *report = run_on(box, "breadboard", "--cycles", "5000");
    assert_contains(json_string(report, "hazards.unacknowledged-interrupt.message"), "via");
    assert_int_equal(json_number(report, "interrupts.via.lost"), 3);
}

static void an_nmi_comes_once_for_each_edge_though_i_is_set(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box =
        with_rom(": bra :- | irq: inc $10 | lda $10 | cmp #5 | bcs :+ | bit $4000 | : rti");
    sandbox_write(box, "b.json",
                  "{" MEMORY ", \"chips\": [{\"type\": \"ticker\", \"name\": \"frame\","
                  "\"period\": 1000, \"address\": \"$4000\", \"interrupt\": \"nmi\"}]}");
    assert_int_equal(
        json_number(run_on(box, "b.json", "--cycles", "20500"), "interrupts.frame.count"), 5);
    const cJSON *report = run_on(box, "breadboard", "--nmi-period", "1000", "--cycles", "20500");
    assert_int_equal(json_number(report, "interrupts.nmi.count"), 20);
    assert_int_equal(json_number(report, "settings.nmi_period"), 1000);
    assert_int_equal(ram(box, 0x10), 20);
}

static void memory_is_laid_out_as_described(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box =
        with_rom("inc byte | lda byte | sta $10 | stz $4500 | lda $4500 | sta $11 | lda $300 |"
                 "sta $12 | lda $400 | sta $13 | lda $6002 | sta $14 | irq: stp | byte: .byte 7");
    sandbox_write_bytes(box, "sub/two", "\x00\x03\x2A", 3);
    sandbox_write(box, "sub/b.json",
                  "{" MEMORY ", \"chips\": [{\"type\": 6522, \"address\": \"$6000\"}],"
                  "\"images\": [{\"file\": \"two\", \"prg\": true}], \"stores\": ["
                  "{\"address\": 1024, \"value\": 9}, {\"address\": \"$6002\", \"value\": 3}]}");
    sandbox_write(box, "sub/p.json", "{\"machine\": \"b.json\", \"program\": \"../rom.bin\"}");
    expect_status(qprof(box, "run", "sub/p.json", "-o", "ram:ram"), 0);
    assert_memory_equal(sandbox_read(box, "ram", NULL) + 0x10, "\x07\x45\x2A\x09\x03", 5);
    assert_refused(qprof(box, "run", "sub/p.json", "-o", "ram:sub/two"), "two");
    assert_refused(qprof(box, "run", "rom.bin", "--machine", "breadboard", "--load", "$4000"),
                   "$4000, where the board has no RAM or ROM");
}

/* At 19,200 baud, ten bits take 520.8 cycles. */
static void a_script_types_and_waits_for_a_prompt(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box =
        with_rom(SERIAL "next: lda #'>' | jsr put | : jsr get | inc |"
                        "jsr put | cmp #14 | bne :- | bra next |" PUT GET "irq: rti");
    sandbox_write(box, "in.txt",
                  "wait \">\"\ntype \"a\\x22\\r\" # comment\nWAIT \"\\x0E>\"\n50 type \"H\"\n");
    Outcome outcome = qprof(box, "run", "rom.bin", "--machine", "breadboard", "--input", "in.txt",
                            "--seconds", "0.045", "-f", "json");
    assert_string_equal(expect_status(outcome, 0).err, ">b#\\x0E>\n");
    outcome =
        qprof(box, "run", "rom.bin", "--machine", "breadboard", "--input", "in.txt", "-f", "json");
    assert_string_equal(expect_status(outcome, 0).err, ">b#\\x0E>I\n");
    const cJSON *report = sandbox_json(box, outcome.out);
    assert_in_range(json_number(report, "run.cycles"), 10000000, 10000007);
    assert_true(json_number(report, "tasks.main.wait_ticks") > 9900000);
    assert_clean(report);

    sandbox_write(box, "in.txt", "\nwait \"$\"\n");
    outcome = qprof(box, "run", "rom.bin", "--machine", "breadboard", "--input", "in.txt");
    assert_contains(expect_status(outcome, 3).err, "the wait on line 2");
    static const char *const bad[][2] = {{"type abc", "in.txt:1: the text must be in"},
                                         {"type \"a", "no closing quote"},
                                         {"type \"\\", "a backslash takes"},
                                         {"10 a", "on a board, write"}};
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        sandbox_write(box, "in.txt", bad[i][0]);
        assert_refused(qprof(box, "run", "rom.bin", "--machine", "breadboard", "--input", "in.txt"),
                       bad[i][1]);
    }
}

static void run_to(Machine *machine, uint64_t cycles) {
    while (cpu_now(&machine->cpu).cycles < cycles)
        machine->ops->advance(machine, (Time){cycles, cycles});
}

/* After each kind of wait, the program keeps a timer's count, which shows any cycle gained or lost.
 */
static void skipped_waits_and_snapshots_change_nothing(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = with_rom(
        VIA_TICKS("1234") SERIAL
        "lda #1 | sta $400E | cli | again: stx $6008 | lda #9 | sta $6009 | lda #$20 |"
        ": bit $600D | beq :- | jsr keep | lda $6005 | : cmp $6005 | beq :- | jsr keep |"
        "jsr put | jsr put | jsr keep | stx $4006 | lda #7 | sta $4007 | lda #$19 | sta $400F |"
        ": lda $400D | and #2 | beq :- | jsr keep | : cpx $4101 | bne :- | jsr keep |"
        ": bit $4200 | bpl :- | jsr keep | lda $10 | : cmp $10 | beq :- | jsr keep | jmp again |"
        "keep: lda $4004 | sta $300,x | inx | inc byte | rts | byte: .byte 0 |" PUT
        "irq: bit $6004 | inc $10 | rti");
    g_autofree BoardPlan *board = board_file_parse(
        "{" MEMORY ", \"chips\": [{\"type\": 6522, \"address\": \"$6000\"},"
        "{\"type\": 6551, \"address\": \"$5000\"}, {\"type\": 6526, \"address\": \"$4000\"},"
        "{\"type\": \"lines\", \"address\": \"$4100\", \"period\": 90, \"lines\": 256},"
        "{\"type\": \"ticker\", \"address\": \"$4200\", \"period\": 7001, \"interrupt\": "
        "\"none\"}]}",
        "board", NULL, NULL);
    Image image;
    ImageHints hints = {.bare = true, .rom_end = MEMORY_SIZE};
    assert_true(image_read(&image, sandbox_path(box, "rom.bin"), &hints, NULL));
    MachineSetup quick = {.model = CPU_65C02, .board = board}, slow = quick;
    slow.shortcuts_off = SHORTCUT_ALL;
    Machine *fast = machine_new(&quick, &image, NULL), *plain = machine_new(&slow, &image, NULL);
    run_to(fast, 500000);
    g_autoptr(MachineSnapshot) snapshot = machine_snapshot(fast);
    run_to(fast, 600000);
    machine_restore(fast, snapshot);
    run_to(fast, 1000000);
    cpu_trace(&plain->cpu, true);
    run_to(plain, 1000000);
    assert_true(plain->cpu.memory[0x3C0] || plain->cpu.memory[0x3C1]);
    assert_int_equal(cpu_instructions(&fast->cpu), cpu_instructions(&plain->cpu));
    assert_memory_equal(fast->cpu.memory, plain->cpu.memory, MEMORY_SIZE);
    fast->ops->free(fast);
    plain->ops->free(plain);
    image_deinit(&image);
}

static void polling_a_missing_chip_gets_a_note(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = with_rom("cli | : bit $4A0D | bpl :- | irq: rti");
    const cJSON *reports[] = {
        run_on(box, "breadboard", "--cycles", "50000"),
        run_on(box, "65c02", "--load", "$8000", "--cycles", "50000"),
        run_on(box, "65c02", "--load", "$8000", "--cycles", "50000", "--irq-period", "1000")};
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++)
        assert_contains(json_string(reports[i], "notes.missing-device.message"), "$4A0D");
    g_autoptr(Sandbox) flag = with_rom("stz $300 | cli | : lda $300 | beq :- | irq: rti");
    assert_clean(run_on(flag, "breadboard", "--cycles", "50000"));
    g_autoptr(Sandbox) cmos = with_rom("phx | irq: jmp irq");
    assert_contains(json_string(run_on(cmos, "py65", "--load", "$8000"), "notes.0.message"),
                    "$DA at $8000");
    g_autoptr(Sandbox) shift = with_rom("lda #$18 | sta $600B | irq: stp");
    assert_contains(json_string(run_on(shift, "breadboard", "--cycles", "99"), "notes.0.message"),
                    "shift register of via");
}

static void errors_name_the_place(G_GNUC_UNUSED void **state) {
#define CHIPS(list) "{\"cpu\": 6502, \"chips\": [\n" list "]}"
    static const char *const bad[][2] = {
        {"[]", "b.json: a board is a JSON object"},
        {"{}", "b.json:1: cpu: this key is missing"},
        {"{\"cpu\": \"z80\"}", "cpu: expected one of 6502, 65c02"},
        {"{\"cpu\": 6502,\n\"clock_hx\": 1}", "b.json:2: clock_hx: no such key here; did you mean"},
        {"{\"cpu\": 6502, \"cpu\": 6502}", "given twice"},
        {"{\"cpu\": 6502, \"ram\": [{\"start\": 9, \"end\": 8}]}", "end: expected an address"},
        {"{" MEMORY ", \"images\": [{\"file\": \"gone\"}]}", "b.json:1: images: gone"},
        {CHIPS("{\"type\": 6522}"), "b.json:2: address: this key is missing"},
        {CHIPS("{\"type\": 6522, \"address\": 256}"), "from \"$0200\""},
        {CHIPS("{\"type\": 6522, \"address\": 65530}"), "run past $FFFF"},
        {CHIPS("{\"type\": 6522, \"address\": 512, \"period\": 1}"), "period: no such key"},
        {CHIPS("{\"type\": 6522, \"address\": 512},\n{\"type\": 6551, \"address\": 527}"),
         "b.json:3: address: $020F belongs to 'via'"},
        {CHIPS("{\"type\": 6522, \"address\": 512}, {\"type\": 6522}"), "'via' is taken"},
        {CHIPS("{\"type\": \"port\", \"address\": [512]}"), "a list of 2"},
        {CHIPS("{\"type\": \"ticker\", \"period\": 0}"), "period: expected a whole number"}};
    g_autoptr(Sandbox) box = with_rom("irq: stp");
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        sandbox_write(box, "b.json", bad[i][0]);
        assert_refused(qprof(box, "run", "rom.bin", "--machine", "b.json"), bad[i][1]);
    }
}

static void shipped_boards_fit_the_schema_and_are_offered(G_GNUC_UNUSED void **state) {
    g_autoptr(Sandbox) box = with_rom("irq: jmp irq");
    g_autoptr(GDir) folder = g_dir_open("profiles/boards", 0, NULL);
    g_autoptr(GString) validate = g_string_new("jsonschema");
    for (const char *file; (file = g_dir_read_name(folder));) {
        g_autofree char *name = g_strndup(file, strcspn(file, "."));
        run_on(box, name, "--load", "$8000", "--cycles", "100");
        g_string_append_printf(validate, " -i \"$0\"/boards/%s", file);
    }
    g_string_append(validate, " \"$0\"/schema/board.schema.json");
    expect_status(sandbox_run(box, "sh", "-c", validate->str, tree_path(box, "profiles")), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_timer_preempts_two_threads),
        cmocka_unit_test(an_interrupt_follows_the_instruction_that_saw_it),
        cmocka_unit_test(no_interrupt_comes_before_the_timer_starts),
        cmocka_unit_test(a_handler_may_serve_one_flag_at_a_time),
        cmocka_unit_test(a_flag_that_is_not_cleared_is_a_hazard),
        cmocka_unit_test(an_nmi_comes_once_for_each_edge_though_i_is_set),
        cmocka_unit_test(memory_is_laid_out_as_described),
        cmocka_unit_test(a_script_types_and_waits_for_a_prompt),
        cmocka_unit_test(skipped_waits_and_snapshots_change_nothing),
        cmocka_unit_test(polling_a_missing_chip_gets_a_note),
        cmocka_unit_test(errors_name_the_place),
        cmocka_unit_test(shipped_boards_fit_the_schema_and_are_offered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
