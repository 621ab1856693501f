/* Lays out a board's memory, answers its bus, and runs it. */
#include "sim/boards/bare/bare.h"

#include "sim/boards/bare/sim65.h"
#include "sim/boards/bare/wiring.h"

typedef struct {
    Machine machine;
    const BoardPlan *board; /* NULL for plain RAM */
    Sim65 *sim65;           /* NULL but for a sim65 program, which has no board */
    Wiring wiring;
} Bare;

/* Where nothing answers, the bus still holds the address's high byte from the instruction. */
static BusRead bus_read(void *context, uint16_t address, uint64_t now) {
    Bare *bare = context;
    if (bare->sim65)
        return (BusRead){sim65_read(bare->sim65, address), 0};
    uint8_t place = bare->board->map[address];
    return (BusRead){place < BOARD_CHIPS ? address >> 8U : wiring_read(&bare->wiring, place, now),
                     0};
}

static uint64_t bus_write(void *context, uint16_t address, uint8_t value, uint64_t now) {
    Bare *bare = context;
    if (bare->sim65)
        sim65_write(bare->sim65, address, value, bare->wiring.entries[WIRE_IRQ],
                    bare->wiring.entries[WIRE_NMI]);
    else if (bare->board->map[address] >= BOARD_CHIPS)
        wiring_write(&bare->wiring, bare->board->map[address], value, now);
    return 0;
}

static bool bus_enter(void *context, uint16_t address) {
    sim65_call(((Bare *)context)->sim65, address);
    return true;
}

/* The counters of sim65 change only when the program latches them. */
static uint64_t bus_steady_until(void *context, uint16_t address, uint64_t now) {
    Bare *bare = context;
    if (bare->sim65 || bare->board->map[address] < BOARD_CHIPS)
        return UINT64_MAX;
    return wiring_steady_until(&bare->wiring, bare->board->map[address], now);
}

static uint16_t bus_pending(void *context) {
    return wiring_enter(&((Bare *)context)->wiring, WIRE_IRQ);
}

static uint16_t bus_nmi_pending(void *context) {
    return wiring_enter(&((Bare *)context)->wiring, WIRE_NMI);
}

static void advance(Machine *machine, Time limit) {
    Wiring *wiring = &((Bare *)machine)->wiring;
    Cpu *cpu = &machine->cpu;
    uint64_t until = wiring_plan(wiring, MIN(limit.cycles, limit.ticks));
    if (until)
        cpu_run(cpu, &(CpuSlice){.ticks = CPU_SLICE_TICKS, .until_cycles = until});
    wiring_catch_up(wiring, false);
    if (cpu->state == CPU_HALTED) {
        machine->state = MACHINE_HALTED;
    } else if (cpu->state == CPU_ILLEGAL) {
        machine->state = MACHINE_FAULT;
        g_snprintf(machine->fault, sizeof machine->fault,
                   "illegal instruction $%02X at $%04X; if this is 65C02 code, use --machine 65c02",
                   cpu->memory[cpu->pc], cpu->pc);
    }
}

static BusTicks bus_ticks(Machine *machine) {
    return (BusTicks){.cpu = cpu_now(&machine->cpu).ticks};
}

static void bare_settle(Machine *machine) { wiring_catch_up(&((Bare *)machine)->wiring, true); }

static unsigned bare_awaited_line(const Machine *machine) {
    return terminal_awaited_line(&((const Bare *)machine)->wiring.terminal);
}

const char *bare_shifting_chip(const Machine *machine) {
    const Bare *bare = (const Bare *)machine;
    for (unsigned i = 0; i < bare->wiring.count; i++)
        if (bare->wiring.sockets[i].chip.shifts)
            return bare->board->chips[i].name;
    return NULL;
}

static void set_traps(const BoardPlan *board, Cpu *cpu) {
    for (size_t start = 0, end = 0; start < MEMORY_SIZE; start = end) {
        uint8_t kind = MIN(board->map[start], BOARD_CHIPS);
        while (end < MEMORY_SIZE && MIN(board->map[end], BOARD_CHIPS) == kind)
            end++;
        if (kind == BOARD_ROM)
            cpu_protect(cpu, (uint16_t)start, end - start);
        else if (kind != BOARD_RAM)
            cpu_trap(cpu, (uint16_t)start, end - start, TRAP_DEVICE, true);
    }
}

static void bare_transfer(Machine *machine, Transfer *transfer) {
    Bare *bare = (Bare *)machine;
    wiring_transfer(&bare->wiring, transfer);
    if (bare->board && transfer->restoring)
        set_traps(bare->board, &machine->cpu);
    if (bare->sim65)
        sim65_transfer(bare->sim65, transfer);
}

static void bare_free(Machine *machine) {
    Bare *bare = (Bare *)machine;
    g_clear_pointer(&bare->sim65, sim65_free);
    cpu_deinit(&machine->cpu);
    g_free(bare);
}

static void lay_out(Bare *bare) {
    const BoardPlan *board = bare->board;
    Cpu *cpu = &bare->machine.cpu;
    memcpy(cpu->memory, board->memory, MEMORY_SIZE);
    for (unsigned i = 0; i < board->store_count; i++) {
        BoardStore store = board->stores[i];
        if (board->map[store.address] >= BOARD_CHIPS)
            wiring_preset(&bare->wiring, board->map[store.address], store.value);
        else
            cpu->memory[store.address] = store.value;
    }
    set_traps(board, cpu);
}

static bool check_fit(const BoardPlan *board, const Image *image, GError **error) {
    if (image->load + image->body_size > MEMORY_SIZE)
        return fail(error, "%zu bytes do not fit in memory at $%04X", image->body_size,
                    image->load);
    if (board && image->kind == IMAGE_SIM65)
        return fail(error, "this is a sim65 program; run it with --machine 65c02 or 6502");
    return !board || board_check_image(board, image, error);
}

Machine *bare_new(const MachineSetup *setup, const Image *image, GError **error) {
    static const MachineOps ops = {.advance = advance,
                                   .bus = bus_ticks,
                                   .settle = bare_settle,
                                   .awaited_line = bare_awaited_line,
                                   .transfer = bare_transfer,
                                   .free = bare_free};
    if (!check_fit(setup->board, image, error))
        return NULL;
    Bare *bare = g_new0(Bare, 1);
    Machine *machine = &bare->machine;
    bare->board = setup->board;
    machine->ops = &ops;
    machine->model = setup->model;
    machine->ticks_per_second = bare->board ? bare->board->clock_hz : BOARD_USUAL_HZ;

    Cpu *cpu = &machine->cpu;
    CpuBus bus = {.context = bare,
                  .read = bus_read,
                  .write = bus_write,
                  .enter = bus_enter,
                  .steady_until = bus_steady_until,
                  .pending = bus_pending,
                  .nmi_pending = bus_nmi_pending};
    cpu_init(cpu, setup->model, bus, ~setup->shortcuts_off);
    machine->entry = cpu->pc = image->entry;
    wiring_init(&bare->wiring, machine, setup);
    if (bare->board)
        lay_out(bare);
    if (image->kind == IMAGE_SIM65 && !(bare->sim65 = sim65_new(machine, setup, image, error))) {
        bare_free(machine);
        return NULL;
    }
    /* The gaps between an image's parts must not wipe out the board's own images. */
    if (bare->board)
        image_place(image, cpu->memory);
    else if (image->body_size)
        memcpy(cpu->memory + image->load, image->body, image->body_size);
    return machine;
}
