/* Each call of source_next claims a job under the lock, takes a ticket, and then does the job without the
 * lock. A job is either several small files, which it opens and reads by itself, or some chunks of one
 * large file. Its size is a budget, in bytes of EDN or the equivalent work. Only two steps wait for the
 * order of the tickets: reassembling a text's chunks, and numbering the batch. */
#include "input/source.h"

#include "base/status.h"
#include "input/files/names.h"
#include "input/merge.h"

#include <assert.h>

enum {
    LARGEST_BUDGET = 1 << 28,
    BUDGETS_IN_MEMORY = 8, /* a thread's budget is at most its part of --memory divided by this */
    DENSE_WEIGHT = 16,     /* of a byte that is compressed or in an archive, in bytes of EDN */

    MOST_FILES_ESTIMATED = 1 << 14
};

typedef struct ReadJob {
    struct ReadJob *next_idle;
    uint64_t ticket;
    size_t budget;
    double progress;
    ARRAY(FoundFile) files;
    ARRAY(InputChunk) chunks;
    Reader reader;
} ReadJob;

struct Source {
    const Options *options;
    const atomic_bool *stop;
    RowHandling row_handling;
    uint64_t total_cost; /* or UNKNOWN_SIZE */
    atomic_bool out_of_memory;

    pthread_mutex_t lock; /* guards the fields down to `tickets` */
    Walk walk;
    FoundFile waiting; /* found and not yet claimed, if it has a path */
    Chunker chunker;   /* of the large file in progress; `options` is NULL if there is none */
    uint64_t claimed_cost, tickets;

    pthread_mutex_t idle_lock;
    ReadJob *idle; /* finished jobs, kept for their memory */

    TicketLock order;
    uint64_t histories; /* in the batches numbered so far; guarded by `order` */
};

static uint64_t cost_of(const FoundFile *found) {
    if (found->size == UNKNOWN_SIZE)
        return UNKNOWN_SIZE;
    const Format *format = name_format(found->path);
    bool is_dense = name_is_archive(found->path) || name_is_compressed(found->path);
    uint64_t weight = MAX(format ? format->file_weight : 1, is_dense ? (unsigned)DENSE_WEIGHT : 1);
    return MAX(found->size * weight, (uint64_t)LEAST_FILE_COST);
}

/* Walks the paths once in advance, for the sake of progress reports. */
static uint64_t estimate_total_cost(Walk walk) {
    uint64_t total = 0;
    walk.is_estimate = true;
    for (FoundFile found; total != UNKNOWN_SIZE && walk_next(&walk, &found); free(found.path))
        total = found.size == UNKNOWN_SIZE || walk.ordinal > MOST_FILES_ESTIMATED ? UNKNOWN_SIZE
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
    Walk walk = {.paths = paths, .path_count = count, .options = options, .stop = stop};
    **source = (Source){.options = options,
                        .stop = stop,
                        .total_cost = estimate_total_cost(walk),
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .walk = walk,
                        .idle_lock = PTHREAD_MUTEX_INITIALIZER,
                        .order = TICKET_LOCK_INITIALIZER};
    return LINSWEEP_OK;
}

void source_keep_packed(Source *source, RowHandling handling) { source->row_handling = handling; }

/* ---- Claiming ---- */

static void note_claimed(Source *source, const FoundFile *found) {
    source->claimed_cost += found->size == UNKNOWN_SIZE ? 0 : cost_of(found);
}

/* Adds whole files to the job while they fit its budget. If the first one does not, starts the source's
 * chunker on it. False without memory. */
