/* Follows which task is using Suzy, the cart and the EEPROM. */
#include "sim/analysis/hazards/devices.h"

enum { BLOCK_BITS = 8, COUNTER_BITS = 0x00FF };

/* What one thread, or one run of a handler, is in the middle of. */
typedef struct {
    const Task *task;
    uint32_t run;

    uint32_t operands, spoiled, needs; /* as in SuzyUse; `spoiled` ones have been overwritten */
    bool result_spoiled, chain_set, chain_spoiled;
    const Task *suzy_intruder;

    uint16_t position; /* where it left the cart, as in LOG_CART */
    uint16_t moved;    /* the bits of that which others have changed */
    unsigned strobes;  /* since its last read */
    unsigned repairs;  /* ... and since the cart was moved */
    bool has_position, has_block;
    const Task *cart_intruder;
} DeviceUser;

struct Devices {
    Hazards *hazards;
    GHashTable *users;       /* by Task */
    DeviceUser *suzy, *cart; /* whose accesses the next record of each sums up */
    DeviceUser *suzy_writer;
    const Task *drawer; /* whose chain Suzy has not finished, or NULL */
    uint32_t drawer_run;
};

Devices *devices_new(Hazards *hazards) {
    Devices *devices = g_new0(Devices, 1);
    devices->hazards = hazards;
    devices->users = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return devices;
}

void devices_free(Devices *devices) {
    g_hash_table_unref(devices->users);
    g_free(devices);
}

/* Each run of a handler starts afresh, and may carry on from wherever the cart has been left. */
static DeviceUser *user_at(Devices *devices, DeviceUser *likely, const Present *present) {
    DeviceUser *user = likely && likely->task == present->actor
                           ? likely
                           : g_hash_table_lookup(devices->users, present->actor);
    if (!user)
        g_hash_table_insert(devices->users, (void *)present->actor, user = g_new0(DeviceUser, 1));
    if (user->run != present->actor_run || !user->task)
        *user = (DeviceUser){.task = present->actor, .run = present->actor_run};
    return user;
}

static void raise_intrusion(Devices *devices, HazardKind kind, Scene scene, const char *what) {
    hazards_raise(devices->hazards, kind, hazards_parties(scene), 1, scene,
                  "%s used %s in the middle of a sequence of %s", scene.other->name, what,
                  scene.task->name);
}

static void add_suzy_use(DeviceUser *user, SuzyUse use) {
    if (use.finished)
        user->operands = user->spoiled = user->needs = user->result_spoiled = 0;
    if (use.written) {
        user->operands |= use.written;
        user->spoiled &= ~use.written;
        user->needs = use.needs;
        user->result_spoiled = user->spoiled & use.needs;
    }
    user->chain_set |= use.chain != 0;
    user->chain_spoiled &= !(use.chain & 1);
}

/* The math unit and the sprite engine share their registers, so each spoils the other's. */
static void take_suzy(Devices *devices, DeviceUser *user, Scene scene) {
    DeviceUser *victim = devices->suzy_writer;
    if (victim && victim != user) {
        victim->spoiled = victim->operands;
        victim->result_spoiled = victim->needs;
        victim->chain_spoiled = victim->chain_set;
        victim->suzy_intruder = user->task;
    }
    devices->suzy_writer = user;
    if (devices->drawer && devices->drawer_run != user->run) {
        scene.other = devices->drawer;
        hazards_raise(devices->hazards, HAZARD_INTERRUPTED_SPRITES, hazards_parties(scene), 1,
                      scene, "%s used Suzy while she was paused in a draw of %s", user->task->name,
                      devices->drawer->name);
        devices->drawer = NULL;
    }
}

static void use_suzy(Devices *devices, const Record *record, const Present *present, Scene scene) {
    if (devices->suzy)
        add_suzy_use(devices->suzy, (SuzyUse){record->data});
    DeviceUser *user = devices->suzy = user_at(devices, devices->suzy, present);
    scene.other = user->suzy_intruder;
    if (record->value == DEVICE_WRITE) {
        take_suzy(devices, user, scene);
    } else if (record->value == DEVICE_READ) {
        if (user->result_spoiled)
            raise_intrusion(devices, HAZARD_INTERRUPTED_MATH, scene, "Suzy's math unit");
    } else {
        if (user->chain_spoiled)
            raise_intrusion(devices, HAZARD_INTERRUPTED_SPRITES, scene, "Suzy");
        user->chain_set = user->chain_spoiled = false;
        devices->drawer = record->value == DEVICE_DRAW ? user->task : NULL;
        devices->drawer_run = user->run;
    }
}

static void add_cart_use(DeviceUser *user, CartUse use, uint16_t position) {
    user->position = position;
    user->has_position |= use.sought || use.strobes;
    if (use.sought)
        user->has_block = use.sought >= BLOCK_BITS;
    user->strobes += use.strobes;
    user->repairs += use.strobes;
}

static void use_cart(Devices *devices, const Record *record, const Present *present, Scene scene) {
    DeviceUser *last = devices->cart;
    if (last)
        add_cart_use(last, (CartUse){record->data}, record->target);
    DeviceUser *user = devices->cart = user_at(devices, last, present);
    if (last && last != user && user->has_position && user->position != record->target) {
        user->moved |= user->position ^ record->target;
        user->repairs = 0;
        user->cart_intruder = last->task;
    }
    if (record->value != DEVICE_READ)
        return;
    if (user->strobes)
        user->has_block = user->strobes >= BLOCK_BITS;
    scene.other = user->cart_intruder;
    if ((user->moved & COUNTER_BITS && !user->repairs) ||
        (user->moved > COUNTER_BITS && user->has_block && user->repairs < BLOCK_BITS))
        raise_intrusion(devices, HAZARD_INTERRUPTED_CART, scene, "the cart");
    user->moved = 0;
    user->strobes = 0;
}

void devices_take(Devices *devices, const Record *record, const Present *present) {
    Scene scene = {present->now.ticks, record->pc, present->actor, NULL};
    if (record->kind == LOG_SUZY)
        use_suzy(devices, record, present, scene);
    else if (record->kind == LOG_CART)
        use_cart(devices, record, present, scene);
    else if (record->kind == LOG_EEPROM_BUSY)
        hazards_raise(devices->hazards, HAZARD_EEPROM_BUSY, 0, 1, scene,
                      "%s sent the EEPROM a command while it was still writing, which it ignores",
                      scene.task->name);
    else if (record->value)
        devices->drawer = NULL;
}
