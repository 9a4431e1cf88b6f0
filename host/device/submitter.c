/* There are a few shared launches, which go round these states. A client is a thread with a submission in
 * one.
 *
 *     UNMADE     has no queue or pinned memory yet. The submitter makes it when a client finds none free
 *     FREE       the next client to need one takes it
 *     FILLING    clients add their submissions, until it is full or the device is ready for it
 *     SEALED     it waits for its clients to finish copying, and for the submitter to start it
 *     RUNNING    the submitter polls it
 *     FINISHED   clients copy their results out, and the last to leave makes it FREE
 *
 * Only the submitter's thread calls the driver. One lock guards all states, and is not held during copies or
 * calls to the driver. */
#include "device/submitter.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/status.h"

#include <assert.h>
#include <string.h>

enum {
    LAUNCH_COUNT = 4,
    /* Of pinned memory. An H100's 132 units get 26 MB, which is about 80,000 histories. */
    INPUT_WORDS_PER_UNIT = 48 << 10,
    LEAST_INPUT_WORDS = 1 << 20,
    MOST_INPUT_WORDS = 8 << 20,
    INPUT_PER_CONTROL_WORD = 4,
};
/* How long a launch goes on filling, if the device has another to work on meanwhile. */
static const double GATHERING_SECONDS = 2e-3;
/* How often the submitter polls the device, and how often a client is asked whether it gives up. */
static const double POLLING_SECONDS = 100e-6, ASKING_SECONDS = 5e-3;
/* Well inside a display's watchdog. */
static const double LONGEST_LAUNCH_SECONDS = 0.2;

typedef enum { UNMADE, FREE, FILLING, SEALED, RUNNING, FINISHED } LaunchState;

typedef struct {
    LaunchState state;
    Queue *queue;
    Submission whole; /* its clients' submissions end to end, in pinned memory */
    Word stamp;
    size_t clients;
    size_t writers; /* clients that are still copying in */
    double since;   /* when it began to fill, or to run */
    linsweep_status status;
    linsweep_error error;
} SharedLaunch;

struct Submitter {
    Device *device;
    size_t input_words, control_words; /* the pinned memory of each launch */

    pthread_mutex_t lock;
    pthread_cond_t submitter_wakes, clients_wake;
    pthread_t thread;
    bool has_thread, is_closing;
    bool lacks_launch;      /* a client is waiting for a free launch */
    linsweep_status status; /* a failure to make the first launch */
    linsweep_error error;
    size_t most_records[PROGRAM_KIND_COUNT]; /* learnt from past launches, to keep them short */
    SharedLaunch launches[LAUNCH_COUNT];
};

static size_t count_in(const Submitter *submitter, LaunchState state) {
    size_t count = 0;
    for (size_t i = 0; i < LAUNCH_COUNT; i++)
        count += submitter->launches[i].state == state;
    return count;
}

static SharedLaunch *oldest_in(Submitter *submitter, LaunchState state) {
    SharedLaunch *oldest = NULL;
    for (SharedLaunch *launch = submitter->launches; launch < submitter->launches + LAUNCH_COUNT; launch++)
        if (launch->state == state && (!oldest || launch->since < oldest->since))
            oldest = launch;
    return oldest;
}

/* ---- The submitter's thread. These need the lock, and release it while they call the driver. ---- */

static void make_launch(Submitter *submitter, SharedLaunch *launch) {
    submitter->lacks_launch = false;
    pthread_mutex_unlock(&submitter->lock);
    Word *pinned = NULL;
    linsweep_status status = queue_open(submitter->device, NULL, &launch->queue, &launch->error);
    if (status == LINSWEEP_OK)
        status = queue_pin(launch->queue, submitter->input_words + submitter->control_words, &pinned,
                           &launch->error);
    if (status != LINSWEEP_OK) {
        queue_close(launch->queue);
        launch->queue = NULL;
    }
    pthread_mutex_lock(&submitter->lock);
    if (status == LINSWEEP_OK) {
        launch->whole = (Submission){.input = pinned, .records.items = pinned + submitter->input_words};
        launch->state = FREE;
    } else if (count_in(submitter, UNMADE) == LAUNCH_COUNT) {
        submitter->status = status;
        submitter->error = launch->error;
    }
    pthread_cond_broadcast(&submitter->clients_wake);
}

