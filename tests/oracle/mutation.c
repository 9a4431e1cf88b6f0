/* Random changes to a trial, and the walk by which they lead to the edge of correctness. */
#include "maker.h"
#include "oracle.h"

enum { MOST_MUTATIONS = 8, MOST_FRESH_STARTS = 4, SET_MEMBERS = 3, TICKS = 2 };

/* Something that was written or seen, so that the lie is a plausible one. */
static Datum plausible_datum(const Trial *trial, Dice *dice) {
    const Op *op = &trial->ops[roll(dice, trial->count)];
    const Data *data = op->in.count && roll(dice, 4) ? &op->in : &op->out;
    Datum datum = data->count ? data->items[roll(dice, data->count)] : NIL;
    if (datum != NIL || trial->rules.model == OF_KV)
        return datum != NIL ? datum : EMPTY_STRING;
    return trial->rules.preset && roll(dice, 2) ? trial->rules.initial : NIL;
}

static void change_result(const Trial *trial, Op *op, Dice *dice) {
    Datum datum = plausible_datum(trial, dice);
    Datum *result = &op->out.items[op->out.count ? roll(dice, op->out.count) : 0];
    if (op->verb == DO_CAS) {
        op->in.items[0] = datum;
    } else if (op->verb == DO_ACQUIRE || op->verb == DO_RELEASE) {
        op->verb = op->verb == DO_ACQUIRE ? DO_RELEASE : DO_ACQUIRE;
    } else if (op->verb == DO_DEQUEUE_BULK) {
        if (datum == NIL)
            op->out.count -= op->out.count > 0;
        else if (op->out.count == 0 || (op->out.count < op->in.items[0] && roll(dice, 2)))
            op->out.items[op->out.count++] = datum;
        else
            *result = datum;
    } else if (op->verb == DO_CONTAINS) {
        *result = !*result;
    } else if (trial->rules.model == OF_SET) {
        *result ^= 1 << roll(dice, SET_MEMBERS);
    } else if (trial->rules.model == OF_COUNTER || op->verb == DO_SIZE) {
        *result += *result > 0 && roll(dice, 2) ? -1 : 1;
    } else {
        *result = datum;
    }
}

static void change_ending(Op *op, Dice *dice) {
    bool has_no_result = op->verb == DO_CAS || op->verb == DO_ACQUIRE || op->verb == DO_RELEASE;
    if (op->end == NEVER)
        return;
    if (op->ending != ENDS_OK && has_no_result && roll(dice, 2))
        op->ending = ENDS_OK;
    else
        op->ending = op->ending == ENDS_OK && roll(dice, 3) == 0 ? ENDS_CRASHED : ENDS_FAILED;
}

/* Holds one process back from some operation on. That keeps its own order, but not real time. */
static void delay_process(Trial *trial, const Op *first, Dice *dice) {
    int delay = TICKS * (1 + roll(dice, 8)) + 1;
    for (Op *op = trial->ops; op < trial->ops + trial->count; op++) {
        int shift = op >= first && op->process == first->process ? delay : 0;
        op->call = TICKS * op->call + shift;
        op->end = op->end == NEVER ? NEVER : TICKS * op->end + shift;
    }
}

static bool says_something(const Op *op) {
    return op->ending == ENDS_OK && (op->out.count || op->verb == DO_CAS || op->verb == DO_ACQUIRE ||
                                     op->verb == DO_RELEASE || op->verb == DO_DEQUEUE_BULK);
}

Trial make_mutant(const Trial *trial, Dice *dice) {
    Trial changed = trial_of(trial->rules, trial->keyed, trial->ops, trial->count);
    Op *op = &changed.ops[roll(dice, changed.count)];
    int kind = roll(dice, 5);
    for (int tries = 0; kind > 1 && !says_something(op) && tries < changed.count; tries++)
        op = &changed.ops[roll(dice, changed.count)];
    if (kind == 0)
        delay_process(&changed, op, dice);
    else if (says_something(op) && kind > 1)
        change_result(&changed, op, dice);
    else
        change_ending(op, dice);
    Trial mutant = trial_of(changed.rules, changed.keyed, changed.ops, changed.count);
    trial_free(&changed);
    return mutant;
}

/* The oracle's work grows fastest where substeps interleave, and where little order is kept. */
static int most_ops(Rules rules) {
    bool interleaves = rules.condition == UNDER_SUBSTEP || rules.condition == UNDER_INTERVAL;
    if (interleaves && (rules.model == OF_WRR || rules.model == OF_CONCURRENT_QUEUE))
        return rules.condition == UNDER_INTERVAL ? 6 : 7;
    if (has_substeps(rules.model) || rules.condition == UNDER_QUIESCENT ||
        rules.condition == UNDER_SERIALIZABLE)
        return 8;
    return rules.condition == UNDER_SEQUENTIAL ? 10 : 12;
}

static Trial walk_to_the_edge(Rules rules, bool wrong, Dice *dice) {
    Shape shape;
    shape.ops = most_ops(rules) - roll(dice, 1 + roll(dice, most_ops(rules)));
    shape.clients = 2 + roll(dice, 4) - (roll(dice, 8) == 0);
    shape.keys = 1 + (roll(dice, 4) == 0);
    shape.values = roll(dice, 3) ? 2 + roll(dice, 2) : ALL_DISTINCT;
    shape.crashes = 200 * roll(dice, 3);
    shape.failures = 100 * roll(dice, 2);
    Trial trial = make_true_trial(rules, shape, dice);
    bool correct = oracle_accepts(&trial);
    for (int left = wrong ? MOST_MUTATIONS : roll(dice, MOST_MUTATIONS / 2); correct && left > 0; left--) {
        Trial mutant = make_mutant(&trial, dice);
        correct = oracle_accepts(&mutant);
        if (!correct && !wrong) {
            trial_free(&mutant);
            break;
        }
        trial_free(&trial);
        trial = mutant;
    }
    return trial;
}

Trial make_near_miss(Rules rules, bool wrong, Dice *dice) {
    Trial trial = walk_to_the_edge(rules, wrong, dice);
    for (int left = MOST_FRESH_STARTS; left > 0 && oracle_accepts(&trial) == wrong; left--) {
        trial_free(&trial);
        trial = walk_to_the_edge(rules, wrong, dice);
    }
    return trial;
}
