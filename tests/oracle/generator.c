#include "generator.h"

#include "specification.h"

#include <stdlib.h>

enum { LONGEST_STRING = 1 << 12, SHORT_STRINGS = 5 };

int random_below(Random *random, int bound) {
    random->state = random->state * 2862933555777941757U + 3037000493U;
    uint64_t bits = (random->state ^ random->state >> 31) * 0xd6e8feb86659fd93U >> 32;
    return (int)(bits * (uint64_t)bound >> 32);
}

typedef struct {
    Op *op; /* or NULL */
    Progress progress;
    bool finished, retired;
    int process;
} Client;

typedef struct {
    Rules rules;
    Workload workload;
    Random *random;
    State states[MOST_KEYS];
    Client clients[MOST_CLIENTS];
    int promised; /* items that may be in a container */
    int fresh;    /* distinct values given out */
    int now, active;
} Run;

static Datum new_value(Run *run) {
    if (run->rules.model == MODEL_KV)
        return EMPTY_STRING +
               random_below(run->random, run->workload.values == ALL_DISTINCT ? SHORT_STRINGS : 3);
    if (run->rules.model == MODEL_SET)
        return random_below(run->random,
                            run->workload.values == ALL_DISTINCT ? MOST_DATA : run->workload.values);
    if (run->workload.values != ALL_DISTINCT)
        return random_below(run->random, run->workload.values) - (run->rules.model == MODEL_COUNTER);
    /* The values do not rise steadily, or a priority queue would behave as a FIFO queue. */
    run->fresh++;
    return (run->fresh ^ 5) + 2;
}

static FunctionId new_function(Run *run, const State *state) {
    static const struct {
        int count;
        FunctionId functions[7];
    } mixes[MODEL_COUNT] = {
        [MODEL_REGISTER] = {2, {F_READ, F_WRITE}},
        [MODEL_CAS_REGISTER] = {3, {F_READ, F_WRITE, F_CAS}},
        [MODEL_MUTEX] = {2, {F_ACQUIRE, F_RELEASE}},
        [MODEL_COUNTER] = {2, {F_READ, F_ADD}},
        [MODEL_KV] = {5, {F_GET, F_GET, F_PUT, F_APPEND, F_APPEND}},
        [MODEL_SET] = {6, {F_CONTAINS, F_CONTAINS, F_READ, F_ADD, F_ADD, F_REMOVE}},
        [MODEL_FIFO_QUEUE] = {2, {F_DEQUEUE, F_ENQUEUE}},
        [MODEL_UNORDERED_QUEUE] = {2, {F_DEQUEUE, F_ENQUEUE}},
        [MODEL_PRIORITY_QUEUE] = {2, {F_DEQUEUE, F_ENQUEUE}},
        [MODEL_STACK] = {2, {F_POP, F_PUSH}},
        [MODEL_MULTI_REGISTER] = {1, {F_TXN}},
        [MODEL_WR] = {1, {F_WR}},
        [MODEL_WRR] = {1, {F_WRR}},
        [MODEL_EXCHANGER] = {1, {F_EXCHANGE}},
        [MODEL_CONCURRENT_QUEUE] = {7,
                                    {F_DEQUEUE, F_DEQUEUE, F_SIZE, F_DEQUEUE_BULK, F_ENQUEUE, F_ENQUEUE,
                                     F_ENQUEUE_BULK}},
        [MODEL_SNAPSHOT_ISOLATION] = {1, {F_TXN}},
    };
    ModelId model = run->rules.model;
    FunctionId f = mixes[model].functions[random_below(run->random, mixes[model].count)];
    bool adds = f == F_ENQUEUE || f == F_PUSH || f == F_ENQUEUE_BULK;
    if (adds && run->promised + MOST_DATA > MOST_HELD)
        return mixes[model].functions[0];
    return f == F_APPEND && state->value > LONGEST_STRING ? F_PUT : f;
}

static void choose_arguments(Run *run, Op *op) {
    Random *random = run->random;
    Datum current = run->states[op->key].value;
    switch (op->f) {
    case F_READ:
    case F_GET:
    case F_ACQUIRE:
    case F_RELEASE:
    case F_DEQUEUE:
    case F_POP:
    case F_SIZE:
        break;
    case F_CAS:
        op->in.items[op->in.count++] = random_below(random, 2) ? current : new_value(run);
        op->in.items[op->in.count++] = new_value(run);
        break;
    case F_TXN:
        for (int steps = 1 + random_below(random, 3); op->in.count < steps; op->in.count++) {
            op->cells[op->in.count] = random_below(random, 2 + random_below(random, MOST_CELLS - 1));
            op->in.items[op->in.count] = random_below(random, 2) ? new_value(run) : NIL;
        }
        break;
    case F_ENQUEUE_BULK:
        for (int length = (random_below(random, 10) + 2) / 3; op->in.count < length;)
            op->in.items[op->in.count++] = new_value(run);
        break;
    case F_DEQUEUE_BULK:
        op->in = (Data){1, {1 + random_below(random, 3)}};
        break;
    default:
        op->in = (Data){1, {op->f == F_WRITE && random_below(random, 20) == 0 ? NIL : new_value(run)}};
    }
    if (op->f == F_ENQUEUE || op->f == F_PUSH || op->f == F_ENQUEUE_BULK)
        run->promised += op->in.count;
}

