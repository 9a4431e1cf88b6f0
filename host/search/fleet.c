#include "search/fleet.h"

/* Hands out the workspace in whole Bits. */
static Word carve(uint64_t *space, uint64_t words) {
    Word offset = (Word)*space;
    *space += words + words % 2;
    return offset;
}

static Word count_drafts(const Fleet *fleet, const DeviceTraits *traits) {
    Word team = fleet->program.kernel == KERNEL_GROUP ? traits->team : 0;
    return fleet->crowd == NONE ? team : MAX(team, traits->crowd);
}

static Sweep lay_out(const Fleet *fleet, const DeviceTraits *traits, const Plan *plan, uint64_t *space) {
    Sweep sweep = plan->stream->shape;
    uint64_t n = fleet->program.many_slots ? MOST_SLOTS / SLOTS_PER_WORD : 1;
    uint64_t stride = CONFIGURATION_WORDS(n) + sweep.count_words + sweep.state_words +
                      (uint64_t)sweep.progress_words * sweep.slot_count;
    stride += stride % 2;
    uint64_t buckets = (uint64_t)1 << (63 - __builtin_clzll(plan->capacity));
    sweep.table = carve(space, TABLE_WORDS(n));
    sweep.slots = carve(space, SLOT_ENTRY_WORDS(n) * sweep.slot_count);
    sweep.states = carve(space, STATE_ENTRY_WORDS(n) * sweep.state_count);
    sweep.classes = carve(space, CLASS_ENTRY_WORDS(n) * sweep.class_count);
    sweep.retained = carve(space, sweep.count_words);
    sweep.buckets = carve(space, buckets);
    sweep.halves = carve(space, 2 * (plan->capacity + 1) * stride);
    sweep.drafts = carve(space, count_drafts(fleet, traits) * stride);
    sweep.trail = carve(space, plan->trail_capacity * WORDS_IN(Footprint));
    sweep.stride = (Word)stride;
    sweep.flags |= plan->flags;
    sweep.width = plan->width;
    sweep.slack = plan->slack;
    sweep.capacity = (Word)plan->capacity;
    sweep.bucket_count = (Word)buckets;
    sweep.trail_capacity = (Word)plan->trail_capacity;
    sweep.trail_threshold = sweep.trail_capacity / 3;
    sweep.crowd = fleet->crowd;
    sweep.end = MAX(MAX(sweep.bucket_count, sweep.state_count), MAX(sweep.class_count, sweep.count_words));
    return sweep;
}

uint64_t fleet_space_for(const Fleet *fleet, const DeviceTraits *traits, const Plan *plan) {
    uint64_t space = 0;
    lay_out(fleet, traits, plan, &space);
    return space;
}

bool fleet_add(Fleet *fleet, const DeviceTraits *traits, const Plan *plan) {
    const Stream *stream = plan->stream;
    if (stream != fleet->last_stream) {
        fleet->last_offset = (Word)fleet->input.count;
        if (!words_append(&fleet->input, stream->words.items, stream->words.count))
            return false;
        fleet->last_stream = stream;
    }
    Sweep sweep = lay_out(fleet, traits, plan, &fleet->space);
    Word *offsets[] = {&sweep.events, &sweep.actions, &sweep.fields, &sweep.pool,
                       &sweep.start,  &sweep.guards,  &sweep.counted};
    for (size_t i = 0; i < LENGTH(offsets); i++)
        *offsets[i] += fleet->last_offset;
    if (plan->counted) {
        sweep.counted = (Word)fleet->input.count;
        if (!words_append(&fleet->input, plan->counted, sweep.count_words))
            return false;
    }
    return ARRAY_PUSH(fleet->sweeps, sweep);
}

void fleet_clear(Fleet *fleet) {
    fleet->input.count = fleet->sweeps.count = fleet->space = 0;
    fleet->last_stream = NULL;
}

void fleet_free(Fleet *fleet) {
    ARRAY_FREE(fleet->input);
    ARRAY_FREE(fleet->sweeps);
}

linsweep_status fleet_upload(const Fleet *fleet, Queue *queue, linsweep_error *error) {
    linsweep_status status = queue_reserve(queue, BUFFER_SPACE, fleet->space, error);
    return status == LINSWEEP_OK
               ? queue_write(queue, BUFFER_INPUT, fleet->input.items, fleet->input.count, error)
               : status;
}

/* The host's copy goes up before each launch, so that it can abandon a sweep by marking it. */
static linsweep_status write_sweeps(const Fleet *fleet, Queue *queue, linsweep_error *error) {
    return queue_write(queue, BUFFER_CONTROL, fleet->sweeps.items, fleet->sweeps.count * WORDS_IN(Sweep),
                       error);
}

static linsweep_status read_sweeps(Fleet *fleet, Queue *queue, linsweep_error *error) {
    return queue_read(queue, BUFFER_CONTROL, 0, fleet->sweeps.items, fleet->sweeps.count * WORDS_IN(Sweep),
                      error);
}

linsweep_status fleet_launch(Fleet *fleet, Queue *queue, Word budget, linsweep_error *error) {
    size_t count = fleet->sweeps.count,
           team = fleet->program.kernel == KERNEL_GROUP ? queue_traits(queue)->team : 1;
    linsweep_status status = write_sweeps(fleet, queue, error);
    if (status == LINSWEEP_OK)
        status = queue_launch(queue, fleet->program, count * team, (Word)count, budget, error);
    return status == LINSWEEP_OK ? read_sweeps(fleet, queue, error) : status;
}

linsweep_status fleet_launch_wide(Fleet *fleet, Queue *queue, Word index, Word phases,
                                  linsweep_error *error) {
    Program wide = fleet->program, advance = fleet->program;
    wide.kernel = KERNEL_WIDE;
    advance.kernel = KERNEL_ADVANCE;
    Word size = queue_traits(queue)->crowd;
    for (size_t i = 0; i < fleet->sweeps.count; i++)
        fleet->sweeps.items[i].work = 0;
    linsweep_status status = write_sweeps(fleet, queue, error);
    for (Word i = 0; i < 2 * phases && status == LINSWEEP_OK; i++)
        status = queue_launch(queue, i % 2 ? advance : wide, i % 2 ? 1 : size, index, size, error);
    return status == LINSWEEP_OK ? read_sweeps(fleet, queue, error) : status;
}
