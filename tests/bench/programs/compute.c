/* CPU-bound C: a sieve, a checksum, a sort, long arithmetic and strings. Under sim65 it exits. */
#include <stdlib.h>
#include <string.h>

#define SIEVE_SIZE 4096
#define SORT_SIZE 200
#define ROUNDS 100

static unsigned char composite[SIEVE_SIZE];
static int numbers[SORT_SIZE];

static unsigned count_primes(void) {
    unsigned i, j, count = 0;
    memset(composite, 0, sizeof composite);
    for (i = 2; i < SIEVE_SIZE; ++i)
        if (!composite[i]) {
            ++count;
            for (j = i + i; j < SIEVE_SIZE; j += i)
                composite[j] = 1;
        }
    return count;
}

static unsigned checksum(const unsigned char *bytes, unsigned size) {
    unsigned crc = 0xFFFF;
    unsigned char bit;
    while (size--) {
        crc ^= *bytes++;
        for (bit = 0; bit < 8; ++bit)
            crc = crc & 1 ? crc >> 1 ^ 0xA001 : crc >> 1;
    }
    return crc;
}

static int compare(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

static int sort(void) {
    unsigned i;
    for (i = 0; i < SORT_SIZE; ++i)
        numbers[i] = rand();
    qsort(numbers, SORT_SIZE, sizeof *numbers, compare);
    return numbers[0] <= numbers[SORT_SIZE - 1];
}

static unsigned count_digits(void) {
    char text[12];
    unsigned long value = 1;
    unsigned i, digits = 0;
    for (i = 0; i < 40; ++i) {
        value = value * 69069 + 1;
        digits += strlen(ultoa(value, text, 10));
    }
    return digits;
}

int main(void) {
    unsigned round;
    for (round = 0;; ++round) {
        if (count_primes() != 564 || !sort() || !count_digits())
            return 1;
        checksum((const unsigned char *)numbers, sizeof numbers);
#ifndef __LYNX__
        if (round == ROUNDS)
            return 0;
#endif
    }
}