static void invoke(Run *run, Client *client, Op *op) {
    *op = (Op){
        .process = client->process, .call = run->now++, .key = random_below(run->random, run->workload.keys)};
    op->f = new_function(run, &run->states[op->key]);
    choose_arguments(run, op);
    int draw = random_below(run->random, 1000);
    /* A cas never fails at random, since under --failed-cas observe its failure says that the value differed.
     */
    if (draw < run->workload.crashes)
        op->ending = ENDS_CRASHED;
    else if (draw < run->workload.crashes + run->workload.failures && op->f != F_CAS)
        op->ending = ENDS_FAILED;
    *client = (Client){.op = op, .finished = op->ending == ENDS_FAILED, .process = client->process};
}

static bool try_substep(Run *run, Client *client, int choice) {
    State state = run->states[client->op->key];
    Progress progress = client->progress;
    StepOutcome outcome = take_substep(run->rules.model, &state, client->op, &progress, choice);
    if (outcome == STEP_BLOCKED)
        return false;
    run->states[client->op->key] = state;
    client->progress = progress;
    client->finished = outcome == STEP_FINAL;
    return true;
}

static void exchange(Run *run, Client *client) {
    for (Client *other = run->clients; other < run->clients + run->workload.clients; other++)
        if (other != client && other->op && !other->finished && other->op->key == client->op->key &&
            random_below(run->random, 4)) {
            try_substep(run, client, 1);
            try_substep(run, other, 1);
            try_substep(run, client, 1);
            return;
        }
    try_substep(run, client, 0);
}

/* Takes one substep of the client's operation. If none is possible, the operation fails. */
static void advance(Run *run, Client *client) {
    if (run->rules.model == MODEL_EXCHANGER) {
        exchange(run, client);
        return;
    }
    int choices = choice_count(run->rules.model, &run->states[client->op->key]);
    for (int first = random_below(run->random, choices), i = 0; i < choices; i++)
        if (try_substep(run, client, (first + i) % choices))
            return;
    client->finished = true;
    if (client->op->ending == ENDS_OK)
        client->op->ending = ENDS_FAILED;
}

/* After a crash a client goes silent, carries on, or comes back as a new process. */
static void complete(Run *run, Client *client) {
    Op *op = client->op;
    op->out = client->progress.out;
    op->end = run->now++;
    client->op = NULL;
    if (op->ending != ENDS_CRASHED)
        return;
    bool renamed = run->rules.model != MODEL_CONCURRENT_QUEUE && random_below(run->random, 3);
    client->retired =
        !renamed && run->workload.ops < 2 * MOST_CLIENTS && run->active > 1 && random_below(run->random, 2);
    run->active -= client->retired;
    if (client->retired || (renamed && random_below(run->random, 4) == 0))
        op->end = NEVER;
    if (renamed)
        client->process += run->workload.clients;
}

/* A crashed operation that has not finished may still take effect, long after its client gave it up. */
static void take_effect_late(Run *run, Client *abandoned) {
    if (abandoned->op && random_below(run->random, 4) == 0) {
        advance(run, abandoned);
        if (abandoned->finished)
            abandoned->op = NULL;
    }
}

TestCase make_valid_case(Rules rules, Workload workload, Random *random) {
    if (rules.model == MODEL_CONCURRENT_QUEUE && workload.clients > MOST_PRODUCERS)
        workload.clients = MOST_PRODUCERS;
    Run run = {.rules = rules, .workload = workload, .random = random, .active = workload.clients};
    for (int key = 0; key < MOST_KEYS; key++)
        run.states[key] = initial_state(rules);
    for (int i = 0; i < workload.clients; i++)
        run.clients[i].process = i;
    Op *ops = allocate_zeroed(workload.ops, sizeof *ops);
    Client abandoned = {0};
    for (int called = 0, ended = 0; ended < workload.ops; take_effect_late(&run, &abandoned)) {
        Client *client = &run.clients[random_below(random, workload.clients)];
        if (!client->op) {
            if (!client->retired && called < workload.ops)
                invoke(&run, client, &ops[called++]);
        } else if (client->finished || (client->op->ending == ENDS_CRASHED && random_below(random, 2))) {
            if (!client->finished)
                abandoned = *client;
            complete(&run, client);
            ended++;
        } else {
            advance(&run, client);
        }
    }
    TestCase test = case_of(rules, workload.keys > 1, ops, workload.ops);
    free(ops);
    return test;
}
