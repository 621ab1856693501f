#include "sim/analysis/devices.h"

enum {
    SCBNEXT = 0xFC10,
    MATH = MATH_FIRST,
    MATH_D = 0xFC52,
    MATH_A = 0xFC55,
    MATH_P = 0xFC56,
    MATH_H = 0xFC60,
    MATH_E = 0xFC63,
    MATH_M = 0xFC6C,
    SPRGO = 0xFC91,
    RCART0 = 0xFCB2,
    SYSCTL1 = 0xFD87,
    IODAT = 0xFD8B,
};

enum { BLOCK_BITS = 8, SOLE_STREAK = 256 };

static const uint32_t factors = 0xFU << (MATH_D - MATH);
static const uint32_t dividend = 0xFU << (MATH_H - MATH), divisor = 0x3U << (MATH_P - MATH);

void devices_init(Devices *devices, Hazards *hazards, Watches *watches, bool is_lynx) {
    static const struct {
        uint16_t first, count;
        bool reads;
    } registers[] = {
        {SCBNEXT, 2, false}, {MATH_D, 4, true}, {MATH_P, 2, false},
        {MATH_H, 4, true},   {MATH_M, 4, true}, {SPRGO, 1, false},
        {SYSCTL1, 1, false}, {IODAT, 1, false}, {RCART0, 2, true},
    };
    Cpu *cpu = watches->cpu;
    cpu->muted.first = MATH;
    devices->muted = cpu->shortcuts & SHORTCUT_MUTING ? &cpu->muted : NULL;
    devices->hazards = hazards;
    devices->users = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    blocks_init(&devices->blocks, hazards, watches);
    for (size_t i = 0; i < G_N_ELEMENTS(registers) && is_lynx; i++) {
        for (uint16_t n = 0; n < registers[i].count; n++) {
            watches_set(watches, registers[i].first + n, WATCHER_DEVICE_WRITE, true);
            watches_set(watches, registers[i].first + n, WATCHER_DEVICE_READ, registers[i].reads);
        }
    }
}

void devices_deinit(Devices *devices) {
    blocks_deinit(&devices->blocks);
    g_hash_table_unref(devices->users);
}

G_GNUC_NO_INLINE static DeviceUser *find_user(Devices *devices, const Task *task) {
    DeviceUser *user = g_hash_table_lookup(devices->users, task);
    if (!user) {
        user = g_new0(DeviceUser, 1);
        g_hash_table_insert(devices->users, (void *)task, user);
    }
    return user;
}

static DeviceUser *user_of(Devices *devices, const Task *task) {
    if (G_UNLIKELY(task != devices->last_task)) {
        devices->last_task = task;
        devices->last_user = find_user(devices, task);
    }
    return devices->last_user;
}

static void raise_for(Devices *devices, HazardKind kind, const Actor *victim, const Task *intruder,
                      const Event *access, const char *what) {
    hazards_raise(devices->hazards, kind, victim->task->index, 1,
                  (Scene){access->end.ticks, access->pc, victim->task, intruder},
                  "%s used %s in the middle of a sequence of %s", intruder->name, what,
                  victim->task->name);
}

/* Writing a low byte clears the high one. */
static uint32_t with_high_bytes(uint32_t written) { return written | (written & 0x55555555) << 1; }

static bool starts_math(uint16_t address) { return address == MATH_A || address == MATH_E; }

/* Lets the CPU keep track of the math of the last user, if that has nothing spoiled to report. */
G_GNUC_NO_INLINE static void mute(Devices *devices) {
    const Actor *actor = &devices->suzy_user;
    const DeviceUser *user = user_of(devices, actor->task);
    devices->streak = 0;
    if (!devices->muted || devices->sole_run || actor->task->kind != TASK_THREAD || user->spoiled ||
        user->result_spoiled)
        return;
    devices->sole_run = actor->run;
    devices->muted->written = user->operands;
    devices->muted->last_written = user->computing ? MATH_A : 0;
}

G_GNUC_NO_INLINE static void unmute(Devices *devices) {
    DeviceUser *user = user_of(devices, devices->suzy_user.task);
    user->operands = with_high_bytes(devices->muted->written);
    user->computing = starts_math(devices->muted->last_written);
    devices->sole_run = 0;
}

/* The math unit and the sprite engine share their registers, so each spoils the other's. */
static void take_suzy(Devices *devices, const Actor *actor, const Event *access) {
    Actor *previous = &devices->suzy_user;
    if (previous->task && previous->run != actor->run) {
        DeviceUser *victim = user_of(devices, previous->task);
        devices->streak = 0;
        victim->spoiled = victim->operands;
        victim->result_spoiled = victim->computing;
        victim->chain_spoiled = victim->chain_set;
        victim->suzy_intruder = actor->task;
    }
    *previous = *actor;
    if (devices->drawer.task && devices->drawer.run != actor->run) {
        hazards_raise(devices->hazards, HAZARD_INTERRUPTED_SPRITES, actor->task->index, 1,
                      (Scene){access->end.ticks, access->pc, actor->task, devices->drawer.task},
                      "%s used Suzy while she was paused in a draw of %s", actor->task->name,
                      devices->drawer.task->name);
        devices->drawer.task = NULL;
    }
}

