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
    Client abandoned; /* a crashed operation that may still take effect */
    Op *ops;
    int op_count;
    int fresh; /* distinct values given out */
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

static bool adds_items(FunctionId f) { return f == F_ENQUEUE || f == F_PUSH || f == F_ENQUEUE_BULK; }

static int items_to_come(const Client *client) {
    return client->op && !client->finished && adds_items(client->op->f) ? client->op->in.count : 0;
}

/* Whether one more operation that adds could overflow a container, after all those under way. */
static bool may_overflow(const Run *run, const State *state) {
    int items = state->count + items_to_come(&run->abandoned) + MOST_DATA;
    for (int i = 0; i < run->workload.clients; i++)
        items += items_to_come(&run->clients[i]);
    return items > MOST_HELD;
}

/* In a container's mix, the first function removes. */
static FunctionId new_function(Run *run, const State *state) {
    static const struct {
        int count;
        FunctionId functions[9];
    } mixes[MODEL_COUNT] = {
        [MODEL_REGISTER] = {2, {F_READ, F_WRITE}},
        [MODEL_CAS_REGISTER] = {3, {F_READ, F_WRITE, F_CAS}},
        [MODEL_MUTEX] = {2, {F_ACQUIRE, F_RELEASE}},
        [MODEL_COUNTER] = {2, {F_READ, F_ADD}},
        [MODEL_KV] = {9, {F_GET, F_GET, F_GET, F_PUT, F_APPEND, F_APPEND, F_DELETE, F_CAS, F_CAS}},
        [MODEL_SET] = {6, {F_CONTAINS, F_CONTAINS, F_READ, F_ADD, F_ADD, F_REMOVE}},
        [MODEL_FIFO_QUEUE] = {2, {F_DEQUEUE, F_ENQUEUE}},
        [MODEL_UNORDERED_QUEUE] = {2, {F_DEQUEUE, F_ENQUEUE}},
        [MODEL_PRIORITY_QUEUE] = {2, {F_DEQUEUE, F_ENQUEUE}},
        [MODEL_STACK] = {2, {F_POP, F_PUSH}},
        [MODEL_MULTI_REGISTER] = {1, {F_TXN}},
        [MODEL_LIST_APPEND] = {1, {F_TXN}},
        [MODEL_WR] = {1, {F_WR}},
        [MODEL_WRR] = {1, {F_WRR}},
        [MODEL_EXCHANGER] = {1, {F_EXCHANGE}},
        [MODEL_CONCURRENT_QUEUE] = {7,
                                    {F_DEQUEUE, F_DEQUEUE, F_SIZE, F_DEQUEUE_BULK, F_ENQUEUE, F_ENQUEUE,
                                     F_ENQUEUE_BULK}},
        [MODEL_SNAPSHOT_ISOLATION] = {1, {F_TXN}},
    };
    ModelId model = run->rules.model;
    if (model >= MODEL_FIFO_QUEUE && model <= MODEL_STACK && run->workload.peeks + run->workload.drains) {
        int draw = random_below(run->random, 1000);
        if (draw < run->workload.peeks)
            return F_PEEK;
        if (draw < run->workload.peeks + run->workload.drains && model != MODEL_STACK &&
            state->count < MOST_DATA)
            return F_DRAIN;
    }
    FunctionId f = mixes[model].functions[random_below(run->random, mixes[model].count)];
    if (adds_items(f) && may_overflow(run, state))
        return mixes[model].functions[0];
    return f == F_APPEND && state->value > LONGEST_STRING ? F_PUT : f;
}

/* A long run goes through all the cells, and appends more rarely, so that its lists stay short. */
static void choose_appends_and_reads(Run *run, Op *op) {
    enum { SHORT_RUN = 60 };
    Random *random = run->random;
    int ops = run->workload.ops, called = run->op_count < ops ? run->op_count : ops;
    int first_cell = ops > SHORT_RUN ? called * (MOST_HELD - MOST_CELLS) / ops : 0;
    for (int steps = 1 + random_below(random, MOST_DATA); op->in.count < steps; op->in.count++) {
        bool appends = random_below(random, 2 + ops / (2 * SHORT_RUN)) == 0;
        op->cells[op->in.count] = first_cell + random_below(random, 2 + random_below(random, MOST_CELLS - 1));
        op->in.items[op->in.count] = appends ? new_value(run) : NIL;
    }
}

