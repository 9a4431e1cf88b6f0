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

/* Forgets every allocation, and keeps one block, if it can with room for as many again. */
void arena_clear(Arena *arena);
void arena_free(Arena *arena);

#endif
