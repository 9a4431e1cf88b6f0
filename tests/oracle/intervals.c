/* Interval and set specifications as the substep paper gives them (2.5, 5 and A.1): relations over a set I of
 * invocations and a set R of responses, and over a set O of operations. I is never empty. R may be, and may
 * answer earlier intervals. A crashed operation is absent, or answered with any result. */
#include "search.h"

typedef struct {
    Search *search;
    const Op *ops;
    OpSet invoked, answered;            /* I and R */
    OpSet pending;                      /* q.pend, and the operations of I */
    int order[ORACLE_MOST_OPS], length; /* the permutation s of I, so far */
} Interval;

static Datum argument(const Op *op) { return op->in.items[0]; }
static int lowest(OpSet set) { return __builtin_ctz(set); }

static bool returns(const Op *op, int which, Datum datum) {
    return op->ending == ENDS_CRASHED || op->out.items[which] == datum;
}

static OpSet ops_on_same_key(const TestCase *test, int index) {
    OpSet set = 0;
    for (int i = 0; i < test->count; i++)
        if (test->ops[i].key == test->ops[index].key)
            set |= 1U << i;
    return set;
}

/* An exchange is one operation that receives nil, or two that receive each other's values. */
static bool is_exchange(const Op *ops, OpSet set) {
    const Op *first = &ops[lowest(set)];
    if (__builtin_popcount(set) != 2)
        return __builtin_popcount(set) == 1 && returns(first, 0, NIL);
    const Op *second = &ops[lowest(set & (set - 1))];
    return returns(first, 0, argument(second)) && returns(second, 0, argument(first));
}

/* Some invocation wrote what every response read. */
static bool is_wr_interval(const Interval *interval) {
    for (OpSet writers = interval->invoked; writers; writers &= writers - 1) {
        bool read_by_all = true;
        for (OpSet readers = interval->answered; readers; readers &= readers - 1)
            read_by_all &=
                returns(&interval->ops[lowest(readers)], 0, argument(&interval->ops[lowest(writers)]));
        if (read_by_all)
            return true;
    }
    return false;
}

/* Can x observe its first result here? It cannot observe an invocation before its own. */
static bool can_observe(const Interval *interval, int x) {
    for (int i = interval->length - 1; i >= 0; i--) {
        if (returns(&interval->ops[x], 0, argument(&interval->ops[interval->order[i]])))
            return true;
        if (interval->order[i] == x)
            break;
    }
    return false;
}

/* The paper's obs(x) helps only if it is the first result of x, and that is never worse than bottom. So the
 * progress of x need only say whether x has observed its first result. */
static bool finishes_by_observing(const Interval *interval, Position next) {
    for (OpSet rest = interval->pending; rest; rest &= rest - 1) {
        int x = lowest(rest);
        bool observed = next.progress[x].steps || can_observe(interval, x);
        if (has_op(interval->answered, x) && !observed)
            return false;
        next.progress[x].steps = observed && !has_op(interval->answered, x);
    }
    return can_finish(interval->search, &next);
}

static bool finishes_by_permuting(Interval interval, const Position *next, OpSet rest) {
    if (!rest) {
        Datum last = argument(&interval.ops[interval.order[interval.length - 1]]);
        for (OpSet readers = interval.answered; readers; readers &= readers - 1)
            if (!returns(&interval.ops[lowest(readers)], 1, last))
                return false;
        return finishes_by_observing(&interval, *next);
    }
    interval.length++;
    for (OpSet choices = rest; choices; choices &= choices - 1) {
        interval.order[interval.length - 1] = lowest(choices);
        if (finishes_by_permuting(interval, next, rest & ~(1U << lowest(choices))))
            return true;
    }
    return false;
}

static bool finishes_through(Interval interval, const Position *position) {
    Position next = *position;
    next.begun |= interval.invoked;
    next.done |= interval.answered;
    switch (interval.search->test->rules.model) {
    case MODEL_WR:
        return is_wr_interval(&interval) && can_finish(interval.search, &next);
    case MODEL_WRR:
        return finishes_by_permuting(interval, &next, interval.invoked);
    default:
        return interval.answered == interval.invoked && is_exchange(interval.ops, interval.invoked) &&
               can_finish(interval.search, &next);
    }
}

bool finishes_by_interval(Search *search, const Position *position) {
    OpSet ready = ready_ops(search, position);
    Interval interval = {.search = search, .ops = search->test->ops};
    for (interval.invoked = ready; interval.invoked; interval.invoked = (interval.invoked - 1) & ready) {
        OpSet object = ops_on_same_key(search->test, lowest(interval.invoked));
        if (interval.invoked & ~object)
            continue;
        interval.pending = (position->begun & ~position->done & object) | interval.invoked;
        interval.answered = interval.pending;
        do {
            if (finishes_through(interval, position))
                return true;
            interval.answered = (interval.answered - 1) & interval.pending;
        } while (interval.answered != interval.pending);
    }
    return false;
}

bool finishes_by_set(Search *search, const Position *position) {
    OpSet ready = ready_ops(search, position);
    for (OpSet set = ready; set; set = (set - 1) & ready) {
        if ((set & ~ops_on_same_key(search->test, lowest(set))) || !is_exchange(search->test->ops, set))
            continue;
        Position next = *position;
        next.begun = next.done |= set;
        if (can_finish(search, &next))
            return true;
    }
    return false;
}
