/* One pass over a container's history, level by level. Every state of a level is as many moves from the
 * start, so equal states meet, and only two levels are held.
 *
 * A state says which completed operations are done, which crashed ones are spent, and what the container
 * holds, in whatever form its discipline needs. States that have done the same operations form a group. In a
 * group, one dominates another if it has spent no crashed operation more often, since it can spend the rest
 * when it needs them.
 *
 * When there are too many states, a beam drops those that have spent the most, so it finds only real orders.
 * A relaxed pass merges them into one that dominates them all, so it loses no real order. A pass that did
 * neither is exact. Stacks are never merged like that, since their sets would grow larger than the states
 * that it saves. */
#ifndef SOLVE_RUNGS_MATCHING_PASS_H
#define SOLVE_RUNGS_MATCHING_PASS_H

#include "solve/rungs/matching/inventory.h"
#include "solve/rungs/matching/stack_sets.h"
#include "solve/rungs/matching/tally.h"
#include "solve/search_turn.h"

#include <assert.h>

typedef struct {
    Word cost;     /* crashed operations spent */
    Word removals; /* of those */
    Word trail;    /* its last step, or NONE */
    /* The rest tells it from others. Where contents can be united, they do not. */
    Word contents; /* the discipline's own */
    Tally spent;   /* by spent_addition and spent_removal */
    /* The rest names its group. */
    Word head;        /* the discipline's own */
    Word positions[]; /* in the schedule of results, and then in that of additions */
} State;

static inline Word spent_addition(Word value) { return 2 * value; }
static inline Word spent_removal(Word value) { return 2 * value + 1; }

/* A step on the way to a state. */
typedef struct {
    Word access;
    Word before;      /* the state's contents, unless the discipline notes something else */
    Word previous;    /* step, or NONE */
    Word alternative; /* the last step of another way to the same state, or NONE */
} TakenStep;

typedef struct Pass Pass;

/* How one kind of container is searched. */
typedef struct {
    Word (*first_contents)(Pass *pass);
    /* Offers the successors of a state. It may use every draft. */
    void (*expand)(Pass *pass, const State *state);
    /* Contents that stand for both. NULL if they follow from the rest of a state. */
    Word (*unite)(Pass *pass, Word contents, Word other);
    /* Changes the contents, as if so many crashed operations of one key had not been spent. NULL if it need
     * not. */
    void (*refund)(Pass *pass, State *state, Word key, Word count);
    /* Lists the accesses of a linearization that goes through a final state. False without memory. */
    bool (*write_order)(Pass *pass, const State *state, Order *order);
    bool adds_late;    /* of two states, the one that has done fewer additions is the more promising */
    bool only_guesses; /* it leaves out moves without proof, so it is only for beams */
} Discipline;

extern const Discipline fifo_queue_discipline, stack_discipline, open_stack_discipline,
    priority_queue_discipline, unordered_queue_discipline;

typedef struct {
    bool is_beam, records_trail;
    Word most_states, most_in_group; /* of one level */
    Word slack;       /* a beam drops a state whose cost exceeds the level's least by more than this */
    Time looks_until; /* it looks ahead only to results that complete by then */
} PassPlan;

typedef struct {
    Word state; /* its index in the level */
    Word count; /* of the states that are kept */
} Group;

enum { DRAFTS = 3 };

struct Pass {
    const Inventory *inventory;
    const Discipline *discipline;
    const Options *options;
    PassPlan plan;

    bool is_exact; /* so far */
    bool no_memory;
    Time reached;      /* the latest time at which a state's next result was due */
    Time looked_until; /* the latest completion of a result for whose sake a move was left out */
    uint64_t work;

    /* For the discipline. */
    Tallies tallies;
    StackSets stacks;
    Index pairs;
    Moves adds, results;
    Words marks; /* one for each slot of a result */
    ARRAY(TakenStep) trail;

    /* For pass.c. */
    Word stride; /* the words in a state */
    Words drafts;
    Words level, candidates; /* the states that are kept, and their successors */
    Word least_cost;         /* among the candidates */
    Index hashes;            /* of the candidates, and then of the groups */
    ARRAY(uint64_t) ranking; /* of the candidates */
    ARRAY(Group) groups;
    Words earlier_in_group; /* by state of the level */
    bool is_selecting;      /* the next level, and not expanding this one */
    size_t cursor;
};

typedef enum { PASS_PAUSED, PASS_FINISHED, PASS_DIED, PASS_OUT_OF_MEMORY } PassOutcome;

/* Begins a zeroed pass. It needs freeing even if this fails for want of memory. */
bool pass_begin(Pass *pass, const Inventory *inventory, const Discipline *discipline, const Options *options,
                PassPlan plan);
/* Goes on until the turn is over, or the pass has done so much work. The turn also holds `other_bytes`. */
PassOutcome pass_continue(Pass *pass, SearchTurn *turn, uint64_t most_work, uint64_t other_bytes);
bool pass_write_order(Pass *pass,
                      Order *order); /* of one that has finished with a trail. False without memory */
uint64_t pass_bytes(const Pass *pass);
void pass_free(Pass *pass); /* and zeroes it */

/* ---- For the disciplines ---- */

static inline const Word *add_position(const Pass *pass, const State *state) {
    return state->positions + pass->inventory->results.position_words;
}

static inline Time add_due(const Pass *pass, const State *state) {
    return schedule_due(&pass->inventory->adds, add_position(pass, state));
}

static inline Time result_due(const Pass *pass, const State *state) {
    return schedule_due(&pass->inventory->results, state->positions);
}

static inline const ValueFacts *facts_of(const Pass *pass, Word value) {
    return &pass->inventory->values.items[value];
}

static inline bool yields_to_twin(const Pass *pass, const Move *move) {
    return move->twin != NONE && !tuned(pass->options, TUNE_NO_TWINS);
}

/* The mark of a result that was explained earlier, as well as it could be after waiting. */
static inline Word *need_not_wait(const Pass *pass, const Move *result) {
    return &pass->marks.items[pass->inventory->results.operations.items[result->operation].slot];
}

static inline bool takes_safe_moves(const Pass *pass) { return !tuned(pass->options, TUNE_NO_EAGER); }

/* Lists the moves of a state, of operations that were called before these times. */
void pass_list_moves(Pass *pass, const State *state, Time adds_before, Time results_before);

/* As next_crashed, for what the state has left. */
Word pass_next_crashed_addition(Pass *pass, const State *state, Word item, Time horizon);

bool pass_may_spend_removal(Pass *pass, const State *state, Time horizon);

/* Copies a state into one of the drafts, which the next three can change. They leave its contents alone. */
State *pass_draft(Pass *pass, unsigned draft, const State *state);
void pass_take(Pass *pass, State *state, const Move *move);
/* Each is false if no such crashed operation was called before `horizon` and is left, or a beam would not
 * keep the state. A removal is counted under `item`, which may be 0. */
bool pass_spend_addition(Pass *pass, State *state, Word item, Time horizon);
bool pass_spend_removal(Pass *pass, State *state, Word item, Time horizon);

/* Whether to leave out a move that takes an item away at `horizon`, because a later result would then lack
 * it. */
bool pass_keeps_item(Pass *pass, Word item, Time horizon, bool by_crashed_removal);

void pass_offer(Pass *pass, const State *state);

/* Lists the steps of a trail that has no alternatives, and then the additions that are not done. It uses
 * draft 0. */
bool pass_follow_trail(Pass *pass, const State *state, Order *order);

#endif
