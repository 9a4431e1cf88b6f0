/* Every thread does the same: it begins a turn of the ladder under the lock, runs the turn's jobs without it,
 * and ends the turn under it. The first verdict ends the shared deadline, which stops the other jobs.
 *
 * The calling thread has a core already. A helper borrows an idle one for each turn, so other objects come
 * first, and the cores that no rung takes can still share a sweep's large rounds. */
#include "solve/side_by_side.h"

#include "sweep/runner.h"

/* Nothing signals that a core has become idle, so a waiting thread looks this often. */
static const double POLL_SECONDS = 0.01;

typedef struct {
    DeviceSession *caller;
    double delay; /* the caller's session's, at the start */
    Deadline deadline;

    pthread_mutex_t lock; /* guards what follows, and the ladder */
    pthread_cond_t turn_ended;
    Ladder *ladder;
    double allowed; /* seconds for a turn: what the search had left, unless a compiler has since used them */
    linsweep_status status;
    linsweep_error error;
    ModelFault fault; /* these two as in the session that failed */
    Time fault_time;
} SharedLadder;

/* With the lock. Once time is up, a new turn would only declare the timeout, so the running turns first get
 * to record how far they got. */
static bool can_begin_turn(const SharedLadder *shared) {
    return ladder_count_running(shared->ladder) == 0 ||
           (ladder_count_waiting(shared->ladder) > 0 && clock_seconds() < shared->deadline.seconds);
}

/* With the lock, which it releases while it waits. Returns false when the search is over, and otherwise true
 * with a core to run on. */
static bool wait_for_turn(SharedLadder *shared, DeviceSession *session) {
    Cores *cores = session->resources->cores;
    bool is_caller = session == shared->caller;
    while (!shared->deadline.is_over) {
        if (can_begin_turn(shared) && (is_caller || cores_borrow(cores)))
            return true;
        if (is_caller)
            cores_leave(cores);
        clock_wait(&shared->turn_ended, &shared->lock, POLL_SECONDS);
        session->lap_began = clock_seconds(); /* so that --stats counts the wait as no stage's time */
        if (is_caller)
            cores_resume(cores);
    }
    return false;
}

/* With the lock. A turn that ends after the search is over counts for nothing, even if it failed. */
static void record_turn(SharedLadder *shared, const DeviceSession *session, LadderTurn *turn, Jobs *jobs,
                        linsweep_status status) {
    if (shared->deadline.is_over)
        return;
    if (status != LINSWEEP_OK) {
        shared->status = status;
        shared->error = *session->error;
        shared->fault = session->fault;
        shared->fault_time = session->fault_time;
    } else if (!shared->ladder->is_decided) {
        ladder_end_turn(shared->ladder, turn, jobs);
    }
    shared->allowed = MIN(shared->allowed, turn->budget->allowed);
    if (shared->ladder->is_decided || status != LINSWEEP_OK)
        shared->deadline.is_over = true;
}

static linsweep_status run_turn(Ladder *ladder, DeviceSession *session, LadderTurn *turn, Jobs *jobs) {
    if (!turn->is_search)
        return run_jobs(session, jobs);
    ladder_search(ladder, turn);
    session_lap(session, &session->counts.kernel_seconds);
    return session_check_stop(session);
}

static void take_turns(SharedLadder *shared, DeviceSession *session) {
    Jobs jobs = {0};
    pthread_mutex_lock(&shared->lock);
    while (wait_for_turn(shared, session)) {
        TimeBudget budget = {.allowed = shared->allowed, .deadline = &shared->deadline};
        LadderTurn turn = ladder_begin_turn(shared->ladder, &budget, &jobs);
        linsweep_status status = LINSWEEP_OK;
        if (!shared->ladder->is_decided) {
            pthread_mutex_unlock(&shared->lock);
            status = run_turn(shared->ladder, session, &turn, &jobs);
            pthread_mutex_lock(&shared->lock);
        }
        record_turn(shared, session, &turn, &jobs, status);
        ladder_drop_turn(&turn);
        jobs_clear(&jobs);
        pthread_cond_broadcast(&shared->turn_ended);
        if (session != shared->caller)
            cores_give_back(session->resources->cores);
    }
    pthread_mutex_unlock(&shared->lock);
    ARRAY_FREE(jobs);
}

static void *run_helper(void *argument) {
    SharedLadder *shared = argument;
    DeviceSession session;
    session_open(&session, shared->caller->resources, shared->caller->test);
    session_begin_call(&session, shared->delay, NULL);
    take_turns(shared, &session);
    session_end_call(&session);
    session_close(&session);
    return NULL;
}

linsweep_status run_side_by_side(DeviceSession *session, Ladder *ladder) {
    assert(ladder_allows_overlap(ladder) && ladder_count_running(ladder) == 0);
    TimeBudget *budget = &ladder->search->budget;
    double began = clock_seconds(), left = budget->closed ? 0 : budget->allowed - budget->spent;
    SharedLadder shared = {.caller = session,
                           .delay = session->delay,
                           .deadline = {.seconds = began + left},
                           .ladder = ladder,
                           .allowed = left};
    pthread_mutex_init(&shared.lock, NULL);
    clock_init_condition(&shared.turn_ended);
    size_t open_rungs = ladder_count_waiting(ladder), started = 0;
    pthread_t helpers[MOST_RUNGS];
    for (size_t i = 1; i < MIN(open_rungs, (size_t)session->options->jobs); i++)
        started += pthread_create(&helpers[started], NULL, run_helper, &shared) == 0;
    take_turns(&shared, session);
    while (started)
        pthread_join(helpers[--started], NULL);
    pthread_mutex_destroy(&shared.lock);
    pthread_cond_destroy(&shared.turn_ended);
    budget->spent += clock_seconds() - began;
    session->fault = shared.fault;
    session->fault_time = shared.fault_time;
    if (shared.status != LINSWEEP_OK)
        *session->error = shared.error;
    assert(ladder->is_decided || shared.status != LINSWEEP_OK);
    return shared.status;
}
