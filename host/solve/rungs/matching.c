/* Decides a queue or a stack by matching each result with an addition, in a form that leaves open the order
 * of the items inside. The sweep would hold a configuration for each such order. matching/pass.h has the
 * search, and a file beside it each kind of container, with its argument.
 *
 * Series of passes share the work. Beams of growing width look for an order, and a stack has two kinds of
 * those. Once each kind has failed, relaxed passes that keep ever more states of each group look for a proof
 * that there is none.
 *
 * Whatever explains the history up to a completion leads a pass that drops nothing to a state whose next
 * result is due later. So if such a pass dies, the history has gone wrong by the latest time at which a
 * state's next result was due, or the latest result
 * that it looked ahead to. */
#include "solve/rungs/matching/pass.h"
#include "solve/rungs/rung.h"

enum { FIRST_WIDTH = 8, FIRST_GROUP = 2, MOST_ROUNDS = 14, WORK_PER_SLICE = 1 << 16, WORK_PER_ACCESS = 32 };
/* A beam that gets no further than a narrower one counts as this much more work, since the next will probably
 * fail there too. */
enum { STALLED_WEIGHT = 4 };

typedef struct {
    const Discipline *discipline; /* NULL if the series has ended, or does not apply */
    Pass pass;
    bool is_beam, is_running;
    bool needs_trail; /* a relaxed pass was exact, and is repeated for the order that it found */
    /* Under --tune tiny a relaxed pass goes first, and proves no history valid. So small problems test it and
     * the beams. */
    bool only_refutes;
    unsigned round;
    uint64_t work; /* of the passes before */
    Time reached;  /* by any of those */
} Series;

enum { OPEN_STACK_BEAMS, BEAMS, RELAXED, SERIES_COUNT };