static bool claim_files(Source *source, ReadJob *job) {
    FoundFile *found = &source->waiting;
    for (size_t left = job->budget; found->path || walk_next(&source->walk, found); found->path = NULL) {
        uint64_t cost = cost_of(found);
        if (!shard_needs_file(source->options, found)) {
            note_claimed(source, found);
            free(found->path);
        } else if (cost <= left) {
            if (!ARRAY_PUSH(job->files, *found))
                return false;
            note_claimed(source, found);
            left -= (size_t)cost;
        } else {
            if (!job->files.count) {
                source->chunker = (Chunker){.options = source->options,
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

/* A chunk that continues a text ends its job, because it must wait for the job's ticket. False without
 * memory. */
static bool claim_chunks(Source *source, ReadJob *job) {
    Chunker *chunker = &source->chunker;
    for (size_t left = job->budget; left;) {
        if (!ARRAY_RESERVE(job->chunks, job->chunks.count + 1))
            return false;
        InputChunk *chunk = &job->chunks.items[job->chunks.count];
        if (!chunker_next(chunker, &left, &job->reader.buffer, chunk)) {
            bool has_memory = !chunker->out_of_memory;
            note_claimed(source, &chunker->found);
            chunker_free(chunker);
            return has_memory;
        }
        job->chunks.count++;
        if (chunk_continues_text(chunk))
            break;
    }
    return true;
}

static double progress_of(const Source *source) {
    const Walk *walk = &source->walk;
    if (source->total_cost == UNKNOWN_SIZE)
        return walk->path_count > MOST_FILES_ESTIMATED ? (double)walk->next_path / (double)walk->path_count
                                                       : -1;
    double done = (double)source->claimed_cost;
    if (source->chunker.options)
        done += chunker_progress(&source->chunker) * (double)cost_of(&source->chunker.found);
    return MIN(done / (double)MAX(source->total_cost, (uint64_t)1), 1.0);
}

/* False if there is nothing left to do. */
static bool claim(Source *source, ReadJob *job) {
    bool has_work = false;
    pthread_mutex_lock(&source->lock);
    while (!has_work && !source->out_of_memory && !*source->stop) {
        bool has_chunker = source->chunker.options;
        if (!(has_chunker ? claim_chunks : claim_files)(source, job))
            source->out_of_memory = true;
        has_work = job->files.count || job->chunks.count;
        if (!has_chunker && !source->chunker.options)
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

static bool read_file(Source *source, ReadJob *job, FoundFile *found, Batch *batch) {
    Chunker chunker = {.options = source->options, .stop = source->stop, .found = *found};
    Reader *reader = &job->reader;
    found->path = NULL;
    bool ok = true;
    InputChunk chunk;
    for (size_t left = job->budget; ok && chunker_next(&chunker, &left, &reader->buffer, &chunk);
         left = job->budget) {
        ok = reader_start(reader, &chunk, batch, NULL, 0) && reader_finish(reader, &chunk);
        document_release(chunk.document);
        reader->buffer.count = 0;
    }
    ok &= !chunker.out_of_memory;
    chunker_free(&chunker);
    return ok;
}

static bool run_job(Source *source, ReadJob *job, Batch *batch) {
    Reader *reader = &job->reader;
    bool ok = batch_clear(batch);
    assert(!job->files.count != !job->chunks.count);
    reader_begin(reader);
    for (size_t i = 0; ok && i < job->files.count; i++)
        ok = read_file(source, job, &job->files.items[i], batch);
    /* The last chunk is finished only after the ticket lock is released, so that the next job need not
     * wait for its pairing. */
    const InputChunk *unfinished = NULL;
    for (size_t i = 0; ok && i < job->chunks.count; i++) {
        ok = !unfinished || reader_finish(reader, unfinished);
        unfinished = &job->chunks.items[i];
        ok = ok && reader_start(reader, unfinished, batch, &source->order, job->ticket);
    }
    ok &= ticket_lock_acquire(&source->order, job->ticket) && !*source->stop && !source->out_of_memory;
    batch->sequence = job->ticket;
    batch->first_ordinal = source->histories;
    batch->progress = job->progress;
    size_t history_count = batch->histories.count + reader->pending.ranges.count;
    source->histories += history_count;
    ticket_lock_release(&source->order, ok);
    ok = ok && (!unfinished || reader_finish(reader, unfinished));
    assert(!ok || batch->histories.count == history_count);
    if (ok)
        batch_seal(batch);
    else if (!*source->stop)
        source->out_of_memory = true;
    return ok;
}

static ReadJob *take_job(Source *source) {
    pthread_mutex_lock(&source->idle_lock);
    ReadJob *job = source->idle;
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

static void return_job(Source *source, ReadJob *job) {
    for (size_t i = 0; i < job->files.count; i++)
        free(job->files.items[i].path);
    for (size_t i = 0; i < job->chunks.count; i++)
        document_release(job->chunks.items[i].document);
    job->files.count = job->chunks.count = job->reader.buffer.count = 0;
    pthread_mutex_lock(&source->idle_lock);
    job->next_idle = source->idle;
    source->idle = job;
    pthread_mutex_unlock(&source->idle_lock);
}

/* Under --merge, the first caller in the first shard reads everything. */
static bool merge_all(Source *source, ReadJob *job, Batch *batch) {
    pthread_mutex_lock(&source->lock);
    bool is_first = source->tickets++ == 0 && source->options->shard == 0;
    pthread_mutex_unlock(&source->lock);
    if (!is_first)
        return false;
    reader_begin(&job->reader);
    if (!batch_clear(batch) || !merge_files(&source->walk, &job->reader, batch)) {
        source->out_of_memory = !*source->stop;
        return false;
    }
    batch->sequence = batch->first_ordinal = 0;
    batch->progress = 1;
    batch_seal(batch);
    return true;
}

bool source_next(Source *source, size_t operations, Batch *batch) {
    ReadJob *job = take_job(source);
    if (!job) {
        source->out_of_memory = true;
        return false;
    }
    uint64_t affordable = source->options->memory / BUDGETS_IN_MEMORY / MAX(source->options->jobs, 1U);
    size_t wanted = MIN(operations, (size_t)LARGEST_BUDGET / TEXT_PER_OPERATION) * TEXT_PER_OPERATION;
    job->budget = (size_t)MAX(MIN((uint64_t)wanted, affordable), (uint64_t)TEXT_PER_OPERATION);
    bool has_batch = source->options->merge ? merge_all(source, job, batch)
                                            : claim(source, job) && run_job(source, job, batch);
    return_job(source, job);
    return has_batch;
}

bool source_has_failed(const Source *source) { return source->out_of_memory; }

linsweep_status source_close(Source *source, linsweep_error *error) {
    if (!source)
        return LINSWEEP_OK;
    bool out_of_memory = source->out_of_memory;
    for (ReadJob *job; (job = source->idle); free(job)) {
        source->idle = job->next_idle;
        ARRAY_FREE(job->files);
        ARRAY_FREE(job->chunks);
        reader_free(&job->reader);
    }
    chunker_free(&source->chunker);
    free(source->waiting.path);
    walk_free(&source->walk);
    pthread_mutex_destroy(&source->lock);
    pthread_mutex_destroy(&source->idle_lock);
    ticket_lock_destroy(&source->order);
    free(source);
    return out_of_memory ? FAIL_NO_MEMORY(error) : LINSWEEP_OK;
}
