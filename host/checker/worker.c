/* A worker helps with the oldest load that has subjects to spare, and reads another only when none has.
 *
 * Subjects first get a moment each, many to a slice. Those that need more are set aside and taken one at a
 * time, so that they spread over the threads, and the results before them go out meanwhile. */
#include "base/clock.h"
#include "base/status.h"
#include "checker/run.h"

/* In operations. A batch on the host fits its core's cache, and one on a device must be worth the launches.
 */
enum { HOST_BATCH = 1 << 14, CPU_BATCH = 1 << 15, GPU_BATCH = 1 << 20, LEAST_SLICE = 1 << 10 };
enum { BYTES_PER_OPERATION = 1024, SLICES_PER_WORKER = 4 };
static const double MOMENT_SECONDS = 0.1, MOMENT_PER_OPERATION = 5e-6, SECOND_OPINION_SECONDS = 1;

/* A load, and how far the workers have got with it. */
struct Shift {
    Shift *next;
    Batch batch;
    Load load;
    uint64_t slice_operations;
    bool is_parallel;
    size_t claimed; /* matters */
    Words hard;
    size_t hard_claimed;
    size_t busy;     /* slices being judged */
    size_t reported; /* histories */
    bool reporting, narrating;
};

static const DeviceTraits *current_traits(Run *run) { return device_traits(court_device(run->court, 0)); }

static uint64_t batch_operations(Run *run) {
    const DeviceTraits *traits = current_traits(run);
    const Options *options = run->court->options;
    uint64_t wanted = traits->is_host ? HOST_BATCH : traits->is_parallel ? GPU_BATCH : CPU_BATCH;
    return MAX(MIN(wanted, options->memory / options->jobs / BYTES_PER_OPERATION), 1);
}

/* ---- Reporting, with the lock ---- */

static void retire(Run *run, Shift *shift) {
    Shift **link = &run->shifts;
    while (*link != shift)
        link = &(*link)->next;
    *link = shift->next;
    shift->next = run->spares;
    run->spares = shift;
    if (run->exhausted)
        pthread_cond_broadcast(&run->workers_wake);
}

/* A sentence needs the load's values to itself, so it waits until no slice is being judged. */
static size_t count_reportable(const Run *run, const Shift *shift) {
    const Docket *dockets = shift->load.dockets.items;
    size_t end = shift->reported;
    while (end < shift->load.dockets.count && !dockets[end].pending &&
           !(dockets[end].has_failure && run->sentences && shift->busy))
        end++;
    return end;
}

static void report(Worker *worker, Shift *shift) {
    Run *run = worker->run;
    if (shift->reporting)
        return;
    shift->reporting = true;
    for (size_t end; (end = count_reportable(run, shift)) > shift->reported; shift->reported = end) {
        Narrator narrator = {worker->judge, &worker->slice, shift->busy ? 0 : run->sentences};
        shift->narrating = narrator.sentences;
        pthread_mutex_unlock(&run->lock);
        Parcel *parcel = parcel_make(&shift->load, shift->reported, end, narrator);
        pthread_mutex_lock(&run->lock);
        if (parcel)
            run_post(run, parcel);
        else
            run_fail(run, LINSWEEP_NO_MEMORY, &(linsweep_error){"out of memory"});
    }
    shift->reporting = shift->narrating = false;
    if (shift->reported == shift->load.dockets.count)
        retire(run, shift);
    else
        pthread_cond_broadcast(&run->workers_wake);
}

/* ---- Judging ---- */

static bool has_work(const Shift *shift) {
    return !shift->narrating &&
           (shift->claimed < shift->load.matters.count || shift->hard_claimed < shift->hard.count);
}

/* Picks the next matters, and returns how many operations the largest has. A GPU needs the hard ones
 * together. */
