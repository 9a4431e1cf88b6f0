#include "base/arena.h"

#include "base/array.h"

#include <assert.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { FIRST_BLOCK = 1 << 12, LARGEST_BLOCK = 1 << 20, LARGEST_KEPT = 8 << 20 };

typedef struct ArenaBlock {
    struct ArenaBlock *older;
    size_t size;
    alignas(max_align_t) char bytes[];
} ArenaBlock;

void *arena_allocate(Arena *arena, size_t size) {
    if (size > PTRDIFF_MAX)
        return NULL;
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->blocks || size > arena->blocks->size - arena->used) {
        size_t usual = arena->blocks ? MIN(2 * arena->blocks->size, (size_t)LARGEST_BLOCK) : FIRST_BLOCK;
        ArenaBlock *block = malloc(sizeof *block + MAX(size, usual));
        if (!block)
            return NULL;
        block->older = arena->blocks;
        block->size = MAX(size, usual);
        *arena = (Arena){.blocks = block};
    }
    arena->used += size;
    assert(arena->used <= arena->blocks->size);
    return arena->blocks->bytes + arena->used - size;
}

char *arena_copy(Arena *arena, const char *text, size_t length) {
    char *copy = arena_allocate(arena, length + 1);
    if (copy) {
        if (length)
            memcpy(copy, text, length);
        copy[length] = '\0';
    }
    return copy;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : arena_allocate(arena, (size_t)length + 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return text;
}

static void free_blocks(ArenaBlock *block) {
    while (block) {
        ArenaBlock *older = block->older;
        free(block);
        block = older;
    }
}

void arena_clear(Arena *arena) {
    size_t size = 0;
    for (const ArenaBlock *block = arena->blocks; block; block = block->older)
        size += block->size;
    if (arena->blocks && arena->blocks->older) {
        arena_free(arena);
        arena_allocate(arena, MIN(size, (size_t)LARGEST_KEPT));
    }
    arena->used = 0;
}

void arena_free(Arena *arena) {
    free_blocks(arena->blocks);
    *arena = (Arena){0};
}
