/* Makes the machine that a setup asks for, and names the models. */
#include "sim/machine.h"

#include "sim/boards/bare/bare.h"
#include "sim/boards/lynx/lynx.h"
#include "sim/boards/script.h"

static bool has_source(const Machine *machine, const char *name) {
    for (unsigned i = 0; i < machine->source_count; i++)
        if (g_str_equal(machine->sources[i].name, name))
            return !machine->sources[i].software && !machine->sources[i].level;
    return false;
}

/* Frees the machine if it fails. */
static Machine *attach(Machine *machine, const Image *image, const Script *script, GError **error) {
    if (machine)
        machine->image = image;
    if (!machine || !script || !script->delays)
        return machine;
    machine->delays = script->delays;
    for (unsigned i = 0; i < script->delays->len; i++) {
        const char *name = g_array_index(script->delays, Delay, i).source;
        if (!has_source(machine, name)) {
            fail(error, "the input script delays '%s', and this machine has no such timer or chip",
                 name);
            machine->ops->free(machine);
            return NULL;
        }
    }
    return machine;
}

Machine *machine_new(const MachineSetup *setup, const Image *image, GError **error) {
    bool lynx = setup->model == CPU_LYNX1 || setup->model == CPU_LYNX2;
    if (!lynx && (image->kind == IMAGE_CART || image->kind == IMAGE_BS93))
        fail(error, "this is a Lynx program; run it with --machine lynx2 or lynx1");
    else if (lynx && image->kind == IMAGE_SIM65)
        fail(error, "this is a sim65 program; run it with --machine 65c02 or 6502");
    else if (lynx && (setup->irq_period || setup->nmi_period))
        fail(error,
             "a periodic interrupt is for --machine 65c02 or 6502; a Lynx has its own timers");
    else
        return attach(lynx ? lynx_new(setup, image, error) : bare_new(setup, image, error), image,
                      setup->script, error);
    return NULL;
}

static void transfer_machine(Machine *machine, Transfer *transfer) {
    TRANSFER_MEMBERS(transfer, machine, state, cpu);
    cpu_transfer(&machine->cpu, transfer);
    machine->ops->transfer(machine, transfer);
}

MachineSnapshot *machine_snapshot(const Machine *machine) {
    MachineSnapshot *snapshot = g_new(MachineSnapshot, 1);
    snapshot->bytes = g_byte_array_new();
    snapshot->objects = g_array_new(false, false, sizeof(SnapshotObject));
    transfer_machine((Machine *)machine, &(Transfer){.snapshot = snapshot});
    return snapshot;
}

void machine_restore(Machine *machine, const MachineSnapshot *snapshot) {
    Transfer transfer = {.snapshot = snapshot, .restoring = true};
    transfer_machine(machine, &transfer);
    g_assert(transfer.bytes == snapshot->bytes->len);
}

void machine_snapshot_free(MachineSnapshot *snapshot) {
    if (!snapshot)
        return;
    for (guint i = 0; i < snapshot->objects->len; i++) {
        SnapshotObject *kept = &g_array_index(snapshot->objects, SnapshotObject, i);
        kept->free(kept->object);
    }
    g_array_unref(snapshot->objects);
    g_byte_array_unref(snapshot->bytes);
    g_free(snapshot);
}
