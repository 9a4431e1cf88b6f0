/* Many small allocations that are freed together and never move. A zeroed arena is empty. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <stddef.h>

typedef struct {
    struct ArenaBlock *blocks;
    size_t used; /* of the newest block */
} Arena;

/* Each returns NULL without memory. */
void *arena_allocate(Arena *arena, size_t size); /* not zeroed; aligned for any type */
char *arena_copy(Arena *arena, const char *text, size_t length);
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Forgets every allocation. Keeps one block that is as large as all the old ones together, up to a limit,
 * so that the same use again needs no malloc. */
void arena_clear(Arena *arena);
void arena_free(Arena *arena);

#endif