/* Rounds up to one of four sizes between each two powers of two, so that a buffer soon stops growing. */
static size_t round_up_buffer(uint64_t words) {
    uint64_t step = (uint64_t)1 << (63 - __builtin_clzll(words | 4)) >> 2;
    return (words + step - 1) / step * step;
}

static void start_launch(Submitter *submitter, SharedLaunch *launch) {
    const Submission *whole = &launch->whole;
    size_t control_words = whole->records.count * whole->records.words;
    assert(launch->state == SEALED && !launch->writers);
    launch->state = RUNNING;
    launch->since = clock_seconds();
    pthread_mutex_unlock(&submitter->lock);
    queue_reserve(launch->queue, BUFFER_INPUT, round_up_buffer(whole->input_words));
    queue_reserve(launch->queue, BUFFER_SPACE, round_up_buffer(whole->space));
    queue_reserve(launch->queue, BUFFER_CONTROL, round_up_buffer(control_words));
    queue_write(launch->queue, BUFFER_INPUT, 0, whole->input, whole->input_words);
    queue_write(launch->queue, BUFFER_CONTROL, 0, whole->records.items, control_words);
    queue_launch(launch->queue, whole->program, (Word)whole->records.count, whole->budget, launch->stamp);
    queue_read(launch->queue, BUFFER_CONTROL, 0, whole->records.items, control_words);
    pthread_mutex_lock(&submitter->lock);
}

/* False if it is still running. A CPU device has no copies to overlap, so there this simply waits. */
static bool finish_launch(Submitter *submitter, SharedLaunch *launch) {
    pthread_mutex_unlock(&submitter->lock);
    bool is_over = !device_traits(submitter->device)->is_parallel || queue_poll(launch->queue);
    if (is_over)
        launch->status = queue_wait(launch->queue, &launch->error);
    pthread_mutex_lock(&submitter->lock);
    if (!is_over)
        return false;
    double seconds = clock_seconds() - launch->since;
    size_t *most = &submitter->most_records[launch->whole.program.kind], count = launch->whole.records.count;
    if (seconds > LONGEST_LAUNCH_SECONDS)
        *most = count / 2;
    else if (seconds < LONGEST_LAUNCH_SECONDS / 2)
        *most = MAX(*most, 2 * count);
    launch->state = launch->clients ? FINISHED : FREE;
    pthread_cond_broadcast(&submitter->clients_wake);
    return true;
}

/* Does the most pressing thing. False if there was nothing to do. */
static bool serve(Submitter *submitter) {
    SharedLaunch *filling = oldest_in(submitter, FILLING), *unmade = oldest_in(submitter, UNMADE);
    size_t under_way = count_in(submitter, SEALED) + count_in(submitter, RUNNING);
    if (filling && (!under_way ||
                    (under_way < LAUNCH_COUNT - 1 && clock_seconds() > filling->since + GATHERING_SECONDS)))
        filling->state = SEALED;
    SharedLaunch *sealed = oldest_in(submitter, SEALED);
    if (sealed && !sealed->writers) {
        start_launch(submitter, sealed);
        return true;
    }
    if (unmade && submitter->lacks_launch && submitter->status == LINSWEEP_OK) {
        make_launch(submitter, unmade);
        return true;
    }
    bool finished = false;
    for (SharedLaunch *launch = submitter->launches; launch < submitter->launches + LAUNCH_COUNT; launch++)
        finished |= launch->state == RUNNING && finish_launch(submitter, launch);
    return finished;
}

