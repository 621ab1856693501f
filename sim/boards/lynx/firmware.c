/* Loads a program, and does the work of the boot ROM's routines. */
#include "sim/boards/lynx/firmware.h"

#include "sim/boards/lynx/loader.h"
#include "sim/boards/lynx/memory.h"
#include "sim/boards/lynx/mikey.h"

#include <string.h>

enum { ENTRY_SELECT = 0xFE00, ENTRY_CLEAR = 0xFE19, ENTRY_LOAD = 0xFE4A, ENTRY_RESET = 0xFF80 };
enum { BOOT_DISPLAY = 0x2000 };
enum { LOADER_START = 0x0200, LOADER_POINTER = 0x05, LOADER_STACK = 0x03, BS93_HEADER_SIZE = 10 };

/* Estimates, but for the cart's. At power-on only the selection and the reading take time. */
enum {
    SELECT_TICKS = 960,
    CLEAR_TICKS = 3200000,
    DECRYPT_BLOCK_TICKS = 4800000,
    CART_BYTE_TICKS = 15,
};

/* Mikey as a loader finds it: 60 Hz, a buffer at $2000, and pen 15 yellow. */
static const struct {
    uint8_t offset, value;
} mikey_settings[] = {
    {MIKEY_TIM2BKUP, 0x68},   {MIKEY_TIM2CNT, 0x68},      {MIKEY_TIM2CTLA, 0x1F},
    {MIKEY_TIM0BKUP, 0x9E},   {MIKEY_TIM0CNT, 0x9E},      {MIKEY_TIM0CTLA, 0x18},
    {MIKEY_DISPCTL, 0x0D},    {MIKEY_GREEN, 0x00},        {MIKEY_BLUERED, 0x00},
    {MIKEY_GREEN + 15, 0x0E}, {MIKEY_BLUERED + 15, 0x3E}, {MIKEY_IODIR, IO_POWER | IO_ADDRESS},
    {MIKEY_IODAT, 0x00},      {MIKEY_SDONEACK, 0x00},
};

/* The writes take effect from the next tick, which makes the first frame a whole one. */
static void set_up_mikey(Lynx *lynx) {
    lynx->machine.shown_buffer = lynx->display.address = BOOT_DISPLAY;
    for (size_t i = 0; i < G_N_ELEMENTS(mikey_settings); i++)
        mikey_write(lynx, mikey_settings[i].offset, mikey_settings[i].value, lynx_now(lynx) + 1);
}

static void select_block(Lynx *lynx, uint8_t block) {
    Cart *cart = &lynx->cart;
    usage_strobe_cart(&lynx->usage, &lynx->machine.cpu, cart, true, 8, lynx_now(lynx));
    cart_strobe(cart, false, lynx_now(lynx));
    cart->block = block;
    cart->outputs = 0;
}

static void set_pointer(Cpu *cpu, uint16_t address) {
    cpu->memory[LOADER_POINTER] = (uint8_t)address;
    cpu->memory[LOADER_POINTER + 1] = (uint8_t)(address >> 8);
}

/* Some images have had Atari's first frame blanked, and carry a frame of their own after it. */
static void skip_blanked_loader(Cart *cart) {
    enum { SHORT_LOADER_SIZE = 410, LONG_LOADER_SIZE = 512 };
    const Image *image = cart->image;
    size_t zeros = 0;
    while (zeros < MIN(image->body_size, LONG_LOADER_SIZE) && !image->body[zeros])
        zeros++;
    if (image->page_size[0] && (zeros == SHORT_LOADER_SIZE || zeros == LONG_LOADER_SIZE)) {
        cart->block = (uint8_t)(zeros / image->page_size[0]);
        cart->counter = (uint16_t)(zeros % image->page_size[0]);
    }
}

static void reset(Lynx *lynx) {
    Cpu *cpu = &lynx->machine.cpu;
    memory_map(lynx, 0);
    set_up_mikey(lynx);
    set_pointer(cpu, LOADER_START);
    select_block(lynx, 0);
    skip_blanked_loader(&lynx->cart);
    cpu->s = LOADER_STACK;
    cpu->p |= FLAG_I;
}

