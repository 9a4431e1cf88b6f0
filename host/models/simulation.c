/* Clients take turns at random. A turn is an invocation, one step on the object, or a completion. So every
 * operation takes effect within its interval, and the history is correct unless a bug is injected. */
#include "models/simulation.h"

#include "models/bugs.h"

#include <assert.h>
#include <string.h>

typedef struct {
    enum { CLIENT_IDLE, CLIENT_WORKING, CLIENT_FINISHED } phase;
    Value process;
    Operation *operation;
    SimulatedCall call;
} Client;

typedef struct {
    Simulation simulation; /* first, so that a pointer to it is one to the whole */
    const Model *model;
    double crash_rate;
    Value keywords[MOST_FUNCTIONS];
    Client *clients;
    uint32_t client_count, next_process;
    char *progress; /* of every client's call */
    Operation *first_operation, *next_operation;
    Client *planter; /* runs the script of a planted bug */
    Time now;
    bool no_memory;
} Scheduler;

static bool random_chance(Simulation *simulation, double probability) {
    return (double)(random_bits(simulation) >> 11) * 0x1p-53 < probability;
}

static void record_call(Scheduler *scheduler, Client *client) {
    const SimulatedCall *call = &client->call;
    assert(call->function < MOST_FUNCTIONS && scheduler->keywords[call->function] != VALUE_NIL);
    client->operation = scheduler->next_operation++;
    *client->operation = (Operation){.call = scheduler->now++,
                                     .process = client->process,
                                     .f = scheduler->keywords[call->function],
                                     .input = call->input,
                                     .key = call->key,
                                     .producer = call->producer};
}

static void invoke(Scheduler *scheduler, uint32_t number) {
    const Simulator *simulator = scheduler->model->simulator;
    Simulation *simulation = &scheduler->simulation;
    Client *client = &scheduler->clients[number];
    SimulatedCall *call = &client->call;
    *call = (SimulatedCall){.client = number,
                            .key = VALUE_ABSENT,
                            .producer = VALUE_ABSENT,
                            .crashes = random_chance(simulation, scheduler->crash_rate),
                            .progress = scheduler->progress + number * simulator->progress_size};
    if (simulator->progress_size)
        memset(call->progress, 0, simulator->progress_size);
    simulator->choose(simulation, call);
    call->output = call->input;
    record_call(scheduler, client);
    bool never_arrives = call->crashes && random_below(simulation, 2);
    client->phase = never_arrives ? CLIENT_FINISHED : CLIENT_WORKING;
}

/* As in Jepsen, a read that crashes has merely failed, and any other crash retires its process. */
static void complete(Scheduler *scheduler, Client *client) {
    const SimulatedCall *call = &client->call;
    Operation *operation = client->operation;
    operation->completion = scheduler->now++;
    if (call->crashes && !scheduler->model->functions[call->function].reads_only) {
        operation->outcome = OUTCOME_INFO;
        client->process = value_natural(scheduler->next_process++);
    } else if (call->crashes || call->fails) {
        operation->outcome = OUTCOME_FAIL;
    } else {
        operation->output = call->output;
    }
    scheduler->no_memory |= call->input == VALUE_ABSENT || call->output == VALUE_ABSENT;
    client->phase = CLIENT_IDLE;
}

void record_planted(Simulation *simulation, SimulatedCall call) {
    Scheduler *scheduler = (Scheduler *)simulation;
    scheduler->planter->call = call;
    record_call(scheduler, scheduler->planter);
    complete(scheduler, scheduler->planter);
}

CallCounts count_calls(const Simulation *simulation, uint32_t function) {
    const Scheduler *scheduler = (const Scheduler *)simulation;
    CallCounts counts = {0};
    for (const Operation *operation = scheduler->first_operation; operation < scheduler->next_operation;
         operation++)
        if (operation->f == scheduler->keywords[function]) {
            bool is_open = operation->completion == 0;
            counts.certain += !is_open && operation->outcome == OUTCOME_OK;
            counts.possible += is_open || operation->outcome != OUTCOME_FAIL;
        }
    return counts;
}

/* How many operations are called before the bug. It falls due in the middle half, which leaves the simulator
 * time to find an occasion for a wrong result. A planted one comes as much earlier as its script needs. */
