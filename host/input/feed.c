/* Sharding: files and members are dealt to the shares in turn. Each share also looks into those that are
 * large or may hold many histories, and takes its part if they can be divided. */
#include "input/feed.h"

#include "input/files/expand.h"
#include "input/files/names.h"
#include "input/files/sniff.h"
#include "input/text/cut.h"
#include "input/text/share.h"

#include <errno.h>
#include <stdio.h>

enum { WORTH_DIVIDING = 1 << 20, WORTH_DIVIDING_COMPRESSED = 1 << 16 };

/* A file or a member, before it is known what it holds. */
typedef struct {
    uint64_t ordinal;
    bool may_divide;
} Lot;

static bool is_dealt_here(const Options *options, uint64_t ordinal) {
    return ordinal % options->shard_count == options->shard;
}

static bool may_divide(const char *path, uint64_t size) {
    return size >= (name_is_compressed(path) ? WORTH_DIVIDING_COMPRESSED : WORTH_DIVIDING) ||
           name_kind(path) == NAME_PACK || name_kind(path) == NAME_ARCHIVE;
}

static Lot lot_of(const Found *found) {
    return (Lot){found->ordinal, found->is_alone || may_divide(found->path, found->size)};
}

bool feed_is_needed(const Options *options, const Found *found) {
    return is_dealt_here(options, found->ordinal) || lot_of(found).may_divide;
}

/* ---- Opening documents ---- */

static bool begin_document(Feed *feed, char *path, uint32_t hidden_files) {
    feed->first = feed->next = feed->end = 0;
    feed->text = NULL;
    feed->document = document_new(path);
    if (!feed->document) {
        feed->out_of_memory = true;
        return false;
    }
    feed->document->seam.memory = feed->options->memory;
    feed->document->seam.hidden_files = hidden_files;
    return true;
}

static void end_document(Feed *feed) {
    document_release(feed->document);
    feed->document = NULL;
}

static void set_problem(Document *document, const char *problem, int error_number) {
    snprintf(document->problem, sizeof document->problem, "%s%s%s", problem, error_number ? ": " : "",
             error_number ? strerror(error_number) : "");
}

static void keep_if_dealt_here(Feed *feed, Lot lot) {
    if (!is_dealt_here(feed->options, lot.ordinal))
        end_document(feed);
}

static bool take_file(Feed *feed, Stream *stream) {
    Document *document = feed->document;
    if (stream == feed->raw && stream->file_size && feed->file > 0) {
        document->file = feed->file;
        document->size = stream->file_size;
        feed->file = -1;
    } else if ((document->file = stream_as_file(stream, &document->size)) < 0) {
        set_problem(document, stream->problem, 0);
    }
    return document->file >= 0;
}

/* These say whether this share takes a part of the document, whoever it is dealt to. */

static bool open_pack(Feed *feed, Stream *stream, Lot lot) {
    Document *document = feed->document;
    if (!take_file(feed, stream) || !pack_open(&document->pack, document->file, document->size,
                                               document->problem, sizeof document->problem))
        return false;
    uint64_t total = document->pack.history_count;
    if (!total) {
        set_problem(document, "no history was found in the pack", 0);
        return false;
    }
    uint64_t count = lot.may_divide ? feed->options->shard_count : 1;
    uint64_t part = (feed->options->shard + count - lot.ordinal % count) % count;
    document->kind = DOCUMENT_PACK;
    feed->first = feed->next = total / count * part + MIN(part, total % count);
    feed->end = feed->first + total / count + (part < total % count);
    if (feed->first == feed->end)
        end_document(feed);
    return true;
}

static bool open_text(Feed *feed, Stream *stream, Lot lot) {
    Document *document = feed->document;
    const Options *options = feed->options;
    document->format = sniff_text(stream, document->path, options->format);
    if (document->format == FORMAT_AUTO || (*stream->problem && !stream->pulled)) {
        set_problem(document, stream->problem, 0);
        return false;
    }
    document->kind = DOCUMENT_TEXT;
    uint32_t count = options->shard_count;
    if (count > 1 && lot.may_divide && share_can_divide(stream, document->format)) {
        uint32_t first = (uint32_t)((options->shard + (uint64_t)count - lot.ordinal % count) % count);
        feed->text = feed->share = share_of_text(stream, document->format, first, count);
        feed->out_of_memory |= !feed->share;
        document->seam.is_share = true;
        return true;
    }
    if (!stream->file_size) {
        feed->text = stream;
    } else if (take_file(feed, stream)) {
        feed->first = feed->next = MIN(stream_position(stream), document->size);
        feed->end = document->size;
    } else {
        document->kind = DOCUMENT_UNREADABLE;
    }
    return false;
}

static void open_content(Feed *feed, Stream *stream, Content content, Lot lot) {
    if ((content == CONTENT_TEXT && open_text(feed, stream, lot)) ||
        (content == CONTENT_PACK && open_pack(feed, stream, lot)))
        return;
    if (content == CONTENT_ARCHIVE)
        set_problem(feed->document, "an archive inside an archive is not opened", 0);
    if (content == CONTENT_JEPSEN && is_dealt_here(feed->options, lot.ordinal) && take_file(feed, stream))
        feed->document->kind = DOCUMENT_JEPSEN;
    keep_if_dealt_here(feed, lot);
}

static void close_layers(Feed *feed) {
    stream_free(feed->share);
    stream_free(feed->expanded);
    feed->share = feed->expanded = feed->text = NULL;
}

