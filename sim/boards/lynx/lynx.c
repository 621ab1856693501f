/* Puts a Lynx together, and gives the bus in turn to the CPU, Suzy and the boot ROM's stand-in. */
#include "sim/boards/lynx/lynx.h"

#include "sim/boards/lynx/agenda.h"
#include "sim/boards/lynx/firmware.h"
#include "sim/boards/lynx/memory.h"
#include "sim/boards/lynx/page_mode.h"
#include "sim/boards/lynx/traps.h"

enum { TICKS_PER_SECOND = 16000000 };

static Lynx *as_lynx(Machine *machine) { return (Lynx *)machine; }

G_GNUC_NO_INLINE static void serve_stalls(Lynx *lynx) {
    uint64_t served = lynx->stalls.changed;
    for (uint32_t ticks = lynx->stalls_owed; lynx->stalls_changed; lynx->stalls_changed = ticks) {
        cpu_pause(&lynx->machine.cpu, ticks);
        ticks = stalls_requested(&lynx->stalls, served, lynx_now(lynx));
        served = lynx_now(lynx);
    }
    lynx->stalls_owed = 0;
}

static void run_cpu(Lynx *lynx, uint64_t now, Time limit) {
    BusWindow window = stalls_window(&lynx->stalls, now, limit.ticks);
    lynx->agenda.slice_end = lynx->agenda.deadline;
    lynx->agenda.slice_frame = lynx->machine.frames;
    cpu_run(&lynx->machine.cpu, &(CpuSlice){window.ticks, limit.cycles, window.table, window.at,
                                            lynx->agenda.deadline});
    lynx->agenda.slice_end = 0;
    if (lynx->stalls_changed)
        serve_stalls(lynx);
    if (lynx->firmware.called) {
        lynx->firmware.called = false;
        firmware_begin(lynx);
    }
}

/* Lets the first `ticks` of a window pass with the CPU stopped. */
static Record *pass(Lynx *lynx, RecordKind kind, BusWindow window, uint64_t ticks) {
    Cpu *cpu = &lynx->machine.cpu;
    Tally start = cpu_tally(cpu);
    cpu_pause(cpu, window_length(window, ticks));
    Record *record = cpu_append(cpu, kind);
    record->start = start;
    record->data = ticks;
    return record;
}

static void log_block(void *context, const DrawnBlock *block) {
    const Log *log = &((Cpu *)context)->log;
    if (G_UNLIKELY(log->taps_sprites))
        log->tap(log->context, TAP_DRAWN, block->address);
    Record *record = cpu_append(context, LOG_SPRITE);
    record->target = block->address;
    record->value = block->skipped      ? SPRITE_SKIPPED
                    : block->off_screen ? SPRITE_OFF_SCREEN
                                        : SPRITE_DRAWN;
    record->data =
        sprite_data(MIN(block->ticks, SPRITE_TICKS_MASK), MIN(block->pixels, SPRITE_PIXELS_MASK),
                    block->look & SPRITE_LOOK_MASK);
}

static void run_suzy(Lynx *lynx, BusWindow window) {
    /* A block takes 14 ticks or more, so the records of this many fit into the log's slack. */
    enum { MOST_TICKS = 4 * LOG_SLACK };
    window.ticks = MIN(window.ticks, MOST_TICKS);
    memory_exchange_rom(lynx);
    uint64_t ticks = suzy_draw(lynx->suzy, window, lynx_now(lynx));
    memory_exchange_rom(lynx);
    lynx->suzy_ticks += ticks;
    if (!suzy_wants_bus(lynx->suzy))
        lynx->asleep = lynx->done_acknowledged = false;
    pass(lynx, LOG_SLEEP, window, ticks)->value = !lynx->asleep;
}

