#include "automaton.h"

#include <stdlib.h>

/* The caller's numbers for states are large and sparse, to show that nothing takes them for indices. */
enum { NUMBER_STEP = 0xa000001 };
static linsweep_state number_of(int state) { return UINT32_MAX - (uint32_t)state * NUMBER_STEP; }
static int state_of(linsweep_state number) { return (int)((UINT32_MAX - number) / NUMBER_STEP); }

/* ---- Models ---- */

typedef enum {
    WRITE,
    READ,
    CAS,
    READ_OTHER,
    UNKNOWN_CAS,
    NO_EFFECT,
    MAYBE_WRITE,
    READ_SOME,
    ROTATE,
    PARTIAL,
    CHOICE,
    KINDS
} Kind;

static uint32_t successors_of(Kind kind, int state, int a, int b, int states, Random *random) {
    uint32_t same = 1U << state, any = 1U << random_below(random, states);
    switch (kind) {
    case WRITE:
        return 1U << b;
    case READ:
        return state == a ? same : 0;
    case CAS:
        return state == a ? 1U << b : 0;
    case READ_OTHER:
        return state != a ? same : 0;
    case UNKNOWN_CAS:
        return state == a ? 1U << b : same;
    case NO_EFFECT:
        return same;
    case MAYBE_WRITE:
        return same | 1U << b;
    case READ_SOME:
        return random_below(random, 2) ? same : 0;
    case ROTATE:
        return 1U << (state + 1) % states;
    case PARTIAL:
        return random_below(random, 2) ? any : 0;
    default:
        return random_below(random, 2) ? any | 1U << random_below(random, states) : 0;
    }
}

Automaton random_automaton(Shape shape, int states, Random *random) {
    static const int kinds[] = {[SHAPE_REGISTER] = READ_SOME, [SHAPE_ANY] = CHOICE, [SHAPE_CHOOSING] = KINDS};
    Automaton automaton = {.states = states, .actions = MOST_ACTIONS};
    for (int action = 0; action < automaton.actions; action++) {
        /* Half are reads and writes, so that a false operation is often noticed. */
        Kind kind = (Kind)random_below(random, action % 2 ? kinds[shape] : CAS);
        int a = random_below(random, states), b = random_below(random, states);
        for (int state = 0; state < states; state++)
            automaton.successors[action][state] = successors_of(kind, state, a, b, states, random);
    }
    return automaton;
}

static int action_of(const linsweep_operation *operation) {
    return (int)linsweep_value_integer(operation->values, operation->input);
}

/* It gives each successor twice, from the highest down. */
static bool step(void *context, linsweep_state number, const linsweep_operation *operation,
                 linsweep_successors *successors) {
    Automaton *automaton = context;
    int state = state_of(number), action = action_of(operation);
    automaton->asked[operation->crashed][action][state]++;
    for (int next = 2 * automaton->states - 1; next >= 0; next--)
        if (automaton->successors[action][state] >> next / 2 & 1)
            linsweep_add_successor(successors, number_of(next / 2));
    return true;
}

static bool only_reads(void *context, const linsweep_operation *operation) {
    const Automaton *automaton = context;
    for (int state = 0; state < automaton->states; state++)
        if (automaton->successors[action_of(operation)][state] & ~(1U << state))
            return false;
    return true;
}

static void describe_state(void *context, linsweep_state number, char *buffer, size_t size) {
    (void)context;
    snprintf(buffer, size, "%d", state_of(number));
}

linsweep_model model_of(Automaton *automaton, bool declares_reads) {
    return (linsweep_model){.name = "automaton",
                            .context = automaton,
                            .initial = number_of(0),
                            .step = step,
                            .only_reads = declares_reads ? only_reads : NULL,
                            .describe_state = describe_state};
}

/* ---- Runs ---- */

/* Gives the call an action that is possible now, and takes it. False if it finds none. */
static bool take_effect(const Automaton *automaton, Call *call, int *state, Random *random) {
    for (int tries = 0; tries < 4 * MOST_ACTIONS; tries++) {
        call->action = random_below(random, automaton->actions);
        uint32_t successors = automaton->successors[call->action][*state];
        while (successors && !(successors >> (*state = random_below(random, automaton->states)) & 1))
            continue;
        if (successors)
            return true;
    }
    return false;
}

typedef struct {
    Call *open; /* or NULL */
    bool took_effect;
    int process;
} Client;

/* A call that finds no step stays open, and so has crashed. */
Run random_run(const Automaton *automaton, int count, int clients, int timeouts, Random *random) {
    enum { LATE = 2 * MOST_CALLS };
    Run run = {0};
    Client all[MOST_CLIENTS] = {0};
    int state = 0, time = 0, open = 0, processes = 0;
    while (run.count < count || open) {
        Client *client = &all[random_below(random, clients)];
        Call *call = client->open;
        if (!call && run.count < count) {
            client->process = client->process ? client->process : ++processes;
            client->open = &run.calls[run.count++];
            *client->open =
                (Call){random_below(random, automaton->actions), client->process, time++, NEVER, true};
            open++;
        } else if (call && !client->took_effect && random_below(random, 200) >= timeouts &&
                   take_effect(automaton, call, &state, random)) {
            client->took_effect = true;
        } else if (call) {
            bool returns = client->took_effect && random_below(random, 200) >= timeouts;
            bool is_late = !returns && client->took_effect && random_below(random, 2);
            call->crashed = !returns && !is_late;
            call->end = returns ? time++ : is_late ? LATE + call->call : NEVER;
            *client = (Client){.process = returns ? client->process : 0};
            open--;
        }
    }
    /* The late ones return at the next free positions. */
    for (Call *call = run.calls; call < run.calls + run.count; call++)
        if (call->end >= LATE && call->end != NEVER)
            call->end = time++;
    return run;
}

void record_run(linsweep_batch *batch, const Run *run) {
    linsweep_next_history(batch, NULL);
    for (int time = 0; time < 2 * run->count; time++)
        for (const Call *call = run->calls; call < run->calls + run->count; call++)
            if (call->call == time)
                linsweep_invoke(batch, call->process, "act", LINSWEEP_NATURAL(call->action));
            else if (call->end == time)
                linsweep_complete(batch, call->process, LINSWEEP_COMPLETED_OK, LINSWEEP_NIL);
}

/* ---- The search ---- */

static bool must_precede(const Call *first, const Call *second, ConditionId condition) {
    return first->end < second->call && condition != UNDER_SERIALIZABLE &&
           (condition != UNDER_SEQUENTIAL || first->process == second->process);
}

/* For each set of calls, the states that some order of just those can leave. */
bool has_order(const Automaton *automaton, const Run *run, ConditionId condition, int until) {
    uint32_t states[1 << MOST_SEARCHED] = {1}, required = 0, before[MOST_SEARCHED] = {0};
    if (run->count > MOST_SEARCHED)
        abort();
    for (int i = 0; i < run->count; i++) {
        required |= (uint32_t)(!run->calls[i].crashed && run->calls[i].end <= until) << i;
        for (int j = 0; j < run->count; j++)
            before[i] |= (uint32_t)must_precede(&run->calls[j], &run->calls[i], condition) << j;
    }
    for (uint32_t done = 0; done < 1U << run->count; done++) {
        if (states[done] && !(required & ~done))
            return true;
        for (int i = 0; states[done] && i < run->count; i++)
            for (int state = 0; !(done >> i & 1) && !(before[i] & ~done) && state < automaton->states;
                 state++)
                if (states[done] >> state & 1)
                    states[done | 1U << i] |= automaton->successors[run->calls[i].action][state];
    }
    return false;
}
