/* Logs the program's uses of Suzy and the cart. */
#include "sim/boards/lynx/usage.h"

enum { USE_CHAIN = 0x10, USE_MATH = 0x50, USE_MULTIPLY = 0x55, USE_DIVIDE = 0x63, USE_GO = 0x91 };

/* Math registers, a bit for each from USE_MATH. */
enum { FACTORS = 0xF << 2, DIVISOR = 3 << 6, DIVIDEND = 0xF << 16, LOW_BYTES = 0x55555555 };
static const uint32_t results = FACTORS | DIVIDEND | 0xFU << 28;

static bool is_first(uint32_t *last, const Cpu *cpu) {
    bool first = *last != cpu->turns + 1;
    *last = cpu->turns + 1;
    return first;
}

static uint32_t math_bit(uint8_t offset) {
    return (uint8_t)(offset - USE_MATH) < 32 ? 1U << (offset - USE_MATH) : 0;
}

G_GNUC_NO_INLINE static void log_suzy(Usage *usage, Cpu *cpu, DeviceAct act) {
    Record *record = cpu_append(cpu, LOG_SUZY);
    record->value = act;
    record->data = usage->suzy.data;
    usage->suzy = (SuzyUse){0};
}

void usage_read_suzy(Usage *usage, Cpu *cpu, uint8_t offset) {
    if (!(math_bit(offset) & results))
        return;
    if (is_first(&usage->suzy_turns.read, cpu))
        log_suzy(usage, cpu, DEVICE_READ);
    usage->suzy.written = usage->suzy.needs = 0;
    usage->suzy.finished = true;
}

G_GNUC_NO_INLINE static void write_drawing(Usage *usage, Cpu *cpu, uint8_t offset, uint8_t value) {
    if (offset != USE_GO) {
        usage->chain = (uint16_t)(offset % 2 ? (usage->chain & 0xFF) | value << 8 : value);
        usage->suzy.chain = (usage->suzy.chain | (offset % 2 ? 2U : 1U)) & 3U;
        return;
    }
    log_suzy(usage, cpu, value & 1 ? DEVICE_DRAW : DEVICE_STOP);
    if (value & 1 && cpu->log.tap)
        cpu->log.tap(cpu->log.context, TAP_DRAW, usage->chain);
}

void usage_write_suzy(Usage *usage, Cpu *cpu, uint8_t offset, uint8_t value) {
    uint32_t bit = math_bit(offset) & (results | DIVISOR);
    if (!bit && offset != USE_GO && (offset & ~1) != USE_CHAIN)
        return;
    if (is_first(&usage->suzy_turns.written, cpu))
        log_suzy(usage, cpu, DEVICE_WRITE);
    if (!bit) {
        write_drawing(usage, cpu, offset, value);
        return;
    }
    /* Writing a low byte clears the high one. */
    usage->suzy.written |= bit | (bit & LOW_BYTES) << 1;
    usage->suzy.needs = offset == USE_MULTIPLY ? FACTORS
                        : offset == USE_DIVIDE ? DIVIDEND | DIVISOR
                                               : 0;
}

G_GNUC_NO_INLINE static void log_cart(Usage *usage, Cpu *cpu, const Cart *cart, DeviceAct act) {
    Record *record = cpu_append(cpu, LOG_CART);
    record->value = act;
    record->target = (uint16_t)(cart->block << 8 | (cart->counter & 0xFF));
    record->data = usage->cart.data;
    usage->cart = (CartUse){0};
}

uint8_t usage_access_cart(Usage *usage, Cpu *cpu, Cart *cart, unsigned bank, uint64_t now) {
    if (is_first(&usage->cart_turns.read, cpu))
        log_cart(usage, cpu, cart, DEVICE_READ);
    if (usage->cart.strobes)
        usage->cart = (CartUse){.sought = usage->cart.strobes};
    uint8_t value = cart_access(cart, bank, now);
    if (G_UNLIKELY(cart->eeprom.ignored_commands != usage->ignored_commands)) {
        usage->ignored_commands = cart->eeprom.ignored_commands;
        cpu_append(cpu, LOG_EEPROM_BUSY);
    }
    return value;
}

void usage_strobe_cart(Usage *usage, Cpu *cpu, Cart *cart, bool level, unsigned bits,
                       uint64_t now) {
    if (is_first(&usage->cart_turns.written, cpu))
        log_cart(usage, cpu, cart, DEVICE_WRITE);
    usage->cart.strobes += level ? bits : 0;
    cart_strobe(cart, level, now);
}