static bool read_loader(Lynx *lynx, Loader *loader) {
    Cpu *cpu = &lynx->machine.cpu;
    if (!loader_read(loader, &lynx->cart, lynx_now(lynx)))
        return false;
    uint16_t address =
        (uint16_t)(cpu->memory[LOADER_POINTER + 1] << 8 | cpu->memory[LOADER_POINTER]);
    for (size_t i = 0; i < loader->blocks * LOADER_BLOCK_SIZE; i++)
        cpu_poke(cpu, address++, loader->code[i]);
    set_pointer(cpu, address);
    cpu->a = cpu->x = 0;
    cpu->y = 2;
    cpu->p = (cpu->p & (FLAG_I | FLAG_B)) | FLAG_ONE | FLAG_Z;
    return true;
}

static void start_bs93(Lynx *lynx) {
    Cpu *cpu = &lynx->machine.cpu;
    const Image *image = lynx->cart.image;
    memory_map(lynx, MAP_ROM | MAP_VECTORS);
    suzy_write(lynx->suzy, SUZY_SPRSYS, 0, 0); /* as the program that uploaded it would have */
    set_up_mikey(lynx);
    if (image->load >= BS93_HEADER_SIZE)
        memcpy(cpu->memory + image->load - BS93_HEADER_SIZE, image->body - BS93_HEADER_SIZE,
               BS93_HEADER_SIZE);
    memcpy(cpu->memory + image->load, image->body,
           MIN(image->body_size, (size_t)MEMORY_SIZE - image->load));
    lynx->machine.entry = cpu->pc = image->entry;
}

bool firmware_power_on(Lynx *lynx, GError **error) {
    enum { RESET_VECTOR = 0xFFFC - ROM_START };
    Cpu *cpu = &lynx->machine.cpu;

    if (lynx->cart.image->kind != IMAGE_CART) {
        start_bs93(lynx);
        return true;
    }
    lynx->machine.entry = LOADER_START;
    if (lynx->rom) {
        cpu->pc = (uint16_t)(lynx->rom[RESET_VECTOR + 1] << 8 | lynx->rom[RESET_VECTOR]);
        return true;
    }
    Loader loader;
    cpu->pc = ENTRY_RESET;
    reset(lynx);
    if (!read_loader(lynx, &loader))
        return fail(error, "the cart's boot loader does not decrypt, so a Lynx would not start it; "
                           "the file is damaged or is not a cart");
    lynx->firmware.ticks = SELECT_TICKS + loader.cart_bytes * CART_BYTE_TICKS;
    return true;
}

static void fault(Lynx *lynx, const char *what) {
    Machine *machine = &lynx->machine;
    machine->state = MACHINE_FAULT;
    g_snprintf(machine->fault, sizeof machine->fault,
               "the program entered the boot ROM at $%04X, %s", machine->cpu.pc, what);
}

G_GNUC_NO_INLINE void firmware_begin(Lynx *lynx) {
    Cpu *cpu = &lynx->machine.cpu;
    Loader loader;
    switch (cpu->pc) {
    case ENTRY_SELECT:
        select_block(lynx, cpu->a);
        cpu->a = 0;
        cpu->p = (cpu->p & (uint8_t)~FLAG_N) | FLAG_Z | FLAG_C;
        lynx->firmware.ticks = SELECT_TICKS;
        return;
    case ENTRY_RESET:
    case ENTRY_CLEAR:
        for (size_t address = 0; address < MEMORY_SIZE; address++)
            cpu_poke(cpu, (uint16_t)address, 0);
        reset(lynx);
        lynx->firmware.ticks = CLEAR_TICKS + SELECT_TICKS;
        break;
    case ENTRY_LOAD:
        break;
    default:
        fault(lynx, "which is not one of its entry points; if it means to, give --boot-rom");
        return;
    }
    if (read_loader(lynx, &loader))
        lynx->firmware.ticks += loader.blocks * DECRYPT_BLOCK_TICKS;
    else
        fault(lynx, "which found no boot loader to decrypt");
}

void firmware_end(Lynx *lynx) {
    Cpu *cpu = &lynx->machine.cpu;
    if (cpu->pc != ENTRY_SELECT) {
        cpu->pc = LOADER_START;
        return;
    }
    uint64_t start = lynx_now(lynx);
    BusWindow window = stalls_window(&lynx->stalls, start, start + 1);
    cpu_return(cpu);
    uint64_t ticks = lynx_now(lynx) - start;
    cpu_pause(cpu, window_length(window, ticks) - ticks);
}
