/* The model's bus: what each cycle costs, and all that goes on in Mikey tick by tick. */
#include "tests/support/model.h"

#include <string.h>

enum { SUZY = 0xFC00, MIKEY = 0xFD00, AUDIO = 0xFD20, AUDIO_END = 0xFD40, ROM = 0xFE00 };
enum { RCART0 = 0xFCB2, RCART1, INTRST = 0xFD80, INTSET, DISPCTL = 0xFD92 };
enum { GREEN = 0xFDA0, BLUERED = 0xFDB0, MAPCTL = 0xFFF9 };
enum { NO_SUZY = 0x01, NO_MIKEY = 0x02, NO_PAGE_MODE = 0x80 };

enum { FAST = 4, SLOW = 5, SUZY_READ = 9, CART_READ = 15, BURST = 28, REFRESH = 4 };

enum { BKUP, CTLA, CNT, CTLB };
enum { INTERRUPTS = 0x80, RESET_DONE = 0x40, RELOADS = 0x10, COUNTS = 0x08, LINKED = 0x07 };
enum { DONE = 0x08, LAST_CLOCK = 0x04, CLOCK_NOW = 0x02 };
enum { LINE_TIMER = 0, FRAME_TIMER = 2, BAUD_TIMER = 4, FIRST_CHANNEL = 8, NO_UNIT = -1 };

/* A line's pixels go out in its last 120 us, and so start when timer 0 counts down to 119. */
enum { PIXELS_COUNT = 119, BURST_DELAY = 3, BURST_SPACING = 192, LINE_BURSTS = 10 };
enum { VISIBLE_LINES = 102, LEAST_BLANK_LINES = 3 };

/* A borrow reaches the next unit at its first turn that is at least this much later. */
enum { LEAST_LINK_TICKS = 13 };

static const int successors[MODEL_UNITS] = {2, 3, 4, 5, NO_UNIT, 7, NO_UNIT, 8, 9, 10, 11, 1};
static const unsigned clock_phases[LINKED] = {1, 17, 56, 120, 120, 376, 897};

void model_init(Model *model, bool lynx2) {
    memset(model, 0, sizeof *model);
    model->lynx2 = lynx2;
    model->s = 0xFF;
    model->p = 0x34;
    model->map = 0x0C;
    model->registers[DISPCTL - SUZY] = 0x0D;
    /* The first line starts with the clock at tick 1. */
    model->timers[LINE_TIMER] = (ModelTimer){.backup = 158, .control = 0x18, .count = 159};
    model->timers[FRAME_TIMER] = (ModelTimer){.backup = 104, .control = 0x1F, .count = 104};
}

static bool may_interrupt(const Model *model, int unit) {
    return unit < FIRST_CHANNEL && unit != BAUD_TIMER && model->timers[unit].control & INTERRUPTS;
}

static bool irq_line(const Model *model) {
    for (int unit = 0; model->pending >> unit; unit++)
        if (model->pending >> unit & 1 && (may_interrupt(model, unit) || model->forced >> unit & 1))
            return true;
    return false;
}

static int line_number(const Model *model) {
    return model->timers[FRAME_TIMER].backup - model->timers[FRAME_TIMER].count;
}

static int blank_lines(const Model *model) {
    int surplus = model->timers[FRAME_TIMER].backup + 1 - VISIBLE_LINES;
    return surplus > LEAST_BLANK_LINES ? surplus : LEAST_BLANK_LINES;
}

/* Timer 2 hears of a borrow a little later, so here it still holds the line that has ended. */
static void start_line(Model *model) {
    if (line_number(model) == blank_lines(model) - 1)
        model->extra_burst = model->now + MODEL_FIRST_BURST;
}

static void start_pixels(Model *model) {
    model->fetching = line_number(model) >= blank_lines(model);
    model->refreshing = line_number(model) < blank_lines(model) - 1;
    model->line_burst = model->now + BURST_DELAY;
    model->line_bursts_end = model->line_burst + LINE_BURSTS * BURST_SPACING;
}

static bool is_spent(const ModelTimer *timer) { return timer->done && !(timer->control & RELOADS); }

