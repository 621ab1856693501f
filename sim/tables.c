/* Maps the tables' memory. */
#include "sim/tables.h"

#include <errno.h>
#include <glib.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 1 << 21 };

void *sparse_table_new(size_t size) {
    void *table = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (table == MAP_FAILED)
        g_error("cannot allocate %zu bytes: %s", size, g_strerror(errno));
    return table;
}

void sparse_table_free(void *table, size_t size) { munmap(table, size); }

static size_t whole_pages(size_t size) {
    return (size + HUGE_PAGE_BYTES - 1) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES;
}

void *dense_table_new(size_t size) {
    void *table = sparse_table_new(whole_pages(size));
    madvise(table, whole_pages(size), MADV_HUGEPAGE);
    return table;
}

void dense_table_free(void *table, size_t size) { sparse_table_free(table, whole_pages(size)); }
