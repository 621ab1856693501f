/* The encrypted frame that a cart starts with. */
#ifndef QPROF_LOADER_H
#define QPROF_LOADER_H

#include "sim/boards/lynx/cart.h"

enum { LOADER_BLOCK_SIZE = 50, LOADER_MAX_BLOCKS = 5 };

typedef struct {
    size_t blocks;
    size_t cart_bytes; /* how many were read */
    uint8_t code[LOADER_MAX_BLOCKS * LOADER_BLOCK_SIZE];
} Loader;

/* Reads a frame at the cart's position and decrypts it. False if the boot ROM would refuse it. */
bool loader_read(Loader *loader, Cart *cart, uint64_t now);

#endif
