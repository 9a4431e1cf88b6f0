/* Queues and stacks of distinct values. One that is full refuses an insertion. The lie is to remove the wrong
 * item, or where any item would do, to claim that there is none. */
#include "generate/world.h"

#include <string.h>

enum { INSERT, REMOVE, SIZE, INSERT_BULK, REMOVE_BULK };

/* In no order, which matters to a priority queue. Multiplying by an odd number keeps them distinct. */
static Value scattered(World *world) { return value_natural(world->serial++ * 0x9e3779b1U & PAYLOAD_MASK); }

static bool wants_more(World *world) { return world->held + world->promised < MOST_HELD && below(world, 2); }

static void choose_in_order(World *world, Call *call) {
    call->function = wants_more(world) ? INSERT : REMOVE;
    if (call->function == INSERT)
        call->input = value_natural(world->serial++);
}

static void choose_scattered(World *world, Call *call) {
    call->function = wants_more(world) ? INSERT : REMOVE;
    if (call->function == INSERT)
        call->input = scattered(world);
}

static Value take(World *world, uint32_t place) {
    Value value = world->items[place].value;
    memmove(world->items + place, world->items + place + 1, (--world->held - place) * sizeof(Item));
    return value;
}

/* A removal takes the item at `right`, or for a lie the one at `wrong`. */
static bool step_at(World *world, Call *call, uint32_t right, uint32_t wrong) {
    if (call->function == REMOVE && world->held)
        call->output = take(world, right != wrong && lies(world, call) ? wrong : right);
    else if (call->function == INSERT && !(call->fails = world->held == MOST_HELD))
        world->items[world->held++] = (Item){call->input, call->client};
    return true;
}

static bool step_fifo(World *world, Call *call) { return step_at(world, call, 0, world->held - 1); }
static bool step_stack(World *world, Call *call) { return step_at(world, call, world->held - 1, 0); }

static bool step_priority(World *world, Call *call) {
    uint32_t least = 0, greatest = 0;
    for (uint32_t i = 1; i < world->held; i++) {
        least = world->items[i].value < world->items[least].value ? i : least;
        greatest = world->items[i].value > world->items[greatest].value ? i : greatest;
    }
    return step_at(world, call, least, greatest);
}

static bool step_unordered(World *world, Call *call) {
    uint32_t place = below(world, world->held);
    return (call->function == REMOVE && world->held && lies(world, call)) ||
           step_at(world, call, place, place);
}

/* ---- A queue for each producer, whose bulk operations move one item a step ---- */

static Value vector_of_parts(World *world, const Call *call) {
    Value items[MOST_PARTS];
    for (uint32_t i = 0; i < call->part_count; i++)
        items[i] = call->parts[i].value;
    return value_of_items(world->values, KIND_VECTOR, items, call->part_count);
}

static void choose_concurrent(World *world, Call *call) {
    bool is_bulk = !below(world, 4);
    uint32_t count = is_bulk ? 1 + below(world, MOST_PARTS) : 1;
    if (!below(world, 8)) {
        call->function = SIZE;
    } else if (!wants_more(world)) {
        call->function = is_bulk ? REMOVE_BULK : REMOVE;
        call->input = is_bulk ? value_natural(count) : VALUE_NIL;
    } else {
        while (call->part_count < count)
            call->parts[call->part_count++].value = value_natural(world->serial++);
        call->function = is_bulk ? INSERT_BULK : INSERT;
        call->input = is_bulk ? vector_of_parts(world, call) : call->parts[0].value;
        call->producer = value_natural(call->client);
    }
}

/* Room for all of the items is promised at the first step, since it is too late to fail after that. */
static bool insert_next(World *world, Call *call) {
    if (!call->steps && (call->fails = world->held + world->promised + call->part_count > MOST_HELD))
        return true;
    world->promised += (call->steps ? 0 : call->part_count) - 1;
    world->items[world->held++] = (Item){call->parts[call->steps].value, call->client};
    return call->steps + 1 == call->part_count;
}

static Value take_some_head(World *world, const Call *call) {
    uint32_t producer = world->items[below(world, world->held)].producer, head = 0, tail = world->held - 1;
    while (world->items[head].producer != producer)
        head++;
    while (world->items[tail].producer != producer)
        tail--;
    return take(world, head != tail && lies(world, call) ? tail : head);
}

static bool remove_next(World *world, Call *call) {
    bool is_empty = !world->held;
    if (!is_empty)
        call->parts[call->part_count++].value = take_some_head(world, call);
    if (!is_empty && call->part_count < (call->input & PAYLOAD_MASK))
        return false;
    call->output = call->function == REMOVE ? call->parts[0].value : vector_of_parts(world, call);
    return true;
}

static bool step_concurrent(World *world, Call *call) {
    if (call->function == SIZE) {
        call->output = value_natural(world->held);
        return true;
    }
    return (call->function == INSERT || call->function == INSERT_BULK ? insert_next : remove_next)(world,
                                                                                                   call);
}

const Behaviour container_behaviours[] = {
    {"fifo-queue", {{"enqueue", false}, {"dequeue", false}}, choose_in_order, step_fifo},
    {"unordered-queue", {{"enqueue", false}, {"dequeue", false}}, choose_in_order, step_unordered},
    {"priority-queue", {{"enqueue", false}, {"dequeue", false}}, choose_scattered, step_priority},
    {"stack", {{"push", false}, {"pop", false}}, choose_in_order, step_stack},
    {"concurrent-queue",
     {{"enqueue", false},
      {"dequeue", false},
      {"size", true},
      {"enqueue-bulk", false},
      {"dequeue-bulk", false}},
     choose_concurrent,
     step_concurrent},
    {0},
};
