/* Catches tasks that can no longer go on. */
#include "sim/analysis/hazards/stuck.h"

#include "sim/analysis/guests/runtime.h"
#include "sim/analysis/records.h"
#include "sim/cpu/cpu.h"

/* A new thread's first frame is no larger. */
enum { FIRST_FRAME_BYTES = 8 };

void stuck_declare(Stuck *stuck, uint8_t number, uint8_t top, uint8_t size) {
    for (int s = MAX(top - size, 0); s < top; s++)
        stuck->numbers[s] = number;
}

static void check_deadlock(Stuck *stuck, unsigned first) {
    unsigned at = first, length = 0, least = first;
    do {
        if (!stuck->waits[at].scene.task || ++length > G_N_ELEMENTS(stuck->waits))
            return;
        least = MIN(least, at);
    } while ((at = stuck->waits[at].owner) != first);

    g_autoptr(GString) text = g_string_new(NULL);
    for (; length--; at = stuck->waits[at].owner) {
        const LockWait *wait = &stuck->waits[at];
        g_autofree char *lock = symbols_describe(stuck->hazards->symbols, wait->lock, NO_OVERLAY);
        g_string_append_printf(text, "%s%s waits for the lock %s, which %s holds",
                               at == first ? "" : "; ", wait->scene.task->name, lock,
                               stuck->waits[wait->owner].scene.task->name);
    }
    Scene scene = stuck->waits[first].scene;
    scene.other = stuck->waits[stuck->waits[first].owner].scene.task;
    hazards_raise(stuck->hazards, HAZARD_DEADLOCK, least, 1, scene, "%s", text->str);
}

void stuck_take(Stuck *stuck, const Record *record, const Present *present) {
    Scene scene = {present->now.ticks, record->pc, present->thread, NULL};
    RuntimeObject lock = {record->data};
    if (record->kind == LOG_BACKGROUND) {
        stuck->unstarted[(uint8_t)record->data] = scene;
    } else if (record->value == LOCK_WAIT) {
        unsigned number = MAX(stuck->numbers[present->base_s], RUNTIME_MAIN);
        stuck->waits[number] = (LockWait){scene, record->target, lock.owner};
        check_deadlock(stuck, number);
    } else if (lock.waiter) {
        stuck->waits[lock.waiter].scene.task = NULL;
        for (size_t i = 0; i < G_N_ELEMENTS(stuck->waits); i++)
            if (stuck->waits[i].lock == record->target)
                stuck->waits[i].owner = lock.waiter;
    }
}

void stuck_begin(Stuck *stuck, const Present *present) {
    for (unsigned i = 0; i <= FIRST_FRAME_BYTES; i++)
        stuck->unstarted[(uint8_t)(present->base_s - i)].task = NULL;
}

void stuck_close(Stuck *stuck, const Present *present, uint64_t second_ticks) {
    for (unsigned s = 0; s < G_N_ELEMENTS(stuck->unstarted); s++) {
        Scene scene = stuck->unstarted[s];
        if (!scene.task || present->now.ticks - scene.tick < second_ticks)
            continue;
        scene.tick = present->now.ticks;
        hazards_raise(stuck->hazards, HAZARD_STARVATION, MEMORY_SIZE + s, 1, scene,
                      "a background thread that %s started never ran, as the others never all "
                      "blocked",
                      scene.task->name);
    }
}
