#include "sweep/columns.h"

#include "base/status.h"
#include "device/submitter.h"

#include <string.h>

/* These kernels cannot pause, and a work-item on a GPU is slow. So that a launch is short, each has a budget
 * of work, and a GPU gets no long history. */
enum { GPU_BUDGET = 1 << 19, CPU_BUDGET = 1 << 23, LONGEST_GPU_HISTORY = 1 << 16 };
enum { FEWEST_OPERATIONS_FOR_GPU = 1 << 13, MOST_INPUT_WORDS = 1 << 29 };
/* Beyond these the kernels seldom decide a problem, and never sooner than the ladder. */
enum { MOST_CRASHED = 14, MOST_OPEN_ON_AVERAGE = 10 };
static const double HOST_SECONDS_PER_OPERATION = 100e-9;

const Program columns_program = {&kernels_columns, PROGRAM_COLUMNS, false};

void columns_clear(ColumnBatch *batch, const Options *options) {
    batch->input.count = batch->records.count = batch->space = batch->operations = batch->longest =
        batch->shared_codes = 0;
    batch->flags = (options && tuned(options, TUNE_NO_BITMAP) ? BLOCK_NO_BITMAP : 0) |
                   (options && tuned(options, TUNE_NO_LIST) ? BLOCK_NO_LIST : 0);
}

void columns_free(ColumnBatch *batch) {
    ARRAY_FREE(batch->input);
    ARRAY_FREE(batch->records);
}

Word columns_allocate(ColumnBatch *batch, size_t bytes) {
    size_t offset = MAX(batch->input.count, (size_t)INPUT_HEADER_WORDS);
    size_t end = offset + (bytes + sizeof(Bits) - 1) / sizeof(Bits) * WORDS_IN(Bits);
    if (end > MOST_INPUT_WORDS || !ARRAY_RESIZE(batch->input, end))
        return 0;
    if (bytes)
        memset(batch->input.items + end - WORDS_IN(Bits), 0, sizeof(Bits));
    return (Word)offset;
}

bool columns_add_history(ColumnBatch *batch, ObjectRecord first) {
    const ColumnBlock *block = (const ColumnBlock *)(batch->input.items + first.block);
    size_t count = batch->records.count;
    if (batch->space > MOST_INPUT_WORDS || !ARRAY_RESIZE(batch->records, count + first.capacity))
        return false;
    first.space = (Word)batch->space;
    batch->records.items[count] = first;
    if (first.capacity > 1)
        memset(batch->records.items + count + 1, 0, (first.capacity - 1) * sizeof first);
    if (!(block->flags & BLOCK_TRUSTED))
        batch->space += history_space(block->flags, first.count, first.duration, first.capacity).size;
    batch->operations += first.count;
    batch->longest = MAX(batch->longest, first.count);
    return true;
}

/* ---- Problems ---- */

/* The kernels start in state 0, so that and the problem's first state swap numbers. */
static Half state_code(Word state, Word start) {
    return (Half)(state ^ (start & -(Word)((state == start) | (state == 0))));
}

static ActionCode code_of(const Entry *entry, Word start) {
    Action action = entry->action;
    Word flags = (entry->kind == ENTRY_CRASHED ? CODE_CRASHED : CODE_LIVE) |
                 (action.traits & TRAIT_NEGATED ? CODE_NEGATED : 0);
    return (ActionCode){state_code(action.a, start), state_code(action.b, start), flags};
}

/* With few states every action fits a byte, so those problems share one table that has all of them. A state
 * takes three bits, of which the last value stands for any state. */
enum {
    SHARED_CODES = 256,
    SHARED_ANY_STATE = 7,
    SHARED_TO_SHIFT = 3,
    SHARED_CRASHED = 64,
    SHARED_NEGATED = 128
};

static Word shared_row(ActionCode code) {
    return (code.from & SHARED_ANY_STATE) | code.to << SHARED_TO_SHIFT |
           (code.flags_and_key & CODE_CRASHED ? SHARED_CRASHED : 0) |
           (code.flags_and_key & CODE_NEGATED ? SHARED_NEGATED : 0);
}

