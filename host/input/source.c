/* Each call claims a job under the lock, with a ticket, and then does it alone. A job is either several small
 * files, which it opens and reads by itself, or some pieces of one large file. Jobs take turns, in the order
 * of their tickets, only to join a text's pieces and to number their batches. */
#include "input/source.h"

#include "base/status.h"
#include "input/files/names.h"
#include "input/reader.h"

enum {
    LARGEST_BUDGET = 1 << 28,
    BUDGETS_IN_MEMORY = 8, /* for each thread */
    DENSE_WEIGHT = 16,     /* of a byte that is compressed or binary, in bytes of EDN */
    PACK_WEIGHT = 36,
    MOST_SURVEYED = 1 << 14
};

typedef struct Job {
    struct Job *next_idle;
    uint64_t ticket;
    size_t budget;
    double progress;
    ARRAY(Found) files;
    ARRAY(Piece) pieces;
    Reader reader;
} Job;

struct Source {
    const Options *options;
    const atomic_bool *stop;
    RowHandling row_handling;
    uint64_t total_cost; /* or UNKNOWN_SIZE */
    atomic_bool out_of_memory;

    pthread_mutex_t lock; /* of what follows */
    Walk walk;
    Found waiting; /* found and not yet claimed, if it has a path */
    Feed feed;     /* of a large file, if it has options */
    uint64_t claimed_cost, tickets;

    pthread_mutex_t idle_lock;
    Job *idle;

    Turns turns;
    uint64_t histories; /* in the batches that have had their turn */
};

static uint64_t cost_of(const Found *found) {
    if (found->size == UNKNOWN_SIZE)
        return UNKNOWN_SIZE;
    NameKind kind = name_kind(found->path);
    bool is_dense = kind == NAME_JEPSEN || kind == NAME_ARCHIVE || name_is_compressed(found->path);
    uint64_t weight = kind == NAME_PACK ? PACK_WEIGHT : is_dense ? DENSE_WEIGHT : kind == NAME_LOG ? 2 : 1;
    return MAX(found->size * weight, (uint64_t)LEAST_FILE_COST);
}

static uint64_t survey(Walk walk) {
    uint64_t total = 0;
    for (Found found; total != UNKNOWN_SIZE && walk_next(&walk, &found); free(found.path))
        total = found.size == UNKNOWN_SIZE || walk.ordinal > MOST_SURVEYED ? UNKNOWN_SIZE
                                                                           : total + cost_of(&found);
    walk_free(&walk);
    return total;
}

linsweep_status source_open(const Options *options, const char *const *paths, size_t count,
                            const atomic_bool *stop, Source **source, linsweep_error *error) {
    static const atomic_bool never;
    stop = stop ? stop : &never;
    if (!(*source = malloc(sizeof **source)))
        return FAIL_NO_MEMORY(error);
    Walk walk = {.paths = paths, .path_count = count, .stop = stop};
    **source = (Source){.options = options,
                        .stop = stop,
                        .total_cost = survey(walk),
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .walk = walk,
                        .idle_lock = PTHREAD_MUTEX_INITIALIZER,
                        .turns = TURNS_INITIALIZER};
    return LINSWEEP_OK;
}

void source_keep_packed(Source *source, RowHandling handling) { source->row_handling = handling; }

/* ---- Claiming ---- */

static void note_claimed(Source *source, const Found *found) {
    source->claimed_cost += found->size == UNKNOWN_SIZE ? 0 : cost_of(found);
}

/* Stops before a large file, which it makes the feed if the job is still empty. */
static bool claim_files(Source *source, Job *job) {
    Found *found = &source->waiting;
    for (size_t left = job->budget; found->path || walk_next(&source->walk, found); found->path = NULL) {
        uint64_t cost = cost_of(found);
        if (!feed_is_needed(source->options, found)) {
            note_claimed(source, found);
            free(found->path);
        } else if (cost <= left) {
            if (!ARRAY_PUSH(job->files, *found))
                return false;
            note_claimed(source, found);
            left -= (size_t)cost;
        } else {
            if (!job->files.count) {
                source->feed = (Feed){.options = source->options,
                                      .stop = source->stop,
                                      .found = *found,
                                      .keeps_packed = source->row_handling != ROWS_UNPACKED};
                found->path = NULL;
            }
            return true;
        }
    }
    found->path = NULL;
    return !source->walk.out_of_memory;
}

/* A piece that continues a text is alone in its job. */
static bool claim_pieces(Source *source, Job *job) {
    Feed *feed = &source->feed;
    for (size_t left = job->budget; left;) {
        if (!ARRAY_RESERVE(job->pieces, job->pieces.count + 1))
            return false;
        Piece *piece = &job->pieces.items[job->pieces.count];
        if (!feed_next(feed, &left, &job->reader.buffer, piece)) {
            bool has_memory = !feed->out_of_memory;
            note_claimed(source, &feed->found);
            feed_free(feed);
            return has_memory;
        }
        job->pieces.count++;
        if (piece_continues(piece))
            break;
    }
    return true;
}

static double progress_of(const Source *source) {
    const Walk *walk = &source->walk;
    if (source->total_cost == UNKNOWN_SIZE)
        return walk->path_count > MOST_SURVEYED ? (double)walk->next_path / (double)walk->path_count : -1;
    double done = (double)source->claimed_cost;
    if (source->feed.options)
        done += feed_progress(&source->feed) * (double)cost_of(&source->feed.found);
    return MIN(done / (double)MAX(source->total_cost, (uint64_t)1), 1.0);
}

