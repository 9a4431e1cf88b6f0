/* Every thread does the same: it takes the rung whose turn it is among those that are not running, runs its
 * sweeps without the lock, and hands in the results. The calling thread has its core already. A helper
 * borrows one for each turn, so other objects come first, and cores that no rung takes share the large
 * rounds. */
#include "solve/side_by_side.h"

static const double SECONDS_BETWEEN_LOOKS = 0.01;

typedef struct {
    DeviceSession *caller;
    double allowed, delay; /* as in the search's budget and the caller's session, at the start */
    Deadline deadline;

    pthread_mutex_t lock; /* of what follows, and of the climb */
    pthread_cond_t changed;
    Climb *climb;
    linsweep_status status;
    linsweep_error error;
} Climbers;

/* With the lock, which it leaves while the sweeps run. */
static void take_turn(Climbers *climbers, DeviceSession *session, Jobs *jobs) {
    Climb *climb = climbers->climb;
    TimeBudget budget = {.allowed = climbers->allowed, .deadline = &climbers->deadline};
    Turn turn = climb_take_turn(climb, &budget, jobs);
    linsweep_status status = LINSWEEP_OK;
    if (!climb->is_decided) {
        pthread_mutex_unlock(&climbers->lock);
        status = run_jobs(session, jobs);
        pthread_mutex_lock(&climbers->lock);
    }
    if (status == LINSWEEP_OK && !climb->is_decided && !climbers->deadline.is_over)
        climb_digest(climb, turn, jobs);
    if (status != LINSWEEP_OK && !climbers->deadline.is_over) {
        climbers->status = status;
        climbers->error = *session->error;
    }
    climbers->allowed = MIN(climbers->allowed, budget.allowed);
    if (climb->is_decided || status != LINSWEEP_OK)
        climbers->deadline.is_over = true;
    jobs_clear(jobs);
    pthread_cond_broadcast(&climbers->changed);
}

/* Once time is up, the rungs that are running first hand in how far they got. */
static bool has_free_rung(const Climbers *climbers) {
    const Climb *climb = climbers->climb;
    bool any_running = false;
    for (RungName i = 0; i < RUNG_COUNT; i++)
        any_running |= climb->rungs[i].is_running;
    return !any_running ||
           (climb_next_rung(climb) != RUNG_COUNT && clock_seconds() < climbers->deadline.seconds);
}

static void climb_until_over(Climbers *climbers, DeviceSession *session) {
    Cores *cores = session->resources->cores;
    bool is_caller = session == climbers->caller;
    Jobs jobs = {0};
    pthread_mutex_lock(&climbers->lock);
    while (!climbers->deadline.is_over) {
        if (has_free_rung(climbers) && (is_caller || cores_borrow(cores))) {
            take_turn(climbers, session, &jobs);
            if (!is_caller)
                cores_give_back(cores);
            continue;
        }
        if (is_caller)
            cores_leave(cores);
        clock_wait(&climbers->changed, &climbers->lock, SECONDS_BETWEEN_LOOKS);
        session->lap_began = clock_seconds();
        if (is_caller)
            cores_resume(cores);
    }
    pthread_mutex_unlock(&climbers->lock);
    ARRAY_FREE(jobs);
}

static void *help_climb(void *argument) {
    Climbers *climbers = argument;
    DeviceSession session;
    session_open(&session, climbers->caller->resources, climbers->caller->test);
    session_begin_call(&session, climbers->delay, NULL);
    climb_until_over(climbers, &session);
    session_end_call(&session);
    session_close(&session);
    return NULL;
}

linsweep_status climb_side_by_side(DeviceSession *session, Climb *climb) {
    TimeBudget *budget = &climb->search->budget;
    double began = clock_seconds(), left = budget->closed ? 0 : budget->allowed - budget->spent;
    Climbers climbers = {.caller = session,
                         .allowed = left,
                         .delay = session->delay,
                         .deadline = {.seconds = began + left},
                         .climb = climb};
    pthread_mutex_init(&climbers.lock, NULL);
    clock_init_condition(&climbers.changed);
    size_t open = 0, started = 0;
    for (RungName i = 0; i < RUNG_COUNT; i++)
        open += climb->rungs[i].open;
    pthread_t helpers[RUNG_COUNT];
    for (size_t i = 1; i < MIN(open, (size_t)session->options->jobs); i++)
        started += pthread_create(&helpers[started], NULL, help_climb, &climbers) == 0;
    climb_until_over(&climbers, session);
    while (started)
        pthread_join(helpers[--started], NULL);
    pthread_mutex_destroy(&climbers.lock);
    pthread_cond_destroy(&climbers.changed);
    budget->spent += clock_seconds() - began;
    if (climbers.status != LINSWEEP_OK)
        *session->error = climbers.error;
    return climbers.status;
}
