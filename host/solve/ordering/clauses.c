/* The usual parts of a conflict-driven solver (Marques-Silva, Lynce and Malik, in the Handbook of
 * Satisfiability): two watched literals, learning at the first unique implication point, and forgetting by
 * the number of levels in a clause. */
#include "solve/ordering/clauses.h"

#include <assert.h>
#include <string.h>

/* The first two literals are the watched ones, and a reason's first is the one that it implied. */
typedef struct {
    Word count;
    Time premise;
    Word glue;    /* how many levels it spanned when it was learned, or 0 if it is never forgotten */
    Word next[2]; /* for each watched literal: the next clause that watches it */
    Literal literals[];
} Clause;

enum { MOST_GLUE = 63, GLUE_ALWAYS_KEPT = 2 };

static Clause *clause_at(const Clauses *clauses, Word place) {
    return (Clause *)(clauses->store.items + place);
}

static Variable *variable(const Clauses *clauses, Literal literal) {
    return &clauses->variables.items[variable_of(literal)];
}

static Word *watchers(const Clauses *clauses, Literal literal) {
    return &variable(clauses, literal)->watchers[literal & 1];
}

static bool is_going(const Clauses *clauses) { return !clauses->no_memory && !clauses->is_contradictory; }

/* The arrays that have at most an item for each variable grow here, so that nothing else can fail. */
Literal clauses_add_variables(Clauses *clauses, Word count) {
    size_t first = clauses->variables.count, end = first + count;
    clauses->no_memory |= end > NONE / 2 || !ARRAY_RESERVE(clauses->variables, end) ||
                          !ARRAY_RESERVE(clauses->trail, end) || !ARRAY_RESERVE(clauses->levels, end) ||
                          !ARRAY_RESERVE(clauses->learning, end) || !ARRAY_RESERVE(clauses->marked, end);
    if (clauses->no_memory)
        return LITERAL_TRUE;
    while (clauses->variables.count < end)
        clauses->variables.items[clauses->variables.count++] = (Variable){.watchers = {NONE, NONE}};
    return (Literal)(2 * first);
}

void clauses_open(Clauses *clauses) {
    *clauses = (Clauses){0};
    clauses_add_variables(clauses, 1);
    if (!clauses->no_memory)
        variable(clauses, LITERAL_TRUE)->value = 1;
}

void clauses_close(Clauses *clauses) {
    ARRAY_FREE(clauses->variables);
    ARRAY_FREE(clauses->store);
    ARRAY_FREE(clauses->trail);
    ARRAY_FREE(clauses->levels);
    ARRAY_FREE(clauses->learning);
    ARRAY_FREE(clauses->marked);
}

uint64_t clauses_bytes(const Clauses *clauses) {
    return clauses->variables.capacity * (sizeof(Variable) + 4 * sizeof(Word)) +
           clauses->store.capacity * sizeof(Word);
}

/* ---- The trail ---- */

/* The premise of a clause together with the facts that make its literals false, from the first onwards. */
static Time premise_at_level_0(const Clauses *clauses, const Clause *clause, Word first) {
    Time premise = clause->premise;
    for (Word i = first; i < clause->count; i++)
        premise = MAX(premise, variable(clauses, clause->literals[i])->premise);
    return premise;
}

static void assign(Clauses *clauses, Literal literal, Word reason) {
    Variable *own = variable(clauses, literal);
    assert(!own->value);
    own->value = literal & 1 ? -1 : 1;
    own->level = (Word)clauses->levels.count;
    own->reason = reason;
    if (own->level == 0)
        own->premise = premise_at_level_0(clauses, clause_at(clauses, reason), 1);
    clauses->trail.items[clauses->trail.count++] = literal;
}

void clauses_decide(Clauses *clauses, Literal literal) {
    clauses->levels.items[clauses->levels.count++] = (Word)clauses->trail.count;
    assign(clauses, literal, NONE);
}

static void backjump(Clauses *clauses, Word level) {
    if (level >= clauses->levels.count)
        return;
    Word end = clauses->levels.items[level];
    while (clauses->trail.count > end)
        variable(clauses, clauses->trail.items[--clauses->trail.count])->value = 0;
    clauses->levels.count = level;
    clauses->propagated = MIN(clauses->propagated, end);
    clauses->kept = MIN(clauses->kept, end);
}

/* ---- Storing clauses ---- */

static void watch(Clauses *clauses, Word place) {
    Clause *clause = clause_at(clauses, place);
    for (Word i = 0; i < 2 && clause->count > 1; i++) {
        clause->next[i] = *watchers(clauses, clause->literals[i]);
        *watchers(clauses, clause->literals[i]) = place;
    }
}