static uint32_t claim(Shift *shift, Words *chosen, bool hard) {
    const Load *load = &shift->load;
    size_t *next = hard ? &shift->hard_claimed : &shift->claimed,
           end = hard ? shift->hard.count : load->matters.count;
    uint64_t operations = 0, most = hard && !shift->is_parallel ? 1 : shift->slice_operations;
    uint32_t largest = 0;
    for (chosen->count = 0; *next < end && operations < most; ++*next) {
        Word matter = hard ? shift->hard.items[*next] : (Word)*next;
        if (!ARRAY_PUSH(*chosen, matter))
            break;
        operations += load->matters.items[matter].operations;
        largest = MAX(largest, load->matters.items[matter].operations);
    }
    return largest;
}

/* A valid subject that excused a read of nil is worth a warning only if it would fail without the excuse. */
static linsweep_status confirm_leaning(Worker *worker, const Load *load, linsweep_error *error) {
    Rules exact = load->rules;
    exact.exact_nil_reads = true;
    ARRAY(Subject) again = {0};
    for (size_t i = 0; i < worker->slice.subjects.count; i++) {
        Subject *subject = &worker->slice.subjects.items[i];
        subject->leans_on_nil =
            subject->leans_on_nil && subject->ruling.verdict == LINSWEEP_VALID &&
            ARRAY_PUSH(again, (Subject){.objects = subject->objects, .object_count = subject->object_count});
    }
    if (!again.count)
        return LINSWEEP_OK;
    double timeout = worker->run->court->options->timeout;
    Request request = {timeout > 0 ? MIN(timeout / 2, SECOND_OPINION_SECONDS) : SECOND_OPINION_SECONDS,
                       false};
    linsweep_status status = judge_subjects(worker->judge, &exact, again.items, again.count, request, error);
    for (size_t i = 0, next = 0; next < again.count; i++)
        if (worker->slice.subjects.items[i].leans_on_nil) {
            worker->slice.subjects.items[i].leans_on_nil =
                again.items[next].ruling.verdict == LINSWEEP_INVALID;
            subject_free(&again.items[next++]);
        }
    ARRAY_FREE(again);
    return status;
}

static linsweep_status judge_slice(Worker *worker, Load *load, double timeout, linsweep_error *error) {
    Slice *slice = &worker->slice;
    double began = clock_seconds();
    if (!slice->matters.count || !slice_fill(slice, load))
        return FAIL_NO_MEMORY(error);
    Request request = {timeout, worker->run->court->options->verify};
    linsweep_status status = judge_subjects(worker->judge, &load->rules, slice->subjects.items,
                                            slice->subjects.count, request, error);
    if (status == LINSWEEP_OK)
        status = confirm_leaning(worker, load, error);
    double rest = clock_seconds() - began;
    for (size_t i = 0; i < slice->subjects.count; i++)
        rest -= slice->subjects.items[i].seconds;
    for (size_t i = 0; i < slice->subjects.count; i++) {
        Subject *subject = &slice->subjects.items[i],
                *kept = &load->matters.items[slice->matters.items[i]].subject;
        ARRAY_FREE(subject->witness);
        subject->seconds += kept->seconds + MAX(rest, 0) / (double)slice->subjects.count;
        *kept = *subject;
    }
    return status;
}

static void take_slice(Worker *worker, Shift *shift) {
    Run *run = worker->run;
    Load *load = &shift->load;
    const Words *chosen = &worker->slice.matters;
    bool hard = shift->claimed == load->matters.count;
    double moment = MOMENT_SECONDS + MOMENT_PER_OPERATION * claim(shift, &worker->slice.matters, hard);
    double timeout = run->court->options->timeout;
    bool brief = !hard && chosen->count > 1 && (timeout == 0 || timeout > 2 * moment);
    if (hard && timeout > 0)
        timeout = MAX(timeout - moment, timeout / 2);
    shift->busy++;
    pthread_mutex_unlock(&run->lock);
    linsweep_error error;
    linsweep_status status = judge_slice(worker, load, brief ? moment : timeout, &error);
    pthread_mutex_lock(&run->lock);
    shift->busy--;
    if (status != LINSWEEP_OK) {
        run_fail(run, status, &error);
        return;
    }
    for (size_t i = 0; i < chosen->count; i++) {
        const Matter *matter = &load->matters.items[chosen->items[i]];
        const Ruling *ruling = &matter->subject.ruling;
        if (brief && ruling->verdict == LINSWEEP_UNKNOWN && ruling->reason == REASON_TIMEOUT &&
            ARRAY_PUSH(shift->hard, chosen->items[i]))
            continue;
        load->dockets.items[matter->history].pending--;
        load->dockets.items[matter->history].has_failure |= ruling->verdict == LINSWEEP_INVALID;
    }
    report(worker, shift);
}

