/* Decides which addresses the CPU must announce before it runs them. */
#include "sim/boards/lynx/traps.h"

bool traps_is_stand_in(const Lynx *lynx, uint16_t address) {
    return !lynx->rom && !(lynx->map & MAP_ROM) && address >= ROM_START &&
           address < ROM_START + ROM_CODE_SIZE;
}

void traps_follow_player(Lynx *lynx) {
    Cpu *cpu = &lynx->machine.cpu;
    const Step *old = lynx->awaited;
    lynx->awaited = player_awaited(&lynx->player);
    if (old && old != lynx->awaited)
        cpu_trap(cpu, old->place.address, 1, TRAP_ENTER,
                 traps_is_stand_in(lynx, old->place.address));
    if (lynx->awaited)
        cpu_trap(cpu, lynx->awaited->place.address, 1, TRAP_ENTER, true);
}