/* False if there is nothing left to do. */
static bool claim(Source *source, Job *job) {
    bool has_work = false;
    pthread_mutex_lock(&source->lock);
    while (!has_work && !source->out_of_memory && !*source->stop) {
        bool has_feed = source->feed.options;
        if (!(has_feed ? claim_pieces : claim_files)(source, job))
            source->out_of_memory = true;
        has_work = job->files.count || job->pieces.count;
        if (!has_feed && !source->feed.options)
            break;
    }
    if (has_work) {
        job->ticket = source->tickets++;
        job->progress = progress_of(source);
    }
    pthread_mutex_unlock(&source->lock);
    return has_work;
}

/* ---- Doing a job ---- */

static bool read_file(Source *source, Job *job, Found *found, Batch *batch) {
    Feed feed = {.options = source->options, .stop = source->stop, .found = *found};
    Reader *reader = &job->reader;
    found->path = NULL;
    bool is_fine = true;
    Piece piece;
    for (size_t left = job->budget; is_fine && feed_next(&feed, &left, &reader->buffer, &piece);
         left = job->budget) {
        is_fine = reader_start(reader, &piece, batch, NULL, 0) && reader_finish(reader, &piece);
        document_release(piece.document);
        reader->buffer.count = 0;
    }
    is_fine &= !feed.out_of_memory;
    feed_free(&feed);
    return is_fine;
}

static bool run(Source *source, Job *job, Batch *batch) {
    Reader *reader = &job->reader;
    bool is_fine = batch_clear(batch);
    reader_begin(reader);
    for (size_t i = 0; is_fine && i < job->files.count; i++)
        is_fine = read_file(source, job, &job->files.items[i], batch);
    const Piece *unfinished = NULL;
    for (size_t i = 0; is_fine && i < job->pieces.count; i++) {
        is_fine = !unfinished || reader_finish(reader, unfinished);
        unfinished = &job->pieces.items[i];
        is_fine = is_fine && reader_start(reader, unfinished, batch, &source->turns, job->ticket);
    }
    is_fine &= turns_await(&source->turns, job->ticket) && !*source->stop && !source->out_of_memory;
    batch->sequence = job->ticket;
    batch->first_ordinal = source->histories;
    batch->progress = job->progress;
    source->histories += batch->histories.count + reader->plan.groups.count;
    turns_pass(&source->turns, is_fine);
    is_fine = is_fine && (!unfinished || reader_finish(reader, unfinished));
    if (is_fine)
        batch_seal(batch);
    else if (!*source->stop)
        source->out_of_memory = true;
    return is_fine;
}

static Job *take_job(Source *source) {
    pthread_mutex_lock(&source->idle_lock);
    Job *job = source->idle;
    if (job)
        source->idle = job->next_idle;
    pthread_mutex_unlock(&source->idle_lock);
    if (!job && (job = calloc(1, sizeof *job))) {
        job->reader.options = source->options;
        job->reader.stop = source->stop;
        job->reader.unpacker.handling = source->row_handling;
    }
    return job;
}

static void return_job(Source *source, Job *job) {
    for (size_t i = 0; i < job->files.count; i++)
        free(job->files.items[i].path);
    for (size_t i = 0; i < job->pieces.count; i++)
        document_release(job->pieces.items[i].document);
    job->files.count = job->pieces.count = job->reader.buffer.count = 0;
    pthread_mutex_lock(&source->idle_lock);
    job->next_idle = source->idle;
    source->idle = job;
    pthread_mutex_unlock(&source->idle_lock);
}

bool source_next(Source *source, size_t operations, Batch *batch) {
    Job *job = take_job(source);
    if (!job) {
        source->out_of_memory = true;
        return false;
    }
    uint64_t affordable = source->options->memory / BUDGETS_IN_MEMORY / MAX(source->options->jobs, 1U);
    size_t wanted = MIN(operations, (size_t)LARGEST_BUDGET / TEXT_PER_OPERATION) * TEXT_PER_OPERATION;
    job->budget = (size_t)MAX(MIN((uint64_t)wanted, affordable), (uint64_t)TEXT_PER_OPERATION);
    bool has_batch = claim(source, job) && run(source, job, batch);
    return_job(source, job);
    return has_batch;
}

bool source_has_failed(const Source *source) { return source->out_of_memory; }

linsweep_status source_close(Source *source, linsweep_error *error) {
    if (!source)
        return LINSWEEP_OK;
    bool out_of_memory = source->out_of_memory;
    for (Job *job; (job = source->idle); free(job)) {
        source->idle = job->next_idle;
        ARRAY_FREE(job->files);
        ARRAY_FREE(job->pieces);
        reader_free(&job->reader);
    }
    feed_free(&source->feed);
    free(source->waiting.path);
    walk_free(&source->walk);
    pthread_mutex_destroy(&source->lock);
    pthread_mutex_destroy(&source->idle_lock);
    turns_destroy(&source->turns);
    free(source);
    return out_of_memory ? FAIL_NO_MEMORY(error) : LINSWEEP_OK;
}
