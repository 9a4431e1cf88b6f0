/* Random changes to a test case. Repeating them until the oracle's verdict flips gives a near miss. */
#include "generator.h"
#include "lists.h"
#include "oracle.h"

enum { MOST_MUTATIONS = 8, MOST_FRESH_STARTS = 4, SET_MEMBERS = 3, TICKS = 2 };

/* Something that was written or seen, so that the false result is plausible. */
static Datum plausible_datum(const TestCase *test, Random *random) {
    const Op *op = &test->ops[random_below(random, test->count)];
    const Data *data = op->in.count && random_below(random, 4) ? &op->in : &op->out;
    Datum datum = data->count ? data->items[random_below(random, data->count)] : NIL;
    if (datum != NIL || test->rules.model == MODEL_KV)
        return datum != NIL || random_below(random, 3) == 0 ? datum : EMPTY_STRING;
    return test->rules.has_initial && random_below(random, 2) ? test->rules.initial : NIL;
}

/* Gives a step the list that another had, or has its own lose, gain or swap elements. */
static void change_list(const TestCase *test, Op *op, Random *random) {
    int step = random_below(random, op->in.count);
    for (int tries = 1; op->in.items[step] != NIL && tries < op->in.count; tries++)
        step = (step + 1) % op->in.count;
    const Op *other = &test->ops[random_below(random, test->count)];
    int theirs = random_below(random, other->in.count), kind = random_below(random, 6);
    Datum *list = &op->out.items[step], element = other->in.items[theirs];
    Datum start = *list == NIL ? NIL : list_but_last(*list);
    if (kind < 2 && other->cells[theirs] == op->cells[step] && other->ending == ENDS_OK)
        *list = other->out.items[theirs];
    else if (kind == 2 && start != NIL)
        *list = list_with(list_with(list_but_last(start), list_last(*list)), list_last(start));
    else if (kind == 3 && element != NIL)
        *list = list_without(*list, element);
    else if ((kind == 4 || *list == NIL) && element != NIL)
        *list = list_with(*list, element);
    else
        *list = start;
}

static void change_result(const TestCase *test, Op *op, Random *random) {
    Datum datum = plausible_datum(test, random);
    Datum *result = &op->out.items[op->out.count ? random_below(random, op->out.count) : 0];
    if (op->f == F_CAS) {
        op->in.items[0] = datum;
    } else if (op->f == F_ACQUIRE || op->f == F_RELEASE) {
        op->f = op->f == F_ACQUIRE ? F_RELEASE : F_ACQUIRE;
    } else if (op->f == F_DRAIN && op->out.count > 1 && random_below(random, 2)) {
        datum = op->out.items[0];
        op->out.items[0] = *result;
        *result = datum;
    } else if (op->f == F_DEQUEUE_BULK || op->f == F_DRAIN) {
        int most = op->f == F_DRAIN ? MOST_DATA : op->in.items[0];
        if (datum == NIL)
            op->out.count -= op->out.count > 0;
        else if (op->out.count == 0 || (op->out.count < most && random_below(random, 2)))
            op->out.items[op->out.count++] = datum;
        else
            *result = datum;
    } else if (op->f == F_CONTAINS) {
        *result = !*result;
    } else if (test->rules.model == MODEL_SET) {
        *result ^= 1 << random_below(random, SET_MEMBERS);
    } else if (test->rules.model == MODEL_COUNTER || op->f == F_SIZE) {
        *result += *result > 0 && random_below(random, 2) ? -1 : 1;
    } else {
        *result = datum;
    }
}

static void change_ending(Op *op, Random *random) {
    bool has_no_result = op->f == F_CAS || op->f == F_ACQUIRE || op->f == F_RELEASE;
    if (op->end == NEVER)
        return;
    if (op->ending != ENDS_OK && has_no_result && random_below(random, 2))
        op->ending = ENDS_OK;
    else
        op->ending = op->ending == ENDS_OK && random_below(random, 3) == 0 ? ENDS_CRASHED : ENDS_FAILED;
}

