#include "checker/run.h"

#include "base/clock.h"
#include "base/status.h"

/* Results wait in memory behind a hard history, or for a slow listener. */
enum { MOST_BYTES_BEHIND_HISTORY = 256 << 20, SHARE_OF_CAP = 16, MOST_BYTES_BEHIND_LISTENER = 4 << 20 };
static const double PROGRESS_SECONDS = 0.1;

void run_fail(Run *run, linsweep_status status, const linsweep_error *error) {
    if (run->status == LINSWEEP_OK) {
        run->status = status;
        run->error = *error;
    }
    run->court->stop = true;
    pthread_cond_broadcast(&run->workers_wake);
}

static bool next_is_ready(const Run *run) {
    return run->parcels && run->parcels->first_ordinal == run->delivered;
}

bool run_is_backed_up(const Run *run) {
    uint64_t most = next_is_ready(run) ? MOST_BYTES_BEHIND_LISTENER : MOST_BYTES_BEHIND_HISTORY;
    bool will_drain = next_is_ready(run) || run->shifts || run->readers;
    return will_drain && run->parcel_bytes > MIN(most, run->court->options->memory / SHARE_OF_CAP);
}

void run_post(Run *run, Parcel *parcel) {
    bool follows = run->newest && run->newest->first_ordinal < parcel->first_ordinal;
    Parcel **link = follows ? &run->newest->next : &run->parcels;
    while (*link && (*link)->first_ordinal < parcel->first_ordinal)
        link = &(*link)->next;
    parcel->next = *link;
    *link = run->newest = parcel;
    run->parcel_bytes += parcel->bytes;
    if (next_is_ready(run))
        pthread_cond_signal(&run->caller_wakes);
}

static bool report_progress(Run *run) {
    const linsweep_listener *listener = run->listener;
    linsweep_stats stats = court_totals(run->court);
    stats.progress = run->progress;
    return !listener->progress || listener->progress(listener->context, &stats);
}

/* False if the listener wants no more. */
static bool deliver_next(Run *run) {
    const linsweep_listener *listener = run->listener;
    Parcel *parcel = run->parcels;
    run->parcels = parcel->next;
    run->newest = run->newest == parcel ? NULL : run->newest;
    run->delivered += parcel->history_count;
    run->progress = MAX(run->progress, parcel->progress);
    for (size_t i = 0; i < parcel->with_sentences.count; i++) {
        if (run->sentences)
            run->sentences--;
        else
            parcel->with_sentences.items[i]->sentence = NULL;
    }
    run->parcel_bytes -= parcel->bytes;
    pthread_cond_broadcast(&run->workers_wake);
    pthread_mutex_unlock(&run->lock);
    bool wanted = true;
    for (size_t i = 0; listener->result && wanted && i < parcel->results.count; i++)
        wanted = listener->result(listener->context, &parcel->results.items[i]);
    court_add_totals(run->court, &parcel->counts);
    parcel_free(parcel);
    pthread_mutex_lock(&run->lock);
    return wanted;
}

/* Results that are ready when a run fails are still delivered. */
static void supervise(Run *run) {
    static const linsweep_error cancelled = {"cancelled"};
    bool wanted = true;
    while (run->workers || (wanted && next_is_ready(run))) {
        if (!(wanted && next_is_ready(run)))
            clock_wait(&run->caller_wakes, &run->lock, PROGRESS_SECONDS);
        if (wanted && next_is_ready(run))
            wanted = deliver_next(run);
        pthread_mutex_unlock(&run->lock);
        wanted = wanted && report_progress(run);
        pthread_mutex_lock(&run->lock);
        if (!wanted || run->court->cancelled)
            run_fail(run, LINSWEEP_CANCELLED, &cancelled);
    }
    if (run->court->cancelled)
        run_fail(run, LINSWEEP_CANCELLED, &cancelled);
}

linsweep_status run_to_end(Run *run, Worker *workers, size_t count, linsweep_error *error) {
    pthread_mutex_init(&run->lock, NULL);
    pthread_cond_init(&run->workers_wake, NULL);
    clock_init_condition(&run->caller_wakes);
    run->sentences = run->court->options->sentences;
    run->progress = -1;
    run->delivered = run->batch ? run->batch->first_ordinal : 0;
    pthread_mutex_lock(&run->lock);
    size_t started = 0;
    for (; started < count; started++) {
        workers[started].run = run;
        if (pthread_create(&workers[started].thread, NULL, work, &workers[started]) != 0)
            break;
    }
    run->workers = started;
    if (!started)
        run->status = FAIL(&run->error, LINSWEEP_NO_MEMORY, "cannot start a thread");
    supervise(run);
    pthread_mutex_unlock(&run->lock);
    for (size_t i = 0; i < started; i++)
        pthread_join(workers[i].thread, NULL);
    for (Parcel *next; run->parcels; run->parcels = next) {
        next = run->parcels->next;
        parcel_free(run->parcels);
    }
    free_shifts(run);
    pthread_mutex_destroy(&run->lock);
    pthread_cond_destroy(&run->workers_wake);
    pthread_cond_destroy(&run->caller_wakes);
    if (error && run->status != LINSWEEP_OK)
        *error = run->error;
    return run->status;
}