static uint32_t choose_place_of_bug(Scheduler *scheduler, uint32_t count, bool is_planted) {
    uint32_t place = count / 4 + random_below(&scheduler->simulation, count / 2);
    if (!is_planted)
        return place;
    uint64_t latest = (count - LONGEST_SCRIPT) / (scheduler->model->simulator->has_long_scripts ? 2 : 1);
    return (uint32_t)(place * latest / count);
}

static void run(Scheduler *scheduler, uint32_t count, bool has_bug, const Bug *planted) {
    Simulation *simulation = &scheduler->simulation;
    uint32_t bug_at = choose_place_of_bug(scheduler, count, planted != NULL);
    while (scheduler->now < 2 * count) {
        uint32_t invoked = (uint32_t)(scheduler->next_operation - scheduler->first_operation);
        uint32_t number = random_below(simulation, scheduler->client_count);
        Client *client = &scheduler->clients[number];
        if (client->phase == CLIENT_WORKING) {
            if (scheduler->model->simulator->step(simulation, &client->call))
                client->phase = CLIENT_FINISHED;
            client->call.steps++;
        } else if (client->phase == CLIENT_FINISHED) {
            complete(scheduler, client);
        } else if (planted && invoked == bug_at) {
            scheduler->planter = client;
            plant_bug(scheduler->model->simulator, planted, simulation);
        } else if (invoked < count) {
            simulation->bug_is_due |= invoked == bug_at && has_bug;
            invoke(scheduler, number);
        }
    }
}

static bool prepare(Scheduler *scheduler) {
    const Model *model = scheduler->model;
    for (size_t i = 0; model->functions[i].name; i++) {
        const char *name = model->functions[i].name;
        scheduler->keywords[i] =
            value_of_text(scheduler->simulation.values, KIND_KEYWORD, name, strlen(name));
        if (scheduler->keywords[i] == VALUE_ABSENT)
            return false;
    }
    scheduler->simulation.object = calloc(1, model->simulator->object_size + 1);
    scheduler->progress = calloc(scheduler->client_count, model->simulator->progress_size + 1);
    scheduler->clients = calloc(scheduler->client_count, sizeof *scheduler->clients);
    if (!scheduler->simulation.object || !scheduler->progress || !scheduler->clients)
        return false;
    for (; scheduler->next_process < scheduler->client_count; scheduler->next_process++)
        scheduler->clients[scheduler->next_process].process = value_natural(scheduler->next_process);
    return true;
}

/* Starts a history's random numbers. The first says whether it has a bug. */
static bool start_history(const linsweep_workload *workload, uint64_t ordinal, Simulation *simulation) {
    simulation->random = workload->seed;
    simulation->random = random_bits(simulation) + ordinal;
    simulation->random = random_bits(simulation);
    return random_chance(simulation, workload->bug_rate);
}

const Bug *bug_planted_in(const linsweep_workload *workload, const BugList *bugs, uint64_t ordinal) {
    Simulation simulation = {0};
    if (!bugs->count || !start_history(workload, ordinal, &simulation))
        return NULL;
    simulation.random = ~simulation.random; /* so that its kind says nothing of its place */
    return bugs->items[random_below(&simulation, (uint32_t)bugs->count)];
}

bool simulate(const Model *model, const linsweep_workload *workload, const BugList *bugs, uint64_t ordinal,
              const char *name, Batch *batch) {
    uint32_t count = (uint32_t)workload->operations;
    Scheduler scheduler = {.model = model,
                           .crash_rate = workload->crash_rate,
                           .simulation = {.values = batch->values},
                           .client_count = (uint32_t)MIN(workload->clients, count)};
    Simulation *simulation = &scheduler.simulation;
    bool has_bug = start_history(workload, ordinal, simulation);
    bool ok = prepare(&scheduler) && ARRAY_RESERVE(batch->operations, batch->operations.count + count);
    if (ok) {
        scheduler.first_operation = scheduler.next_operation =
            batch->operations.items + batch->operations.count;
        batch->operations.count += count;
        run(&scheduler, count, has_bug, bug_planted_in(workload, bugs, ordinal));
        assert(scheduler.next_operation == batch->operations.items + batch->operations.count);
    }
    free(simulation->object);
    free(scheduler.progress);
    free(scheduler.clients);
    return ok && !scheduler.no_memory &&
           ARRAY_PUSH(batch->histories,
                      (History){.name = name, .operation_count = count, .duration = 2 * count});
}
