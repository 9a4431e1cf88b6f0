/* Every share must cut the text at the same places without parsing it. So the text is read in blocks whose
 * sizes are fixed in advance. If a block's first and last lines name different histories, bisection finds two
 * adjacent lines that do, and a stripe ends between them. Only those few lines are parsed. */
#include "input/text/share.h"

#include "input/text/records.h"

/* Blocks start small, so that a short stream is divided too. */
enum { FIRST_BLOCK = 1 << 11, LARGEST_BLOCK = 1 << 19, BLOCKS_PER_SIZE = 32, FIRST_LOOK = 1 << 16 };

typedef struct {
    Stream stream;
    Stream *text;
    Format format;
    uint32_t first, count;
    uint64_t stripe, blocks;
    ARRAY(char) block;
    size_t delivered; /* of the block */
    Batch names;
    Records records;
} Share;

static void release(Stream *stream) {
    Share *share = (Share *)stream;
    ARRAY_FREE(share->block);
    batch_free(&share->names);
    records_free(&share->records);
}

static bool forget_names(Share *share) {
    if (!batch_clear(&share->names))
        return false;
    records_attach(&share->records, &share->names);
    return true;
}

/* VALUE_ABSENT unless the text is sound records, all of one history. */
static Value name_in(Share *share, const char *at, const char *end) {
    Records *records = &share->records;
    records_restart(records, LAYOUT_BARE);
    records_scan(records, share->format, at, end, true);
    if (records->out_of_memory)
        stream_fail(&share->stream, "out of memory");
    bool is_sound = records->runs.count == 1 && records->runs.items[0].kind != RUN_DAMAGE;
    return is_sound ? records->runs.items[0].name : VALUE_ABSENT;
}

/* A line, with any blank ones after it. The text must end in a newline. */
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
static const char *find_cut(Share *share, const char *at, size_t size) {
    const char *last_newline = memrchr(at, '\n', size);
    if (!last_newline)
        return NULL;
    const char *end = last_newline + 1, *low = line_end(at, end), *high = line_start(low, end);
    if (low >= high)
        return NULL;
    Value name = name_in(share, low, line_end(low, end)), other = name_in(share, high, end);
    if (name == VALUE_ABSENT || other == VALUE_ABSENT || name == other)
        return NULL;
    for (const char *next; (next = line_end(low, end)) < high;) {
        const char *middle = line_start(next, next + (high - next + 1) / 2);
        if ((other = name_in(share, middle, line_end(middle, end))) == VALUE_ABSENT)
            return NULL;
        *(other == name ? &low : &high) = middle;
    }
    return high;
}

static bool owns_stripe(const Share *share) { return share->stripe % share->count == share->first; }

static void deliver(Share *share, const char *at, const char *end) {
    char *to = share->block.items + share->block.count;
    size_t size = owns_stripe(share) ? (size_t)(end - at) : count_lines(at, end);
    if (owns_stripe(share))
        memmove(to, at, size);
    else
        memset(to, '\n', size);
    share->block.count += size;
}

static bool next_block(Share *share) {
    uint64_t doublings = MIN(share->blocks / BLOCKS_PER_SIZE, (uint64_t)16);
    size_t size = MIN((size_t)FIRST_BLOCK << doublings, (size_t)LARGEST_BLOCK);
    share->blocks++;
    share->block.count = share->delivered = 0;
    if (!ARRAY_RESERVE(share->block, size) || !forget_names(share))
        return stream_fail(&share->stream, "out of memory");
    const char *at = share->block.items;
    if (!(size = stream_read(share->text, share->block.items, size)))
        return *share->text->problem && owns_stripe(share) &&
               stream_fail(&share->stream, "%s", share->text->problem);
    const char *cut = find_cut(share, at, size);
    if (cut) {
        deliver(share, at, cut);
        share->stripe++;
    }
    deliver(share, cut ? cut : at, at + size);
    return true;
}

static size_t pull(Stream *stream, char *bytes, size_t size) {
    Share *share = (Share *)stream;
    while (share->delivered == share->block.count)
        if (!next_block(share))
            return 0;
    size = MIN(size, share->block.count - share->delivered);
    memcpy(bytes, share->block.items + share->delivered, size);
    share->delivered += size;
    return size;
}

Stream *share_of_text(Stream *text, Format format, uint32_t first, uint32_t count) {
    Share *share = stream_new(sizeof *share, text->stop);
    if (!share)
        return NULL;
    share->stream.pull = pull;
    share->stream.release = release;
    share->text = text;
    share->format = format;
    share->first = first;
    share->count = count;
    share->records.path = PATH_GENERAL;
    share->records.longest_record = LARGEST_BLOCK;
    return &share->stream;
}

bool share_can_divide(Stream *text, Format format) {
    if (format == FORMAT_LOG)
        return false;
    Share *share = (Share *)share_of_text(text, format, 0, 1);
    const char *at;
    size_t size = stream_peek(text, FIRST_LOOK, &at);
    bool can_divide = false, has_memory = share && forget_names(share);
    for (const char *end = at + size, *newline;
         has_memory && (newline = memchr(at, '\n', (size_t)(end - at))); at = newline + 1) {
        can_divide = name_in(share, at, newline) != VALUE_ABSENT;
        if (share->records.runs.count)
            break;
    }
    if (!has_memory || *share->stream.problem)
        stream_fail(text, "out of memory");
    stream_free(share ? &share->stream : NULL);
    return can_divide;
}
