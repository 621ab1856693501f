#include "sim/boards/bare/bare.h"

#include "sim/boards/bare/sim65.h"

enum { TICKS_PER_SECOND = 1000000, IRQ_SOURCE = 1 };

typedef struct {
    Machine machine;
    Sim65 *sim65; /* NULL for a raw binary */
    uint64_t irq_period, next_irq_cycles, irq_count;
    bool irq_pending;
} Bare;

static BusRead bus_read(void *context, uint16_t address, G_GNUC_UNUSED uint64_t now) {
    return (BusRead){sim65_read(((Bare *)context)->sim65, address), 0};
}

static uint64_t bus_write(void *context, uint16_t address, uint8_t value,
                          G_GNUC_UNUSED uint64_t now) {
    Bare *bare = context;
    sim65_write(bare->sim65, address, value, bare->irq_count);
    return 0;
}

static bool bus_enter(void *context, uint16_t address) {
    sim65_call(((Bare *)context)->sim65, address);
    return true;
}

/* The counters change only when the program latches them. */
static uint64_t bus_steady_until(G_GNUC_UNUSED void *context, G_GNUC_UNUSED uint16_t address,
                                 G_GNUC_UNUSED uint64_t now) {
    return UINT64_MAX;
}

/* Taking the interrupt is its acknowledgement. */
static uint16_t bus_pending(void *context) {
    Bare *bare = context;
    bare->irq_pending = false;
    bare->irq_count++;
    cpu_set_irq(&bare->machine.cpu, false);
    return IRQ_SOURCE;
}

static void fire_if_due(Bare *bare) {
    Cpu *cpu = &bare->machine.cpu;
    uint64_t now = cpu_now(cpu).cycles, due = bare->next_irq_cycles;
    if (now < due)
        return;
    uint64_t again = now - due < bare->irq_period ? 0 : (now - due) / bare->irq_period;
    if (!g_uint64_checked_add(&bare->next_irq_cycles, due + again * bare->irq_period,
                              bare->irq_period))
        bare->next_irq_cycles = UINT64_MAX;
    machine_log_firing(&bare->machine, IRQ_SOURCE, bare->irq_pending, again + 1, due);
    bare->irq_pending = true;
    /* In time for an instruction that ends at the period. */
    cpu_raise_irq(cpu, due - MIN(due, 2));
}

static void advance(Machine *machine, Time limit) {
    Bare *bare = (Bare *)machine;
    Cpu *cpu = &machine->cpu;
    uint64_t until = MIN(MIN(limit.cycles, limit.ticks), bare->next_irq_cycles);
    cpu_run(cpu, &(CpuSlice){.ticks = CPU_SLICE_TICKS, .until_cycles = until});
    fire_if_due(bare);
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

static void bare_transfer(Machine *machine, Transfer *transfer) {
    Bare *bare = (Bare *)machine;
    TRANSFER_MEMBERS(transfer, bare, irq_period, irq_pending);
    TRANSFER(transfer, bare->irq_pending);
    if (bare->sim65)
        sim65_transfer(bare->sim65, transfer);
}

static void bare_free(Machine *machine) {
    Bare *bare = (Bare *)machine;
    g_clear_pointer(&bare->sim65, sim65_free);
    cpu_deinit(&machine->cpu);
    g_free(bare);
}

Machine *bare_new(const MachineSetup *setup, const Image *image, GError **error) {
    static const MachineOps ops = {
        .advance = advance, .bus = bus_ticks, .transfer = bare_transfer, .free = bare_free};
    if (image->load + image->body_size > MEMORY_SIZE) {
        fail(error, "%zu bytes do not fit in memory at $%04X", image->body_size, image->load);
        return NULL;
    }
    Bare *bare = g_new0(Bare, 1);
    Machine *machine = &bare->machine;
    machine->ops = &ops;
    machine->model = setup->model;
    machine->ticks_per_second = TICKS_PER_SECOND;
    bare->irq_period = setup->irq_period;
    bare->next_irq_cycles = setup->irq_period ? setup->irq_period : UINT64_MAX;

    Cpu *cpu = &machine->cpu;
    CpuBus bus = {bare, bus_read, bus_write, bus_enter, bus_steady_until, bus_pending, NULL, NULL};
    cpu_init(cpu, setup->model, bus, ~setup->shortcuts_off);
    cpu->never_interrupted = !setup->irq_period;
    machine->entry = cpu->pc = image->entry;
    machine_add_source(machine, (InterruptSource){"irq", .self_clearing = true});
    machine_add_source(machine, (InterruptSource){"brk", .software = true});
    if (image->kind == IMAGE_SIM65 && !(bare->sim65 = sim65_new(machine, setup, image, error))) {
        bare_free(machine);
        return NULL;
    }
    if (image->body_size)
        memcpy(cpu->memory + image->load, image->body, image->body_size);
    return machine;
}
