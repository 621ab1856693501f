/* A board's description, and after a zero byte some code to run on it. */
#include "cmd/program/board_file.h"
#include "tests/fuzz/harness.h"

enum { ORIGIN = 0x100, MOST_CODE = 0x100, RUN_CYCLES = 20000 };

static void run(const BoardPlan *board, const uint8_t *code, size_t size) {
    ImagePart part = {ORIGIN, (uint32_t)MIN(size, MOST_CODE), code};
    Image image = {.kind = IMAGE_RAW, .entry = ORIGIN, .parts = &part, .part_count = 1};
    MachineSetup setup = {.model = board->model, .board = board};
    Machine *machine = machine_new(&setup, &image, NULL);
    while (machine->state == MACHINE_RUNNING && cpu_now(&machine->cpu).cycles < RUN_CYCLES)
        machine->ops->advance(machine, (Time){RUN_CYCLES, RUN_CYCLES});
    machine->ops->free(machine);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t length = strnlen((const char *)data, size);
    g_autofree char *text = text_decode(g_bytes_new(data, length), "board.json", NULL);
    g_autofree BoardPlan *board = text ? board_file_parse(text, "board.json", NULL, NULL) : NULL;
    if (board)
        run(board, data + MIN(length + 1, size), size - MIN(length + 1, size));
    return 0;
}