typedef struct {
    Inventory inventory;
    bool has_begun;
    Series series[SERIES_COUNT];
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
    PassPlan plan = {.is_beam = series->is_beam,
                     .records_trail = series->is_beam ? turn->wants_path : series->needs_trail,
                     .most_states = NONE,
                     .most_in_group = series->discipline->unite ? NONE : 1U << 2 * round,
                     .looks_until = tuned(turn->options, TUNE_NO_LOOKAHEAD) ? 0 : TIME_NEVER};
    if (series->is_beam) {
        plan.most_states = (is_tiny ? 1U : FIRST_WIDTH) << 2 * round;
        plan.most_in_group = (is_tiny ? 1U : FIRST_GROUP) << round;
        plan.slack = 1U << round;
    }
    return plan;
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

static uint64_t bytes_beside(const Matching *matching, const Series *series) {
    uint64_t bytes = inventory_bytes(&matching->inventory);
    for (const Series *other = matching->series; other < matching->series + SERIES_COUNT; other++)
        bytes += other == series ? 0 : pass_bytes(&other->pass);
    return bytes;
}

static bool has_refuted(const Pass *pass, PassOutcome outcome) {
    return outcome == PASS_DIED && (pass->is_exact || !pass->plan.is_beam);
}

static Time wrong_by(const Pass *pass) { return MAX(pass->reached, pass->looked_until); }

/* A pass that looked beyond where it died proves only a late time. So it is repeated without that, for a
 * little more work than it took. */
static Time find_earlier_failure(Matching *matching, Series *series, const SearchTurn *turn) {
    Pass *pass = &series->pass;
    Time known = wrong_by(pass);
    PassPlan plan = pass->plan;
    plan.looks_until = pass->reached;
    if (known == pass->reached)
        return known;
    SearchTurn extra = *turn;
    extra.allowance = extra.work + 2 * pass->work + WORK_PER_SLICE;
    extra.is_over = false;
    pass_free(pass);
    if (!pass_begin(pass, &matching->inventory, series->discipline, turn->options, plan))
        return known;
    PassOutcome outcome = pass_continue(pass, &extra, UINT64_MAX, bytes_beside(matching, series));
    return has_refuted(pass, outcome) ? MIN(known, wrong_by(pass)) : known;
}

/* Draws what a pass proves, and otherwise makes way for the next of its series. */
static RungResult end_pass(Matching *matching, Series *series, PassOutcome outcome, SearchTurn *turn) {
    const Problem *problem = turn->agenda->objects;
    const ContainerHistory *history = &matching->inventory.history;
    Pass *pass = &series->pass;
    if (has_refuted(pass, outcome))
        return result_of_no_order(
            container_history_time(history, problem, find_earlier_failure(matching, series, turn)));
    if (outcome == PASS_DIED)
        turn->stuck = container_history_time(history, problem, pass->reached);
    if (outcome == PASS_FINISHED && !series->only_refutes && (pass->is_exact || series->is_beam)) {
        if (pass->plan.records_trail || !turn->wants_path)
            return result_of_pass(matching, pass, turn);
        series->needs_trail = true;
    }
    series->round += !series->needs_trail;
    if (outcome == PASS_OUT_OF_MEMORY || series->round == MOST_ROUNDS)
        series->discipline = NULL;
    series->work += pass->work * (series->is_beam && pass->reached <= series->reached ? STALLED_WEIGHT : 1);
    series->reached = MAX(series->reached, pass->reached);
    series->is_running = series->only_refutes = false;
    pass_free(pass);
    return result_without_proof(true);
}

static RungResult advance(Matching *matching, Series *series, SearchTurn *turn) {
    Pass *pass = &series->pass;
    if (!series->is_running &&
        !pass_begin(pass, &matching->inventory, series->discipline, turn->options, plan_of(series, turn)))
        return end_pass(matching, series, PASS_OUT_OF_MEMORY, turn);
    series->is_running = true;
    PassOutcome outcome =
        pass_continue(pass, turn, pass->work + WORK_PER_SLICE, bytes_beside(matching, series));
    return outcome == PASS_PAUSED ? result_without_proof(true) : end_pass(matching, series, outcome, turn);
}

/* The one that has done the least work, but a series begins only when the first pass of the one before has
 * ended. NULL if all have ended. */
static Series *next_series(Matching *matching) {
    if (matching->series[RELAXED].only_refutes)
        return &matching->series[RELAXED];
    Series *next = NULL;
    for (Series *series = matching->series; series < matching->series + SERIES_COUNT; series++) {
        if (!series->discipline)
            continue;
        if (!next || series->work + series->pass.work < next->work + next->pass.work)
            next = series;
        if (series->round == 0)
            break;
    }
    return next;
}

static bool begin(Matching *matching, SearchTurn *turn) {
    const Problem *problem = turn->agenda->objects;
    if (turn->agenda->has_program_order || !inventory_fill(&matching->inventory, problem))
        return false;
    if (problem->monitor == MONITOR_STACK)
        matching->series[OPEN_STACK_BEAMS] = (Series){.discipline = &open_stack_discipline, .is_beam = true};
    matching->series[BEAMS] = (Series){.discipline = discipline_of(problem), .is_beam = true};
    matching->series[RELAXED] =
        (Series){.discipline = discipline_of(problem), .only_refutes = tuned(turn->options, TUNE_TINY)};
    turn_spend(turn, WORK_PER_ACCESS * matching->inventory.history.accesses.count);
    return true;
}

static RungResult search(void *state, SearchTurn *turn) {
    Matching *matching = state;
    matching->has_begun = matching->has_begun || begin(matching, turn);
    for (Series *series; (series = next_series(matching));) {
        RungResult result = advance(matching, series, turn);
        if (result.outcome != RUNG_GOES_ON || turn->is_over)
            return result;
    }
    return result_without_proof(false);
}

static void release(void *state) {
    Matching *matching = state;
    for (size_t i = 0; i < SERIES_COUNT; i++)
        pass_free(&matching->series[i].pass);
    inventory_free(&matching->inventory);
}

const RungMethods matching_rung = {
    .applies = applies, .state_size = sizeof(Matching), .release = release, .search = search};
