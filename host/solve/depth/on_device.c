#include "solve/depth/on_device.h"

#include "solve/depth/search.h"
#include "solve/stepper.h"

/* The context of each step. */
typedef struct {
    Stepper stepper;
    SearchTurn turn;
    linsweep_status status;
    bool has_ended; /* by an error or the timeout: later steps were refused untried, so nothing is proved */
} Launches;

/* NULL once the launches have ended. */
static const Trial *launch(const HostStep *step) {
    Launches *launches = step->context;
    Stepper *stepper = &launches->stepper;
    turn_check_limits(&launches->turn);
    if (!launches->turn.is_over) {
        stepper->count = 0;
        stepper_add(stepper, step->object, step->action, step->choice, step->state, step->progress);
        launches->status = stepper_run(stepper);
        launches->turn.is_over = launches->status != LINSWEEP_OK;
    }
    launches->has_ended = launches->turn.is_over;
    return launches->has_ended ? NULL : stepper_trial(stepper, 0);
}

static StepResult take_by_launch(const HostStep *step) {
    const Stepper *stepper = &((const Launches *)step->context)->stepper;
    const Trial *trial = launch(step);
    if (!trial || trial->result == STEP_REFUSED)
        return STEP_REFUSED;
    if (!(step->action.traits & TRAIT_READ_ONLY)) {
        const Word *space = stepper->space.items;
        memcpy(step->state, space + trial->state, stepper_state_words(stepper, step->object) * sizeof(Word));
        memcpy(step->progress, space + trial->progress, stepper->progress_words * sizeof(Word));
    }
    return (StepResult)trial->result;
}

static Word choices_by_launch(const HostStep *step) {
    const Trial *trial = launch(step);
    return trial ? trial->choices : 0;
}

static bool is_needed(const LadderSearch *search, const Options *options) {
    const Problem *problem = &search->problem;
    return search->decision.verdict == LINSWEEP_UNKNOWN && search->decision.reason == REASON_LIMIT &&
           (problem->has_processes ? search->program != NULL : search->is_weak) && !problem->kernels->steps &&
           !problem->beyond_limit && problem->start.count <= MOST_STATE_WORDS &&
           depth_search_is_on(options) && !tuned(options, TUNE_ONLY_SWEEPS) && !forces_a_kernel(options);
}

static void record_result(LadderSearch *search, const Launches *launches, RungResult result) {
    Decision *decision = &search->decision;
    if (launches->has_ended || result.outcome == RUNG_GOES_ON || result.outcome == RUNG_EXHAUSTED) {
        decision->reason = launches->turn.is_over ? REASON_TIMEOUT : REASON_MEMORY;
        decision->time = launches->turn.stuck;
        ARRAY_FREE(result.path);
    } else if (result.outcome == RUNG_VALID) {
        *decision = (Decision){.verdict = LINSWEEP_VALID, .time = TIME_NEVER, .method = result.method};
        search->path = result.path;
    } else {
        *decision = (Decision){.verdict = LINSWEEP_INVALID, .time = result.wrong_by, .method = result.method};
    }
}

static linsweep_status search_agenda(DeviceSession *session, LadderSearch *search, const Agenda *agenda) {
    static const HostSteps steps = {.take = take_by_launch, .choices = choices_by_launch};
    uint64_t held = 0;
    Launches launches = {.turn = {.agenda = agenda,
                                  .options = session->options,
                                  .wants_path = search->wants_path,
                                  .stuck = search->decision.time,
                                  .allowance = UINT64_MAX,
                                  .budget = search->budget,
                                  .began = clock_seconds(),
                                  .memory = &session->resources->memory,
                                  .held = &held}};
    launches.status = stepper_open_on(&launches.stepper, session, agenda->objects, agenda->object_count, 1);
    if (launches.status == LINSWEEP_OK) {
        DepthSearch depth = {.descent = {.given_steps = &steps, .position = {.context = &launches}}};
        record_result(search, &launches, depth_search(&depth, &launches.turn));
        depth_search_free(&depth);
        turn_hold(&launches.turn, 0);
    }
    stepper_free(&launches.stepper);
    search->budget.spent += clock_seconds() - launches.turn.began;
    return ran_out(session, launches.status) ? LINSWEEP_OK : launches.status;
}

linsweep_status search_on_device(DeviceSession *session, LadderSearch *search) {
    Agenda agenda = {0};
    bool goes_on =
        is_needed(search, session->options) && agenda_fill(&agenda, &search->problem, search->program);
    linsweep_status status = goes_on ? search_agenda(session, search, &agenda) : LINSWEEP_OK;
    agenda_free(&agenda);
    return status == LINSWEEP_OK ? session_check_stop(session) : status;
}
