/* Tells functions apart by their overlay, or else by their opening code. */
#include "sim/analysis/taps/functions.h"

#include "sim/arrays.h"
#include "sim/cpu/disassemble.h"

/* A load writes both a function's first byte and the one SENTINEL after it. Code that patches
 * itself writes an opcode or an operand, but hardly both of these. */
enum { SENTINEL = 2, FINGERPRINT_BYTES = 48, VARIANT_LIMIT = 64, FUNCTION_LIMIT = 1 << 17 };

typedef struct {
    Place place;
    Role role;
} Assignment;

void functions_init(Functions *functions, Watches *watches, const Symbols *symbols,
                    CpuModel model) {
    functions->watches = watches;
    functions->symbols = symbols;
    functions->model = model;
    /* It must never move. Past the limit, only an address with no function yet gets a new one. */
    functions->all = g_ptr_array_new_full(FUNCTION_LIMIT + MEMORY_SIZE, g_free);
    functions->last = g_hash_table_new(NULL, NULL);
    functions->roles = array_of(Assignment);
    g_autoptr(GArray) named = symbols_functions(symbols);
    EACH (const uint16_t, address, named)
        functions_declare(functions, *address);
}

void functions_deinit(Functions *functions) {
    g_ptr_array_unref(functions->all);
    g_hash_table_unref(functions->last);
    g_array_unref(functions->roles);
}

void functions_declare(Functions *functions, uint16_t address) {
    functions->entries[address] |= ENTRY_KNOWN;
}

void functions_single_out(Functions *functions, uint16_t address) {
    functions->entries[address] |= ENTRY_SINGLED_OUT;
    functions->plain_at[address] = 0;
}

static void apply(const Assignment *assignment, Function *function) {
    const Place *place = &assignment->place;
    if (place->address == function->address &&
        (place->overlay == NO_OVERLAY || place->overlay == function->overlay) && !function->role)
        function->role = assignment->role;
}

static Function *latest(const Functions *functions, uint16_t address) {
    return g_hash_table_lookup(functions->last, GUINT_TO_POINTER(address));
}

void functions_assign(Functions *functions, Place place, Role role) {
    Assignment assignment = {place, role};
    g_array_append_val(functions->roles, assignment);
    functions->entries[place.address] |= ENTRY_KNOWN | ENTRY_HAS_ROLE;
    functions->plain_at[place.address] = 0;
    for (Function *function = latest(functions, place.address); function;
         function = function->variant)
        apply(&assignment, function);
}

/* Covers the code up to the first instruction that cannot fall through. */
static uint32_t fingerprint(const Functions *functions, uint16_t address) {
    const uint8_t *memory = functions->watches->cpu->memory;
    uint32_t hash = 0;
    for (unsigned pc = address; pc < MIN(address + (unsigned)FINGERPRINT_BYTES, MEMORY_SIZE);) {
        Instruction instruction = instruction_decode(functions->model, (uint16_t)pc, memory + pc);
        for (unsigned end = pc + instruction.length; pc < end; pc++)
            hash = hash * 257 + memory[pc];
        if (instruction.control != CONTROL_NONE && instruction.control != CONTROL_BRANCH &&
            instruction.control != CONTROL_CALL)
            break;
    }
    return hash;
}

static Function *identify(Functions *functions, uint16_t address) {
    Overlay overlay =
        symbols_overlay_at(functions->symbols, address, functions->watches->cpu->memory);
    uint32_t code = overlay == NO_OVERLAY ? fingerprint(functions, address) : 0;
    Function *first = latest(functions, address);
    unsigned variants = 0;
    for (Function *function = first; function; function = function->variant, variants++)
        if (function->overlay == overlay && function->fingerprint == code)
            return function;
    if (first && overlay == NO_OVERLAY &&
        (variants >= VARIANT_LIMIT || functions->all->len >= FUNCTION_LIMIT)) {
        functions->merged = true;
        return first;
    }

    Function *function = g_new(Function, 1);
    SourceLine line = symbols_line(functions->symbols, address, overlay);
    *function = (Function){functions->all->len + 1,
                           address,
                           overlay,
                           code,
                           .variant = first,
                           .is_users = symbols_source_is_users(functions->symbols, line)};
    g_ptr_array_add(functions->all, function);
    g_hash_table_insert(functions->last, GUINT_TO_POINTER(address), function);
    EACH (const Assignment, assignment, functions->roles)
        apply(assignment, function);
    return function;
}

G_GNUC_NO_INLINE void functions_resolve(Functions *functions, uint16_t address) {
    clerk_await_machine(functions->clerk);
    uint32_t id = functions->id_at[address] = identify(functions, address)->id;
    functions->plain_at[address] = functions->entries[address] > ENTRY_KNOWN ? 0 : id;
    watches_set(functions->watches, address, WATCHER_RELOADED, false);
    /* The first pages hold patched stubs and variables, not overlays. */
    if (address > STACK_PAGE && address < MEMORY_SIZE - SENTINEL) {
        watches_set(functions->watches, address, WATCHER_RELOAD, true);
        watches_set(functions->watches, address + SENTINEL, WATCHER_RELOAD, true);
    }
}

static Overlay check_reload(Functions *functions, uint16_t entry) {
    if (!functions->id_at[entry] || watches_has(functions->watches, entry, WATCHER_RELOAD) ||
        watches_has(functions->watches, entry + SENTINEL, WATCHER_RELOAD))
        return NO_OVERLAY;
    Overlay overlay = functions_at(functions, entry)->overlay;
    functions->id_at[entry] = functions->plain_at[entry] = 0;
    /* A logged call is seen late, by when a third function may be there. */
    watches_set(functions->watches, entry, WATCHER_RELOADED, true);
    return overlay;
}

G_GNUC_NO_INLINE Overlay functions_written(Functions *functions, uint16_t address) {
    watches_set(functions->watches, address, WATCHER_RELOAD, false);
    Overlay here = check_reload(functions, address);
    Overlay before = check_reload(functions, address - SENTINEL);
    return here ? here : before;
}
