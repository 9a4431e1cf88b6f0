/* Under --shard, files and archive members are assigned to the shards round-robin. Every shard also opens
 * those that are large or may hold many histories, and takes its own part if they can be divided. All
 * shards must therefore make the same decisions, from the names, sizes and contents alone. */
#include "input/chunker.h"

#include "input/files/decompress.h"
#include "input/files/names.h"
#include "input/files/sniff.h"
#include "input/reader.h"
#include "input/text/boundary.h"
#include "input/text/shard.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>

enum { WORTH_DIVIDING = 1 << 20, WORTH_DIVIDING_COMPRESSED = 1 << 16 };

/* A file or an archive member, as sharding sees it before it is opened. */
typedef struct {
    uint64_t ordinal;
    bool may_divide;
} ShardUnit;

static bool is_in_this_shard(const Options *options, uint64_t ordinal) {
    return ordinal % options->shard_count == options->shard;
}

static bool may_divide(const char *path, uint64_t size) {
    const Format *format = name_format(path);
    bool holds_many = name_is_archive(path) || (format && format->binary && format->binary->open_index);
    return holds_many || size >= (name_is_compressed(path) ? WORTH_DIVIDING_COMPRESSED : WORTH_DIVIDING);
}

static ShardUnit unit_of(const FoundFile *found) {
    return (ShardUnit){found->ordinal, found->is_alone || may_divide(found->path, found->size)};
}

bool shard_needs_file(const Options *options, const FoundFile *found) {
    return is_in_this_shard(options, found->ordinal) || unit_of(found).may_divide;
}

/* ---- Opening documents ---- */

static bool begin_document(Chunker *chunker, char *path, uint32_t hidden_files) {
    chunker->first = chunker->next = chunker->end = 0;
    chunker->text = NULL;
    chunker->document = document_new(path);
    if (!chunker->document) {
        chunker->out_of_memory = true;
        return false;
    }
    chunker->document->reassembly.memory = chunker->options->memory;
    chunker->document->reassembly.hidden_files = hidden_files;
    return true;
}

static void end_document(Chunker *chunker) {
    document_release(chunker->document);
    chunker->document = NULL;
}

static void keep_if_in_this_shard(Chunker *chunker, ShardUnit unit) {
    if (!is_in_this_shard(chunker->options, unit.ordinal))
        end_document(chunker);
}

/* Gives the document a file that can be read at any offset: the input itself, or else a temporary copy of
 * the stream. */
static bool take_file(Chunker *chunker, ByteStream *stream) {
    Document *document = chunker->document;
    if (stream == chunker->raw && stream->file_size && chunker->file > 0) {
        document->file = chunker->file;
        document->size = stream->file_size;
        chunker->file = -1;
    } else if ((document->file = stream_as_file(stream, &document->size)) < 0) {
        document_set_problem(document, stream->problem, 0);
    }
    return document->file >= 0;
}

/* This shard's number among `count`, counted from the shard that the unit belongs to. Rotating the numbers
 * keeps shard 0 from getting the first part of every file. */
static uint64_t part_for_shard(const Options *options, ShardUnit unit, uint64_t count) {
    return (options->shard + count - unit.ordinal % count) % count;
}

/* The next two return true if they took this shard's part of the document, which may be empty. Otherwise the
 * document is read whole, or reported as unreadable, by the shard that it belongs to. */

static bool open_binary(Chunker *chunker, ByteStream *stream, const Format *format, ShardUnit unit) {
    Document *document = chunker->document;
    if (!format->binary->open_index) {
        if (is_in_this_shard(chunker->options, unit.ordinal) && take_file(chunker, stream))
            document->format = format;
        return false;
    }
    uint64_t total = take_file(chunker, stream) ? format->binary->open_index(document) : 0;
    if (!total)
        return false;
    document->format = format;
    uint64_t count = unit.may_divide ? chunker->options->shard_count : 1;
    uint64_t part = part_for_shard(chunker->options, unit, count);
    chunker->first = chunker->next = total / count * part + MIN(part, total % count);
    chunker->end = chunker->first + total / count + (part < total % count);
    assert(chunker->end <= total);
    if (chunker->first == chunker->end)
        end_document(chunker);
    return true;
}