/* Returns the clause's place, or NONE without memory. */
static Word store(Clauses *clauses, const Literal *literals, Word count, Time premise, Word glue) {
    size_t place = clauses->store.count, end = place + WORDS_IN(Clause) + count;
    clauses->no_memory |= end >= NONE || !ARRAY_RESIZE(clauses->store, end);
    if (clauses->no_memory)
        return NONE;
    Clause *clause = clause_at(clauses, (Word)place);
    *clause = (Clause){.count = count, .premise = premise, .glue = glue};
    for (Word i = 0; i < count; i++)
        clause->literals[i] = literals[i];
    watch(clauses, (Word)place);
    clauses->learned_count += glue > GLUE_ALWAYS_KEPT;
    return (Word)place;
}

/* Brings to a place the literal from there on that is best watched: the first unassigned one, or else the one
 * of the highest level. Returns its level, or NONE if it is unassigned. */
static Word bring_forward(const Clauses *clauses, Literal *literals, Word count, Word place) {
    Word best = place, highest = 0;
    for (Word i = place; i < count; i++) {
        const Variable *own = variable(clauses, literals[i]);
        Word level = own->value ? own->level : NONE;
        if (level > highest) {
            highest = level;
            best = i;
        }
    }
    if (best < count) {
        Literal literal = literals[best];
        literals[best] = literals[place];
        literals[place] = literal;
    }
    return highest;
}

/* ---- Learning ---- */

static void mark(Clauses *clauses, Literal literal) {
    variable(clauses, literal)->is_marked = true;
    clauses->marked.items[clauses->marked.count++] = literal;
}

/* Replaces literals of the current level by their reasons until one is left, which goes first. Returns the
 * premise. */
static Time resolve(Clauses *clauses, Word conflict) {
    Words *learning = &clauses->learning;
    size_t place = clauses->trail.count;
    Time premise = 0;
    learning->count = 1;
    for (Word pending = 0, first = 0, reason = conflict; first == 0 || pending > 0; first = 1) {
        const Clause *clause = clause_at(clauses, reason);
        premise = MAX(premise, premise_at_level_0(clauses, clause, first));
        clauses->work += 2 * (uint64_t)clause->count;
        for (Word i = first; i < clause->count; i++) {
            Variable *own = variable(clauses, clause->literals[i]);
            if (own->is_marked || own->level == 0)
                continue;
            mark(clauses, clause->literals[i]);
            if (own->level == clauses->levels.count)
                pending++;
            else
                learning->items[learning->count++] = clause->literals[i];
        }
        while (!variable(clauses, clauses->trail.items[--place])->is_marked) {
        }
        learning->items[0] = negated(clauses->trail.items[place]);
        reason = variable(clauses, learning->items[0])->reason;
        pending--;
    }
    return premise;
}

/* Whether a literal of the clause being learned is false because of the others alone. */
static bool is_redundant(const Clauses *clauses, Literal literal, Time *premise) {
    Word reason = variable(clauses, literal)->reason;
    if (reason == NONE)
        return false;
    const Clause *clause = clause_at(clauses, reason);
    for (Word i = 1; i < clause->count; i++) {
        const Variable *cause = variable(clauses, clause->literals[i]);
        if (!cause->is_marked && cause->level > 0)
            return false;
    }
    *premise = MAX(*premise, premise_at_level_0(clauses, clause, 1));
    return true;
}

/* Levels that are 64 apart count as one, which is near enough. */
static Word glue_of(const Clauses *clauses, const Literal *literals, size_t count) {
    uint64_t levels = 0;
    for (size_t i = 0; i < count; i++)
        levels |= 1ULL << variable(clauses, literals[i])->level % 64;
    return MIN((Word)__builtin_popcountll(levels), (Word)MOST_GLUE);
}

/* The clause is all false, and has a literal of the current level. */
static void learn(Clauses *clauses, Word conflict) {
    if (clauses->levels.count == 0) {
        clauses->is_contradictory = true;
        clauses->premise = premise_at_level_0(clauses, clause_at(clauses, conflict), 0);
        return;
    }
    Time premise = resolve(clauses, conflict);
    Literal *literals = clauses->learning.items;
    Word count = 1;
    for (size_t i = 1; i < clauses->learning.count; i++)
        if (!is_redundant(clauses, literals[i], &premise))
            literals[count++] = literals[i];
    while (clauses->marked.count)
        variable(clauses, clauses->marked.items[--clauses->marked.count])->is_marked = false;
    Word glue = glue_of(clauses, literals, count);
    backjump(clauses, bring_forward(clauses, literals, count, 1));
    Word place = store(clauses, literals, count, premise, glue);
    if (place != NONE)
        assign(clauses, literals[0], place);
}

/* ---- Propagation ---- */

static void swap_watches(Clause *clause) {
    Word literal = clause->literals[0], next = clause->next[0];
    clause->literals[0] = clause->literals[1];
    clause->next[0] = clause->next[1];
    clause->literals[1] = literal;
    clause->next[1] = next;
}

