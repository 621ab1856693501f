/* Runs a chip when the program touches it or its time has come, and passes on what it then does. */
#include "sim/boards/bare/wiring.h"

/* The CPU looks at its lines in an instruction's last cycle but one. A source with no address is
 * no real chip, and is in time for an instruction that ends with its period. */
enum { POLLING_CYCLES = 2 };

static Wire wire_of(const Wiring *wiring, uint16_t source) {
    return source & wiring->wired[WIRE_NMI] ? WIRE_NMI : WIRE_IRQ;
}

static void plug_in(Wiring *wiring, const BoardChip *chip) {
    unsigned index = wiring->count++;
    chip_init(&wiring->sockets[index].chip, &chip->setup);
    if (chip->wire == WIRE_NONE)
        return;
    InterruptSource source = {chip->name, .self_clearing = !chip->has_address,
                              .read_clears = chip_type(chip->setup.kind)->read_clears};
    uint16_t bit = wiring->sources[index] = machine_add_source(wiring->machine, source);
    wiring->wired[chip->wire] |= bit;
    wiring->addressless |= chip->has_address ? 0 : bit;
}

static void plug_in_period(Wiring *wiring, Wire wire, uint64_t period) {
    if (!period)
        return;
    plug_in(wiring, &(BoardChip){.setup = {.kind = CHIP_TICKER, .period = period}, .wire = wire});
    Machine *machine = wiring->machine;
    machine->sources[machine->source_count - 1].name = wire == WIRE_NMI ? "nmi" : "irq";
}

void wiring_init(Wiring *wiring, Machine *machine, const MachineSetup *setup) {
    const BoardPlan *board = setup->board;
    *wiring = (Wiring){.machine = machine, .typed_at = board ? board_terminal(board) : -1};
    terminal_init(&wiring->terminal, setup, machine->ticks_per_second);
    for (unsigned i = 0; board && i < board->chip_count; i++)
        plug_in(wiring, &board->chips[i]);
    plug_in_period(wiring, WIRE_IRQ, setup->irq_period);
    plug_in_period(wiring, WIRE_NMI, setup->nmi_period);
    machine_add_source(machine, (InterruptSource){"brk", .software = true});
    machine->cpu.never_interrupted = !wiring->wired[WIRE_IRQ] && !wiring->wired[WIRE_NMI];
    machine->cpu.never_halts = wiring->wired[WIRE_NMI] != 0;
}

static void raise_source(Wiring *wiring, uint16_t source, uint64_t cycle) {
    Cpu *cpu = &wiring->machine->cpu;
    Wire wire = wire_of(wiring, source);
    machine_log_firing(wiring->machine, source, false, 1, cycle);
    wiring->pending |= source;
    wiring->last[wire] = source;
    if (source & wiring->addressless)
        cycle -= MIN(cycle, POLLING_CYCLES);
    (wire == WIRE_NMI ? cpu_raise_nmi : cpu_raise_irq)(cpu, cycle);
}

static void release_line(Wiring *wiring, Wire wire) {
    if (!(wiring->pending & wiring->wired[wire]))
        (wire == WIRE_NMI ? cpu_set_nmi : cpu_set_irq)(&wiring->machine->cpu, false);
}

static void raise_or_hold(Wiring *wiring, unsigned index) {
    Socket *socket = &wiring->sockets[index];
    uint16_t source = wiring->sources[index];
    uint64_t cycle = socket->release ? socket->release : socket->chip.output.since;
    if (!socket->release) {
        uint64_t delay =
            machine_count_firing(wiring->machine, (unsigned)g_bit_nth_lsf(source, -1), 1, cycle);
        cycle += delay;
        socket->release = delay ? cycle : 0;
    }
    if (socket->release > cpu_now(&wiring->machine->cpu).cycles)
        return;
    socket->release = 0;
    raise_source(wiring, source, cycle);
}

/* Logs what has happened to a chip's output, and drives the CPU's line. */
static void follow_output(Wiring *wiring, unsigned index) {
    ChipOutput *output = &wiring->sockets[index].chip.output;
    Cpu *cpu = &wiring->machine->cpu;
    uint16_t source = wiring->sources[index];
    bool ends = (wiring->pending & source) && (!output->active || output->served);
    if (ends) {
        cpu_append(cpu, LOG_ACKNOWLEDGE)->target = source;
        wiring->pending &= (uint16_t)~source;
    }
    if (output->active && (source & ~wiring->pending))
        raise_or_hold(wiring, index);
    else
        wiring->sockets[index].release = 0;
    if (output->lost && source)
        machine_log_firing(wiring->machine, source, true, output->lost, 0);
    output->lost = 0;
    output->served = false;
    /* With I clear, the CPU may have seen the line already; wiring_catch_up() lets it go. */
    if (ends && wire_of(wiring, source) == WIRE_IRQ && !(cpu->p & FLAG_I))
        cpu_end_slice(cpu);
    else if (ends)
        release_line(wiring, wire_of(wiring, source));
}

