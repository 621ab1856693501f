/* Addresses and reads the cartridge. */
#include "sim/boards/lynx/cart.h"

enum { BLOCKS = 256, COUNTER_MASK = 0x7FF, EEPROM_SELECT = 0x80, EEPROM_CLOCK = 0x02 };
enum { OPEN_BUS = 0xFF };

static bool drives_audin(const Cart *cart) { return cart->directions & cart->outputs & IO_AUDIN; }

static void set_counter(Cart *cart, unsigned counter, uint64_t now) {
    cart->counter = cart->strobe ? 0 : counter & COUNTER_MASK;
    if (cart->eeprom.size)
        eeprom_drive(&cart->eeprom, cart->counter & EEPROM_SELECT, cart->counter & EEPROM_CLOCK,
                     drives_audin(cart), now);
}

static uint8_t byte_at(const Cart *cart, unsigned bank) {
    const Image *image = cart->image;
    size_t page_size = image->page_size[bank];
    if (image->kind != IMAGE_CART || !page_size)
        return OPEN_BUS;
    size_t offset = cart->block * page_size + (cart->counter & (page_size - 1));
    if (bank)
        offset += (size_t)BLOCKS * image->page_size[0];
    if (image->audin_banks && drives_audin(cart))
        offset += BLOCKS * ((size_t)image->page_size[0] + image->page_size[1]);
    return offset < image->body_size ? image->body[offset] : OPEN_BUS;
}

uint8_t cart_access(Cart *cart, unsigned bank, uint64_t now) {
    uint8_t value = byte_at(cart, bank);
    set_counter(cart, cart->counter + 1U, now);
    return value;
}

void cart_strobe(Cart *cart, bool level, uint64_t now) {
    if (level && !cart->strobe)
        cart->block = (uint8_t)(cart->block << 1 | ((cart->outputs & IO_ADDRESS) != 0));
    cart->strobe = level;
    set_counter(cart, cart->counter, now);
}

uint8_t cart_pins(const Cart *cart, bool rest, uint64_t now) {
    unsigned inputs = IO_POWER | IO_NO_CABLE | (eeprom_output(&cart->eeprom, now) ? IO_AUDIN : 0);
    unsigned outputs = rest ? cart->outputs : cart->outputs & ~(unsigned)IO_REST;
    return (uint8_t)((outputs & cart->directions) | (inputs & ~(unsigned)cart->directions));
}
