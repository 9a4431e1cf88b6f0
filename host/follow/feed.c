#include "follow/feed.h"

#include "input/files/decompress.h"
#include "input/files/names.h"
#include "input/files/sniff.h"

#include <string.h>

/* A format is chosen once there are bytes enough for any magic number, and for good once it finds a record.
 */
enum { LEAST_LOOK = 8, LONGEST_LOOK = 1 << 18 };

bool feed_begin(Feed *feed, const Options *options, const char *path) {
    *feed = (Feed){.options = options, .path = path, .name = VALUE_ABSENT};
    if (!batch_clear(&feed->batch))
        return false;
    records_attach(&feed->records, &feed->batch);
    records_configure(&feed->records, options);
    feed->records.keeps_times = false;
    feed->pairing.ignores_keys = ignores_key_fields(options);
    feed->pairing.memory = options->memory;
    pairing_begin(&feed->pairing, &feed->batch, path);
    const Format *named = options->format == FORMAT_AUTO ? name_format(path) : formats[options->format];
    if (name_is_archive(path) || name_is_compressed(path) || (named && named->binary))
        feed_refuse(feed, "it is not plain text");
    return true;
}

void feed_free(Feed *feed) {
    ARRAY_FREE(feed->text);
    records_free(&feed->records);
    reassembly_free(&feed->reassembly);
    batch_free(&feed->batch);
    pairing_free(&feed->pairing);
}

void feed_fail(Feed *feed, const char *problem) {
    pairing_fail(&feed->pairing, 0, "%s", problem);
    feed->state = FEED_FAILED;
}

void feed_refuse(Feed *feed, const char *refusal) {
    feed->state = FEED_REFUSED;
    feed->refusal = refusal;
}

EventPlace feed_place(const Feed *feed, Time time) {
    if (time == TIME_NEVER)
        return (EventPlace){EVENT_NEVER, 0};
    return (EventPlace){pairing_event(&feed->pairing, time), pairing_line(&feed->pairing, time)};
}

/* ---- The format ---- */

typedef struct {
    ByteStream stream;
    const ByteBuffer *text;
} TextSoFar;

static size_t pull_text(ByteStream *stream, char *bytes, size_t size) {
    const ByteBuffer *text = ((TextSoFar *)stream)->text;
    size = MIN(size, text->count - (size_t)stream->pulled);
    memcpy(bytes, text->items + stream->pulled, size);
    return size;
}

/* The format that the text so far would have as a whole file, and where its records start. NULL if it has
 * none, which ends the feed, and without memory. */
static const Format *guess_format(Feed *feed, size_t *start) {
    static const atomic_bool never;
    TextSoFar *text = stream_new(sizeof *text, &never);
    if (!text)
        return NULL;
    ByteStream *stream = &text->stream, *decompressed;
    stream->pull = pull_text;
    text->text = &feed->text;
    const Format *format = NULL;
    stream_decompress(stream, &decompressed);
    Content content = decompressed ? (Content){0} : sniff_content(stream, feed->path, feed->options->format);
    if (decompressed || content.is_archive || content.binary_format || content.refusal)
        feed_refuse(feed, "it is not plain text");
    else if (!(format = sniff_text(stream, feed->path, feed->options->format)))
        feed_fail(feed, stream->problem);
    *start = (size_t)stream_position(stream);
    stream_free(decompressed);
    stream_free(stream);
    return format;
}

/* ---- Records ---- */

static void take_group(Feed *feed, const RecordGroup *group, uint64_t line) {
    Reassembly *reassembly = &feed->reassembly;
    if (reassembly->naming == NAMING_UNKNOWN) {
        reassembly->naming = naming_shown_by(group);
        feed->name = group->name;
    }
    if (group->kind == RECORD_INTERVAL) {
        feed_refuse(feed, "its records are intervals, of which a later one may have been called earlier");
        return;
    }
    if (reassembly->naming == NAMING_EACH && group->name != VALUE_ABSENT && group->name != feed->name)
        pairing_fail(&feed->pairing, line + group->line,
                     "the record names another history, and --follow takes one; end that with an end mark");
    else
        reassembly_pair_group(&feed->pairing, &feed->records, group, reassembly->naming, line);
    if (feed->pairing.history.error)
        feed->state = FEED_FAILED;
    else if (group->kind == RECORD_END)
        feed->state = FEED_ENDED;
}

static void take_records(Feed *feed, bool is_final) {
    const Records *records = &feed->records;
    uint64_t line = reassembly_advance(&feed->reassembly, &feed->records, is_final, NULL);
    size_t taken = 0;
    while (taken < records->groups.count && feed->state == FEED_OPEN)
        take_group(feed, &records->groups.items[taken++], line);
    feed->has_more = feed->state == FEED_ENDED && taken < records->groups.count;
    if (feed->state == FEED_OPEN && (is_final || records->layout == LAYOUT_CLOSED))
        feed->state = FEED_ENDED;
}

/* Until a record is found, the text is parsed from its start each time, since more of it may show another
 * format. */
static bool parse(Feed *feed, bool is_final) {
    ByteBuffer *text = &feed->text;
    Records *records = &feed->records;
    if (!ARRAY_RESERVE(*text, text->count + TEXT_PADDING))
        return false;
    memset(text->items + text->count, 0, TEXT_PADDING);
    const TextSyntax *syntax = feed->syntax;
    size_t start = 0;
    if (!syntax) {
        if (text->count < LEAST_LOOK && !is_final && !memchr(text->items, '\n', text->count))
            return true;
        const Format *format = guess_format(feed, &start);
        if (!format)
            return feed->state != FEED_OPEN;
        syntax = format->text;
        text_clear(&records->header);
    }
    records_restart(records, feed->reassembly.layout);
    const char *end = text->items + text->count;
    const char *rest = records_scan(records, syntax, text->items + start, end, is_final);
    if (!feed->syntax && !records->groups.count && records->layout != LAYOUT_CLOSED && !is_final &&
        text->count < LONGEST_LOOK)
        return !records->out_of_memory;
    feed->syntax = syntax;
    text->count = (size_t)(end - rest);
    memmove(text->items, rest, text->count);
    if (!records->out_of_memory)
        take_records(feed, is_final);
    return !records->out_of_memory && !feed->pairing.out_of_memory;
}

bool feed_add(Feed *feed, const char *bytes, size_t size) {
    size_t old = feed->text.count;
    if (feed->state != FEED_OPEN || !size)
        return true;
    if (!ARRAY_RESIZE(feed->text, old + size))
        return false;
    memcpy(feed->text.items + old, bytes, size);
    return parse(feed, false);
}

/* Whole lines in which no format finds an operation are an error even if more might have followed. */
bool feed_end(Feed *feed, FeedState state) {
    const ByteBuffer *text = &feed->text;
    bool is_other_text = !feed->syntax && text->count && text->items[text->count - 1] == '\n' &&
                         feed->records.layout == LAYOUT_UNKNOWN;
    if (feed->state == FEED_OPEN && (state == FEED_ENDED || is_other_text))
        return parse(feed, true);
    if (feed->state == FEED_OPEN)
        feed->state = state;
    return true;
}
