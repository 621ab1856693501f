/* The cycles and stack bytes in the table of qprof-threads(3) are those that the code takes. */
#include "tests/runtime/puppet.h"

typedef struct {
    const char *row;    /* the routine; for an interrupt, the row's label */
    const char *ax;     /* an ADDR; NULL for 0 */
    const char *pushed; /* an ADDR for the C stack */
    const char *before; /* a routine to call first, with the same registers */
    uint8_t y, pushed_byte, sources;
} Case;

static const Case CASES[] = {
    {"qp_irq_set", "nothing", .y = 6},
    {"qp_irq_set_first", "nothing", .y = 6},
    {"qp_irq_call", "nothing", .y = 6},
    {"qp_irq_signal", "semaphores", .y = 6},
    {"qp_irq_timer", "$071D", .y = 7},
    {.row = "qp_irq_install"},
    {.row = "qp_threads_install"},
    {"qp_thread_start", .ax = "thread"},
    {"qp_c_thread_start", .ax = "thread"},
    {.row = "qp_thread_plain"},
    {.row = "qp_thread_self"},
    {"qp_thread_running", .ax = "$0001"},
    {.row = "qp_thread_sleep"},
    {.row = "qp_yield"},
    {"qp_preempt", "$06FF", .y = 1},
    {.row = "qp_preempt_default"},
    {"qp_slots", .ax = "table"},
    {.row = "qp_fast_pair"},
    {.row = "qp_fast_c_pair"},
    {"qp_fast_slots", .ax = "table"},
    {.row = "qp_critical_enter"},
    {"qp_critical_leave", .before = "qp_critical_enter"},
    {"qp_wait", "semaphores", .before = "qp_signal"},
    {"qp_try_wait", "semaphores", .before = "qp_signal"},
    {"qp_signal", .ax = "semaphores"},
    {"qp_lock", .ax = "lock"},
    {"qp_unlock", "lock", .before = "qp_lock"},
    {"qp_send_pushed", .ax = "queue"},
    {"qp_try_send_pushed", .ax = "queue"},
    {"qp_receive", "queue", .before = "qp_send_pushed"},
    {"qp_try_receive", "queue", .before = "qp_send_pushed"},
    {"qp_draw", .ax = "sprite"},
    {"qp_draw_buffer", .ax = "$8000"},
    {"qp_swap", .ax = "$8000"},
    {.row = "qp_wait_swap"},
    {"qp_multiply_start", .ax = "scratch"},
    {"qp_divide_start", .ax = "scratch"},
    {"qp_multiply_collect", "scratch", .before = "qp_multiply_start"},
    {"qp_divide_collect", "scratch", .before = "qp_multiply_start"},
    {"_qp_wait", "semaphores", .before = "qp_signal"},
    {"_qp_irq_timer", "$071D", .pushed_byte = 7},
    {"_qp_irq_set", "nothing", .pushed_byte = 6},
    {"_qp_send", .pushed = "queue"},
    {"_qp_receive", "queue", "queue", .before = "qp_send_pushed"},
    {"_qp_multiply_start", .pushed = "$0003"},
    {"_qp_multiply_collect", "scratch", .before = "qp_multiply_start"},
    {"tick", "$06FF", .before = "qp_preempt", .y = 1, .sources = TICK},
    {"subroutine", "nothing", .before = "qp_irq_call", .y = 5, .sources = SIGNALLER},
    {"function", "nothing", .before = "_qp_irq_set", .pushed_byte = 5, .sources = SIGNALLER},
    {"semaphore", "semaphores", .before = "qp_irq_signal", .y = 5, .sources = SIGNALLER},
    {"interruptors", .sources = BLANK},
};

/* Leaves out cycles lost to page crossings, which depend on where the code is linked. */
static RigResult measure(Rig *rig, const char *routine, RigCall call) {
    Cpu *cpu = &rig_machine(rig)->cpu;
    cpu_clear_costs(cpu);
    RigResult result = rig_call(rig, routine, call);
    for (unsigned address = 0; address < MEMORY_SIZE; address++)
        result.cycles -= cpu_cost(cpu, (uint16_t)address).crossings;
    return result;
}

static RigResult run_case(Rig *rig, const Case *c) {
    enum { VTIMCTLA = 0xFD09 };
    rig_boot(rig, CPU_LYNX2);
    rig_write(rig, VTIMCTLA, 0);
    rig_poke16(rig, "table", 0x0201);
    describe(rig, 2, NORMAL, 40);
    RigCall call = rig_ax(c->ax ? rig_address(rig, c->ax) : 0);
    call.y = c->y;
    if (c->pushed)
        rig_push16(rig, rig_address(rig, c->pushed));
    if (c->pushed_byte)
        rig_push8(rig, c->pushed_byte);
    if (c->before)
        rig_call(rig, c->before, call);
    if (!c->sources)
        return measure(rig, c->row, call);
    RigResult quiet = measure(rig, "raise", (RigCall){0});
    RigResult result = measure(rig, "raise", (RigCall){.a = c->sources});
    result.cycles -= quiet.cycles;
    result.stack_bytes -= quiet.stack_bytes;
    return result;
}

static bool has_row(const char *manual, const char *name, RigResult result, unsigned more) {
    g_autofree char *row = g_strdup_printf(" %s Ta %u Ta %u Ta ", name,
                                           (unsigned)result.cycles + more, result.stack_bytes);
    return strstr(manual, row);
}

static void the_manual_has_the_measured_figures(void **state) {
    (void)state;
    g_autoptr(Rig) rig = rig_new("-D EVERYTHING=1 tests/runtime/programs/puppet.s");
    g_autofree char *manual = NULL;
    assert_true(g_file_get_contents("man/qprof-threads.3", &manual, NULL, NULL));
    g_autoptr(GString) missing = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        RigResult result = run_case(rig, &CASES[i]);
        /* The C entry points call cc65's routines, and later versions of those save a cycle. */
        const char *name = CASES[i].row;
        if (!has_row(manual, name, result, 0) &&
            !(*name == '_' && has_row(manual, name, result, 1)))
            g_string_append_printf(missing, "%s: %u cycles, %u bytes\n", name,
                                   (unsigned)result.cycles, result.stack_bytes);
    }
    if (missing->len) {
        g_printerr("%s", missing->str);
        fail_msg("the manual lacks the rows above");
    }
}

/* The total of some segments of the objects that a shell pattern names. */
static uint64_t bytes_in(const char *objects, const char *segments) {
    g_autoptr(Sandbox) box = sandbox_new();
    g_autofree char *script = g_strdup_printf("od65 --dump-segsize \"${QPROF%%/*}\"/runtime/%s.o | "
                                              "awk '/%s/ { bytes += $2 } END { print bytes }'",
                                              objects, segments);
    return g_ascii_strtoull(expect_status(sandbox_shell(box, script), 0).out, NULL, 10);
}

static void threads_with_semaphores_fit_in_their_documented_bytes(void **state) {
    (void)state;
    const char *objects = "threads-{scheduler,plan,start,nap,semaphore}";
    assert_in_range(bytes_in(objects, "CODE|DATA|BSS"), 1, 1077);
}

static void scheduling_fits_in_24_bytes_of_zero_page(void **state) {
    (void)state;
    const char *objects = "{irq,threads,suzy,queue,controls,timers,kernel}-*";
    assert_in_range(bytes_in(objects, "ZEROPAGE"), 1, 24);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_has_the_measured_figures),
        cmocka_unit_test(threads_with_semaphores_fit_in_their_documented_bytes),
        cmocka_unit_test(scheduling_fits_in_24_bytes_of_zero_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