G_GNUC_NO_INLINE static void run_firmware(Lynx *lynx, BusWindow window) {
    uint64_t ticks = MIN(lynx->firmware.ticks, window.ticks);
    lynx->firmware.ticks -= ticks;
    lynx->firmware_ticks += ticks;
    pass(lynx, LOG_FIRMWARE, window, ticks);
    if (!lynx->firmware.ticks)
        firmware_end(lynx);
}

static void lynx_settle(Machine *machine) {
    agenda_catch_up(as_lynx(machine), lynx_now(as_lynx(machine)));
}

FLAT static void lynx_advance(Machine *machine, Time limit) {
    Lynx *lynx = as_lynx(machine);
    uint64_t now = lynx_now(lynx);
    agenda_catch_up(lynx, now);
    uint64_t deadline = MIN(lynx->agenda.deadline, limit.ticks);
    if (deadline <= now || machine->state != MACHINE_RUNNING)
        return;
    if (lynx->interrupts.line)
        lynx->asleep = false;

    if (lynx->firmware.ticks)
        run_firmware(lynx, stalls_window(&lynx->stalls, now, deadline));
    else if (lynx->asleep)
        run_suzy(lynx, stalls_window(&lynx->stalls, now, deadline));
    else
        run_cpu(lynx, now, limit);
    lynx_settle(machine);
}

static BusTicks lynx_bus(Machine *machine) {
    Lynx *lynx = as_lynx(machine);
    uint64_t now = lynx_now(lynx);
    BusTicks bus = {.cpu = cpu_ticks(&machine->cpu) + lynx->firmware_ticks,
                    .suzy = lynx->suzy_ticks,
                    .refresh = stalls_refresh_ticks(&lynx->stalls, now)};
    bus.video = now - bus.cpu - bus.suzy - bus.refresh;
    return bus;
}

static void lynx_screen(Machine *machine, Screen *screen) {
    Lynx *lynx = as_lynx(machine);
    g_assert(lynx->display.recording);
    display_render(&lynx->display, lynx->cart.image->rotation, screen);
}

static int lynx_line(Machine *machine) {
    Beam beam = agenda_beam(as_lynx(machine), lynx_now(as_lynx(machine)));
    const Raster *raster = beam.raster;
    return (int)(beam.offset / raster->line_ticks % raster->lines) - (int)raster->blank_lines;
}

static void turn_pixel(void *context, uint16_t block, size_t pixel) {
    const Lynx *lynx = context;
    lynx->pixels.take(lynx->pixels.context, block,
                      display_rotate(pixel, lynx->cart.image->rotation));
}

static unsigned lynx_watch_pixels(Machine *machine, PixelWatcher watcher) {
    Lynx *lynx = as_lynx(machine);
    lynx->pixels = watcher;
    suzy_watch_pixels(lynx->suzy, (PixelWatcher){watcher.take ? turn_pixel : NULL, lynx});
    return display_width(lynx->cart.image->rotation);
}

static void lynx_play(Machine *machine) {
    Lynx *lynx = as_lynx(machine);
    if (lynx->sound.play)
        mixer_play(&lynx->mixer, lynx->sound, lynx_now(lynx));
}

static GBytes *lynx_save(Machine *machine) {
    const Eeprom *eeprom = &as_lynx(machine)->cart.eeprom;
    return eeprom->size ? g_bytes_new(eeprom->bytes, eeprom->size) : NULL;
}

static void lynx_transfer(Machine *machine, Transfer *transfer) {
    Lynx *lynx = as_lynx(machine);
    TRANSFER_MEMBERS(transfer, lynx, agenda, display);
    display_transfer(&lynx->display, transfer);
    stalls_transfer(&lynx->stalls, transfer);
    suzy_transfer(lynx->suzy, transfer);
    const Image *image = lynx->cart.image;
    TRANSFER(transfer, lynx->cart);
    lynx->cart.image = image;
    player_transfer(&lynx->player, transfer);
    debug_port_transfer(&lynx->debug_port, transfer);
    if (transfer->restoring)
        lynx->awaited = player_awaited(&lynx->player);
}

