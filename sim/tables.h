/* Large tables, which start as zeros. Unlike calloc(), these never write them. */
#ifndef QPROF_TABLES_H
#define QPROF_TABLES_H

#include <stddef.h>

/* For one of which little is used. */
void *sparse_table_new(size_t size);
void sparse_table_free(void *table, size_t size);

/* For one of which much is. It asks for huge pages, as a short run would otherwise spend a third of
 * its time on page faults. */
void *dense_table_new(size_t size);
void dense_table_free(void *table, size_t size);

#endif