/* Each run of a handler starts afresh. It may carry on from wherever another task has left the cart
 * for it. */
static DeviceUser *running_user(Devices *devices, const Actor *actor) {
    DeviceUser *user = user_of(devices, actor->task);
    if (user->run != actor->run)
        *user = (DeviceUser){.run = actor->run, .cart = devices->cart};
    return user;
}

static void write_math(Devices *devices, const Actor *actor, const Event *access) {
    DeviceUser *user = running_user(devices, actor);
    uint32_t written = with_high_bytes(1U << (access->target - MATH));
    user->operands |= written;
    user->spoiled &= ~written;
    user->computing = starts_math(access->target);
    user->result_spoiled = user->spoiled & (access->target == MATH_A   ? factors
                                            : access->target == MATH_E ? dividend | divisor
                                                                       : 0);
}

static void read_math(Devices *devices, const Actor *actor, const Event *access) {
    DeviceUser *user = running_user(devices, actor);
    if (user->result_spoiled)
        raise_for(devices, HAZARD_INTERRUPTED_MATH, actor, user->suzy_intruder, access,
                  "Suzy's math unit");
    user->operands = user->spoiled = 0;
    user->computing = user->result_spoiled = false;
}

static void write_chain(Devices *devices, const Actor *actor, const Event *access) {
    DeviceUser *user = running_user(devices, actor);
    bool low = access->target == SCBNEXT;
    devices->chain = (uint16_t)(low ? access->value : (devices->chain & 0xFF) | access->value << 8);
    user->chain_set = true;
    user->chain_spoiled &= !low;
}

static void start_drawing(Devices *devices, const Actor *actor, const Event *access, bool alone) {
    DeviceUser *user = running_user(devices, actor);
    if (user->chain_spoiled)
        raise_for(devices, HAZARD_INTERRUPTED_SPRITES, actor, user->suzy_intruder, access, "Suzy");
    user->chain_set = user->chain_spoiled = false;
    devices->drawer = access->value & 1 ? *actor : (Actor){0};
    if (!alone && access->value & 1)
        blocks_draw(&devices->blocks, actor, devices->chain, access);
}

void devices_drawn(Devices *devices) { devices->drawer.task = NULL; }

static void move_cart(CartPosition *cart, const Event *access) {
    if (access->target == IODAT) {
        cart->data = access->value >> 1 & 1;
    } else if (access->target == SYSCTL1) {
        if (access->value & 1 & ~cart->strobe)
            cart->block = (uint8_t)(cart->block << 1 | cart->data);
        cart->strobe = access->value & 1;
        cart->counter = cart->strobe ? 0 : cart->counter;
    } else if (!cart->strobe) {
        cart->counter++;
    }
}

static void use_cart(Devices *devices, const Actor *actor, const Event *access) {
    DeviceUser *user = running_user(devices, actor);
    if (access->target != IODAT && devices->cart_user != actor->task) {
        devices->cart_intruder = devices->cart_user;
        devices->cart_user = actor->task;
    }
    if (access->target == SYSCTL1 && access->value & 1) {
        user->has_position = true;
        user->has_block = ++user->strobes >= BLOCK_BITS;
    } else if (access->target < SYSCTL1) {
        bool moved = user->cart.counter != devices->cart.counter ||
                     (user->has_block && user->cart.block != devices->cart.block);
        if (moved && user->has_position && devices->cart_intruder)
            raise_for(devices, HAZARD_INTERRUPTED_CART, actor, devices->cart_intruder, access,
                      "the cart");
        user->cart = devices->cart;
        user->strobes = 0;
    }
    move_cart(&user->cart, access);
    move_cart(&devices->cart, access);
}

void devices_firmware(Devices *devices, const Actor *actor) {
    DeviceUser *user = running_user(devices, actor);
    /* The block is not known, only that it has changed. */
    user->cart = devices->cart = (CartPosition){.block = (uint8_t)(devices->cart.block + 1)};
    user->has_position = user->has_block = true;
    if (devices->cart_user != actor->task)
        devices->cart_intruder = devices->cart_user;
    devices->cart_user = actor->task;
}

static void write_suzy(Devices *devices, const Actor *actor, const Event *access, bool alone) {
    take_suzy(devices, actor, access);
    if (access->target == SPRGO)
        start_drawing(devices, actor, access, alone);
    else if (access->target >= MATH)
        write_math(devices, actor, access);
    else
        write_chain(devices, actor, access);
    if (++devices->streak == SOLE_STREAK)
        mute(devices);
}

void devices_access(Devices *devices, const Actor *actor, const Event *access, bool alone) {
    if (access->target >= RCART0) {
        use_cart(devices, actor, access);
        return;
    }
    if (devices->sole_run &&
        (actor->run != devices->sole_run || (access->target >= MATH && access->target != SPRGO)))
        unmute(devices);
    if (access->kind == EVENT_READ)
        read_math(devices, actor, access);
    else
        write_suzy(devices, actor, access, alone);
}