static bool open_text(Chunker *chunker, ByteStream *stream, ShardUnit unit) {
    Document *document = chunker->document;
    const Format *format = sniff_text(stream, document->path, chunker->options->format);
    if (!format || (*stream->problem && !stream->pulled)) {
        document_set_problem(document, stream->problem, 0);
        return false;
    }
    assert(format->text);
    document->format = format;
    uint32_t count = chunker->options->shard_count;
    const char *fields = chunker->options->fields;
    if (count > 1 && unit.may_divide && shard_can_divide(stream, format->text, fields)) {
        uint32_t part = (uint32_t)part_for_shard(chunker->options, unit, count);
        chunker->text = chunker->shard = shard_of_text(stream, format->text, fields, part, count);
        chunker->out_of_memory |= !chunker->shard;
        document->reassembly.is_shard = true;
        return true;
    }
    if (!stream->file_size) {
        chunker->text = stream;
    } else if (take_file(chunker, stream)) {
        chunker->first = chunker->next = MIN(stream_position(stream), document->size);
        chunker->end = document->size;
    } else {
        document->format = NULL;
    }
    return false;
}

static void open_content(Chunker *chunker, ByteStream *stream, Content content, ShardUnit unit) {
    bool is_divided = false;
    if (content.is_archive)
        document_set_problem(chunker->document,
                             "an archive inside an archive is not opened; extract the outer one", 0);
    else if (content.refusal)
        document_set_problem(chunker->document, content.refusal, 0);
    else if (content.binary_format)
        is_divided = open_binary(chunker, stream, content.binary_format, unit);
    else
        is_divided = open_text(chunker, stream, unit);
    if (!is_divided)
        keep_if_in_this_shard(chunker, unit);
}

static void close_layers(Chunker *chunker) {
    stream_free(chunker->shard);
    stream_free(chunker->decompressed);
    chunker->shard = chunker->decompressed = chunker->text = NULL;
}

static void open_archive(Chunker *chunker, ShardUnit unit) {
    close_layers(chunker);
    stream_rewind(chunker->raw);
    if (!take_file(chunker, chunker->raw)) {
        keep_if_in_this_shard(chunker, unit);
        return;
    }
    chunker->members =
        members_open(chunker->document->file, chunker->document->size, chunker->options, chunker->stop);
    chunker->out_of_memory |= !chunker->members;
    chunker->document->file = -1;
    end_document(chunker);
}

static void open_found(Chunker *chunker) {
    const FoundFile *found = &chunker->found;
    ShardUnit unit = unit_of(found);
    chunker->has_begun = true;
    chunker->file = -1;
    if (!begin_document(chunker, strdup(found->path), found->hidden_files))
        return;
    if (found->problem || (chunker->file = open_input(found->path)) < 0) {
        document_set_problem(chunker->document, found->problem ? found->problem : "cannot open",
                             found->problem ? found->error_number : errno);
        keep_if_in_this_shard(chunker, unit);
        return;
    }
    if (!(chunker->raw = stream_of_file(chunker->file, chunker->stop))) {
        chunker->out_of_memory = true;
        return;
    }
    chunker->raw->keeps_all = true;
    ByteStream *stream = stream_decompress(chunker->raw, &chunker->decompressed);
    Content content = sniff_content(stream, found->path, chunker->options->format);
    chunker->raw->keeps_all = false;
    if (content.is_archive)
        open_archive(chunker, unit);
    else
        open_content(chunker, stream, content, unit);
}

static void end_archive(Chunker *chunker) {
    const char *problem = members_problem(chunker->members);
    if (!problem && !chunker->member_count)
        problem = "no history was found in the archive";
    if (problem && is_in_this_shard(chunker->options, chunker->found.ordinal) &&
        begin_document(chunker, strdup(chunker->found.path), 0))
        document_set_problem(chunker->document, problem, 0);
    members_free(chunker->members);
    chunker->members = NULL;
}

