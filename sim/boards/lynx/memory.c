/* Routes the CPU's accesses to RAM, Suzy, Mikey and the ROM. */
#include "sim/boards/lynx/memory.h"

#include "sim/boards/lynx/agenda.h"
#include "sim/boards/lynx/mikey.h"
#include "sim/boards/lynx/traps.h"

#include <string.h>

enum { SUZY_START = 0xFC00, PAGE_SIZE = 0x100 };
enum { MAPCTL = 0xFFF9, VECTORS_START = 0xFFFA, VECTORS_SIZE = 6 };

/* The registers in Suzy's page that are wired to things outside her. */
enum { JOYSTICK = 0xB0, SWITCHES, RCART0, RCART1 };

/* Beyond the 5 ticks of a plain cycle. */
enum { SUZY_READ_WAIT = 4, CART_READ_WAIT = 10 };

static uint8_t read_joystick(const Lynx *lynx) {
    unsigned buttons = lynx->player.buttons & 0xFF;
    if (!suzy_left_handed(lynx->suzy))
        return (uint8_t)buttons;
    return (uint8_t)((buttons & (BUTTON_UP | BUTTON_LEFT)) >> 1 |
                     (buttons & (BUTTON_DOWN | BUTTON_RIGHT)) << 1 | (buttons & 0x0F));
}

static bool is_cart_port(uint8_t offset) { return offset == RCART0 || offset == RCART1; }

static uint8_t use_cart(Lynx *lynx, uint8_t offset, uint64_t now) {
    return usage_access_cart(&lynx->usage, &lynx->machine.cpu, &lynx->cart, offset == RCART1, now);
}

/* The registers from JOYSTICK up. */
G_GNUC_NO_INLINE static BusRead read_port(Lynx *lynx, uint8_t offset, uint64_t now) {
    if (is_cart_port(offset))
        return (BusRead){use_cart(lynx, offset, now), CART_READ_WAIT};
    if (offset > SWITCHES)
        return (BusRead){suzy_read(lynx->suzy, offset, now), SUZY_READ_WAIT};
    agenda_catch_up(lynx, now);
    lynx->player.has_polled = true;
    return (BusRead){offset == JOYSTICK ? read_joystick(lynx)
                                        : (uint8_t)(lynx->player.buttons >> 8),
                     SUZY_READ_WAIT};
}

static uint8_t read_rom(const Lynx *lynx, uint16_t address) {
    static const uint8_t vectors[VECTORS_SIZE] = {0x00, 0x30, 0x80, 0xFF, 0x80, 0xFF};
    if (lynx->rom)
        return lynx->rom[address - ROM_START];
    return address >= VECTORS_START ? vectors[address - VECTORS_START] : 0xFF;
}

static uint8_t read_map(const Lynx *lynx) {
    return lynx->machine.model == CPU_LYNX2 ? (lynx->map | 0x70) ^ MAP_SLOW : lynx->map;
}

G_GNUC_NO_INLINE FLAT static BusRead read_suzy(Lynx *lynx, uint8_t offset, uint64_t now) {
    usage_read_suzy(&lynx->usage, &lynx->machine.cpu, offset);
    return (BusRead){suzy_read(lynx->suzy, offset, now), SUZY_READ_WAIT};
}

/* Each case is a last call or none, so that the common ones save no registers. */
FLAT static BusRead bus_read(void *context, uint16_t address, uint64_t now) {
    Lynx *lynx = context;
    if (address < SUZY_START + JOYSTICK)
        return read_suzy(lynx, (uint8_t)address, now);
    if (address < MIKEY_START)
        return read_port(lynx, (uint8_t)address, now);
    if (G_LIKELY(address < ROM_START))
        return mikey_read(lynx, (uint8_t)address, now);
    return (BusRead){address == MAPCTL ? read_map(lynx) : read_rom(lynx, address), 0};
}

/* The cart, MAPCTL and the RAM beneath the ROM. */
G_GNUC_NO_INLINE static uint64_t write_rest(Lynx *lynx, uint16_t address, uint8_t value,
                                            uint64_t now) {
    if (address < MIKEY_START)
        use_cart(lynx, (uint8_t)address, now);
    else if (address == MAPCTL)
        memory_map(lynx, value);
    else if (lynx->rom && address < ROM_START + ROM_CODE_SIZE)
        lynx->set_aside[address - ROM_START] = value;
    else
        cpu_poke(&lynx->machine.cpu, address, value);
    return 0;
}

G_GNUC_NO_INLINE FLAT static uint64_t write_suzy(Lynx *lynx, uint8_t offset, uint8_t value,
                                                 uint64_t now) {
    usage_write_suzy(&lynx->usage, &lynx->machine.cpu, offset, value);
    suzy_write(lynx->suzy, offset, value, now);
    return 0;
}

