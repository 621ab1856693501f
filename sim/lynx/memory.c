#include "sim/lynx/memory.h"

#include "sim/lynx/agenda.h"
#include "sim/lynx/mikey.h"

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

static uint8_t read_suzy(Lynx *lynx, uint8_t offset, uint64_t now) {
    if (is_cart_port(offset)) {
        cpu_stretch(&lynx->machine.cpu, CART_READ_WAIT);
        return cart_access(&lynx->cart, offset == RCART1, now);
    }
    uint8_t value;
    if (offset == JOYSTICK || offset == SWITCHES) {
        agenda_catch_up(lynx, now);
        value = offset == JOYSTICK ? read_joystick(lynx) : (uint8_t)(lynx->player.buttons >> 8);
    } else {
        value = suzy_read(lynx->suzy, offset, now);
    }
    cpu_stretch(&lynx->machine.cpu, SUZY_READ_WAIT);
    return value;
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

static void wait_for_mikey(Lynx *lynx, uint8_t offset, uint64_t now) {
    unsigned ticks = mikey_wait(offset, now);
    if (ticks)
        cpu_stretch(&lynx->machine.cpu, ticks);
}

static uint8_t bus_read(void *context, uint16_t address) {
    Lynx *lynx = context;
    if (address >= ROM_START)
        return address == MAPCTL ? read_map(lynx) : read_rom(lynx, address);
    uint64_t now = lynx_now(lynx);
    if (address < MIKEY_START)
        return read_suzy(lynx, (uint8_t)address, now);
    uint8_t value = mikey_read(lynx, (uint8_t)address, now);
    wait_for_mikey(lynx, (uint8_t)address, now);
    return value;
}

static void write_top(Lynx *lynx, uint16_t address, uint8_t value) {
    if (address == MAPCTL)
        memory_map(lynx, value);
    else if (lynx->rom && address < ROM_START + ROM_CODE_SIZE)
        lynx->set_aside[address - ROM_START] = value;
    else
        cpu_poke(&lynx->machine.cpu, address, value);
}

static void bus_write(void *context, uint16_t address, uint8_t value) {
    Lynx *lynx = context;
    if (address >= ROM_START) {
        write_top(lynx, address, value);
        return;
    }
    uint64_t now = lynx_now(lynx);
    uint8_t offset = (uint8_t)address;
    if (address >= MIKEY_START) {
        mikey_write(lynx, offset, value, now);
        wait_for_mikey(lynx, offset, now);
    } else if (is_cart_port(offset)) {
        cart_access(&lynx->cart, offset == RCART1, now);
    } else {
        suzy_write(lynx->suzy, offset, value, now);
    }
}

static uint64_t bus_steady_until(void *context, uint16_t address) {
    Lynx *lynx = context;
    if (address >= ROM_START)
        return NEVER;
    uint64_t now = lynx_now(lynx);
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

static uint16_t bus_pending(void *context) {
    Lynx *lynx = context;
    agenda_catch_up(lynx, lynx_now(lynx));
    return lynx->interrupts.pending ? lynx->interrupts.pending : 1 << SOURCE_IRQ;
}

static bool is_stand_in(const Lynx *lynx, uint16_t address) {
    return !lynx->rom && !(lynx->map & MAP_ROM) && address >= ROM_START &&
           address < ROM_START + ROM_CODE_SIZE;
}

static bool bus_enter(void *context, uint16_t address) {
    Lynx *lynx = context;
    if (lynx->awaited) {
        player_reach(&lynx->player, address, &lynx->machine.cpu);
        memory_follow_player(lynx);
    }
    lynx->firmware.called = is_stand_in(lynx, address);
    return lynx->firmware.called;
}

CpuBus memory_bus(Lynx *lynx) {
    return (CpuBus){.context = lynx,
                    .read = bus_read,
                    .write = bus_write,
                    .enter = bus_enter,
                    .steady_until = bus_steady_until,
                    .pending = bus_pending,
                    .slot = bus_slot};
}

void memory_follow_player(Lynx *lynx) {
    Cpu *cpu = &lynx->machine.cpu;
    const Step *old = lynx->awaited;
    lynx->awaited = player_awaited(&lynx->player);
    if (old && old != lynx->awaited)
        cpu_trap(cpu, old->place.address, 1, TRAP_ENTER, is_stand_in(lynx, old->place.address));
    if (lynx->awaited)
        cpu_trap(cpu, lynx->awaited->place.address, 1, TRAP_ENTER, true);
}

static void exchange(Lynx *lynx) {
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
        memory_follow_player(lynx);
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
