/* Every shard must divide the text at the same places, without parsing all of it. So the text is read in
 * blocks whose sizes are fixed in advance. If a block's first and last whole lines name different
 * histories, bisection finds two adjacent lines that do, and a stripe ends between them. It also ends after
 * an end mark that has no name. Only those few lines are parsed. */
#include "input/text/shard.h"

#include <assert.h>

/* Blocks start small, so that a short stream is divided too. */
enum { FIRST_BLOCK = 1 << 11, LARGEST_BLOCK = 1 << 19, BLOCKS_PER_SIZE = 32, FIRST_LOOK = 1 << 16 };

typedef struct {
    ByteStream stream;
    ByteStream *text;
    const TextSyntax *syntax;
    uint32_t first, count;
    uint64_t stripe, blocks;
    ARRAY(char) block;
    size_t delivered; /* of the block */
    Batch names;
    Records records;
} ShardStream;

static void release(ByteStream *stream) {
    ShardStream *shard = (ShardStream *)stream;
    ARRAY_FREE(shard->block);
    batch_free(&shard->names);
    records_free(&shard->records);
}

static bool forget_names(ShardStream *shard) {
    if (!batch_clear(&shard->names))
        return false;
    records_attach(&shard->records, &shard->names);
    return true;
}

/* The history that the text's records name. VALUE_ABSENT if any is damaged, or they name several or none. */
static Value name_in(ShardStream *shard, const char *at, const char *end) {
    Records *records = &shard->records;
    records_restart(records, LAYOUT_BARE);
    records_scan(records, shard->syntax, at, end, true);
    if (records->out_of_memory)
        stream_fail(&shard->stream, "out of memory");
    bool is_valid = records->groups.count == 1 && records->groups.items[0].kind != RECORD_DAMAGED;
    return is_valid ? records->groups.items[0].name : VALUE_ABSENT;
}

/* Whether the text that name_in was last given is an end mark that has no name. */
static bool was_bare_mark(const ShardStream *shard) {
    const RecordGroup *group = shard->records.groups.items;
    return shard->records.groups.count == 1 && group->kind == RECORD_END && group->name == VALUE_ABSENT;
}

/* The end of the line at `at`, and of any blank lines after it. The text must end in a newline. */
static const char *line_end(const char *at, const char *end) {
    at = memchr(at, '\n', (size_t)(end - at));
    for (const char *next = at; next < end && edn_is_space(*next); next++)
        at = *next == '\n' ? next : at;
    return at + 1;
}

/* The start of the last line before `at` that is not blank. */
static const char *line_start(const char *start, const char *at) {
    while (at > start && edn_is_space(at[-1]))
        at--;
    const char *newline = memrchr(start, '\n', (size_t)(at - start));
    return newline ? newline + 1 : start;
}

/* Where a stripe ends in this block; or NULL. */
static const char *find_boundary(ShardStream *shard, const char *at, size_t size) {
    const char *last_newline = memrchr(at, '\n', size);
    if (!last_newline)
        return NULL;
    const char *end = last_newline + 1, *low = line_end(at, end), *high = line_start(low, end);
    if (low >= high)
        return NULL;
    Value name = name_in(shard, low, line_end(low, end));
    if (was_bare_mark(shard))
        return line_end(low, end);
    Value other = name_in(shard, high, end);
    if (was_bare_mark(shard))
        return end;
    if (name == VALUE_ABSENT || other == VALUE_ABSENT || name == other)
        return NULL;
    for (const char *next; (next = line_end(low, end)) < high;) {
        const char *middle = line_start(next, next + (high - next + 1) / 2);
        if ((other = name_in(shard, middle, line_end(middle, end))) == VALUE_ABSENT)
            return was_bare_mark(shard) ? line_end(middle, end) : NULL;
        assert(low < middle && middle < high);
        if (other == name)
            low = middle;
        else
            high = middle;
    }
    return high;
}

static bool owns_stripe(const ShardStream *shard) { return shard->stripe % shard->count == shard->first; }

/* Keeps this part of the block if the stripe is this shard's, and otherwise only its newlines. It works in
 * place. */
static void deliver(ShardStream *shard, const char *at, const char *end) {
    char *to = shard->block.items + shard->block.count;
    assert(to <= at);
    size_t size = owns_stripe(shard) ? (size_t)(end - at) : count_lines(at, end);
    if (owns_stripe(shard))
        memmove(to, at, size);
    else
        memset(to, '\n', size);
    shard->block.count += size;
}

static bool next_block(ShardStream *shard) {
    uint64_t doublings = MIN(shard->blocks / BLOCKS_PER_SIZE, (uint64_t)16);
    size_t size = MIN((size_t)FIRST_BLOCK << doublings, (size_t)LARGEST_BLOCK);
    shard->blocks++;
    shard->block.count = shard->delivered = 0;
    if (!ARRAY_RESERVE(shard->block, size) || !forget_names(shard))
        return stream_fail(&shard->stream, "out of memory");
    const char *at = shard->block.items;
    if (!(size = stream_read(shard->text, shard->block.items, size)))
        return *shard->text->problem && owns_stripe(shard) &&
               stream_fail(&shard->stream, "%s", shard->text->problem);
    const char *boundary = find_boundary(shard, at, size);
    if (boundary) {
        deliver(shard, at, boundary);
        shard->stripe++;
    }
    deliver(shard, boundary ? boundary : at, at + size);
    return true;
}

static size_t pull(ByteStream *stream, char *bytes, size_t size) {
    ShardStream *shard = (ShardStream *)stream;
    while (shard->delivered == shard->block.count)
        if (!next_block(shard))
            return 0;
    size = MIN(size, shard->block.count - shard->delivered);
    memcpy(bytes, shard->block.items + shard->delivered, size);
    shard->delivered += size;
    return size;
}

ByteStream *shard_of_text(ByteStream *text, const TextSyntax *syntax, const char *fields, uint32_t first,
                          uint32_t count) {
    ShardStream *shard = stream_new(sizeof *shard, text->stop);
    if (!shard)
        return NULL;
    shard->stream.pull = pull;
    shard->stream.release = release;
    shard->text = text;
    shard->syntax = syntax;
    shard->first = first;
    shard->count = count;
    shard->records.field_map = field_map_make(fields);
    shard->records.path = PATH_GENERAL;
    shard->records.longest_record = LARGEST_BLOCK;
    return &shard->stream;
}

bool shard_can_divide(ByteStream *text, const TextSyntax *syntax, const char *fields) {
    if (syntax->has_header)
        return false;
    ShardStream *shard = (ShardStream *)shard_of_text(text, syntax, fields, 0, 1);
    const char *at;
    size_t size = stream_peek(text, FIRST_LOOK, &at);
    bool can_divide = false, has_memory = shard && forget_names(shard);
    for (const char *end = at + size, *newline;
         has_memory && (newline = memchr(at, '\n', (size_t)(end - at))); at = newline + 1) {
        can_divide = name_in(shard, at, newline) != VALUE_ABSENT;
        if (shard->records.groups.count)
            break;
    }
    if (!has_memory || *shard->stream.problem)
        stream_fail(text, "out of memory");
    stream_free(shard ? &shard->stream : NULL);
    return can_divide;
}
