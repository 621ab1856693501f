/* Programs that abuse the stack at random must still give books that balance. */
#include "sim/analysis/analysis.h"
#include "tests/support/known.h"

enum { ORIGIN = 0x200, ROUTINES = 16, ROUTINE_BYTES = 16, CODE_BYTES = ROUTINES * ROUTINE_BYTES };

static uint16_t any_routine(GRand *random) {
    return ORIGIN + ROUTINE_BYTES * g_rand_int_range(random, 0, ROUTINES);
}

/* Every byte of the stack and of the vectors is 2, so a stray return lands in the program too. */
static void write_program(uint8_t *memory, GRand *random) {
    /* PHA, PLA, PHP, PLP, TSX, TXS, RTS, RTI, BRK, CLI, SEI, INX, DEX, TAX */
    static const uint8_t implied[] = {0x48, 0x68, 0x08, 0x28, 0xBA, 0x9A, 0x60, 0x60,
                                      0x40, 0x00, 0x58, 0x78, 0xE8, 0xCA, 0xAA};
    memset(memory, ORIGIN >> 8, MEMORY_SIZE);
    memset(memory + ORIGIN, 0xEA, CODE_BYTES);
    for (uint8_t *routine = memory + ORIGIN; routine < memory + ORIGIN + CODE_BYTES;
         routine += ROUTINE_BYTES) {
        for (uint8_t *at = routine; at < routine + ROUTINE_BYTES - 3;) {
            int choice = g_rand_int_range(random, 0, 16);
            uint16_t target = any_routine(random);
            if (choice < 4) { /* JSR or JMP */
                at = mempcpy(at, (uint8_t[]){choice ? 0x20 : 0x4C, target & 0xFF, target >> 8}, 3);
            } else if (choice < 7) { /* LDX #, STX or LDX a cell */
                uint8_t opcode = (uint8_t[]){0xA2, 0x86, 0xA6}[choice - 4];
                at = mempcpy(at, (uint8_t[]){opcode, 0x3F + 0x40 * (target / 16 % 4)}, 2);
            } else {
                *at++ = implied[g_rand_int_range(random, 0, sizeof implied)];
            }
        }
    }
}

static void check_call_tree(const Report *report) {
    const cJSON *tasks = json_find(report->figures, "tasks");
    g_autofree uint64_t *cycles = g_new0(uint64_t, cJSON_GetArraySize(tasks));
    for (guint i = 0; i < report->calls->len; i++) {
        const CallNode *node = &g_array_index(report->calls, CallNode, i);
        assert_true(node->parent < (int32_t)i);
        assert_true(node->self.cycles <= json_number(report->figures, "run.cycles"));
        cycles[node->task] += node->self.cycles;
    }
    size_t index = 0;
    const cJSON *task = NULL;
    cJSON_ArrayForEach (task, tasks) {
        assert_figure(task, "cycles", cycles[index++]);
    }
}

static void check_seed(guint32 seed) {
    GRand *random = g_rand_new_with_seed(seed);
    g_autofree uint8_t *memory = g_malloc(MEMORY_SIZE);
    write_program(memory, random);
    Place places[7] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        places[i].address = any_routine(random) + (i > 2 ? g_rand_int_range(random, 0, 4) : 0);
    QueueSpec queue = {.name = "q", .post = {places + 3, 1}, .dispatch = {places + 4, 2}};
    RunSpec spec = {.cycles = 40000,
                    .scheduler = {places, seed & 1},
                    .idle = {places + 1, seed >> 1 & 1},
                    .tasks = {places + 2, seed >> 2 & 1},
                    .queues = &queue,
                    .queue_count = seed >> 3 & 1,
                    .current_thread = {seed >> 4 & 1 ? KEY_BYTE : KEY_NONE, 0x3F, INDEX_NONE}};
    Image image = {.kind = IMAGE_RAW, .body = memory, .body_size = MEMORY_SIZE, .entry = ORIGIN};
    MachineSetup setup = {.model = CPU_65C02, .irq_period = g_rand_int_range(random, 40, 900)};
    Machine *machine = machine_new(&setup, &image, NULL);
    Symbols *symbols = symbols_new();
    Report *report = analysis_run(machine, symbols, &spec);
    assert_books_balance(report->figures);
    check_call_tree(report);
    report_free(report);
    symbols_free(symbols);
    machine->ops->free(machine);
    g_rand_free(random);
}

static void random_programs_balance(void **state) {
    (void)state;
    for (guint32 seed = 0; seed < 320; seed++)
        check_seed(seed);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_programs_balance)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
