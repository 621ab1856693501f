/* Reads and writes Mikey's registers. */
#include "sim/boards/lynx/mikey.h"

#include "sim/boards/lynx/agenda.h"
#include "sim/boards/lynx/traps.h"

enum { UNASSIGNED = 0xFF, AUDIN_IDLE = 0x80, MTEST0_UART_TURBO = 0x10 };

static bool is_stereo(const Lynx *lynx, uint8_t offset) {
    return lynx->machine.model == CPU_LYNX2 &&
           ((offset >= MIKEY_ATTEN && offset <= MIKEY_MPAN) || offset == MIKEY_MSTEREO);
}

static bool is_color(uint8_t offset) { return offset >= MIKEY_GREEN && offset < MIKEY_DEBUG; }

/* REST is low for the last two blank lines and the first visible one. */
static bool rest_level(Beam beam) {
    uint32_t line = beam.offset / beam.raster->line_ticks;
    return line + 2 < beam.raster->blank_lines || line > beam.raster->blank_lines;
}

static BusRead read_timer(Lynx *lynx, uint8_t offset, uint64_t now) {
    unsigned unit = mikey_unit(offset), wait = timers_wait(unit, now);
    return (BusRead){timers_read(&lynx->timers, unit, offset % 4, now + wait), wait};
}

G_GNUC_NO_INLINE static BusRead read_channel(Lynx *lynx, uint8_t offset, uint64_t now) {
    unsigned unit = mikey_unit(offset), wait = timers_wait(unit, now);
    return (BusRead){audio_read(&lynx->channels[unit - TIMER_AUDIO], &lynx->timers, unit,
                                offset % AUDIO_REGISTERS, now + wait),
                     wait};
}

G_GNUC_NO_INLINE FLAT static BusRead poll_interrupts(Lynx *lynx) {
    Cpu *cpu = &lynx->machine.cpu;
    uint8_t pending = lynx->interrupts.pending;
    cpu_append(cpu, LOG_POLL)->target = pending;
    return (BusRead){pending, 0};
}

static uint8_t take_byte(Lynx *lynx, uint64_t now) {
    bool overrun_planned = lynx->uart.overrun_look != NEVER;
    uint8_t value = uart_take(&lynx->uart);
    if (overrun_planned)
        agenda_plan_uart(lynx, now);
    return value;
}

static uint8_t other_register(Lynx *lynx, uint8_t offset, uint64_t now) {
    switch (offset) {
    case MIKEY_MAGRDY0:
    case MIKEY_MAGRDY1:
        return 0;
    case MIKEY_AUDIN:
        return AUDIN_IDLE;
    case MIKEY_HREV:
        return lynx->machine.model == CPU_LYNX2 ? 2 : 1;
    case MIKEY_IODAT:
        return cart_pins(&lynx->cart, rest_level(agenda_beam(lynx, now)), now);
    case MIKEY_SERCTL:
        return uart_status(&lynx->uart);
    case MIKEY_SERDAT:
        return take_byte(lynx, now);
    default:
        if (is_color(offset))
            return lynx->display.palette[offset - MIKEY_GREEN];
        return is_stereo(lynx, offset) ? lynx->stereo[offset - MIKEY_ATTEN] : UNASSIGNED;
    }
}

G_GNUC_NO_INLINE static BusRead read_other(Lynx *lynx, uint8_t offset, uint64_t now) {
    return (BusRead){other_register(lynx, offset, now), 0};
}

/* Each case is a last call or none, so that the common ones save no registers. */
static BusRead read_register(Lynx *lynx, uint8_t offset, uint64_t now) {
    const InterruptBits *interrupts = &lynx->interrupts;
    if (offset < MIKEY_AUDIO)
        return read_timer(lynx, offset, now);
    if (offset == MIKEY_INTRST || offset == MIKEY_INTSET)
        return interrupts->pending & interrupts->fresh ? poll_interrupts(lynx)
                                                       : (BusRead){interrupts->pending, 0};
    return offset < MIKEY_ATTEN ? read_channel(lynx, offset, now) : read_other(lynx, offset, now);
}

