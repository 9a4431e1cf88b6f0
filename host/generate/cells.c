/* Objects whose state is a few cells, and whose operations take one step. */
#include "generate/world.h"

#include <stdio.h>

/* ---- Registers ---- */

enum { READ, WRITE, CAS };

static void choose_among(World *world, Call *call, uint32_t functions) {
    call->function = below(world, functions);
    if (call->function != READ)
        call->input = any_of_few(world);
    if (call->function == CAS)
        call->input = pair_of(world, call->input, any_of_few(world));
}

static void choose_register(World *world, Call *call) { choose_among(world, call, WRITE + 1); }
static void choose_cas_register(World *world, Call *call) { choose_among(world, call, CAS + 1); }

static bool step_register(World *world, Call *call) {
    Value expected = world->cells[0], written = call->input;
    if (call->function == CAS)
        value_as_pair(world->values, call->input, &expected, &written);
    call->fails = expected != world->cells[0];
    if (call->function == READ)
        call->output = read_register(world, call);
    else if (!call->fails)
        write_cell(world, 0, written);
    return true;
}

/* ---- A mutex, whose lie is to let a second client in ---- */

enum { ACQUIRE, RELEASE };

static void choose_mutex(World *world, Call *call) { call->function = below(world, RELEASE + 1); }

static bool step_mutex(World *world, Call *call) {
    bool acquires = call->function == ACQUIRE;
    call->fails = world->number == acquires && !(acquires && lies(world, call));
    world->number = acquires;
    return true;
}

/* ---- A counter, whose lie is to fall behind ---- */

static void choose_counter(World *world, Call *call) {
    call->function = below(world, WRITE + 1);
    if (call->function == WRITE)
        call->input = value_natural(1 + below(world, FEW_VALUES));
}

static bool step_counter(World *world, Call *call) {
    if (call->function == WRITE)
        world->number += call->input & PAYLOAD_MASK;
    else
        call->output = value_integer(world->values, world->number - (lies(world, call) ? FEW_VALUES : 0));
    return true;
}

/* ---- Strings by key, whose lie is a stale one ---- */

enum { GET, APPEND, PUT, STRING_KEYS = 4, CALLS_PER_PUT = 8 };

/* A cell that was never written is nil, which stands for the empty string. */
static Value joined(World *world, Value head, Value tail) {
    Text text = {0};
    for (const Value *part = (Value[]){head, tail}, *end = part + 2; part < end; part++)
        if (value_kind(world->values, *part) == KIND_STRING)
            text_add(&text, value_text(world->values, *part, NULL));
    Value value =
        text.failed ? VALUE_ABSENT : value_of_text(world->values, KIND_STRING, text.bytes, text.length);
    text_free(&text);
    return value;
}

static void choose_kv(World *world, Call *call) {
    call->function = below(world, CALLS_PER_PUT) ? below(world, APPEND + 1) : PUT;
    call->key = value_natural(below(world, STRING_KEYS));
    if (call->function != GET) {
        char word[sizeof "4294967295;"];
        int length = snprintf(word, sizeof word, "%u;", world->serial++);
        call->input = value_of_text(world->values, KIND_STRING, word, (size_t)length);
    }
}

static bool step_kv(World *world, Call *call) {
    uint32_t cell = call->key & PAYLOAD_MASK;
    Value held = world->cells[cell];
    if (call->function == GET)
        call->output =
            joined(world, held != VALUE_NIL && lies(world, call) ? world->former[cell] : held, VALUE_NIL);
    else
        write_cell(world, cell, joined(world, call->function == APPEND ? held : VALUE_NIL, call->input));
    if (world->cells[cell] == VALUE_ABSENT)
        call->output = VALUE_ABSENT;
    return true;
}

/* ---- A set, held as a bit for each member, whose lie is about one of them ---- */

enum { ADD, REMOVE, CONTAINS, READ_ALL };

static void choose_set(World *world, Call *call) {
    call->function = below(world, READ_ALL + 1);
    call->parts[0].cell = below(world, CELLS);
    if (call->function != READ_ALL)
        call->input = value_natural(call->parts[0].cell);
    if (call->function == CONTAINS)
        call->input = pair_of(world, call->input, VALUE_NIL);
}

static Value set_of(World *world, int64_t bits) {
    Value members[CELLS];
    size_t count = 0;
    for (uint32_t member = 0; member < CELLS; member++)
        if (bits >> member & 1)
            members[count++] = value_natural(member);
    return value_of_items(world->values, KIND_SET, members, count);
}

static bool step_set(World *world, Call *call) {
    uint32_t member = call->parts[0].cell;
    int64_t bit = INT64_C(1) << member;
    if (call->function == ADD || call->function == REMOVE) {
        world->number = call->function == ADD ? world->number | bit : world->number & ~bit;
        return true;
    }
    int64_t seen = world->number ^ (lies(world, call) ? bit : 0);
    call->output = call->function == READ_ALL
                       ? set_of(world, seen)
                       : pair_of(world, value_natural(member), seen & bit ? VALUE_TRUE : VALUE_FALSE);
    return true;
}

const Behaviour cell_behaviours[] = {
    {"register", {{"read", true}, {"write", false}}, choose_register, step_register},
    {"cas-register", {{"read", true}, {"write", false}, {"cas", false}}, choose_cas_register, step_register},
    {"mutex", {{"acquire", false}, {"release", false}}, choose_mutex, step_mutex},
    {"counter", {{"read", true}, {"add", false}}, choose_counter, step_counter},
    {"kv", {{"get", true}, {"append", false}, {"put", false}}, choose_kv, step_kv},
    {"set", {{"add", false}, {"remove", false}, {"contains", true}, {"read", true}}, choose_set, step_set},
    {0},
};