static ActionCode shared_code(Word row) {
    Word from = row & SHARED_ANY_STATE, to = row >> SHARED_TO_SHIFT & SHARED_ANY_STATE;
    return (ActionCode){(Half)(from == SHARED_ANY_STATE ? CODE_ANY_STATE : from), (Half)to,
                        (row & SHARED_CRASHED ? CODE_CRASHED : CODE_LIVE) |
                            (row & SHARED_NEGATED ? CODE_NEGATED : 0)};
}

/* 0 without memory. */
static Word shared_codes(ColumnBatch *batch) {
    if (!batch->shared_codes &&
        (batch->shared_codes = columns_allocate(batch, SHARED_CODES * sizeof(ActionCode))))
        for (Word row = 0; row < SHARED_CODES; row++)
            ((ActionCode *)(batch->input.items + batch->shared_codes))[row] = shared_code(row);
    return batch->shared_codes;
}

typedef struct {
    uint64_t duration; /* one more than the last time that matters, counting from the first call */
    uint64_t spans;    /* of the live entries, in all */
    Word crashed;
    Word bits; /* of every wait and span together */
} Extent;

static Extent extent_of(const Problem *problem) {
    const Entry *entries = problem->entries.items;
    Extent extent = {0};
    Time last = 0;
    for (size_t i = 0; i < problem->entries.count; i++) {
        bool crashed = entries[i].kind == ENTRY_CRASHED;
        Time end = crashed ? entries[i].call : entries[i].due;
        last = MAX(last, end);
        extent.spans += end - entries[i].call;
        extent.crashed += crashed;
        extent.bits |= (end - entries[i].call) | (i ? entries[i].call - entries[i - 1].call : 1);
    }
    extent.duration = (uint64_t)last - entries[0].call + 1;
    return extent;
}

static inline void put_number(uint8_t *column, Word width, size_t row, Word number) {
    Half half = (Half)number;
    if (width == 1)
        column[row] = (uint8_t)number;
    else if (width == sizeof half)
        memcpy(column + row * sizeof half, &half, sizeof half);
    else
        memcpy(column + row * sizeof number, &number, sizeof number);
}

static inline void write_rows(const Problem *problem, const ColumnBlock *block, Word *input, Word width,
                              bool shares_codes) {
    uint8_t *waits = (uint8_t *)input + block->waits.offset, *spans = (uint8_t *)input + block->spans.offset;
    uint8_t *actions = (uint8_t *)input + block->actions.offset;
    ActionCode *codes = (ActionCode *)(input + block->codes);
    const Entry *entries = problem->entries.items;
    const Word start = problem->start.items[0], count = (Word)problem->entries.count;
    Time before = entries[0].call - 1;
    for (Word i = 0; i < count; i++) {
        Entry entry = entries[i];
        ActionCode code = code_of(&entry, start);
        if (!shares_codes)
            codes[i] = code;
        put_number(waits, width, i, entry.call - before);
        put_number(spans, width, i, entry.due - entry.call);
        put_number(actions, width, i, shares_codes ? shared_row(code) : i);
        before = entry.call;
    }
}

/* Unless the codes are shared, each entry is an action of its own. A wait is stored plus one, since two calls
 * can share a time. */
bool columns_add_problem(ColumnBatch *batch, const Problem *problem) {
    size_t count = problem->entries.count;
    if (!problem->state_count || problem->state_count >= CODE_ANY_STATE || !count || count > CPU_BUDGET)
        return false;
    Extent extent = extent_of(problem);
    uint64_t duration = extent.duration;
    if (extent.crashed > MOST_CRASHED || extent.spans > MOST_OPEN_ON_AVERAGE * duration ||
        duration >= COLUMN_TIME_LIMIT)
        return false;
    bool shares_codes = problem->state_count <= SHARED_ANY_STATE;
    Word code_count = shares_codes ? SHARED_CODES : (Word)count, largest = extent.bits | (code_count - 1);
    Word width = largest <= UINT8_MAX    ? 1
                 : largest <= UINT16_MAX ? sizeof(Half)
                                         : sizeof(Word),
         size = (Word)count * width;
    Word codes = shares_codes ? shared_codes(batch) : columns_allocate(batch, count * sizeof(ActionCode));
    Word place = codes ? columns_allocate(batch, sizeof(ColumnBlock) + 3 * (size_t)size) : 0;
    if (!place)
        return false;
    Word first = place * sizeof(Word) + sizeof(ColumnBlock);
    ColumnBlock block = {{first, width, NONE}, {first + size, width, 0}, {first + 2 * size, width, 0}, codes,
                         code_count,           problem->state_count,     batch->flags | BLOCK_TRUSTED};
    memcpy(batch->input.items + place, &block, sizeof block);
    if (width == 1 && shares_codes) /* the usual case, compiled by itself */
        write_rows(problem, &block, batch->input.items, 1, true);
    else
        write_rows(problem, &block, batch->input.items, width, shares_codes);
    return columns_add_history(batch, (ObjectRecord){.block = place,
                                                     .count = (Word)count,
                                                     .duration = (Word)duration,
                                                     .capacity = 1,
                                                     .crashed = extent.crashed});
}