FLAT static uint64_t bus_write(void *context, uint16_t address, uint8_t value, uint64_t now) {
    Lynx *lynx = context;
    uint8_t offset = (uint8_t)address;
    if (address >= MIKEY_START && address < ROM_START)
        return mikey_write(lynx, offset, value, now);
    if (G_UNLIKELY(address >= ROM_START || is_cart_port(offset)))
        return write_rest(lynx, address, value, now);
    return write_suzy(lynx, offset, value, now);
}

FLAT static uint64_t bus_steady_until(void *context, uint16_t address, uint64_t now) {
    Lynx *lynx = context;
    if (address >= ROM_START)
        return NEVER;
    uint8_t offset = (uint8_t)address;
    if (address >= MIKEY_START)
        return mikey_steady_until(lynx, offset, now);
    if (offset == JOYSTICK || offset == SWITCHES)
        return MAX(lynx->agenda.deadline, now);
    return is_cart_port(offset) ? 0 : suzy_steady_until(lynx->suzy, offset, now);
}

static int bus_slot(G_GNUC_UNUSED void *context, uint16_t address) {
    bool takes_turns = address >= MIKEY_START && address < MIKEY_START + MIKEY_ATTEN;
    return takes_turns ? (int)mikey_unit((uint8_t)address) : -1;
}

FLAT static uint16_t bus_pending(void *context) {
    Lynx *lynx = context;
    agenda_catch_up(lynx, lynx_now(lynx));
    lynx->interrupts.fresh = 0;
    return lynx->interrupts.pending ? lynx->interrupts.pending : 1 << SOURCE_IRQ;
}

/* A slice ends with its frame. */
static uint64_t bus_attend(void *context, uint64_t now) {
    Lynx *lynx = context;
    Agenda *agenda = &lynx->agenda;
    agenda_catch_up(lynx, now);
    return agenda->slice_end = lynx->machine.frames == agenda->slice_frame ? agenda->deadline : 0;
}

static bool bus_enter(void *context, uint16_t address) {
    Lynx *lynx = context;
    if (lynx->awaited) {
        player_reach(&lynx->player, address, &lynx->machine.cpu);
        traps_follow_player(lynx);
    }
    lynx->firmware.called = traps_is_stand_in(lynx, address);
    return lynx->firmware.called;
}

CpuBus memory_bus(Lynx *lynx) {
    return (CpuBus){.context = lynx,
                    .read = bus_read,
                    .write = bus_write,
                    .enter = bus_enter,
                    .steady_until = bus_steady_until,
                    .pending = bus_pending,
                    .slot = bus_slot,
                    .attend = bus_attend};
}

G_GNUC_NO_INLINE static void exchange(Lynx *lynx) {
    uint8_t *memory = lynx->machine.cpu.memory + ROM_START, held[ROM_CODE_SIZE];
    memcpy(held, memory, ROM_CODE_SIZE);
    memcpy(memory, lynx->set_aside, ROM_CODE_SIZE);
    memcpy(lynx->set_aside, held, ROM_CODE_SIZE);
}

void memory_exchange_rom(Lynx *lynx) {
    if (lynx->rom && !(lynx->map & MAP_ROM))
        exchange(lynx);
}

static void map_rom(Lynx *lynx, bool on) {
    Cpu *cpu = &lynx->machine.cpu;
    cpu_trap(cpu, ROM_START, ROM_CODE_SIZE, TRAP_DEVICE, on);
    if (lynx->rom) {
        exchange(lynx);
    } else {
        cpu_trap(cpu, ROM_START, ROM_CODE_SIZE, TRAP_ENTER, on);
        traps_follow_player(lynx);
    }
}

void memory_map(Lynx *lynx, uint8_t value) {
    Cpu *cpu = &lynx->machine.cpu;
    unsigned changed = lynx->map ^ value;
    lynx->map = value;
    if (changed & MAP_SUZY)
        cpu_trap(cpu, SUZY_START, PAGE_SIZE, TRAP_DEVICE, !(value & MAP_SUZY));
    if (changed & MAP_MIKEY)
        cpu_trap(cpu, MIKEY_START, PAGE_SIZE, TRAP_DEVICE, !(value & MAP_MIKEY));
    if (changed & MAP_ROM)
        map_rom(lynx, !(value & MAP_ROM));
    if (changed & MAP_VECTORS)
        cpu_trap(cpu, VECTORS_START, VECTORS_SIZE, TRAP_DEVICE, !(value & MAP_VECTORS));
    if (changed & MAP_SLOW)
        cpu_set_page_mode(cpu, !(value & MAP_SLOW));
}

void memory_init(Lynx *lynx) {
    if (lynx->rom)
        memcpy(lynx->set_aside, lynx->rom, ROM_CODE_SIZE);
    cpu_trap(&lynx->machine.cpu, MAPCTL, 1, TRAP_DEVICE, true);
    lynx->map = 0xFF;
    memory_map(lynx, 0);
}
