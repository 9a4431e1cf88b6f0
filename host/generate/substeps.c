/* Objects with one operation, which has several parts. */
#include "generate/world.h"

#include <string.h>

/* ---- A write, then one read or two ---- */

static void choose_value(World *world, Call *call) { call->input = any_of_few(world); }

static bool write_then_read(World *world, Call *call, uint32_t reads) {
    if (!call->steps)
        write_cell(world, 0, call->input);
    else
        call->output = call->steps == 1 ? read_register(world, call)
                                        : pair_of(world, call->output, read_register(world, call));
    return call->steps == reads;
}

static bool step_wr(World *world, Call *call) { return write_then_read(world, call, 1); }
static bool step_wrr(World *world, Call *call) { return write_then_read(world, call, 2); }

/* ---- An exchanger, whose lie is to tell one partner that there was none ---- */

static void choose_offer(World *world, Call *call) { call->input = value_natural(world->serial++); }

/* A call takes the waiting offer if there is one. Else it waits for one step, and then gives up. */
static bool step_exchange(World *world, Call *call) {
    Call *partner = world->offer;
    if (call->steps) {
        world->offer = partner == call ? NULL : partner;
        return true;
    }
    world->offer = partner ? NULL : call;
    call->output = partner && !lies(world, call) ? partner->input : VALUE_NIL;
    if (partner)
        partner->output = call->input;
    return partner != NULL;
}

/* ---- Transactions, which write distinct values, and whose lie is a stale read ---- */

static Value steps_of(World *world, const Call *call) {
    Value steps[MOST_PARTS];
    for (uint32_t i = 0; i < call->part_count; i++) {
        const Part *part = &call->parts[i];
        const char *name = part->writes ? "write" : "read";
        Value step[] = {value_of_text(world->values, KIND_KEYWORD, name, strlen(name)),
                        value_natural(part->cell), part->value};
        steps[i] = value_of_items(world->values, KIND_VECTOR, step, LENGTH(step));
    }
    return value_of_items(world->values, KIND_VECTOR, steps, call->part_count);
}

/* An odd stride never comes back to a key within one transaction. */
static void choose_transaction(World *world, Call *call) {
    uint32_t first = below(world, CELLS), stride = below(world, CELLS) | 1;
    call->part_count = 1 + below(world, MOST_PARTS);
    for (uint32_t i = 0; i < call->part_count; i++) {
        bool writes = below(world, 2);
        call->parts[i] = (Part){.writes = writes,
                                .cell = (first + i * stride) % CELLS,
                                .value = writes ? value_natural(world->serial++) : VALUE_NIL};
    }
    call->input = steps_of(world, call);
}

static void take_snapshot(const World *world, Call *call) {
    for (Part *part = call->parts; part < call->parts + call->part_count; part++) {
        part->seen = world->cells[part->cell];
        part->stale = world->former[part->cell];
    }
}

/* The first to commit wins. */
static void commit(World *world, Call *call) {
    Part *end = call->parts + call->part_count;
    for (const Part *part = call->parts; part < end; part++)
        call->fails |= part->writes && world->cells[part->cell] != part->seen;
    for (Part *part = call->parts; !call->fails && part < end; part++) {
        if (part->writes)
            write_cell(world, part->cell, part->value);
        else
            part->value = part->stale != VALUE_NIL && lies(world, call) ? part->stale : part->seen;
    }
    call->output = steps_of(world, call);
}

static bool step_atomically(World *world, Call *call) {
    take_snapshot(world, call);
    commit(world, call);
    return true;
}

static bool step_in_isolation(World *world, Call *call) {
    if (call->steps)
        commit(world, call);
    else
        take_snapshot(world, call);
    return call->steps;
}

const Behaviour substep_behaviours[] = {
    {"wr", {{"wr", false}}, choose_value, step_wr},
    {"wrr", {{"wrr", false}}, choose_value, step_wrr},
    {"exchanger", {{"exchange", false}}, choose_offer, step_exchange},
    {"multi-register", {{"txn", false}}, choose_transaction, step_atomically},
    {"snapshot-isolation", {{"txn", false}}, choose_transaction, step_in_isolation},
    {0},
};
