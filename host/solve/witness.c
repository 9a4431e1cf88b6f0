#include "solve/witness.h"

#include "problem/timeline.h"

#include <assert.h>

/* Writes the path's steps, and among them the completed operations that are not `taken` by it. Each of those
 * goes just before the first step that is called after it returns, and so after all that must precede it. */
static void interleave(const Problem *literal, const Words *endpoints, const Object *object, const Path *path,
                       const bool *taken, Witness *witness) {
    size_t next = 0;
    for (size_t i = 0; i <= path->count; i++) {
        Time call = i < path->count ? object->operations[path->items[i].origin].call : TIME_NEVER;
        for (; next < endpoints->count; next++) {
            const Entry *entry = &literal->entries.items[endpoint_entry(endpoints->items[next])];
            if (!endpoint_returns(endpoints->items[next]) || taken[entry->origin] ||
                entry->kind != ENTRY_LIVE)
                continue;
            if (entry->due >= call)
                break;
            witness->items[witness->count++] = (WitnessStep){0, entry->origin, 0};
        }
        if (i < path->count)
            witness->items[witness->count++] = (WitnessStep){0, path->items[i].origin, path->items[i].choice};
    }
}

bool witness_from_path(Encoder *encoder, const Rules *rules, const Object *object, const Path *path,
                       Witness *witness) {
    Problem literal = {0};
    Timeline timeline = {0};
    bool *taken = calloc((size_t)object->count + 1, sizeof *taken);
    bool ok = taken && encode_object(encoder, rules, object, FIDELITY_LITERAL, &literal) == LINSWEEP_OK &&
              timeline_fill(&timeline, &literal) &&
              ARRAY_RESERVE(*witness, path->count + literal.entries.count);
    witness->count = 0;
    for (size_t i = 0; ok && i < path->count; i++) {
        assert(path->items[i].origin < object->count);
        taken[path->items[i].origin] = true;
    }
    if (ok)
        interleave(&literal, &timeline.endpoints, object, path, taken, witness);
    free(taken);
    timeline_free(&timeline);
    problem_free(&literal);
    return ok;
}

/* In an order that keeps real time, each step can be said to happen at the latest call among it and the steps
 * before it. Sorting all objects' steps by that time keeps each object's order, and real time between
 * them. */
bool witness_join(Task *task, const Task *parts) {
    Witness all = {0};
    ARRAY(uint64_t) places = {0};
    bool ok = true;
    for (uint32_t object = 0; object < task->object_count; object++) {
        Time place = 0;
        for (size_t i = 0; ok && i < parts[object].witness.count; i++) {
            WitnessStep step = parts[object].witness.items[i];
            step.object = object;
            place = MAX(place, task->objects[object].operations[step.operation].call);
            ok = ARRAY_PUSH(places, pair_key(place, (uint32_t)all.count)) && ARRAY_PUSH(all, step);
        }
    }
    sort_keys(places.items, places.count);
    ok = ok && ARRAY_RESIZE(task->witness, all.count);
    for (size_t i = 0; ok && i < all.count; i++)
        task->witness.items[i] = all.items[(uint32_t)places.items[i]];
    ARRAY_FREE(all);
    ARRAY_FREE(places);
    return ok;
}
