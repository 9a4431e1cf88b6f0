/* Decides a queue or a stack by matching each result with an addition, in a form that leaves open the order
 * of the items inside. The sweep would hold a configuration for each such order. matching/pass.h has the
 * search, and a file beside it each kind of container, with its argument.
 *
 * Two series of passes share the work. Beams of growing width look for an order. Once one has failed, relaxed
 * passes that keep ever more states of each group look for a proof that there is none.
 *
 * Whatever explains the history up to a completion leads a pass that drops nothing to a state whose next
 * result is due later. So if such a pass dies, the history has gone wrong by the latest time at which a
 * state's next result was due, or the latest result
 * that it looked ahead to. */
#include "solve/rungs/matching/pass.h"
#include "solve/rungs/rung.h"

enum { FIRST_WIDTH = 8, FIRST_GROUP = 2, MOST_ROUNDS = 14, WORK_PER_SLICE = 1 << 16, WORK_PER_ACCESS = 32 };

typedef struct {
    Pass pass;
    bool is_beam, is_running, is_closed;
    bool needs_trail; /* a relaxed pass was exact, and is repeated for the order that it found */
    unsigned round;
    uint64_t work; /* of the passes before */
} Series;

typedef struct {
    Inventory inventory;
    bool has_begun;
    Series beams, relaxed;
} Matching;

static const Discipline *discipline_of(const Problem *problem) {
    static const Discipline *const disciplines[] = {[MONITOR_FIFO_QUEUE] = &fifo_queue_discipline,
                                                    [MONITOR_STACK] = &stack_discipline,
                                                    [MONITOR_PRIORITY_QUEUE] = &priority_queue_discipline,
                                                    [MONITOR_UNORDERED_QUEUE] = &unordered_queue_discipline};
    return disciplines[problem->monitor];
}

static bool applies(const Problem *problem, const Options *options) {
    return is_container(problem) && !tuned(options, TUNE_NO_MATCHING);
}

static PassPlan plan_of(const Series *series, const SearchTurn *turn) {
    unsigned round = series->round;
    bool is_tiny = tuned(turn->options, TUNE_TINY);
    if (!series->is_beam)
        return (PassPlan){
            .records_trail = series->needs_trail, .most_states = NONE, .most_in_group = 1U << 2 * round};
    return (PassPlan){.is_beam = true,
                      .records_trail = turn->wants_path,
                      .most_states = (is_tiny ? 1U : FIRST_WIDTH) << 2 * round,
                      .most_in_group = (is_tiny ? 1U : FIRST_GROUP) << round,
                      .slack = 1U << round};
}

static void end_pass(Series *series) {
    series->work += series->pass.work;
    series->is_running = false;
    pass_free(&series->pass);
}

static RungResult result_of_pass(Matching *matching, Pass *pass, const SearchTurn *turn) {
    Order order = {0};
    Path path = {0};
    bool ok = !turn->wants_path ||
              (pass_write_order(pass, &order) &&
               container_history_path(&matching->inventory.history, turn->agenda->objects, &order, &path));
    ARRAY_FREE(order);
    return ok ? result_of_order(path) : result_without_proof(false);
}

/* Gives a series a slice of the turn. */
static RungResult advance(Matching *matching, Series *series, SearchTurn *turn) {
    const Problem *problem = turn->agenda->objects;
    const ContainerHistory *history = &matching->inventory.history;
    Pass *pass = &series->pass;
    const Series *other = series->is_beam ? &matching->relaxed : &matching->beams;
    series->is_running = series->is_running || pass_begin(pass, &matching->inventory, discipline_of(problem),
                                                          turn->options, plan_of(series, turn));
    PassOutcome outcome =
        series->is_running ? pass_continue(pass, turn, pass->work + WORK_PER_SLICE,
                                           inventory_bytes(&matching->inventory) + pass_bytes(&other->pass))
                           : PASS_OUT_OF_MEMORY;
    if (outcome == PASS_PAUSED)
        return result_without_proof(true);
    if (outcome == PASS_DIED) {
        turn->stuck = container_history_time(history, problem, pass->reached);
        if (pass->is_exact || !series->is_beam)
            return result_of_no_order(
                container_history_time(history, problem, MAX(pass->reached, pass->looked_until)));
    }
    if (outcome == PASS_FINISHED && (pass->is_exact || series->is_beam)) {
        if (pass->plan.records_trail || !turn->wants_path)
            return result_of_pass(matching, pass, turn);
        series->needs_trail = true;
    }
    series->round += !series->needs_trail;
    series->is_closed = outcome == PASS_OUT_OF_MEMORY || series->round == MOST_ROUNDS;
    end_pass(series);
    return result_without_proof(!series->is_closed || !other->is_closed);
}

static Series *next_series(Matching *matching) {
    Series *beams = &matching->beams, *relaxed = &matching->relaxed;
    if (beams->is_closed || relaxed->is_closed)
        return beams->is_closed ? relaxed : beams;
    return beams->round && relaxed->work + relaxed->pass.work < beams->work + beams->pass.work ? relaxed
                                                                                               : beams;
}

static RungResult search(void *state, SearchTurn *turn) {
    Matching *matching = state;
    if (!matching->has_begun) {
        if (turn->agenda->has_program_order || !inventory_fill(&matching->inventory, turn->agenda->objects))
            return result_without_proof(false);
        matching->has_begun = matching->beams.is_beam = true;
        matching->beams.is_closed = tuned(turn->options, TUNE_NO_NARROW);
        turn_spend(turn, WORK_PER_ACCESS * matching->inventory.history.accesses.count);
    }
    RungResult result;
    do
        result = advance(matching, next_series(matching), turn);
    while (result.outcome == RUNG_GOES_ON && !turn->is_over);
    return result;
}

static void release(void *state) {
    Matching *matching = state;
    pass_free(&matching->beams.pass);
    pass_free(&matching->relaxed.pass);
    inventory_free(&matching->inventory);
}

const RungMethods matching_rung = {
    .applies = applies, .state_size = sizeof(Matching), .release = release, .search = search};
