#include "maker.h"

#include "specification.h"

#include <stdlib.h>

enum { LONGEST_STRING = 1 << 12, SHORT_STRINGS = 5 };

int roll(Dice *dice, int sides) {
    dice->state = dice->state * 2862933555777941757U + 3037000493U;
    uint64_t bits = (dice->state ^ dice->state >> 31) * 0xd6e8feb86659fd93U >> 32;
    return (int)(bits * (uint64_t)sides >> 32);
}

typedef struct {
    Op *op; /* or NULL */
    Stage stage;
    bool finished, retired;
    int process;
} Client;

typedef struct {
    Rules rules;
    Shape shape;
    Dice *dice;
    Thing things[MOST_KEYS];
    Client clients[MOST_CLIENTS];
    int promised; /* items that may be in a container */
    int fresh;    /* distinct values given out */
    int now, active;
} Run;

static Datum new_value(Run *run) {
    if (run->rules.model == OF_KV)
        return EMPTY_STRING + roll(run->dice, run->shape.values == ALL_DISTINCT ? SHORT_STRINGS : 3);
    if (run->rules.model == OF_SET)
        return roll(run->dice, run->shape.values == ALL_DISTINCT ? MOST_DATA : run->shape.values);
    if (run->shape.values != ALL_DISTINCT)
        return roll(run->dice, run->shape.values) - (run->rules.model == OF_COUNTER);
    /* Out of order, for the priority queue's sake. */
    run->fresh++;
    return (run->fresh ^ 5) + 2;
}

static Verb new_verb(Run *run, const Thing *thing) {
    static const struct {
        int count;
        Verb verbs[7];
    } menus[OF_COUNT] = {
        [OF_REGISTER] = {2, {DO_READ, DO_WRITE}},
        [OF_CAS_REGISTER] = {3, {DO_READ, DO_WRITE, DO_CAS}},
        [OF_MUTEX] = {2, {DO_ACQUIRE, DO_RELEASE}},
        [OF_COUNTER] = {2, {DO_READ, DO_ADD}},
        [OF_KV] = {5, {DO_GET, DO_GET, DO_PUT, DO_APPEND, DO_APPEND}},
        [OF_SET] = {6, {DO_CONTAINS, DO_CONTAINS, DO_READ, DO_ADD, DO_ADD, DO_REMOVE}},
        [OF_FIFO_QUEUE] = {2, {DO_DEQUEUE, DO_ENQUEUE}},
        [OF_UNORDERED_QUEUE] = {2, {DO_DEQUEUE, DO_ENQUEUE}},
        [OF_PRIORITY_QUEUE] = {2, {DO_DEQUEUE, DO_ENQUEUE}},
        [OF_STACK] = {2, {DO_POP, DO_PUSH}},
        [OF_MULTI_REGISTER] = {1, {DO_TXN}},
        [OF_WR] = {1, {DO_WR}},
        [OF_WRR] = {1, {DO_WRR}},
        [OF_EXCHANGER] = {1, {DO_EXCHANGE}},
        [OF_CONCURRENT_QUEUE] = {7,
                                 {DO_DEQUEUE, DO_DEQUEUE, DO_SIZE, DO_DEQUEUE_BULK, DO_ENQUEUE, DO_ENQUEUE,
                                  DO_ENQUEUE_BULK}},
        [OF_SNAPSHOT_ISOLATION] = {1, {DO_TXN}},
    };
    Of model = run->rules.model;
    Verb verb = menus[model].verbs[roll(run->dice, menus[model].count)];
    bool adds = verb == DO_ENQUEUE || verb == DO_PUSH || verb == DO_ENQUEUE_BULK;
    if (adds && run->promised + MOST_DATA > MOST_HELD)
        return menus[model].verbs[0];
    return verb == DO_APPEND && thing->value > LONGEST_STRING ? DO_PUT : verb;
}

static void choose_arguments(Run *run, Op *op) {
    Dice *dice = run->dice;
    Datum current = run->things[op->key].value;
    switch (op->verb) {
    case DO_READ:
    case DO_GET:
    case DO_ACQUIRE:
    case DO_RELEASE:
    case DO_DEQUEUE:
    case DO_POP:
    case DO_SIZE:
        break;
    case DO_CAS:
        op->in.items[op->in.count++] = roll(dice, 2) ? current : new_value(run);
        op->in.items[op->in.count++] = new_value(run);
        break;
    case DO_TXN:
        for (int steps = 1 + roll(dice, 3); op->in.count < steps; op->in.count++) {
            op->cells[op->in.count] = roll(dice, 2 + roll(dice, MOST_CELLS - 1));
            op->in.items[op->in.count] = roll(dice, 2) ? new_value(run) : NIL;
        }
        break;
    case DO_ENQUEUE_BULK:
        for (int length = (roll(dice, 10) + 2) / 3; op->in.count < length;)
            op->in.items[op->in.count++] = new_value(run);
        break;
    case DO_DEQUEUE_BULK:
        op->in = (Data){1, {1 + roll(dice, 3)}};
        break;
    default:
        op->in = (Data){1, {op->verb == DO_WRITE && roll(dice, 20) == 0 ? NIL : new_value(run)}};
    }
    if (op->verb == DO_ENQUEUE || op->verb == DO_PUSH || op->verb == DO_ENQUEUE_BULK)
        run->promised += op->in.count;
}

