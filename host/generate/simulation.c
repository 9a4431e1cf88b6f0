/* Clients take turns at random. A turn is an invocation, one step on the object, or a completion, so every
 * operation takes effect within its interval, and the history is correct unless the object lies. */
#include "generate/simulation.h"

#include <string.h>

typedef enum { IDLE, WORKING, FINISHED } Phase;

typedef struct {
    Phase phase;
    Value process;
    Operation *operation;
    Call call;
} Client;

typedef struct {
    const Behaviour *behaviour;
    double crash_rate;
    World world;
    Value keywords[MOST_VERBS];
    Operation *next_operation;
    uint32_t next_process;
    Time now;
    bool out_of_memory;
} Simulation;

static void invoke(Simulation *simulation, Client *client, uint32_t number) {
    World *world = &simulation->world;
    Call *call = &client->call;
    *call = (Call){.client = number, .key = VALUE_ABSENT, .producer = VALUE_ABSENT};
    call->crashes = chance(world, simulation->crash_rate);
    simulation->behaviour->choose(world, call);
    call->output = call->input;
    client->operation = simulation->next_operation++;
    *client->operation = (Operation){.call = simulation->now++,
                                     .process = client->process,
                                     .f = simulation->keywords[call->function],
                                     .input = call->input,
                                     .key = call->key,
                                     .producer = call->producer};
    client->phase = call->crashes && below(world, 2) ? FINISHED : WORKING; /* half never reach the object */
}

/* As in Jepsen, a read that crashes has merely failed, and any other crash retires its process. */
static void complete(Simulation *simulation, Client *client) {
    const Call *call = &client->call;
    Operation *operation = client->operation;
    operation->completion = simulation->now++;
    if (call->crashes && !simulation->behaviour->verbs[call->function].reads_only) {
        operation->outcome = OUTCOME_INFO;
        client->process = value_natural(simulation->next_process++);
    } else if (call->crashes || call->fails) {
        operation->outcome = OUTCOME_FAIL;
    } else {
        operation->output = call->output;
    }
    simulation->out_of_memory |= call->input == VALUE_ABSENT || call->output == VALUE_ABSENT;
    client->phase = IDLE;
}

/* The lie falls due in the middle half, which leaves the object time to find an occasion for it. */
static void run(Simulation *simulation, Client *clients, uint32_t client_count, uint32_t count,
                bool has_bug) {
    World *world = &simulation->world;
    uint32_t lie_at = count / 4 + below(world, count / 2);
    for (uint32_t invoked = 0; simulation->now < 2 * count;) {
        uint32_t number = below(world, client_count);
        Client *client = &clients[number];
        if (client->phase == WORKING) {
            client->phase = simulation->behaviour->step(world, &client->call) ? FINISHED : WORKING;
            client->call.steps++;
        } else if (client->phase == FINISHED) {
            complete(simulation, client);
        } else if (invoked < count) {
            world->owes_lie |= invoked++ == lie_at && has_bug;
            invoke(simulation, client, number);
        }
    }
}

bool simulate(const Behaviour *behaviour, const linsweep_workload *workload, uint64_t ordinal,
              const char *name, Batch *batch) {
    uint32_t count = (uint32_t)workload->operations, client_count = (uint32_t)MIN(workload->clients, count);
    Simulation simulation = {.behaviour = behaviour,
                             .crash_rate = workload->crash_rate,
                             .world = {.values = batch->values, .random = workload->seed}};
    World *world = &simulation.world;
    world->random = draw(world) + ordinal;
    world->random = draw(world);
    for (size_t i = 0; i < MOST_VERBS && behaviour->verbs[i].name; i++) {
        const char *verb = behaviour->verbs[i].name;
        simulation.keywords[i] = value_of_text(batch->values, KIND_KEYWORD, verb, strlen(verb));
        simulation.out_of_memory |= simulation.keywords[i] == VALUE_ABSENT;
    }
    Client *clients = calloc(client_count, sizeof *clients);
    bool has_memory = clients && ARRAY_RESERVE(batch->operations, batch->operations.count + count);
    if (has_memory) {
        for (; simulation.next_process < client_count; simulation.next_process++)
            clients[simulation.next_process].process = value_natural(simulation.next_process);
        simulation.next_operation = batch->operations.items + batch->operations.count;
        batch->operations.count += count;
        run(&simulation, clients, client_count, count, chance(world, workload->bug_rate));
    }
    free(clients);
    return has_memory && !simulation.out_of_memory &&
           ARRAY_PUSH(batch->histories,
                      (History){.name = name, .operation_count = count, .duration = 2 * count});
}
