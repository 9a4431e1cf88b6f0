/* Counts the cores that a checker may use, and lends the idle ones to a single task.
 *
 * A worker thread occupies a core while it computes, and not while it waits for work or for a device. A
 * helper thread takes only a core that is idle. Workers never wait for helpers to leave, so there can
 * briefly be more threads running than cores. All of these functions are safe from any thread. */
#ifndef BASE_CORES_H
#define BASE_CORES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Cores Cores;

Cores *cores_new(uint32_t count); /* NULL without memory */
void cores_free(Cores *cores);

void cores_enter(Cores *cores);  /* a worker waits for a core, and occupies it */
void cores_resume(Cores *cores); /* the same without waiting, for work that is under way */
void cores_leave(Cores *cores);
bool cores_have_too_many_workers(const Cores *cores);

uint32_t cores_idle(const Cores *cores);
bool cores_borrow(Cores *cores); /* for a helper; false if none is idle */
void cores_give_back(Cores *cores);

/* A parallel for loop: calls `run` on ranges that together cover 0 to `count`, and returns when all are
 * done. Idle cores join in at once if `is_long`, and otherwise when the loop has taken longer than waking
 * a thread does. */
typedef void (*RangeFunction)(void *context, size_t first, size_t end);
void cores_parallel_for(Cores *cores, size_t count, bool is_long, RangeFunction run, void *context);

#endif