static void clock_unit(Model *model, int unit) {
    ModelTimer *timer = &model->timers[unit];
    if (timer->count) {
        if (--timer->count == PIXELS_COUNT && unit == LINE_TIMER)
            start_pixels(model);
        return;
    }
    timer->count = timer->control & RELOADS ? timer->backup : 0;
    timer->done = !(timer->control & RESET_DONE);
    if (may_interrupt(model, unit))
        timer->raise |= 1 << (MODEL_IRQ_DELAY - 1);
    if (unit == LINE_TIMER)
        start_line(model);
    int next = successors[unit];
    if (next != NO_UNIT) {
        unsigned delay = LEAST_LINK_TICKS + ((next - model->now - LEAST_LINK_TICKS) & 15);
        model->timers[next].link |= 1U << (delay - 1);
    }
}

/* Ticks since the unit's prescaled clock last fired. */
static unsigned clock_age(const Model *model, const ModelTimer *timer) {
    unsigned source = timer->control & LINKED;
    return (model->now - clock_phases[source]) % (16U << source);
}

/* The clocks of 2 us and more are high for the first half of their period. */
static bool clock_is_high(const Model *model, const ModelTimer *timer) {
    unsigned source = timer->control & LINKED;
    return timer->control & COUNTS && source != 0 && source != LINKED &&
           clock_age(model, timer) < 8U << source;
}

static void tick_timers(Model *model) {
    bool linked_clock[MODEL_UNITS];
    for (int unit = 0; unit < MODEL_UNITS; unit++) {
        ModelTimer *timer = &model->timers[unit];
        linked_clock[unit] = timer->link & 1;
        timer->link >>= 1;
        model->pending |= (timer->raise & 1) << unit;
        timer->raise >>= 1;
    }
    for (int unit = 0; unit < MODEL_UNITS; unit++) {
        const ModelTimer *timer = &model->timers[unit];
        if (timer->control & COUNTS && !is_spent(timer) &&
            ((timer->control & LINKED) == LINKED ? linked_clock[unit] : !clock_age(model, timer)))
            clock_unit(model, unit);
    }
}

static void tick_display(Model *model) {
    bool dma = model->registers[DISPCTL - SUZY] & 1;
    /* A burst that is requested within a refresh's length of the request for one is lost. */
    unsigned since_refresh = (model->now - MODEL_REFRESH_PHASE) % MODEL_REFRESH_PERIOD;
    if (model->now == model->extra_burst && !(model->refreshing && since_refresh <= REFRESH))
        model->bursts_due += dma;
    if (model->now == model->line_burst && model->now < model->line_bursts_end) {
        model->bursts_due += dma && model->fetching;
        model->line_burst += BURST_SPACING;
    }
    if (model->now % MODEL_REFRESH_PERIOD == MODEL_REFRESH_PHASE && (model->refreshing || !dma))
        model->refresh_due = true;
}

static void pass(Model *model, unsigned ticks) {
    for (; ticks > 0; ticks--) {
        model->now++;
        tick_timers(model);
        tick_display(model);
    }
}

static void report(const Model *model, CycleKind kind, uint16_t address, unsigned ticks) {
    if (model->observe)
        model->observe(model->context, &(BusCycle){model->now, ticks, kind, address});
}

/* Between two CPU cycles, the display takes the bus if it has asked for it. */
static void yield_bus(Model *model) {
    while (model->bursts_due || model->refresh_due) {
        model->row_open = false;
        if (model->bursts_due) {
            model->bursts_due--;
            model->video_ticks += BURST;
            report(model, CYCLE_BURST, 0, BURST);
            pass(model, BURST);
        } else {
            model->refresh_due = false;
            model->refresh_ticks += REFRESH;
            report(model, CYCLE_REFRESH, 0, REFRESH);
            pass(model, REFRESH);
        }
    }
}

unsigned model_due_ticks(const Model *model) {
    return model->bursts_due * BURST + model->refresh_due * REFRESH;
}

void model_idle_until(Model *model, uint64_t tick) {
    while (model->now < tick) {
        model->bursts_due = 0;
        model->refresh_due = false;
        pass(model, 1);
    }
    model->row_open = false;
}

static bool is_register(const Model *model, uint16_t address) {
    if (address < SUZY || address >= ROM)
        return address == MAPCTL;
    return !(model->map & (address < MIKEY ? NO_SUZY : NO_MIKEY));
}