static void open_archive(Feed *feed, Lot lot) {
    close_layers(feed);
    stream_rewind(feed->raw);
    if (!take_file(feed, feed->raw)) {
        keep_if_dealt_here(feed, lot);
        return;
    }
    feed->members = members_open(feed->document->file, feed->document->size, feed->stop);
    feed->out_of_memory |= !feed->members;
    feed->document->file = -1;
    end_document(feed);
}

static void open_found(Feed *feed) {
    const Found *found = &feed->found;
    Lot lot = lot_of(found);
    feed->has_begun = true;
    feed->file = -1;
    if (!begin_document(feed, strdup(found->path), found->hidden_files))
        return;
    if (found->problem || (feed->file = open_input(found->path)) < 0) {
        set_problem(feed->document, found->problem ? found->problem : "cannot open",
                    found->problem ? found->error_number : errno);
        keep_if_dealt_here(feed, lot);
        return;
    }
    if (!(feed->raw = stream_of_file(feed->file, feed->stop))) {
        feed->out_of_memory = true;
        return;
    }
    feed->raw->keeps_all = true;
    Stream *stream = stream_expand(feed->raw, &feed->expanded);
    Content content = sniff_content(stream, found->path, feed->options->format);
    feed->raw->keeps_all = false;
    if (content == CONTENT_ARCHIVE)
        open_archive(feed, lot);
    else
        open_content(feed, stream, content, lot);
}

static void end_archive(Feed *feed) {
    const char *problem = members_problem(feed->members);
    if (!problem && !feed->member_count)
        problem = "no history was found in the archive";
    if (problem && is_dealt_here(feed->options, feed->found.ordinal) &&
        begin_document(feed, strdup(feed->found.path), 0))
        set_problem(feed->document, problem, 0);
    members_free(feed->members);
    feed->members = NULL;
}

static void open_member(Feed *feed) {
    Member member;
    close_layers(feed);
    if (!members_next(feed->members, &member)) {
        end_archive(feed);
        return;
    }
    Lot lot = lot_of(&feed->found);
    if (lot.may_divide)
        lot = (Lot){lot.ordinal + feed->member_count, may_divide(member.path, member.size)};
    feed->member_count++;
    if (!lot.may_divide && !is_dealt_here(feed->options, lot.ordinal))
        return;
    char *path;
    if (asprintf(&path, "%s/%s", feed->found.path, member.path) < 0)
        path = NULL;
    if (!begin_document(feed, path, member.hidden_files))
        return;
    Stream *stream = stream_expand(member.stream, &feed->expanded);
    open_content(feed, stream, sniff_content(stream, member.path, feed->options->format), lot);
}

/* ---- Taking pieces ---- */

/* Returns the piece's cost. */
static uint64_t take_text(Feed *feed, size_t budget, Buffer *buffer, Piece *piece) {
    Document *document = feed->document;
    size_t size = cut_size(document->format, budget, piece->is_first);
    if (document->is_settled) {
        piece->is_last = true;
    } else if (feed->text) {
        piece->begin = buffer->count;
        if (ARRAY_RESERVE(*buffer, buffer->count + size + CUT_LOOK))
            buffer->count += cut_stream(feed->text, document->format, buffer->items + buffer->count, size,
                                        &piece->is_last);
        else
            feed->out_of_memory = true;
        piece->end = buffer->count;
        if (piece->is_last)
            set_problem(document, feed->text->problem, 0);
    } else {
        piece->end = cut_file(document->file, document->format, feed->next + size, feed->end);
        piece->is_last = piece->end == feed->end;
    }
    feed->next += piece->end - piece->begin;
    return piece->is_last ? (piece->end - piece->begin) * cut_weight(document->format) : budget;
}

bool feed_next(Feed *feed, size_t *budget, Buffer *buffer, Piece *piece) {
    if (!feed->has_begun)
        open_found(feed);
    while (!feed->document && feed->members && !feed->out_of_memory)
        open_member(feed);
    Document *document = feed->document;
    if (!document || feed->out_of_memory)
        return false;
    *piece =
        (Piece){document, feed->next, feed->next, feed->next == feed->first, document->kind != DOCUMENT_TEXT};
    /* A binary document holds a file open, so it is the last in its job. */
    uint64_t cost = document->kind == DOCUMENT_UNREADABLE ? 0 : *budget;
    if (document->kind == DOCUMENT_TEXT) {
        cost = take_text(feed, *budget, buffer, piece);
    } else if (document->kind == DOCUMENT_PACK) {
        uint64_t operations = *budget / (feed->keeps_packed ? TEXT_PER_PACKED_OPERATION : TEXT_PER_OPERATION);
        feed->next = piece->end = pack_extent(&document->pack, feed->next, feed->end, operations);
        piece->is_last = piece->end == feed->end;
    }
    if (feed->out_of_memory)
        return false;
    *budget -= (size_t)MIN(MAX(cost, (uint64_t)LEAST_FILE_COST), (uint64_t)*budget);
    if (piece->is_last)
        feed->document = NULL;
    else
        atomic_fetch_add(&document->references, 1);
    return true;
}

double feed_progress(const Feed *feed) {
    if (feed->members)
        return members_progress(feed->members);
    if (!feed->document)
        return 1;
    if (feed->text)
        return feed->raw->file_size ? (double)feed->raw->pulled / (double)feed->raw->file_size : 0;
    return (double)(feed->next - feed->first) / (double)MAX(feed->end - feed->first, (uint64_t)1);
}

void feed_free(Feed *feed) {
    end_document(feed);
    close_layers(feed);
    members_free(feed->members);
    stream_free(feed->raw);
    if (feed->has_begun)
        close_input(feed->file);
    free(feed->found.path);
    *feed = (Feed){0};
}
