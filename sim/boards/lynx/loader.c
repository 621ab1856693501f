/* Decrypts the first frame of a cart. */
#include "sim/boards/lynx/loader.h"

#include <gmp.h>

enum { CIPHER_SIZE = LOADER_BLOCK_SIZE + 1, BLOCK_MARK = 0x15, EXPONENT = 3, LOW_FIRST = -1 };

static const char public_modulus[] = "35B5A3942806D8A22695D771B23CFD561C4A19B6A3B02600365A306E3C4D"
                                     "63381BD41C136489364CF2BA2A58F4FEE1FDAC7E79";

static void decrypt(const uint8_t cipher[CIPHER_SIZE], uint8_t plain[CIPHER_SIZE]) {
    mpz_t number, modulus;
    mpz_init(number);
    mpz_init_set_str(modulus, public_modulus, 16);
    mpz_import(number, CIPHER_SIZE, LOW_FIRST, 1, 0, 0, cipher);
    mpz_powm_ui(number, number, EXPONENT, modulus);
    mpz_export(plain, NULL, LOW_FIRST, 1, 0, 0, number);
    mpz_clears(number, modulus, NULL);
}

bool loader_read(Loader *loader, Cart *cart, uint64_t now) {
    loader->blocks = 256U - cart_access(cart, 0, now);
    if (loader->blocks > LOADER_MAX_BLOCKS)
        return false;
    loader->cart_bytes = 1 + loader->blocks * CIPHER_SIZE;
    uint8_t sum = 0;
    for (size_t block = 0; block < loader->blocks; block++) {
        uint8_t cipher[CIPHER_SIZE], plain[CIPHER_SIZE] = {0};
        for (size_t i = 0; i < CIPHER_SIZE; i++)
            cipher[i] = cart_access(cart, 0, now);
        decrypt(cipher, plain);
        if (plain[LOADER_BLOCK_SIZE] != BLOCK_MARK)
            return false;
        for (size_t i = 0; i < LOADER_BLOCK_SIZE; i++)
            loader->code[block * LOADER_BLOCK_SIZE + i] = sum += plain[i];
    }
    return sum == 0;
}
