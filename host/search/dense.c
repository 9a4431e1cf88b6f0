#include "search/dense.h"

#include "base/status.h"

#include <string.h>

/* In blocks of the bitmap, summed over events. Beyond the first the sweep is faster. The others keep a launch
 * short, since this kernel cannot pause. */
enum { MOST_BLOCKS_PER_EVENT = 16, MOST_GPU_BLOCKS = 1 << 17, MOST_CPU_BLOCKS = 1 << 23 };
enum { HALVES_PER_WORD = 2, OVERFLOW_SLOT = DENSE_MOST_SLOTS };

const Program dense_program = {&kernels_dense, KERNEL_DENSE, false};

typedef struct {
    Word slots;
    uint64_t blocks;
} Demand;

/* Writes each entry's call and return, but for the slot, by moment. False if one is not a plain transition.
 */
static bool write_codes(const Problem *problem, Word any_row, Half *codes) {
    Word traits = 0;
    const Entry *entry = problem->entries.items;
    for (const Entry *end = entry + problem->entries.count; entry < end; entry++) {
        *codes++ =
            (Half)((entry->action.a & any_row) << DENSE_FROM_SHIFT | entry->action.b << DENSE_TO_SHIFT);
        *codes++ = DENSE_RETURN;
        traits |= entry->action.traits;
    }
    return !(traits & TRAIT_NEGATED);
}

/* Calls and returns alternate at random, so this has no branch: either one leaves its slot in the return's
 * code. */
static Demand write_events(const Words *moments, Half *codes, Half *events) {
    Word open = 0, used = 0;
    uint64_t blocks = 0;
    const Word *moment = moments->items;
    for (const Word *end = moment + moments->count; moment < end; moment++) {
        Word vacant = (Word)__builtin_ctz(~open | 1U << OVERFLOW_SLOT) & (moment_returns(*moment) - 1);
        Word event = codes[*moment] | vacant;
        codes[*moment | 1] = (Half)(DENSE_RETURN | vacant);
        *events++ = (Half)event;
        open ^= 1U << (event & DENSE_FIELD_MASK);
        used |= open;
        blocks += open;
    }
    return (Demand){32 - (Word)__builtin_clz(used | 1), (blocks >> DENSE_WORD_SLOTS) + moments->count};
}

bool dense_add(DenseBatch *batch, const DeviceTraits *traits, const Problem *problem) {
    size_t first = batch->events.count, count = problem->entries.count;
    uint64_t most_blocks = traits->is_parallel ? MOST_GPU_BLOCKS : MOST_CPU_BLOCKS;
    if (!problem->state_count || problem->state_count >= DENSE_MANY_ROWS || count > most_blocks ||
        first > INT32_MAX || !timeline_fill(&batch->timeline, problem) ||
        !ARRAY_RESERVE(batch->events, first + 2 * count) || !ARRAY_RESERVE(batch->codes, 2 * count))
        return false;
    const Words *moments = &batch->timeline.moments;
    Word rows = problem->state_count < DENSE_FEW_ROWS ? DENSE_FEW_ROWS : DENSE_MANY_ROWS;
    if (!write_codes(problem, rows - 1, batch->codes.items))
        return false;
    Demand demand = write_events(moments, batch->codes.items, batch->events.items + first);
    Word cells = rows << (MAX(demand.slots, (Word)DENSE_WORD_SLOTS) - DENSE_WORD_SLOTS);
    DenseObject object = {(Word)first,        (Word)moments->count,          (Half)rows,
                          (Half)demand.slots, (Half)problem->start.items[0], 0};
    if (demand.slots > DENSE_MOST_SLOTS || cells > traits->dense_cells ||
        demand.blocks > MIN(most_blocks, MOST_BLOCKS_PER_EVENT * moments->count) ||
        !ARRAY_PUSH(batch->objects, object))
        return false;
    batch->events.count += moments->count;
    return true;
}

static size_t table_offset(const DenseBatch *batch) { return (batch->events.count + 1) / HALVES_PER_WORD; }

/* The table of objects follows the events. */
linsweep_status dense_upload(DenseBatch *batch, Queue *queue, linsweep_error *error) {
    size_t count = batch->objects.count, words = table_offset(batch) + count * WORDS_IN(DenseObject);
    if (!ARRAY_RESERVE(batch->events, words * HALVES_PER_WORD) || !ARRAY_RESIZE(batch->results, count))
        return FAIL_NO_MEMORY(error);
    memcpy(batch->events.items + table_offset(batch) * HALVES_PER_WORD, batch->objects.items,
           count * sizeof(DenseObject));
    linsweep_status status = queue_reserve(queue, BUFFER_SPACE, 0, error);
    if (status == LINSWEEP_OK)
        status = queue_reserve(queue, BUFFER_CONTROL, count, error);
    return status == LINSWEEP_OK ? queue_write(queue, BUFFER_INPUT, batch->events.items, words, error)
                                 : status;
}

linsweep_status dense_launch(DenseBatch *batch, Queue *queue, linsweep_error *error) {
    size_t count = batch->objects.count;
    linsweep_status status =
        queue_launch(queue, dense_program, count, (Word)count, (Word)table_offset(batch), error);
    return status == LINSWEEP_OK ? queue_read(queue, BUFFER_CONTROL, 0, batch->results.items, count, error)
                                 : status;
}

void dense_clear(DenseBatch *batch) { batch->events.count = batch->objects.count = 0; }

void dense_free(DenseBatch *batch) {
    ARRAY_FREE(batch->events);
    ARRAY_FREE(batch->objects);
    ARRAY_FREE(batch->results);
    ARRAY_FREE(batch->codes);
    timeline_free(&batch->timeline);
}