static void invoke(Run *run, Client *client, Op *op) {
    *op = (Op){.process = client->process, .call = run->now++, .key = roll(run->dice, run->shape.keys)};
    op->verb = new_verb(run, &run->things[op->key]);
    choose_arguments(run, op);
    int fate = roll(run->dice, 1000);
    /* A cas fails only for its own reason, since that may be taken as an observation. */
    if (fate < run->shape.crashes)
        op->ending = ENDS_CRASHED;
    else if (fate < run->shape.crashes + run->shape.failures && op->verb != DO_CAS)
        op->ending = ENDS_FAILED;
    *client = (Client){.op = op, .finished = op->ending == ENDS_FAILED, .process = client->process};
}

static bool try_substep(Run *run, Client *client, int choice) {
    Thing thing = run->things[client->op->key];
    Stage stage = client->stage;
    Stepped stepped = take_substep(run->rules.model, &thing, client->op, &stage, choice);
    if (stepped == STEP_BLOCKED)
        return false;
    run->things[client->op->key] = thing;
    client->stage = stage;
    client->finished = stepped == STEP_FINAL;
    return true;
}

static void exchange(Run *run, Client *client) {
    for (Client *other = run->clients; other < run->clients + run->shape.clients; other++)
        if (other != client && other->op && !other->finished && other->op->key == client->op->key &&
            roll(run->dice, 4)) {
            try_substep(run, client, 1);
            try_substep(run, other, 1);
            try_substep(run, client, 1);
            return;
        }
    try_substep(run, client, 0);
}

/* An operation with no step to take has had no effect, and fails. */
static void work(Run *run, Client *client) {
    if (run->rules.model == OF_EXCHANGER) {
        exchange(run, client);
        return;
    }
    int choices = choice_count(run->rules.model, &run->things[client->op->key]);
    for (int first = roll(run->dice, choices), i = 0; i < choices; i++)
        if (try_substep(run, client, (first + i) % choices))
            return;
    client->finished = true;
    if (client->op->ending == ENDS_OK)
        client->op->ending = ENDS_FAILED;
}

/* After a crash a client goes silent, carries on, or comes back as a new process. */
static void complete(Run *run, Client *client) {
    Op *op = client->op;
    op->out = client->stage.out;
    op->end = run->now++;
    client->op = NULL;
    if (op->ending != ENDS_CRASHED)
        return;
    bool renamed = run->rules.model != OF_CONCURRENT_QUEUE && roll(run->dice, 3);
    client->retired = !renamed && run->shape.ops < 2 * MOST_CLIENTS && run->active > 1 && roll(run->dice, 2);
    run->active -= client->retired;
    if (client->retired || (renamed && roll(run->dice, 4) == 0))
        op->end = NEVER;
    if (renamed)
        client->process += run->shape.clients;
}

/* A crashed operation that has not begun may yet take effect, long after it was given up. */
static void land_late(Run *run, Client *ghost) {
    if (ghost->op && roll(run->dice, 4) == 0) {
        work(run, ghost);
        if (ghost->finished)
            ghost->op = NULL;
    }
}

Trial make_true_trial(Rules rules, Shape shape, Dice *dice) {
    if (rules.model == OF_CONCURRENT_QUEUE && shape.clients > MOST_PRODUCERS)
        shape.clients = MOST_PRODUCERS;
    Run run = {.rules = rules, .shape = shape, .dice = dice, .active = shape.clients};
    for (int key = 0; key < MOST_KEYS; key++)
        run.things[key] = thing_at_start(rules);
    for (int i = 0; i < shape.clients; i++)
        run.clients[i].process = i;
    Op *ops = allocate_zeroed(shape.ops, sizeof *ops);
    Client ghost = {0};
    for (int called = 0, ended = 0; ended < shape.ops; land_late(&run, &ghost)) {
        Client *client = &run.clients[roll(dice, shape.clients)];
        if (!client->op) {
            if (!client->retired && called < shape.ops)
                invoke(&run, client, &ops[called++]);
        } else if (client->finished || (client->op->ending == ENDS_CRASHED && roll(dice, 2))) {
            if (!client->finished)
                ghost = *client;
            complete(&run, client);
            ended++;
        } else {
            work(&run, client);
        }
    }
    Trial trial = trial_of(rules, shape.keys > 1, ops, shape.ops);
    free(ops);
    return trial;
}