G_GNUC_NO_INLINE static BusRead work_and_read(Lynx *lynx, uint8_t offset, uint64_t now) {
    agenda_work(lynx, now);
    return read_register(lynx, offset, now);
}

BusRead mikey_read(Lynx *lynx, uint8_t offset, uint64_t now) {
    return agenda_is_due(lynx, now) ? work_and_read(lynx, offset, now)
                                    : read_register(lynx, offset, now);
}

static uint64_t pins_steady_until(const Lynx *lynx, uint64_t now) {
    Beam beam = agenda_beam(lynx, now);
    uint64_t next_line = now + beam.raster->line_ticks - beam.offset % beam.raster->line_ticks;
    uint64_t ready = lynx->cart.eeprom.busy_until;
    return ready > now ? MIN(ready, next_line) : next_line;
}

/* A read sees a change if it starts after the unit's last turn before it. */
static uint64_t unit_steady_until(Lynx *lynx, uint8_t offset, uint64_t now) {
    enum { LONGEST_WAIT = 15 };
    unsigned unit = mikey_unit(offset);
    uint64_t change = unit < TIMER_AUDIO
                          ? timers_next_change(&lynx->timers, unit, offset % 4, now)
                          : audio_next_change(&lynx->timers, unit, offset % AUDIO_REGISTERS, now);
    uint64_t turn = change + timers_wait(unit, change);
    return MAX(turn, now + LONGEST_WAIT) - LONGEST_WAIT;
}

G_GNUC_NO_INLINE FLAT uint64_t mikey_steady_until(Lynx *lynx, uint8_t offset, uint64_t now) {
    if (offset < MIKEY_ATTEN)
        return unit_steady_until(lynx, offset, now);
    switch (offset) {
    case MIKEY_INTRST:
    case MIKEY_INTSET:
    case MIKEY_SERCTL:
        return MAX(lynx->agenda.deadline, now);
    case MIKEY_IODAT:
        return pins_steady_until(lynx, now);
    case MIKEY_SERDAT:
        return lynx->uart.has_byte ? 0 : MAX(lynx->agenda.deadline, now);
    default:
        return NEVER;
    }
}

/* After a write at `tick`, in the cycle that began at `now`. The CPU's table of stalls is then
 * void, so the machine serves those up to the instruction's end. */
static void check_stalls(Lynx *lynx, uint64_t now, uint64_t tick) {
    bool dma = lynx->display.control & DISPCTL_DMA, running = lynx->agenda.slice_end;
    if (stalls_match(&lynx->stalls, &lynx->timers, dma))
        return;
    if (running) {
        lynx->stalls_owed = stalls_requested(&lynx->stalls, now, tick);
        lynx->stalls_changed = true;
        cpu_drop_stalls(&lynx->machine.cpu);
    }
    stalls_follow(&lynx->stalls, &lynx->timers, dma, running ? tick : lynx_now(lynx));
}

static void follow_sound(Lynx *lynx, uint64_t tick) {
    if (lynx->sound.play)
        mixer_follow(&lynx->mixer, lynx->sound, lynx->channels, &lynx->timers, lynx->stereo, tick);
}

G_GNUC_NO_INLINE static uint64_t write_unit(Lynx *lynx, uint8_t offset, uint8_t value,
                                            uint64_t now) {
    unsigned unit = mikey_unit(offset), wait = timers_wait(unit, now);
    if (unit >= TIMER_AUDIO) {
        audio_write(&lynx->channels[unit - TIMER_AUDIO], &lynx->timers, unit,
                    offset % AUDIO_REGISTERS, value, now + wait);
        follow_sound(lynx, now + wait);
        agenda_plan(lynx);
        return wait;
    }
    timers_write(&lynx->timers, unit, offset % 4, value, now + wait);
    follow_sound(lynx, now + wait);
    if (unit == TIMER_LINE || unit == TIMER_FRAME)
        check_stalls(lynx, now, now + wait);
    agenda_plan_uart(lynx, now);
    return wait;
}

