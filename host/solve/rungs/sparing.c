/* Sparing: a depth-first search that does without the crashed operations which the model thinks unlikely.
 *
 * Such an operation can mend a wrong guess for the moment, and so hide the mistake until it is too far back
 * to undo. This rung starts with none of them. Where it gets stuck, it tries again with each in turn of those
 * that were called before that, from the latest, and keeps any that gets it further. If none does, it tries
 * them in larger groups, and for longer.
 *
 * A crashed operation need not take effect, so an order without some is a real order. A failure proves
 * nothing. */
#include "solve/depth/search.h"

enum { FIRST_PATIENCE = 1 << 19 }; /* work without getting further */
enum { LAST_ROUND = 12 };

typedef enum { LEFT_OUT, ON_TRIAL, KEPT } Standing;

typedef struct {
    Words standings; /* by item of the whole agenda: a Standing */
    Agenda agenda;   /* without those that are left out */
    DepthSearch search;
    Time furthest;       /* that any attempt has reached */
    size_t untried;      /* no item before this has been on trial in this round */
    Word round;          /* since the search last got further: each doubles the groups and the patience */
    Time reached;        /* by this attempt... */
    uint64_t work_stuck; /* ...and its work since then */
} SparingRung;

static bool applies(const Problem *problem, const Options *options) {
    if (!problem->is_unlikely || !problem->kernels->steps || tuned(options, TUNE_NO_SPARING))
        return false;
    for (size_t i = 0; i < problem->entries.count; i++)
        if (problem->is_unlikely(problem, &problem->entries.items[i]))
            return true;
    return false;
}

static bool leave_all_out(SparingRung *rung, const Agenda *whole) {
    if (!words_fill(&rung->standings, whole->items.count, KEPT) ||
        !ARRAY_RESERVE(rung->agenda.items, whole->items.count))
        return false;
    for (size_t i = 0; i < whole->items.count; i++)
        if (whole->objects->is_unlikely(whole->objects, whole->items.items[i].entry))
            rung->standings.items[i] = LEFT_OUT;
    rung->agenda.objects = whole->objects;
    rung->agenda.object_count = 1;
    return true;
}

static void begin_attempt(SparingRung *rung, const Agenda *whole) {
    rung->agenda.items.count = 0;
    for (size_t i = 0; i < whole->items.count; i++)
        if (rung->standings.items[i] != LEFT_OUT)
            rung->agenda.items.items[rung->agenda.items.count++] = whole->items.items[i];
    rung->reached = 0;
    rung->work_stuck = 0;
    depth_search_reset(&rung->search);
}

/* Puts the next group on trial, and returns its size. */
static size_t choose_group(SparingRung *rung, const Agenda *whole) {
    size_t size = 0;
    while (rung->untried && size < (size_t)1 << rung->round) {
        Word *standing = &rung->standings.items[--rung->untried];
        if (*standing == LEFT_OUT && whole->items.items[rung->untried].call <= rung->furthest) {
            *standing = ON_TRIAL;
            size++;
        }
    }
    return size;
}

/* False once none is left out, which is the depth-first rung's search, or after the last round. */
static bool prepare_retry(SparingRung *rung, const Agenda *whole) {
    bool got_further = rung->reached > rung->furthest;
    size_t left_out = 0;
    for (Word *standing = rung->standings.items; standing < rung->standings.items + whole->items.count;
         standing++) {
        if (*standing == ON_TRIAL)
            *standing = got_further ? KEPT : LEFT_OUT;
        left_out += *standing == LEFT_OUT;
    }
    if (got_further) {
        rung->furthest = rung->reached;
        rung->untried = whole->items.count;
        rung->round = 0;
    }
    if (!choose_group(rung, whole)) {
        rung->round++;
        rung->untried = whole->items.count;
    }
    return left_out && rung->round <= LAST_ROUND;
}

/* Goes on with the attempt for at most so much of the turn's work. */
static RungResult search_briefly(SparingRung *rung, SearchTurn *turn, uint64_t work) {
    SearchTurn brief = *turn;
    brief.agenda = &rung->agenda;
    brief.allowance = MIN(turn->allowance, turn->work + work);
    brief.next_check = 0;
    RungResult result = depth_search(&rung->search, &brief);
    rung->work_stuck = rung->search.reached > rung->reached ? 0 : rung->work_stuck + brief.work - turn->work;
    rung->reached = rung->search.reached;
    turn_spend(turn, brief.work - turn->work + 1);
    return result;
}

static RungResult search(void *state, SearchTurn *turn) {
    SparingRung *rung = state;
    if (!rung->agenda.objects) {
        if (turn->agenda->has_program_order || !leave_all_out(rung, turn->agenda))
            return result_without_proof(false);
        begin_attempt(rung, turn->agenda);
    }
    while (!turn->is_over) {
        uint64_t patience = (uint64_t)FIRST_PATIENCE << rung->round;
        RungResult result = search_briefly(rung, turn, patience / 2);
        if (result.outcome == RUNG_VALID || result.outcome == RUNG_EXHAUSTED)
            return result;
        if (result.outcome == RUNG_GOES_ON && rung->work_stuck < patience)
            continue;
        if (!prepare_retry(rung, turn->agenda))
            return result_without_proof(false);
        begin_attempt(rung, turn->agenda);
    }
    return result_without_proof(true);
}

static void release(void *state) {
    SparingRung *rung = state;
    ARRAY_FREE(rung->standings);
    agenda_free(&rung->agenda);
    depth_search_free(&rung->search);
}

const RungMethods sparing_rung = {
    .applies = applies, .state_size = sizeof(SparingRung), .release = release, .search = search};