/* ---- Running ---- */

Submission columns_submission(const ColumnBatch *batch, const DeviceTraits *traits) {
    return (Submission){
        columns_program, batch->input.items,         batch->input.count,
        batch->space,    RECORDS_OF(batch->records), traits->is_parallel ? GPU_BUDGET : CPU_BUDGET};
}

static linsweep_status run_on(DeviceSession *session, const ColumnBatch *batch, Queue *queue) {
    Submission submission = columns_submission(batch, queue_traits(queue));
    session_lap(session, &session->counts.encoding_seconds);
    submission_begin(queue, &submission);
    session_lap(session, &session->counts.transfer_seconds);
    linsweep_status status =
        submission_run(queue, &submission, (Word)batch->records.count, 1, session->error);
    session_lap(session, &session->counts.kernel_seconds);
    return status;
}

static linsweep_status try_device(DeviceSession *session, const ColumnBatch *batch, bool *done) {
    PoolEntry *entry = NULL;
    linsweep_status status = LINSWEEP_OK;
    if (!pool_is_optional(&session->resources->pool) || batch->operations >= FEWEST_OPERATIONS_FOR_GPU)
        status = session_find_submitter(session, columns_program, &entry);
    if (!entry)
        return status;
    const DeviceTraits *traits = device_traits(entry->device);
    Submission submission = columns_submission(batch, traits);
    if (traits->is_parallel && batch->longest > LONGEST_GPU_HISTORY)
        return LINSWEEP_OK;
    if (submitter_can_take(device_submitter(entry->device), batch->input.count,
                           batch->records.count * WORDS_IN(ObjectRecord)))
        return session_submit(session, entry, &submission,
                              HOST_SECONDS_PER_OPERATION * (double)batch->operations, done);
    Queue *queue;
    status = session_serial_queue(session, columns_program, &queue);
    *done = true;
    return status == LINSWEEP_OK ? run_on(session, batch, queue) : status;
}

/* What is read from the records is used to index arrays. */
static bool records_make_sense(const ColumnBatch *batch) {
    const ObjectRecord *records = batch->records.items;
    for (size_t first = 0, end; first < batch->records.count; first = end) {
        end = first + records[first].capacity;
        if (end <= first || end > batch->records.count || records[first].object_count > end - first)
            return false;
        for (size_t i = first; i < first + MAX(records[first].object_count, 1U); i++)
            if (records[i].status < OBJECT_VALID || records[i].status == OBJECT_ABSENT ||
                (records[i].status == OBJECT_INVALID && records[i].time >= records[first].duration))
                return false;
    }
    return true;
}

linsweep_status columns_run(DeviceSession *session, ColumnBatch *batch) {
    bool done = !batch->records.count;
    linsweep_status status = done ? LINSWEEP_OK : try_device(session, batch, &done);
    Queue *host;
    if (status == LINSWEEP_OK && !done && (status = session_host_queue(session, &host)) == LINSWEEP_OK)
        status = run_on(session, batch, host);
    if (status == LINSWEEP_OK && !records_make_sense(batch))
        return FAIL(session->error, LINSWEEP_DEVICE_FAILED,
                    "the device failed: it gave a result that makes no sense");
    return status;
}