static void *submit_until_closed(void *argument) {
    Submitter *submitter = argument;
    pthread_mutex_lock(&submitter->lock);
    while (!submitter->is_closing) {
        if (serve(submitter))
            continue;
        if (count_in(submitter, RUNNING))
            clock_wait(&submitter->submitter_wakes, &submitter->lock, POLLING_SECONDS);
        else
            pthread_cond_wait(&submitter->submitter_wakes, &submitter->lock);
    }
    pthread_mutex_unlock(&submitter->lock);
    return NULL;
}

Submitter *submitter_new(Device *device) {
    Submitter *submitter = calloc(1, sizeof *submitter);
    if (!submitter)
        return NULL;
    const DeviceTraits *traits = device_traits(device);
    size_t wanted = traits->is_parallel ? (size_t)traits->units * INPUT_WORDS_PER_UNIT : 0;
    submitter->device = device;
    submitter->input_words = MIN(MAX(wanted, (size_t)LEAST_INPUT_WORDS), (size_t)MOST_INPUT_WORDS);
    submitter->control_words = submitter->input_words / INPUT_PER_CONTROL_WORD;
    pthread_mutex_init(&submitter->lock, NULL);
    clock_init_condition(&submitter->submitter_wakes);
    clock_init_condition(&submitter->clients_wake);
    return submitter;
}

void submitter_free(Submitter *submitter) {
    pthread_mutex_lock(&submitter->lock);
    submitter->is_closing = true;
    pthread_cond_signal(&submitter->submitter_wakes);
    pthread_mutex_unlock(&submitter->lock);
    if (submitter->has_thread)
        pthread_join(submitter->thread, NULL);
    for (size_t i = 0; i < LAUNCH_COUNT; i++)
        queue_close(submitter->launches[i].queue);
    pthread_mutex_destroy(&submitter->lock);
    pthread_cond_destroy(&submitter->submitter_wakes);
    pthread_cond_destroy(&submitter->clients_wake);
    free(submitter);
}

/* ---- Clients ---- */

/* A submission's place in a launch. */
typedef struct {
    SharedLaunch *launch;
    RecordHeader header;
    ControlRecords records;
} SubmissionPlace;

static size_t in_whole_bits(size_t words) { return words + words % 2; }

bool submitter_can_take(const Submitter *submitter, size_t input_words, size_t record_words) {
    return in_whole_bits(input_words) <= submitter->input_words && record_words <= submitter->control_words;
}

static bool has_room(const Submitter *submitter, const Submission *whole, const Submission *more,
                     uint64_t most_space) {
    size_t count = whole->records.count + more->records.count;
    return submitter_can_take(submitter, whole->input_words + more->input_words,
                              count * more->records.words) &&
           whole->space + more->space <= most_space && count <= submitter->most_records[more->program.kind];
}

/* Needs the lock. Returns a launch that is filling and has room, or NULL if the caller must wait. */
static SharedLaunch *find_launch(Submitter *submitter, const Submission *submission, uint64_t most_space) {
    for (SharedLaunch *launch = submitter->launches; launch < submitter->launches + LAUNCH_COUNT; launch++) {
        if (launch->state != FILLING || !same_program(launch->whole.program, submission->program) ||
            launch->whole.budget != submission->budget)
            continue;
        if (has_room(submitter, &launch->whole, submission, most_space))
            return launch;
        launch->state = SEALED;
    }
    SharedLaunch *launch = oldest_in(submitter, FREE);
    submitter->lacks_launch = !launch;
    pthread_cond_signal(&submitter->submitter_wakes);
    if (!launch)
        return NULL;
    assert(!launch->clients);
    Submission *whole = &launch->whole;
    *whole = (Submission){
        submission->program, whole->input, 0, 0, {whole->records.items, 0, submission->records.words},
        submission->budget};
    launch->state = FILLING;
    launch->stamp = stamp_new();
    launch->since = clock_seconds();
    return launch;
}