static void open_member(Chunker *chunker) {
    ArchiveMember member;
    close_layers(chunker);
    if (!members_next(chunker->members, &member)) {
        end_archive(chunker);
        return;
    }
    ShardUnit unit = unit_of(&chunker->found);
    if (unit.may_divide)
        unit = (ShardUnit){unit.ordinal + chunker->member_count, may_divide(member.path, member.size)};
    chunker->member_count++;
    if (!unit.may_divide && !is_in_this_shard(chunker->options, unit.ordinal))
        return;
    char *path;
    if (asprintf(&path, "%s/%s", chunker->found.path, member.path) < 0)
        path = NULL;
    if (!begin_document(chunker, path, member.hidden_files))
        return;
    ByteStream *stream = stream_decompress(member.stream, &chunker->decompressed);
    open_content(chunker, stream, sniff_content(stream, member.path, chunker->options->format), unit);
}

/* ---- Taking chunks ---- */

/* Returns the chunk's cost. */
static uint64_t take_text(Chunker *chunker, size_t budget, ByteBuffer *buffer, InputChunk *chunk) {
    Document *document = chunker->document;
    const TextSyntax *syntax = document->format->text;
    size_t size = chunk_size(syntax, budget, chunk->is_first);
    if (document->is_over) {
        chunk->is_last = true;
    } else if (chunker->text) {
        chunk->begin = buffer->count;
        if (ARRAY_RESERVE(*buffer, buffer->count + size + BOUNDARY_LOOKAHEAD))
            buffer->count +=
                read_to_boundary(chunker->text, syntax, buffer->items + buffer->count, size, &chunk->is_last);
        else
            chunker->out_of_memory = true;
        chunk->end = buffer->count;
        if (chunk->is_last)
            document_set_problem(document, chunker->text->problem, 0);
    } else {
        chunk->end = boundary_in_file(document->file, syntax, chunker->next + size, chunker->end);
        chunk->is_last = chunk->end == chunker->end;
    }
    chunker->next += chunk->end - chunk->begin;
    return chunk->is_last ? (chunk->end - chunk->begin) * syntax->parse_weight : budget;
}

static void take_histories(Chunker *chunker, size_t budget, InputChunk *chunk) {
    const Document *document = chunker->document;
    uint64_t operations = budget / (chunker->keeps_packed ? TEXT_PER_PACKED_OPERATION : TEXT_PER_OPERATION);
    chunk->end = document->format->binary->chunk_end(document, chunker->next, chunker->end, operations);
    assert(chunker->next < chunk->end && chunk->end <= chunker->end);
    chunk->is_last = chunk->end == chunker->end;
    chunker->next = chunk->end;
}

bool chunker_next(Chunker *chunker, size_t *budget, ByteBuffer *buffer, InputChunk *chunk) {
    if (!chunker->has_begun)
        open_found(chunker);
    while (!chunker->document && chunker->members && !chunker->out_of_memory)
        open_member(chunker);
    Document *document = chunker->document;
    if (!document || chunker->out_of_memory)
        return false;
    *chunk = (InputChunk){document, chunker->next, chunker->next, .is_first = chunker->next == chunker->first,
                          .is_last = !document_is_text(document)};
    /* A binary document holds a file open, so it takes the whole budget, which ends its job. */
    uint64_t cost = document->format ? *budget : 0;
    if (document_is_text(document))
        cost = take_text(chunker, *budget, buffer, chunk);
    else if (document->index)
        take_histories(chunker, *budget, chunk);
    assert(chunk->begin <= chunk->end);
    if (chunker->out_of_memory)
        return false;
    *budget -= (size_t)MIN(MAX(cost, (uint64_t)LEAST_FILE_COST), (uint64_t)*budget);
    if (chunk->is_last)
        chunker->document = NULL;
    else
        atomic_fetch_add(&document->references, 1);
    return true;
}

double chunker_progress(const Chunker *chunker) {
    if (chunker->members)
        return members_progress(chunker->members);
    if (!chunker->document)
        return 1;
    if (chunker->text)
        return chunker->raw->file_size ? (double)chunker->raw->pulled / (double)chunker->raw->file_size : 0;
    return (double)(chunker->next - chunker->first) / (double)MAX(chunker->end - chunker->first, (uint64_t)1);
}

void chunker_free(Chunker *chunker) {
    end_document(chunker);
    close_layers(chunker);
    members_free(chunker->members);
    stream_free(chunker->raw);
    if (chunker->has_begun)
        close_input(chunker->file);
    free(chunker->found.path);
    *chunker = (Chunker){0};
}
