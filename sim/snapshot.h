/* A copy of a machine's state. Each part of a machine lists its state once, in a `_transfer`
 * function that serves both to take a snapshot and to restore one. */
#ifndef QPROF_SNAPSHOT_H
#define QPROF_SNAPSHOT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    GByteArray *bytes;
    GArray *objects; /* of SnapshotObject */
} MachineSnapshot;

typedef struct {
    void *object;
    GDestroyNotify free;
} SnapshotObject;

/* A snapshot being taken or restored. */
typedef struct {
    const MachineSnapshot *snapshot;
    bool restoring;
    size_t bytes, objects; /* restored so far */
} Transfer;

static inline void transfer_bytes(Transfer *transfer, void *bytes, size_t size) {
    if (transfer->restoring)
        memcpy(bytes, transfer->snapshot->bytes->data + transfer->bytes, size);
    else
        g_byte_array_append(transfer->snapshot->bytes, bytes, (guint)size);
    transfer->bytes += size;
}

#define TRANSFER(transfer, value) transfer_bytes(transfer, &(value), sizeof(value))

/* The members of a struct from `first` up to `end`, which is left out. */
#define TRANSFER_MEMBERS(transfer, owner, first, end)                                              \
    transfer_bytes(transfer, (char *)(owner) + offsetof(typeof(*(owner)), first),                  \
                   offsetof(typeof(*(owner)), end) - offsetof(typeof(*(owner)), first))

/* For what is not plain data: `copy` makes a copy or takes a reference. Returns the object that the
 * machine is to go on with. */
static inline void *transfer_object(Transfer *transfer, void *object, void *(*copy)(void *),
                                    GDestroyNotify free) {
    GArray *objects = transfer->snapshot->objects;
    if (!transfer->restoring) {
        g_array_append_vals(objects, &(SnapshotObject){copy(object), free}, 1);
        return object;
    }
    free(object);
    return copy(g_array_index(objects, SnapshotObject, transfer->objects++).object);
}

#endif
