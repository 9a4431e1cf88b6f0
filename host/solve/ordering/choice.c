#include "solve/ordering/choice.h"

static Chosen option_at(const Ordering *ordering, const Choice *choice, Word index) {
    return (Chosen){ordering->options.items[choice->first + index], choice->literal + 2 * index};
}

/* The index of an option that holds, or else of the cheapest that is not ruled out; or NONE. */
static Word best_option(Ordering *ordering, const Choice *choice, const Chooser *chooser, Word subject) {
    Word best = NONE;
    uint64_t least = UINT64_MAX;
    ordering->order.work += choice->count;
    for (Word i = 0; i < choice->count; i++) {
        Chosen one = option_at(ordering, choice, i);
        int value = literal_value(&ordering->clauses, one.literal);
        if (value > 0)
            return i;
        uint64_t cost = value ? UINT64_MAX : chooser->cost(ordering->state, ordering, subject, one.option);
        if (cost < least) {
            least = cost;
            best = i;
        }
    }
    return best;
}

static void list_options(Ordering *ordering, Choice *choice, const Chooser *chooser, Word subject) {
    Clauses *clauses = &ordering->clauses;
    choice->first = (Word)ordering->options.count;
    clauses->no_memory |= !chooser->list(ordering->state, ordering, subject);
    choice->count = (Word)ordering->options.count - choice->first;
    choice->literal = clauses_add_variables(clauses, choice->count);
    if (clauses->no_memory)
        return;
    Word best = best_option(ordering, choice, chooser, subject);
    for (Word i = 0; i < choice->count; i++)
        ordering_allow(ordering, option_at(ordering, choice, (best + i) % choice->count).literal);
    clauses->work += 4 * (uint64_t)choice->count;
    ordering_require(ordering);
}

bool choice_find(Ordering *ordering, Choice *choice, const Chooser *chooser, Word subject, Chosen *chosen) {
    if (!choice_is_listed(choice)) {
        list_options(ordering, choice, chooser, subject);
        return false;
    }
    Word best = best_option(ordering, choice, chooser, subject);
    assert(best != NONE);
    *chosen = option_at(ordering, choice, best);
    if (literal_value(&ordering->clauses, chosen->literal))
        return true;
    clauses_decide(&ordering->clauses, chosen->literal);
    return false;
}

Literal choice_literal(Ordering *ordering, const Choice *choice, Word option) {
    ordering->order.work += choice->count / 4;
    for (Word i = 0; i < choice->count; i++)
        if (option_at(ordering, choice, i).option == option)
            return option_at(ordering, choice, i).literal;
    return LITERAL_FALSE;
}
