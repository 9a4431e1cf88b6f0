/* A few keys, to which distinct words are appended. The bug is a get of the string before the current one. */
#include "models/bugs.h"
#include "models/kv/kv.h"

#include <string.h>

enum { KEYS = 4, CALLS_PER_PUT = 8 };

/* Nil stands for the empty string. */
typedef struct {
    Value current[KEYS], previous[KEYS];
} SimulatedStrings;

static Value concatenate(Values *values, Value head, Value tail) {
    Text text = {0};
    for (const Value *part = (Value[]){head, tail}, *end = part + 2; part < end; part++)
        if (value_kind(values, *part) == KIND_STRING)
            text_add(&text, value_text(values, *part, NULL));
    Value value = text.failed ? VALUE_ABSENT : value_of_text(values, KIND_STRING, text.bytes, text.length);
    text_free(&text);
    return value;
}

static void choose(Simulation *simulation, SimulatedCall *call) {
    if (random_below(simulation, CALLS_PER_PUT) == 0)
        call->function = KV_PUT;
    else
        call->function = random_below(simulation, 2) ? KV_APPEND : KV_GET;
    call->key = value_natural(random_below(simulation, KEYS));
    if (call->function != KV_GET) {
        char word[sizeof "4294967295;"];
        int length = snprintf(word, sizeof word, "%u;", simulation->serial++);
        call->input = value_of_text(simulation->values, KIND_STRING, word, (size_t)length);
    }
}

static bool step(Simulation *simulation, SimulatedCall *call) {
    SimulatedStrings *strings = simulation->object;
    int64_t key = value_as_integer(simulation->values, call->key);
    Value held = strings->current[key];
    if (call->function == KV_GET) {
        bool is_stale = held != VALUE_NIL && injects_bug(simulation, call);
        call->output = concatenate(simulation->values, is_stale ? strings->previous[key] : held, VALUE_NIL);
    } else {
        strings->previous[key] = held;
        strings->current[key] =
            concatenate(simulation->values, call->function == KV_APPEND ? held : VALUE_NIL, call->input);
    }
    if (strings->current[key] == VALUE_ABSENT) /* reports the lack of memory */
        call->output = VALUE_ABSENT;
    return true;
}

/* ---- Planted bugs ---- */

/* Marks are letters, which no other word has. All go to the first key. */
static Value string_of(Simulation *simulation, const char *text) {
    return value_of_text(simulation->values, KIND_STRING, text, strlen(text));
}

static SimulatedCall call_with(Simulation *simulation, uint32_t function, const char *text) {
    Value string = string_of(simulation, text);
    SimulatedCall call = planted_call(function, function == KV_GET ? VALUE_NIL : string, string);
    call.key = value_natural(0);
    return call;
}

static const char *const marks[] = {[MARK_1] = "a;", [MARK_2] = "b;", [MARK_3] = "c;"};

static void act(Simulation *simulation, Mark gives, Mark gets, SimulatedCall *call) {
    *call = call_with(simulation, gives ? KV_PUT : KV_GET, marks[gives ? gives : gets]);
}

static void hold(Simulation *simulation, const char *text) {
    ((SimulatedStrings *)simulation->object)->current[0] = string_of(simulation, text);
}

static void settle(Simulation *simulation, Mark remains) { hold(simulation, marks[remains]); }

/* A string can have each of these marks only once, and only in this order. */
static void append_and_misread(Simulation *simulation, const char *text) {
    for (Mark mark = MARK_1; mark <= MARK_3; mark++)
        record_planted(simulation, call_with(simulation, mark == MARK_1 ? KV_PUT : KV_APPEND, marks[mark]));
    record_planted(simulation, call_with(simulation, KV_GET, text));
    hold(simulation, "a;b;c;");
}

static void plant_duplicate(Simulation *simulation) { append_and_misread(simulation, "a;b;c;c;"); }
static void plant_reordered(Simulation *simulation) { append_and_misread(simulation, "a;c;b;"); }

static const Bug *const bugs[] = {BUGS_OF_CELLS, &(const Bug){"duplicate", .plant = plant_duplicate},
                                  &(const Bug){"reordered", .plant = plant_reordered}, NULL};

const Simulator kv_simulator = {.object_size = sizeof(SimulatedStrings),
                                .choose = choose,
                                .step = step,
                                .bugs = bugs,
                                .act = act,
                                .settle = settle};