/* Needs the lock, and releases it while it copies. */
static SubmissionPlace join_launch(Submitter *submitter, SharedLaunch *launch, const Submission *submission) {
    Submission *whole = &launch->whole;
    ControlRecords records = submission->records;
    SubmissionPlace place = {
        launch, {(Word)whole->input_words, (Word)whole->space, launch->stamp, launch->stamp}, records};
    place.records.items = (Word *)whole->records.items + whole->records.count * records.words;
    Word *input = whole->input + whole->input_words;
    whole->input_words += in_whole_bits(submission->input_words);
    whole->space += in_whole_bits(submission->space);
    whole->records.count += records.count;
    assert(launch->state == FILLING && records.words == whole->records.words);
    assert(submitter_can_take(submitter, whole->input_words, whole->records.count * records.words));
    launch->clients++;
    launch->writers++;
    pthread_mutex_unlock(&submitter->lock);
    memcpy(input, submission->input, submission->input_words * sizeof(Word));
    input[0] = place.header.input_stamp;
    memcpy(place.records.items, records.items, records.count * records.words * sizeof(Word));
    set_headers(place.records, place.header);
    pthread_mutex_lock(&submitter->lock);
    launch->writers--;
    pthread_cond_signal(&submitter->submitter_wakes);
    return place;
}

/* Needs the lock, and releases it while it copies. */
static linsweep_status take_results(Submitter *submitter, SubmissionPlace place, ControlRecords records,
                                    linsweep_error *error) {
    pthread_mutex_unlock(&submitter->lock);
    linsweep_status status = place.launch->status;
    if (status == LINSWEEP_OK)
        status = check_stamps(place.records, place.header.stamp + 1, device_traits(submitter->device), error);
    else if (error)
        *error = place.launch->error;
    if (status == LINSWEEP_OK)
        memcpy(records.items, place.records.items, records.count * records.words * sizeof(Word));
    pthread_mutex_lock(&submitter->lock);
    return status;
}

/* Needs the lock. False if the thread has waited long enough. */
static bool wait_a_little(Submitter *submitter, const WaitPolicy *policy, double *waited) {
    if (policy->gives_up(policy->context, *waited))
        return false;
    double began = clock_seconds();
    if (policy->cores)
        cores_leave(policy->cores);
    clock_wait(&submitter->clients_wake, &submitter->lock, ASKING_SECONDS);
    if (policy->cores)
        cores_resume(policy->cores);
    *waited += clock_seconds() - began;
    return true;
}

linsweep_status submitter_run(Submitter *submitter, const Submission *submission, WaitPolicy policy,
                              bool *done, double *seconds_waited, linsweep_error *error) {
    *done = false;
    *seconds_waited = 0;
    pthread_mutex_lock(&submitter->lock);
    if (!submitter->has_thread)
        submitter->has_thread = pthread_create(&submitter->thread, NULL, submit_until_closed, submitter) == 0;
    linsweep_status status = submitter->has_thread ? LINSWEEP_OK : FAIL_NO_MEMORY(error);
    SharedLaunch *launch = NULL;
    while (status == LINSWEEP_OK && !(launch = find_launch(submitter, submission, policy.most_space)) &&
           wait_a_little(submitter, &policy, seconds_waited))
        if ((status = submitter->status) != LINSWEEP_OK && error)
            *error = submitter->error;
    if (launch) {
        SubmissionPlace place = join_launch(submitter, launch, submission);
        while (launch->state != FINISHED && wait_a_little(submitter, &policy, seconds_waited))
            continue;
        if (launch->state == FINISHED) {
            status = take_results(submitter, place, submission->records, error);
            *done = status == LINSWEEP_OK;
        }
        if (--launch->clients == 0 && launch->state == FINISHED) {
            launch->state = FREE;
            pthread_cond_broadcast(&submitter->clients_wake);
        }
    }
    pthread_mutex_unlock(&submitter->lock);
    return status;
}