/* Visits the clauses that watch a literal which has become false. Returns one that is all false, or NONE. */
static Word visit_watchers(Clauses *clauses, Literal literal) {
    for (Word *link = watchers(clauses, literal), place; (place = *link) != NONE;) {
        Clause *clause = clause_at(clauses, place);
        if (clause->literals[0] == literal)
            swap_watches(clause);
        int other = literal_value(clauses, clause->literals[0]);
        Word spare = other > 0 ? clause->count : 2;
        while (spare < clause->count && literal_value(clauses, clause->literals[spare]) < 0)
            spare++;
        clauses->work += other > 0 ? 2 : 2 + spare / 2;
        if (spare < clause->count) {
            clause->literals[1] = clause->literals[spare];
            clause->literals[spare] = literal;
            *link = clause->next[1];
            clause->next[1] = *watchers(clauses, clause->literals[1]);
            *watchers(clauses, clause->literals[1]) = place;
            continue;
        }
        if (other < 0)
            return place;
        if (other == 0)
            assign(clauses, clause->literals[0], place);
        link = &clause->next[1];
    }
    return NONE;
}

void clauses_propagate(Clauses *clauses) {
    while (clauses->propagated < clauses->trail.count && is_going(clauses)) {
        Word conflict = visit_watchers(clauses, negated(clauses->trail.items[clauses->propagated++]));
        if (conflict != NONE)
            learn(clauses, conflict);
    }
}

/* ---- The caller's clauses ---- */

static bool has_only_marked(const Clauses *clauses, const Clause *clause) {
    for (Word i = 0; i < clause->count; i++)
        if (!variable(clauses, clause->literals[i])->is_marked ||
            literal_value(clauses, clause->literals[i]) > 0)
            return false;
    return true;
}

/* Whether a clause over these variables or fewer watches the first literal. This only saves memory, so it
 * need not be exact. */
static bool seems_known(Clauses *clauses, const Literal *literals, Word count) {
    for (Word i = 0; i < count; i++)
        variable(clauses, literals[i])->is_marked = true;
    Word place = *watchers(clauses, literals[0]);
    while (place != NONE && !has_only_marked(clauses, clause_at(clauses, place))) {
        const Clause *clause = clause_at(clauses, place);
        place = clause->next[clause->literals[1] == literals[0]];
        clauses->work += 2;
    }
    for (Word i = 0; i < count; i++)
        variable(clauses, literals[i])->is_marked = false;
    return place != NONE;
}

static void add(Clauses *clauses, Literal *literals, Word count, Time premise, Word glue) {
    if (!is_going(clauses))
        return;
    Word highest = bring_forward(clauses, literals, count, 0),
         second = bring_forward(clauses, literals, count, 1);
    clauses->work += count;
    if (second == NONE) {
        if (!seems_known(clauses, literals, count))
            store(clauses, literals, count, premise, glue);
        clauses_decide(clauses, literals[0]);
        return;
    }
    backjump(clauses, second);
    Word place = store(clauses, literals, count, premise, glue);
    if (place == NONE)
        return;
    if (highest == second) {
        learn(clauses, place);
    } else {
        assign(clauses, literals[0], place);
    }
}

void clauses_require(Clauses *clauses, Literal *literals, Word count, Time premise) {
    add(clauses, literals, count, premise, 0);
}

void clauses_refute(Clauses *clauses, Literal *literals, Word count, Time premise) {
    add(clauses, literals, count, premise, MAX(glue_of(clauses, literals, count), 1U));
}

/* ---- Forgetting ---- */

static Word words_of(const Clause *clause) { return WORDS_IN(Clause) + clause->count; }

/* Half of the learned clauses have at least the glue that this returns. `*surplus` of those with just that
 * glue belong to the half. */
static Word median_glue(const Clauses *clauses, uint64_t *surplus) {
    uint64_t counts[MOST_GLUE + 1] = {0};
    for (Word place = 0; place < clauses->store.count; place += words_of(clause_at(clauses, place)))
        counts[clause_at(clauses, place)->glue]++;
    Word glue = MOST_GLUE;
    for (*surplus = clauses->learned_count / 2; *surplus > counts[glue]; glue--)
        *surplus -= counts[glue];
    return glue;
}

/* At level 0 no reason is needed again, so clauses can move. Of those with equal glue, the older go. */
void clauses_forget(Clauses *clauses) {
    backjump(clauses, 0);
    uint64_t surplus;
    Word median = median_glue(clauses, &surplus), end = 0;
    for (size_t i = 0; i < clauses->variables.count; i++)
        clauses->variables.items[i].watchers[0] = clauses->variables.items[i].watchers[1] = NONE;
    for (Word place = 0, words; place < clauses->store.count; place += words) {
        const Clause *clause = clause_at(clauses, place);
        words = words_of(clause);
        if (clause->glue > median || (clause->glue == median && surplus)) {
            surplus -= clause->glue == median;
            clauses->learned_count--;
            continue;
        }
        memmove(clause_at(clauses, end), clause, words * sizeof(Word));
        watch(clauses, end);
        end += words;
    }
    clauses->work += clauses->store.count + clauses->variables.count;
    clauses->store.count = end;
}