G_GNUC_NO_INLINE static void scan_display(Lynx *lynx, uint64_t now) {
    display_scan(&lynx->display, agenda_beam(lynx, now));
}

/* Stores to the two bytes of the address make one swap, at the first, if they come close together.
 */
static void write_display_address(Lynx *lynx, uint8_t offset, uint8_t value, uint64_t now) {
    enum { SWAP_TICKS = 16000 };
    uint16_t old = lynx->display.address;
    uint16_t address = lynx->display.address =
        (uint16_t)(offset == MIKEY_DISPADRL ? (old & 0xFF00) | value : value << 8 | (old & 0xFF));
    bool completes = offset == lynx->swap_rest && now < lynx->swap_until;
    lynx->swap_until = 0;
    if (completes || address == old)
        return;
    lynx->swap_until = now + SWAP_TICKS;
    lynx->swap_rest = offset ^ MIKEY_DISPADRL ^ MIKEY_DISPADRH;
    lynx->machine.swaps++;
    cpu_append(&lynx->machine.cpu, LOG_SWAP)->target = address;
    if (lynx->machine.swaps == lynx->machine.pausing_swap)
        cpu_end_slice(&lynx->machine.cpu);
    player_end_picture(&lynx->player, old, &lynx->machine.cpu);
    traps_follow_player(lynx);
}

static void write_display(Lynx *lynx, uint8_t offset, uint8_t value, uint64_t now) {
    Display *display = &lynx->display;
    if (display->recording)
        scan_display(lynx, now);
    if (offset == MIKEY_DISPCTL) {
        display->control = value;
        check_stalls(lynx, now, now);
    } else {
        write_display_address(lynx, offset, value, now);
    }
}

static uint8_t color_mask(uint8_t offset) {
    return offset < MIKEY_BLUERED ? GREEN_MASK : UINT8_MAX;
}

G_GNUC_NO_INLINE FLAT static uint64_t note_color(Lynx *lynx, unsigned index, uint64_t now) {
    display_note_color(&lynx->display, agenda_beam(lynx, now), index);
    return 0;
}

static uint64_t write_color(Lynx *lynx, uint8_t offset, uint8_t value, uint64_t now) {
    unsigned index = offset - (unsigned)MIKEY_GREEN;
    lynx->display.palette[index] = value & color_mask(offset);
    return G_UNLIKELY(lynx->display.recording) ? note_color(lynx, index, now) : 0;
}

static void write_uart(Lynx *lynx, uint8_t offset, uint8_t value, uint64_t now) {
    uint64_t bit = agenda_uart_bit(lynx, now);
    if (offset == MIKEY_SERCTL) {
        uart_control(&lynx->uart, value, bit);
    } else if (offset == MIKEY_SERDAT) {
        uart_send(&lynx->uart, value, bit);
    } else {
        lynx->uart_turbo = value & MTEST0_UART_TURBO;
        lynx->uart_bit_offset += bit - agenda_uart_bit(lynx, now);
    }
    agenda_plan_uart(lynx, now);
}

G_GNUC_NO_INLINE FLAT static uint64_t try_to_sleep(Lynx *lynx, uint64_t now) {
    if (!suzy_wants_bus(lynx->suzy) || !lynx->done_acknowledged || lynx->interrupts.line)
        return 0;
    lynx->asleep = true;
    cpu_end_slice(&lynx->machine.cpu);
    if (lynx->display.recording)
        scan_display(lynx, now);
    return 0;
}

static void stop(Lynx *lynx, MachineState state, int exit_code) {
    lynx->machine.state = state;
    lynx->machine.exit_code = exit_code;
    cpu_end_slice(&lynx->machine.cpu);
}

static void write_system(Lynx *lynx, uint8_t value, uint64_t now) {
    usage_strobe_cart(&lynx->usage, &lynx->machine.cpu, &lynx->cart, value & SYSCTL1_STROBE, 1,
                      now);
    if (!(value & SYSCTL1_POWER))
        stop(lynx, MACHINE_HALTED, 0);
}

