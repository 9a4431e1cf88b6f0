/* A simulator that checks its own histories, with no files and no text.
 *
 * It simulates a register kept on a primary and a backup that lags behind. Reading from the primary is
 * linearizable, and reading from the backup is not.
 *
 *     simulator primary|backup [DEVICE]
 *
 * Exits with 0 if every history is valid, 1 if not, and 3 on an error. */
#include <linsweep.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { BATCHES = 4, HISTORIES_PER_BATCH = 500, STEPS = 200, CLIENTS = 4, VALUES = 5 };
enum { STEPS_PER_REPLICATION = 8, REPLIES_PER_LOSS = 30 };

typedef enum { IDLE, REQUEST_SENT, REPLY_SENT } Phase;

typedef struct {
    Phase phase;
    int64_t process, value;
    bool writes;
} Client;

typedef struct {
    uint64_t random;
    int64_t primary, backup;
    bool reads_backup;
} Simulation;

static int random_below(Simulation *sim, int bound) {
    sim->random = sim->random * 6364136223846793005U + 1442695040888963407U;
    return (int)(sim->random >> 33) % bound;
}

/* Moves one client on by a phase, and records what it sees. */
static linsweep_status advance(Simulation *sim, Client *client, linsweep_batch *batch) {
    if (client->phase == IDLE) {
        client->phase = REQUEST_SENT;
        client->writes = random_below(sim, 2);
        client->value = random_below(sim, VALUES);
        return client->writes
                   ? linsweep_invoke(batch, client->process, "write", linsweep_integer(batch, client->value))
                   : linsweep_invoke(batch, client->process, "read", LINSWEEP_NIL);
    }
    if (client->phase == REQUEST_SENT) {
        client->phase = REPLY_SENT;
        if (client->writes)
            sim->primary = client->value;
        else
            client->value = sim->reads_backup ? sim->backup : sim->primary;
        return LINSWEEP_OK;
    }
    client->phase = IDLE;
    if (random_below(sim, REPLIES_PER_LOSS) != 0)
        return linsweep_complete(batch, client->process, LINSWEEP_COMPLETED_OK,
                                 linsweep_integer(batch, client->value));
    /* The reply is lost, so the operation stays open for ever, and the client goes on as a new process. */
    client->process += CLIENTS;
    return linsweep_complete(batch, client->process - CLIENTS, LINSWEEP_COMPLETED_INFO, LINSWEEP_NIL);
}

static linsweep_status simulate(uint64_t seed, bool reads_backup, linsweep_batch *batch) {
    Simulation sim = {.random = seed, .reads_backup = reads_backup};
    Client clients[CLIENTS];
    for (int i = 0; i < CLIENTS; i++)
        clients[i] = (Client){.process = i};
    char name[32];
    snprintf(name, sizeof name, "seed %" PRIu64, seed);
    linsweep_status status = linsweep_next_history(batch, name);
    for (int step = 0; step < STEPS && status == LINSWEEP_OK; step++) {
        if (random_below(&sim, STEPS_PER_REPLICATION) == 0)
            sim.backup = sim.primary;
        status = advance(&sim, &clients[random_below(&sim, CLIENTS)], batch);
    }
    return status;
}

static bool on_result(void *context, const linsweep_result *result) {
    uint64_t *verdicts = context;
    if (result->verdict == LINSWEEP_INVALID && verdicts[LINSWEEP_INVALID] == 0)
        printf("%s goes wrong at event %" PRId64 "\n", result->history, result->invalid[0]->event);
    verdicts[result->verdict]++;
    return true;
}

static linsweep_status run(bool reads_backup, const char *device, uint64_t *verdicts, linsweep_error *error) {
    linsweep_options *options = linsweep_options_new();
    linsweep_batch *batch = linsweep_batch_new();
    linsweep_checker *checker = NULL;
    linsweep_listener listener = {.context = verdicts, .result = on_result};

    linsweep_status status = options && batch ? LINSWEEP_OK : LINSWEEP_NO_MEMORY;
    const char *const settings[][2] = {{"model", "register"}, {"initial", "0"}, {"device", device}};
    for (size_t i = 0; i < sizeof settings / sizeof *settings && status == LINSWEEP_OK; i++)
        status = linsweep_options_set(options, settings[i][0], settings[i][1], error);
    if (status == LINSWEEP_OK)
        status = linsweep_checker_new(options, &checker, error);

    for (int seed = 1; seed <= BATCHES * HISTORIES_PER_BATCH && status == LINSWEEP_OK; seed++) {
        status = simulate((uint64_t)seed, reads_backup, batch);
        if (status == LINSWEEP_OK && seed % HISTORIES_PER_BATCH == 0)
            status = linsweep_check_batch(checker, batch, &listener, error);
    }
    linsweep_checker_free(checker);
    linsweep_batch_free(batch);
    linsweep_options_free(options);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 2 || (strcmp(argv[1], "primary") != 0 && strcmp(argv[1], "backup") != 0)) {
        fputs("usage: simulator primary|backup [DEVICE]\n", stderr);
        return 3;
    }
    uint64_t verdicts[LINSWEEP_ERROR + 1] = {0};
    linsweep_error error = {"out of memory"}; /* the calls that record a history write no message */
    if (run(strcmp(argv[1], "backup") == 0, argc > 2 ? argv[2] : "auto", verdicts, &error) != LINSWEEP_OK) {
        fprintf(stderr, "simulator: %s\n", error.message);
        return 3;
    }
    printf("%" PRIu64 " valid, %" PRIu64 " invalid\n", verdicts[LINSWEEP_VALID], verdicts[LINSWEEP_INVALID]);
    return verdicts[LINSWEEP_VALID] != (uint64_t)BATCHES * HISTORIES_PER_BATCH;
}
