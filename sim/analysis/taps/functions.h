/* Which function starts at an address, as code is loaded and replaced. */
#ifndef QPROF_FUNCTIONS_H
#define QPROF_FUNCTIONS_H

#include "sim/analysis/clerk.h"
#include "sim/analysis/records.h"
#include "sim/analysis/watches.h"
#include "sim/symbols/symbols.h"

typedef struct Function Function;

struct Function {
    uint32_t id; /* from 1 */
    uint16_t address;
    Overlay overlay;
    uint32_t fingerprint; /* of its opening code, to tell overlays apart without symbols */
    Role role;
    bool is_users;     /* it starts on a line of the program's own source */
    Function *variant; /* another that has been at this address */
};

enum { ENTRY_KNOWN = 1, ENTRY_HAS_ROLE = 2, ENTRY_SINGLED_OUT = 4 };

typedef struct {
    Watches *watches;
    Clerk *clerk; /* set by its owner: the flow may ask for a function while the machine runs */
    const Symbols *symbols;
    CpuModel model;
    GPtrArray *all;   /* by id - 1 */
    GHashTable *last; /* the latest variant, by address */
    GArray *roles;
    uint32_t id_at[MEMORY_SIZE];    /* 0 where none is known, or memory has been loaded since */
    uint32_t plain_at[MEMORY_SIZE]; /* the same, but 0 too if a call of it needs a closer look */
    uint8_t entries[MEMORY_SIZE];   /* ENTRY_ bits */
    bool merged;                    /* some different functions at one address share an id */
} Functions;

/* `functions` starts as zeros. */
void functions_init(Functions *functions, Watches *watches, const Symbols *symbols, CpuModel model);
void functions_deinit(Functions *functions);

/* Says that a function starts here, so that a JMP to it enters it. */
void functions_declare(Functions *functions, uint16_t address);
void functions_assign(Functions *functions, Place place, Role role);

/* Says that no call of this address is plain. */
void functions_single_out(Functions *functions, uint16_t address);

static inline bool functions_start_at(const Functions *functions, uint16_t address) {
    return functions->entries[address];
}

static inline bool functions_have_role(const Functions *functions, uint16_t address) {
    return functions->entries[address] & ENTRY_HAS_ROLE;
}

static inline uint32_t functions_plain_at(const Functions *functions, uint16_t address) {
    return functions->plain_at[address];
}

static inline Function *functions_get(const Functions *functions, uint32_t id) {
    return functions->all->pdata[id - 1];
}

void functions_resolve(Functions *functions, uint16_t address);

/* The function that memory now holds at `address`. */
static inline Function *functions_at(Functions *functions, uint16_t address) {
    if (G_UNLIKELY(!functions->id_at[address]))
        functions_resolve(functions, address);
    return functions_get(functions, functions->id_at[address]);
}

/* For WATCHER_RELOAD. Returns the overlay that is being replaced, if that is now certain. */
Overlay functions_written(Functions *functions, uint16_t address);

#endif