/* Whether the running store names `address`, as its operand or in its pointer, and so did not get
 * there by an index. */
static bool store_names(const Cpu *cpu, uint16_t address) {
    enum { STA_INDIRECT_Y = 0x91, STA_INDIRECT = 0x92 };
    const uint8_t *code = cpu->memory + cpu->pc;
    if (code[0] == STA_INDIRECT_Y || code[0] == STA_INDIRECT)
        return (cpu->memory[(uint8_t)(code[1] + 1)] << 8 | cpu->memory[code[1]]) == address;
    return (code[2] << 8 | code[1]) == address;
}

/* A console has nothing at the debug and exit ports, so real programs let their palette loops run
 * over them. Those stores are ignored. */
static void write_port(Lynx *lynx, uint8_t offset, uint8_t value) {
    const Cpu *cpu = &lynx->machine.cpu;
    if (!store_names(cpu, MIKEY_START | offset))
        return;
    if (offset == MIKEY_EXIT)
        stop(lynx, MACHINE_EXITED, value);
    else
        debug_port_write(&lynx->debug_port, offset - MIKEY_DEBUG, value, cpu->memory);
}

static void write_unlisted(Lynx *lynx, uint8_t offset, uint8_t value) {
    if (is_stereo(lynx, offset)) {
        lynx->stereo[offset - MIKEY_ATTEN] = value;
        follow_sound(lynx, lynx_now(lynx));
    } else if (offset >= MIKEY_DEBUG && offset <= MIKEY_EXIT) {
        write_port(lynx, offset, value);
    }
}

G_GNUC_NO_INLINE FLAT static uint64_t reset_interrupts(Lynx *lynx, uint8_t sources, uint64_t now) {
    agenda_acknowledge(lynx, sources, now);
    return 0;
}

G_GNUC_NO_INLINE static uint64_t write_other(Lynx *lynx, uint8_t offset, uint8_t value,
                                             uint64_t now) {
    switch (offset) {
    case MIKEY_INTSET:
        agenda_force(lynx, value, now);
        break;
    case MIKEY_SYSCTL1:
        write_system(lynx, value, now);
        break;
    case MIKEY_IODIR:
        lynx->cart.directions = value;
        break;
    case MIKEY_IODAT:
        lynx->cart.outputs = value;
        break;
    case MIKEY_SERCTL:
    case MIKEY_SERDAT:
    case MIKEY_MTEST0:
        write_uart(lynx, offset, value, now);
        break;
    case MIKEY_DISPCTL:
    case MIKEY_DISPADRL:
    case MIKEY_DISPADRH:
        write_display(lynx, offset, value, now);
        break;
    default:
        write_unlisted(lynx, offset, value);
    }
    return 0;
}

/* As read_register(). */
static uint64_t write_register(Lynx *lynx, uint8_t offset, uint8_t value, uint64_t now) {
    if (G_LIKELY(is_color(offset)))
        return write_color(lynx, offset, value, now);
    if (offset == MIKEY_INTRST)
        return reset_interrupts(lynx, value, now);
    if (offset == MIKEY_CPUSLEEP)
        return try_to_sleep(lynx, now);
    if (offset != MIKEY_SDONEACK)
        return offset < MIKEY_ATTEN ? write_unit(lynx, offset, value, now)
                                    : write_other(lynx, offset, value, now);
    lynx->done_acknowledged = true;
    return 0;
}

G_GNUC_NO_INLINE static uint64_t work_and_write(Lynx *lynx, uint8_t offset, uint8_t value,
                                                uint64_t now) {
    agenda_work(lynx, now);
    return write_register(lynx, offset, value, now);
}

uint64_t mikey_write(Lynx *lynx, uint8_t offset, uint8_t value, uint64_t now) {
    return agenda_is_due(lynx, now) ? work_and_write(lynx, offset, value, now)
                                    : write_register(lynx, offset, value, now);
}