static Chip *run_chip(Wiring *wiring, unsigned index, uint64_t now) {
    Chip *chip = &wiring->sockets[index].chip;
    chip_run(chip, now);
    follow_output(wiring, index);
    return chip;
}

static void schedule(Wiring *wiring, unsigned index) {
    Socket *socket = &wiring->sockets[index];
    bool is_typed_at = (int)index == wiring->typed_at;
    socket->typing = is_typed_at ? terminal_type(&wiring->terminal, &socket->chip) : CHIP_NEVER;
    socket->due =
        MIN(socket->typing, wiring->sources[index] ? chip_due(&socket->chip) : CHIP_NEVER);
    /* Its ticks count as lost only after the first CLI, so each is logged when it comes. */
    if (wiring->sources[index] & wiring->addressless)
        socket->due = socket->chip.ticker.next;
    if (socket->release)
        socket->due = MIN(socket->due, socket->release);
    if (socket->due < wiring->slice_end) {
        wiring->slice_end = 0;
        cpu_end_slice(&wiring->machine->cpu);
    }
}

uint8_t wiring_read(Wiring *wiring, uint8_t place, uint64_t now) {
    unsigned index = board_chip_of(place);
    Chip *chip = run_chip(wiring, index, now);
    if (wiring->pending & wiring->sources[index])
        cpu_append(&wiring->machine->cpu, LOG_POLL)->target = wiring->sources[index];
    uint8_t value = chip_read(chip, board_register_of(place));
    follow_output(wiring, index);
    schedule(wiring, index);
    return value;
}

void wiring_write(Wiring *wiring, uint8_t place, uint8_t value, uint64_t now) {
    unsigned index = board_chip_of(place);
    Chip *chip = run_chip(wiring, index, now);
    if (chip_write(chip, board_register_of(place), value)) {
        terminal_hear(&wiring->terminal, chip->sent, now);
        run_chip(wiring, (unsigned)wiring->typed_at, now);
        schedule(wiring, (unsigned)wiring->typed_at);
    }
    follow_output(wiring, index);
    schedule(wiring, index);
}

uint64_t wiring_steady_until(Wiring *wiring, uint8_t place, uint64_t now) {
    const Socket *socket = &wiring->sockets[board_chip_of(place)];
    Chip chip = socket->chip;
    chip_run(&chip, now);
    return MIN(chip_steady_until(&chip, board_register_of(place)), MAX(socket->typing, now + 1));
}

void wiring_preset(Wiring *wiring, uint8_t place, uint8_t value) {
    chip_write(&wiring->sockets[board_chip_of(place)].chip, board_register_of(place), value);
}

uint16_t wiring_enter(Wiring *wiring, Wire wire) {
    uint16_t sources = wiring->pending & wiring->wired[wire];
    wiring->entries[wire]++;
    if (!(sources & wiring->addressless))
        return sources ? sources : wiring->last[wire];
    uint64_t now = cpu_now(&wiring->machine->cpu).cycles;
    for (unsigned i = 0; i < wiring->count; i++) {
        if (wiring->sources[i] & sources & wiring->addressless) {
            chip_read(run_chip(wiring, i, now), TICKER_STATUS);
            wiring->pending &= (uint16_t)~wiring->sources[i];
            schedule(wiring, i);
        }
    }
    release_line(wiring, wire);
    return sources;
}

uint64_t wiring_plan(Wiring *wiring, uint64_t limit) {
    for (unsigned i = 0; i < wiring->count; i++)
        limit = MIN(limit, wiring->sockets[i].due);
    return wiring->slice_end = limit;
}

void wiring_catch_up(Wiring *wiring, bool all) {
    uint64_t now = cpu_now(&wiring->machine->cpu).cycles;
    wiring->slice_end = 0;
    release_line(wiring, WIRE_IRQ);
    for (unsigned i = 0; i < wiring->count; i++) {
        if (all || wiring->sockets[i].due <= now) {
            run_chip(wiring, i, now);
            schedule(wiring, i);
        }
    }
}

void wiring_transfer(Wiring *wiring, Transfer *transfer) {
    TRANSFER(transfer, wiring->terminal.state);
    TRANSFER_MEMBERS(transfer, wiring, pending, sockets);
    transfer_bytes(transfer, wiring->sockets, wiring->count * sizeof(Socket));
}
