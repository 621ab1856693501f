/* Which function starts at an address, as code is loaded and replaced. */
#ifndef QPROF_FUNCTIONS_H
#define QPROF_FUNCTIONS_H

#include "sim/analysis/watches.h"
#include "sim/image/symbols.h"

/* What a profile or a mark says that a routine is. */
typedef enum { ROLE_NONE, ROLE_JOB, ROLE_SCHEDULER, ROLE_IDLE } Role;

typedef struct Function Function;

struct Function {
    uint32_t id; /* from 1 */
    uint16_t address;
    Overlay overlay;
    uint32_t fingerprint; /* of its opening code, to tell overlays apart without symbols */
    Role role;
    bool switches;     /* a call of it has started a switch */
    Function *variant; /* another that has been at this address */
};

typedef struct {
    Watches *watches;
    const Symbols *symbols;
    CpuModel model;
    GPtrArray *all;   /* by id - 1 */
    GHashTable *last; /* the latest variant, by address */
    GArray *roles;
    uint32_t id_at[MEMORY_SIZE]; /* 0 where none is known, or memory has been loaded since */
    bool known[MEMORY_SIZE];     /* a JMP here enters a function */
} Functions;

/* `functions` starts as zeros. */
void functions_init(Functions *functions, Watches *watches, const Symbols *symbols, CpuModel model);
void functions_deinit(Functions *functions);

/* Says that a function starts here, so that JMPs to it are heard. */
void functions_declare(Functions *functions, uint16_t address);
void functions_assign(Functions *functions, Place place, Role role);
bool functions_have_role(const Functions *functions, uint16_t address);

void functions_resolve(Functions *functions, uint16_t address);

/* The function that memory now holds at `address`. */
static inline Function *functions_at(Functions *functions, uint16_t address) {
    if (G_UNLIKELY(!functions->id_at[address]))
        functions_resolve(functions, address);
    return functions->all->pdata[functions->id_at[address] - 1];
}

/* For WATCHER_RELOAD. Returns the overlay that is being replaced, if that is now certain. */
Overlay functions_written(Functions *functions, uint16_t address);

#endif
