#include "input/files/sniff.h"

#include "input/files/decompress.h"
#include "input/files/entries.h"
#include "input/files/names.h"

#include <assert.h>
#include <string.h>

/* An error's text may have a raw NUL, so only one in a file's very first bytes shows that it is not text. */
enum { FIRST_LOOK = 512, LONGEST_LOOK = 1 << 18, TAR_MAGIC_OFFSET = 257, BYTES_WITH_NO_NUL = 8 };

static const char order_mark[] = "\xef\xbb\xbf";

static bool has_at(const char *bytes, size_t size, size_t offset, const char *magic) {
    return size >= offset + strlen(magic) && memcmp(bytes + offset, magic, strlen(magic)) == 0;
}

typedef struct {
    const Format *format;
    FormatMatch match;
} BestMatch;

/* Among the text formats, or else the binary ones. `named` is the format of the file's suffix, or NULL. */
static BestMatch best_match(bool is_text, const char *bytes, size_t size, const Format *named) {
    BestMatch best = {NULL, MATCH_NO};
    for (FormatId id = FORMAT_AUTO + 1; id < FORMAT_COUNT; id++) {
        const Format *format = formats[id];
        assert(!format->text != !format->binary);
        if (is_text ? !format->text : !format->binary)
            continue;
        FormatMatch match = format->match(bytes, bytes + size);
        if (format == named)
            match = MAX(match, MATCH_POSSIBLE);
        if (match > best.match || (match == best.match && format == named))
            best = (BestMatch){format, match};
    }
    return best;
}

static BestMatch best_text_in(const char *bytes, size_t size, const Format *named) {
    size_t mark = has_at(bytes, size, 0, order_mark) ? strlen(order_mark) : 0;
    return best_match(true, bytes + mark, size - mark, named);
}

/* As stream_peek. But a program may write a short history to a pipe and wait for its verdict, so this does
 * not wait for more once it has whole records of a text format. */
static size_t peek_start(ByteStream *stream, size_t look, const char **bytes) {
    size_t size = 0;
    do
        size = stream_peek_ready(stream, size + 1, look, bytes);
    while (size < look && !stream->ended &&
           !(strchr("\n}", (*bytes)[size - 1]) && !memchr(*bytes, '\0', size) &&
             best_text_in(*bytes, size, NULL).match >= MATCH_LIKELY));
    return size;
}

/* A log may say much before its first operation, so this looks further while another format leads only by its
 * suffix. */
static BestMatch best_text(ByteStream *stream, const Format *named) {
    for (size_t look = FIRST_LOOK - strlen(order_mark);; look *= 2) {
        const char *bytes;
        size_t size = peek_start(stream, look, &bytes);
        BestMatch best = best_text_in(bytes, size, named);
        assert(best.format); /* any text may be a log */
        bool is_settled = best.match >= MATCH_LIKELY ||
                          (best.match == MATCH_POSSIBLE && (!named || named == formats[FORMAT_LOG]));
        if (is_settled || size < look || look > LONGEST_LOOK)
            return best;
    }
}

static bool is_archive(const char *bytes, size_t size) {
    return entries_are_indexed(bytes, size) ||
           (memchr(bytes, '\0', size) && has_at(bytes, size, TAR_MAGIC_OFFSET, "ustar"));
}

Content sniff_content(ByteStream *stream, const char *path, FormatId asked) {
    const char *bytes;
    size_t size = peek_start(stream, FIRST_LOOK, &bytes);
    BestMatch best = best_match(false, bytes, size, NULL);
    /* A tar file starts with the name of its first member, which may look like a magic number. */
    if (best.match < MATCH_CERTAIN && is_archive(bytes, size))
        return (Content){.is_archive = true};
    if (best.match >= MATCH_LIKELY)
        return (Content){.binary_format = best.format};
    if (name_refusal(path))
        return (Content){.refusal = name_refusal(path)};
    if (asked != FORMAT_AUTO && formats[asked]->binary)
        return (Content){.binary_format = formats[asked]};
    const Format *named = name_format(path);
    bool is_named_binary = asked == FORMAT_AUTO && (named ? named->binary != NULL : name_is_archive(path));
    if (is_named_binary &&
        (memchr(bytes, '\0', size) || best_text(stream, formats[FORMAT_EDN]).match < MATCH_LIKELY))
        return (Content){.is_archive = !named, .binary_format = named};
    if (!stream->pulled && !stream->compressed_size && name_is_compressed(path))
        stream_fail(stream, "the compressed file is empty");
    return (Content){0};
}

const Format *sniff_text(ByteStream *stream, const char *path, FormatId asked) {
    const char *bytes;
    size_t size = peek_start(stream, FIRST_LOOK, &bytes);
    bool is_utf16 = has_at(bytes, size, 0, "\xff\xfe") || has_at(bytes, size, 0, "\xfe\xff");
    if (is_utf16 || memchr(bytes, '\0', MIN(size, (size_t)BYTES_WITH_NO_NUL))) {
        stream_fail(stream, is_utf16
                                ? "the file is UTF-16; save it as UTF-8"
                                : "the file starts with NUL bytes: it is binary, or UTF-16 and not UTF-8");
        return NULL;
    }
    if (has_at(bytes, size, 0, order_mark))
        stream->consumed += strlen(order_mark);
    const Format *named = name_format(path);
    return asked != FORMAT_AUTO
               ? formats[asked]
               : best_text(stream, named && named->binary ? formats[FORMAT_EDN] : named).format;
}

bool sniff_is_needed(const char *path, const Options *options) {
    const Format *format = name_format(path);
    return format && format->needs_match && format != formats[options->format] && !options->fields &&
           !name_says_history(path) && !name_refusal(path);
}

/* A file that cannot be read may well be input, and then has its error reported. */
bool sniff_is_input(ByteStream *stream, const char *path) {
    ByteStream *decompressed;
    stream = stream_decompress(stream, &decompressed);
    const Format *named = name_format(path);
    FormatMatch match = MATCH_TOO_SHORT;
    for (size_t look = FIRST_LOOK; match == MATCH_TOO_SHORT && look <= LONGEST_LOOK; look *= 2) {
        const char *bytes;
        size_t size = stream_peek(stream, look, &bytes);
        match = named->match(has_at(bytes, size, 0, order_mark) ? bytes + strlen(order_mark) : bytes,
                             bytes + size);
    }
    bool is_input = match != MATCH_NO || *stream->problem;
    stream_free(decompressed);
    return is_input;
}