static void choose_arguments(Run *run, Op *op) {
    Random *random = run->random;
    Datum current = run->states[op->key].value;
    switch (op->f) {
    case F_READ:
    case F_GET:
    case F_DELETE:
    case F_ACQUIRE:
    case F_RELEASE:
    case F_DEQUEUE:
    case F_POP:
    case F_PEEK:
    case F_DRAIN:
    case F_SIZE:
        break;
    case F_CAS:
        op->in.items[op->in.count++] = random_below(random, 2) ? current : new_value(run);
        op->in.items[op->in.count++] = new_value(run);
        if (run->rules.model == MODEL_KV && random_below(random, 4) == 0)
            op->in.items[random_below(random, 2)] = NIL;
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
}

static void invoke(Run *run, Client *client) {
    Op *op = &run->ops[run->op_count++];
    *op = (Op){
        .process = client->process, .call = run->now++, .key = random_below(run->random, run->workload.keys)};
    op->f = new_function(run, &run->states[op->key]);
    if (run->rules.model == MODEL_LIST_APPEND)
        choose_appends_and_reads(run, op);
    else
        choose_arguments(run, op);
    int draw = random_below(run->random, 1000);
    /* A cas never fails at random: under --failed-cas observe, its failure says that the value differed. */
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

/* Usually swaps with another client if one is waiting, and otherwise returns nil. */
static void exchange(Run *run, Client *client) {
    for (Client *other = run->clients; other < run->clients + run->workload.clients; other++)
        if (!run->workload.atomic && other != client && other->op && !other->finished &&
            other->op->key == client->op->key && random_below(run->random, 4)) {
            try_substep(run, client, 1);
            try_substep(run, other, 1);
            try_substep(run, client, 1);
            return;
        }
    try_substep(run, client, 0);
}

/* Takes a substep by the first choice that is possible, counting round from `first`. If there is none, the
 * operation fails; or if it is a drain with no room for more results, it crashes. */
static void take_first_choice(Run *run, Client *client, int first) {
    int choices = choice_count(run->rules.model, &run->states[client->op->key]);
    for (int i = 0; i < choices; i++)
        if (try_substep(run, client, (first + i) % choices))
            return;
    client->finished = true;
    if (client->op->ending == ENDS_OK)
        client->op->ending = client->op->f == F_DRAIN ? ENDS_CRASHED : ENDS_FAILED;
}

static void advance(Run *run, Client *client) {
    ModelId model = run->rules.model;
    do {
        if (model == MODEL_EXCHANGER)
            exchange(run, client);
        else
            take_first_choice(run, client,
                              random_below(run->random, choice_count(model, &run->states[client->op->key])));
    } while (run->workload.atomic && !client->finished);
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
static void take_effect_late(Run *run) {
    if (run->abandoned.op && random_below(run->random, 4) == 0) {
        advance(run, &run->abandoned);
        if (run->abandoned.finished)
            run->abandoned.op = NULL;
    }
}

/* The specification of the concurrent queue has no producer for the script, so the operation borrows the
 * sub-queue of process 0. That is sound for a script that begins by draining the queue and ends with it
 * empty. */
static const Op *run_at_once(Run *run, Op op) {
    Client client = {.op = &op};
    while (!client.finished)
        take_first_choice(run, &client, 0);
    op.process = SCRIPT_PROCESS;
    op.call = run->now++;
    op.end = run->now++;
    op.out = client.progress.out;
    run->ops[run->op_count] = op;
    return &run->ops[run->op_count++];
}

static void run_script(Run *run, const Script *script) {
    Op removal = {.f = run->rules.model == MODEL_STACK ? F_POP : F_DEQUEUE};
    for (bool drains = script->drains; drains;)
        drains = run_at_once(run, removal)->out.items[0] != NIL;
    for (int i = 0; i < script->count; i++)
        run_at_once(run, script->ops[i]);
}

static void run_clients(Run *run, const Script *script) {
    for (int called = 0, ended = 0; ended < run->workload.ops; take_effect_late(run)) {
        Client *client = &run->clients[random_below(run->random, run->workload.clients)];
        if (!client->op) {
            if (client->retired || called == run->workload.ops)
                continue;
            invoke(run, client);
            if (++called == script->start)
                run_script(run, script);
        } else if (client->finished || (client->op->ending == ENDS_CRASHED && random_below(run->random, 2))) {
            if (!client->finished)
                run->abandoned = *client;
            complete(run, client);
            ended++;
        } else {
            advance(run, client);
        }
    }
}

TestCase make_scripted_case(Rules rules, Workload workload, const Script *script, Random *random) {
    if (rules.model == MODEL_CONCURRENT_QUEUE && workload.clients > MOST_PRODUCERS)
        workload.clients = MOST_PRODUCERS;
    Run run = {.rules = rules, .workload = workload, .random = random, .active = workload.clients};
    for (int key = 0; key < MOST_KEYS; key++)
        run.states[key] = initial_state(rules);
    for (int i = 0; i < workload.clients; i++)
        run.clients[i].process = i;
    int most_script_ops = script->count + (script->drains ? MOST_HELD + 1 : 0);
    run.ops = allocate_zeroed(workload.ops + most_script_ops, sizeof(Op));
    run_clients(&run, script);
    TestCase test = case_of(rules, workload.keys > 1, run.ops, run.op_count);
    free(run.ops);
    return test;
}

TestCase make_valid_case(Rules rules, Workload workload, Random *random) {
    static const Script none;
    return make_scripted_case(rules, workload, &none, random);
}