static void lynx_free(Machine *machine) {
    Lynx *lynx = as_lynx(machine);
    suzy_free(lynx->suzy);
    display_deinit(&lynx->display);
    stalls_deinit(&lynx->stalls);
    cpu_deinit(&machine->cpu);
    g_free(lynx);
}

static unsigned lynx_awaited_line(const Machine *machine) {
    return player_awaited_line(&((const Lynx *)machine)->player);
}

static const MachineOps lynx_ops = {.advance = lynx_advance,
                                    .bus = lynx_bus,
                                    .screen = lynx_screen,
                                    .line = lynx_line,
                                    .watch_pixels = lynx_watch_pixels,
                                    .play = lynx_play,
                                    .save = lynx_save,
                                    .settle = lynx_settle,
                                    .awaited_line = lynx_awaited_line,
                                    .transfer = lynx_transfer,
                                    .free = lynx_free};

static void describe_sources(Machine *machine) {
    static const char *const names[] = {"timer0", "timer1", "timer2", "timer3",
                                        "uart",   "timer5", "timer6", "timer7"};
    for (unsigned i = 0; i < G_N_ELEMENTS(names); i++)
        machine_add_source(machine, (InterruptSource){names[i], .level = i == SOURCE_UART});
    machine_add_source(machine, (InterruptSource){"irq", .self_clearing = true});
    machine_add_source(machine, (InterruptSource){"brk", .software = true});
}

static Lynx *assemble(const MachineSetup *setup, const Image *image) {
    Lynx *lynx = g_new0(Lynx, 1);
    Machine *machine = &lynx->machine;
    machine->ops = &lynx_ops;
    machine->model = setup->model;
    machine->ticks_per_second = TICKS_PER_SECOND;
    machine->has_frames = true;
    cpu_init(&machine->cpu, setup->model, memory_bus(lynx), ~setup->shortcuts_off);
    cpu_set_timing(&machine->cpu, &lynx_timing);
    machine->cpu.never_halts = true;
    lynx->agenda = (Agenda){.due = NEVER, .deadline = NEVER, .uart = NEVER, .scan = NEVER};
    lynx->suzy = suzy_new(machine->cpu.memory, log_block, &machine->cpu);
    lynx->cart.image = image;
    lynx->rom = setup->boot_rom ? g_bytes_get_data(setup->boot_rom, NULL) : NULL;
    lynx->debug_port = (DebugPort){.print = setup->print, .context = setup->print_context};
    timers_init(&lynx->timers);
    lynx->sound = setup->sound;
    mixer_init(&lynx->mixer);
    uart_init(&lynx->uart);
    stalls_init(&lynx->stalls);
    display_init(&lynx->display, setup->pictures);
    memory_init(lynx);
    describe_sources(machine);
    return lynx;
}

Machine *lynx_new(const MachineSetup *setup, const Image *image, GError **error) {
    if (setup->boot_rom && g_bytes_get_size(setup->boot_rom) != ROM_SIZE) {
        fail(error, "the boot ROM has %zu bytes, and a Lynx's has %d",
             g_bytes_get_size(setup->boot_rom), ROM_SIZE);
        return NULL;
    }
    Lynx *lynx = assemble(setup, image);
    uint8_t chip = setup->eeprom ? setup->eeprom : image->eeprom;
    if (!eeprom_init(&lynx->cart.eeprom, chip, setup->save, error) ||
        !firmware_power_on(lynx, error)) {
        lynx_free(&lynx->machine);
        return NULL;
    }
    if (lynx->firmware.ticks)
        lynx->firmware.ticks += setup->boot_delay_ticks;
    player_init(&lynx->player, setup, &lynx->machine.cpu);
    traps_follow_player(lynx);
    return &lynx->machine;
}

const Player *lynx_player(const Machine *machine) { return &((const Lynx *)machine)->player; }
