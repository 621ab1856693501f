/* The Lynx as its CPU sees it: RAM, and the four overlays that MAPCTL lays over the top. */
#ifndef QPROF_MEMORY_H
#define QPROF_MEMORY_H

#include "sim/boards/lynx/console.h"

CpuBus memory_bus(Lynx *lynx);

/* Lays every overlay, as after a reset. */
void memory_init(Lynx *lynx);

/* A write of MAPCTL. */
void memory_map(Lynx *lynx, uint8_t value);

/* While a user's ROM is mapped, puts the RAM beneath it into the CPU's memory, or takes it out. */
void memory_exchange_rom(Lynx *lynx);

#endif
