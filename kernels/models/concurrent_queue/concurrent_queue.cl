/* concurrent-queue (Hackett et al., "Substep Linearizability", section 6): a sub-queue for each producer. The
 * state is their sizes, then their items end to end. Where the search looks ahead, counters follow: of the
 * claimed items that each producer has enqueued, and of the items that each crashed bulk enqueue has.
 *
 * The paper's scans look at each sub-queue once, at any moment. Guessing those moments would branch wildly,
 * so a scan here watches all along, and keeps the least and the greatest size that it has seen of each
 * sub-queue. Sizes move by one, so it could have seen any size in between, and reached any sum between the
 * two totals.
 *
 * Progress is the number of items moved, then a range for each sub-queue; zero means not seen. */
#include "../items.cl"

#include "operands.h"

static inline Word producers(Step step) { return step.pool[QUEUE_PRODUCERS]; }

/* Items held by the producers before this one. */
static inline Word items_before(Step step, Word producer) {
    Word count = 0;
    for (Word p = 0; p < producer; p++)
        count += step.state[p];
    return count;
}

static inline global Word *counters(Step step) {
    return step.state + producers(step) + step.pool[QUEUE_CAPACITY];
}

static inline QueueClaim claim_on(Step step, Word item) {
    QueueClaim none = {0, NONE, 0};
    Word claims = step.pool[QUEUE_CLAIMS];
    return claims ? ((global const QueueClaim *)(step.pool + claims))[item] : none;
}

/* Counts an item that is about to join its sub-queue. False if it could never leave in time from there. */
static inline bool meets_claim(Step step, Word item) {
    QueueClaim claim = claim_on(step, item);
    if (claim.leaves_by == NONE)
        return true;
    Word producer = step.action.a;
    global const Word *ahead = step.state + producers(step) + items_before(step, producer);
    for (Word i = 0; i < step.state[producer]; i++)
        if (claim_on(step, ahead[i]).leaves_from > claim.leaves_by)
            return false;
    return counters(step)[producer]++ >= claim.preceded_by;
}

static inline bool add_item(Step step, Word item) {
    Word held = items_before(step, producers(step));
    if (held == step.pool[QUEUE_CAPACITY] || !meets_claim(step, item))
        return false;
    insert_item(step.state + producers(step), held, items_before(step, step.action.a + 1), item);
    step.state[step.action.a]++;
    return true;
}

static inline StepResult enqueue(Step step) {
    global const Word *items = step.pool + step.action.b;
    Word moved = items[0] > 1 ? step.progress[0] : 0;
    if (items[0] == 0)
        return STEP_DONE;
    if (!add_item(step, items[1 + moved]))
        return STEP_REFUSED;
    if (moved + 1 == items[0])
        return STEP_DONE;
    step.progress[0]++;
    return STEP_MORE;
}

static inline StepResult enqueue_next(Step step) {
    global const Word *items = step.pool + step.action.b;
    global Word *moved = counters(step) + producers(step) + items[-1];
    return done_if(*moved < items[0] && add_item(step, items[++*moved]));
}

/* Takes the head of the chosen sub-queue, if it is `wanted`, or that is NONE and it is not claimed. */
static inline bool take_head(Step step, Word wanted) {
    global Word *held = step.state + producers(step);
    Word place = items_before(step, step.choice);
    if (step.state[step.choice] == 0 ||
        (wanted == NONE ? claim_on(step, held[place]).leaves_by != NONE : held[place] != wanted))
        return false;
    delete_item(held, items_before(step, producers(step)), place);
    step.state[step.choice]--;
    return true;
}

/* What a scan knows of a sub-queue once it has looked again. A dequeue only cares to see it empty. */
static inline Word widened_range(Step step, Word producer) {
    Word range = step.progress[1 + producer], size = step.state[producer];
    if (step.action.f == QUEUE_DEQUEUE && size > 0)
        return range;
    Word least = range ? min(range & QUEUE_RANGE_MASK, size) : size;
    return max(range >> QUEUE_RANGE_BITS, size + 1) << QUEUE_RANGE_BITS | least;
}

static inline bool has_news(Step step) {
    for (Word p = 0; p < producers(step); p++)
        if (widened_range(step, p) != step.progress[1 + p])
            return true;
    return false;
}

/* Whether what it has seen explains a total size. */
static inline bool explains(Step step, Word size) {
    Word least = 0, greatest = 0;
    for (Word p = 0; p < producers(step); p++) {
        Word range = step.progress[1 + p];
        if (!range)
            return false;
        least += range & QUEUE_RANGE_MASK;
        greatest += (range >> QUEUE_RANGE_BITS) - 1;
    }
    return least <= size && size <= greatest;
}

static inline bool has_items_to_take(Step step) {
    return step.action.f == QUEUE_DEQUEUE && step.progress[0] < step.pool[step.action.b];
}

/* Whether the next step looks at the sub-queues. */
static inline bool scans(Step step) {
    return step.action.f == QUEUE_SIZE ||
           (step.action.f == QUEUE_DEQUEUE && step.action.a && (!has_items_to_take(step) || has_news(step)));
}

static inline StepResult scan(Step step) {
    bool news = has_news(step);
    for (Word p = 0; p < producers(step); p++)
        step.progress[1 + p] = widened_range(step, p);
    if (!has_items_to_take(step) && explains(step, step.action.f == QUEUE_SIZE ? step.action.a : 0))
        return STEP_DONE;
    return news ? STEP_MORE : STEP_REFUSED;
}

static inline StepResult dequeue(Step step) {
    global const Word *items = step.pool + step.action.b;
    if (items[0] == 0)
        return STEP_DONE;
    if (!take_head(step, items[1 + step.progress[0]]))
        return STEP_REFUSED;
    step.progress[1 + step.choice] = 0;
    return ++step.progress[0] < items[0] || step.action.a ? STEP_MORE : STEP_DONE;
}

static inline StepResult dequeue_some(Step step) {
    if (!take_head(step, NONE))
        return STEP_REFUSED;
    if (step.action.a == 1 || ++step.progress[0] == step.action.a)
        return STEP_DONE;
    return step.action.b && items_before(step, producers(step)) == 0 ? STEP_DONE : STEP_MORE;
}

static inline StepResult model_step(Step step) {
    if (step.action.f == QUEUE_ENQUEUE)
        return enqueue(step);
    if (step.action.f == QUEUE_ENQUEUE_NEXT)
        return enqueue_next(step);
    if (step.action.f == QUEUE_DEQUEUE_SOME)
        return dequeue_some(step);
    return scans(step) ? scan(step) : dequeue(step);
}

#define MODEL_GLANCES(step) scans(step)
#define MODEL_CHOICES(step) ((step).action.f <= QUEUE_ENQUEUE_NEXT || scans(step) ? 1U : producers(step))