/* Holds one process back from some operation on. That keeps its own order, but not real time. */
static void delay_process(TestCase *test, const Op *first, Random *random) {
    int delay = TICKS * (1 + random_below(random, 8)) + 1;
    for (Op *op = test->ops; op < test->ops + test->count; op++) {
        int shift = op >= first && op->process == first->process ? delay : 0;
        op->call = TICKS * op->call + shift;
        op->end = op->end == NEVER ? NEVER : TICKS * op->end + shift;
    }
}

static bool can_be_falsified(const Op *op) {
    return op->ending == ENDS_OK && (op->out.count || op->f == F_CAS || op->f == F_ACQUIRE ||
                                     op->f == F_RELEASE || op->f == F_DEQUEUE_BULK || op->f == F_DRAIN);
}

TestCase make_mutant(const TestCase *test, Random *random) {
    TestCase changed = case_of(test->rules, test->keyed, test->ops, test->count);
    Op *op = &changed.ops[random_below(random, changed.count)];
    int kind = random_below(random, 5);
    for (int tries = 0; kind > 1 && !can_be_falsified(op) && tries < changed.count; tries++)
        op = &changed.ops[random_below(random, changed.count)];
    if (kind == 0)
        delay_process(&changed, op, random);
    else if (can_be_falsified(op) && kind > 1)
        (test->rules.model == MODEL_LIST_APPEND ? change_list : change_result)(&changed, op, random);
    else
        change_ending(op, random);
    TestCase mutant = case_of(changed.rules, changed.keyed, changed.ops, changed.count);
    case_free(&changed);
    return mutant;
}

/* The oracle's work grows fastest where substeps interleave, and where little order is kept. */
static int most_ops(Rules rules) {
    bool interleaves = rules.condition == UNDER_SUBSTEP || rules.condition == UNDER_INTERVAL;
    if (interleaves && (rules.model == MODEL_WRR || rules.model == MODEL_CONCURRENT_QUEUE))
        return rules.condition == UNDER_INTERVAL ? 6 : 7;
    if (has_substeps(rules.model) || rules.condition == UNDER_QUIESCENT ||
        rules.condition == UNDER_SERIALIZABLE)
        return 8;
    return rules.condition == UNDER_SEQUENTIAL ? 10 : 12;
}

static TestCase mutate_to_boundary(Rules rules, bool wrong, Random *random) {
    Workload workload = {0};
    workload.ops = most_ops(rules) - random_below(random, 1 + random_below(random, most_ops(rules)));
    workload.clients = 2 + random_below(random, 4) - (random_below(random, 8) == 0);
    workload.keys = 1 + (random_below(random, 4) == 0);
    workload.values = random_below(random, 3) ? 2 + random_below(random, 2) : ALL_DISTINCT;
    if (rules.model == MODEL_LIST_APPEND && random_below(random, 2))
        workload.values = ALL_DISTINCT;
    workload.crashes = 200 * random_below(random, 3);
    workload.failures = 100 * random_below(random, 2);
    if (rules.model >= MODEL_FIFO_QUEUE && rules.model <= MODEL_STACK) {
        workload.peeks = 200 * random_below(random, 2);
        workload.drains = 200 * random_below(random, 2);
    }
    TestCase test = make_valid_case(rules, workload, random);
    bool correct = oracle_accepts(&test);
    for (int left = wrong ? MOST_MUTATIONS : random_below(random, MOST_MUTATIONS / 2); correct && left > 0;
         left--) {
        TestCase mutant = make_mutant(&test, random);
        correct = oracle_accepts(&mutant);
        if (!correct && !wrong) {
            case_free(&mutant);
            break;
        }
        case_free(&test);
        test = mutant;
    }
    return test;
}

TestCase make_near_miss(Rules rules, bool wrong, Random *random) {
    TestCase test = mutate_to_boundary(rules, wrong, random);
    for (int left = MOST_FRESH_STARTS; left > 0 && oracle_accepts(&test) == wrong; left--) {
        case_free(&test);
        test = mutate_to_boundary(rules, wrong, random);
    }
    return test;
}