static int unit_at(uint16_t address) {
    if (address < MIKEY || address >= AUDIO_END)
        return NO_UNIT;
    return address < AUDIO ? (address - MIKEY) / 4 : FIRST_CHANNEL + (address - AUDIO) / 8;
}

/* BKUP to CTLB, or less than 0 for the first four registers of an audio channel. */
static int timer_register(uint16_t address) {
    return address < AUDIO ? address % 4 : address % 8 - 4;
}

static uint8_t read_register(const Model *model, uint16_t address) {
    if (address == MAPCTL)
        return model->lynx2 ? (model->map | 0x70) ^ NO_PAGE_MODE : model->map;
    if (address == INTRST || address == INTSET)
        return model->pending;
    if (unit_at(address) == NO_UNIT || timer_register(address) < 0)
        return model->registers[address - SUZY];
    const ModelTimer *timer = &model->timers[unit_at(address)];
    uint8_t status = (timer->done ? DONE : 0) | (clock_is_high(model, timer) ? LAST_CLOCK : 0);
    return (uint8_t[]){timer->backup, timer->control, timer->count,
                       status}[timer_register(address)];
}

static void write_timer(Model *model, int unit, int reg, uint8_t value) {
    ModelTimer *timer = &model->timers[unit];
    if (reg == BKUP) {
        timer->backup = value;
    } else if (reg == CNT) {
        timer->count = value;
    } else if (reg == CTLA) {
        bool was_high = clock_is_high(model, timer);
        timer->control = value;
        timer->done &= !(value & RESET_DONE);
        if (!was_high && clock_is_high(model, timer) && !timer->count && !is_spent(timer))
            clock_unit(model, unit);
    } else {
        if (value & CLOCK_NOW)
            clock_unit(model, unit);
        timer->done = value & DONE && !(timer->control & RESET_DONE);
    }
}

static void write_register(Model *model, uint16_t address, uint8_t value) {
    if (address == MAPCTL) {
        model->map = value;
    } else if (address == INTRST) {
        model->pending &= ~value;
        model->forced &= ~value;
    } else if (address == INTSET) {
        model->pending |= value;
        model->forced |= value;
    } else if (unit_at(address) != NO_UNIT && timer_register(address) >= 0) {
        write_timer(model, unit_at(address), timer_register(address), value);
    } else {
        model->registers[address - SUZY] =
            address >= GREEN && address < BLUERED ? value & 15 : value;
    }
}

/* A timer is read or written at its turn, and any other register as the cycle starts. */
static uint8_t register_cycle(Model *model, uint16_t address, bool writes, uint8_t value) {
    unsigned wait = unit_at(address) == NO_UNIT ? 0 : (unit_at(address) - model->now) & 15;
    unsigned ticks = SLOW;
    if (!writes && address < MIKEY)
        ticks = address == RCART0 || address == RCART1 ? CART_READ : SUZY_READ;
    report(model, CYCLE_REGISTER, address, wait + ticks);
    pass(model, wait);
    if (writes)
        write_register(model, address, value);
    else
        value = read_register(model, address);
    pass(model, ticks);
    model->row_open = false;
    return value;
}

uint8_t model_read(Model *model, uint16_t address, bool sequential) {
    yield_bus(model);
    model->cycles++;
    if (is_register(model, address))
        return register_cycle(model, address, false, 0);
    bool fast = sequential && model->row_open && !(model->map & NO_PAGE_MODE);
    report(model, fast ? CYCLE_FAST : CYCLE_READ, address, fast ? FAST : SLOW);
    pass(model, fast ? FAST : SLOW);
    model->row_open = address % 16 != 15;
    return model->memory[address];
}

uint8_t model_fetch_opcode(Model *model, uint16_t address) {
    yield_bus(model);
    model->irq_seen = irq_line(model);
    return model_read(model, address, model->follows_on);
}

void model_write(Model *model, uint16_t address, uint8_t value) {
    yield_bus(model);
    model->cycles++;
    if (is_register(model, address)) {
        register_cycle(model, address, true, value);
        return;
    }
    report(model, CYCLE_WRITE, address, SLOW);
    pass(model, SLOW);
    model->row_open = false;
    model->memory[address] = value;
}