/* ---- Reading ---- */

/* Many histories are many batches, which the threads share. A few large ones are shared by object. */
static void size_slices(Run *run, Shift *shift) {
    uint64_t slices = (uint64_t)SLICES_PER_WORKER * run->court->options->jobs;
    shift->is_parallel = current_traits(run)->is_parallel;
    shift->slice_operations = 2 * batch_operations(run);
    if (!shift->is_parallel && shift->load.dockets.count < slices)
        shift->slice_operations =
            MIN(shift->slice_operations, MAX(shift->load.operations / slices, LEAST_SLICE));
    shift->claimed = shift->hard.count = shift->hard_claimed = shift->reported = 0;
}

/* Without the lock. `*more` is false at the end of the input. */
static linsweep_status read_load(Run *run, Shift *shift, Batch *given, bool *more, linsweep_error *error) {
    if (!shift)
        return FAIL_NO_MEMORY(error);
    uint64_t operations = batch_operations(run);
    double began = clock_seconds();
    *more = given || source_next(run->source, operations, &shift->batch);
    double read = clock_seconds();
    if (!*more)
        return LINSWEEP_OK;
    linsweep_status status = load_open(&shift->load, given ? given : &shift->batch, run->model,
                                       run->court->options, run->listener, error);
    court_add_totals(run->court, &(linsweep_stats){.reading_seconds = read - began,
                                                   .encoding_seconds = clock_seconds() - read});
    size_slices(run, shift);
    return status;
}

static void start_shift(Worker *worker) {
    Run *run = worker->run;
    Batch *given = run->batch;
    Shift *shift = run->spares ? run->spares : calloc(1, sizeof *shift);
    run->spares = run->spares ? run->spares->next : NULL;
    run->exhausted = given;
    run->readers++;
    pthread_mutex_unlock(&run->lock);
    linsweep_error error;
    bool more = false;
    linsweep_status status = read_load(run, shift, given, &more, &error);
    pthread_mutex_lock(&run->lock);
    run->readers--;
    run->exhausted |= !more;
    if (status != LINSWEEP_OK)
        run_fail(run, status, &error);
    Shift **link = more && status == LINSWEEP_OK ? &run->shifts : &run->spares;
    while (*link)
        link = &(*link)->next;
    if (shift)
        shift->next = NULL;
    *link = shift;
    pthread_cond_broadcast(&run->workers_wake);
    if (!more || status != LINSWEEP_OK)
        return;
    /* It takes the first slice while the batch is still in its cache. */
    if (has_work(shift))
        take_slice(worker, shift);
    else
        report(worker, shift);
}

void *work(void *argument) {
    Worker *worker = argument;
    Run *run = worker->run;
    pthread_mutex_lock(&run->lock);
    while (!run->court->stop && (!run->exhausted || run->readers || run->shifts)) {
        Shift *shift = run->shifts;
        while (shift && !has_work(shift))
            shift = shift->next;
        if (shift)
            take_slice(worker, shift);
        else if (!run->exhausted && !run_is_backed_up(run))
            start_shift(worker);
        else
            pthread_cond_wait(&run->workers_wake, &run->lock);
    }
    pthread_cond_broadcast(&run->workers_wake);
    if (--run->workers == 0)
        pthread_cond_signal(&run->caller_wakes);
    pthread_mutex_unlock(&run->lock);
    return NULL;
}

void free_shifts(Run *run) {
    while (run->shifts)
        retire(run, run->shifts);
    for (Shift *next; run->spares; run->spares = next) {
        next = run->spares->next;
        load_free(&run->spares->load);
        batch_free(&run->spares->batch);
        ARRAY_FREE(run->spares->hard);
        free(run->spares);
    }
}
