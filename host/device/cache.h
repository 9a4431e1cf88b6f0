/* Built programs, kept under $XDG_CACHE_HOME/linsweep. The cache is only ever a shortcut: a file that is
 * missing or damaged is a miss, and one that cannot be written is forgotten. */
#ifndef DEVICE_CACHE_H
#define DEVICE_CACHE_H

#include "base/text.h"

#include <stdint.h>

/* A key is a list of strings that ends with NULL. Loading returns NULL on a miss, and otherwise bytes for the
 * caller to free. */
unsigned char *cache_load(const char *const *key, size_t *size);
void cache_store(const char *const *key, const unsigned char *bytes, size_t size);

/* False, with the cause, if a file of so many bytes cannot be written in a folder. A NULL folder means
 * $XDG_CACHE_HOME. */
bool cache_has_room(const char *folder, uint64_t bytes, Text *cause);

#endif
