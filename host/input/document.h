/* One file or archive member that is being read, and the chunks in which threads take it. */
#ifndef INPUT_DOCUMENT_H
#define INPUT_DOCUMENT_H

#include "input/pack/reader.h"
#include "input/text/reassembly.h"

#include <stdatomic.h>

typedef enum { DOCUMENT_UNREADABLE, DOCUMENT_TEXT, DOCUMENT_JEPSEN, DOCUMENT_PACK } DocumentKind;

typedef struct {
    atomic_size_t references;
    char *path;
    DocumentKind kind;
    int file; /* if it can be read at any offset; else -1 */
    uint64_t size;
    char problem[320]; /* why it is unreadable, or ends early; final once its last chunk is taken */

    Format format;
    Reassembly reassembly;
    _Atomic TextLayout layout; /* a recent one of the seam's, for the next chunks to assume */
    atomic_bool is_over;       /* the rest need not be read */

    Pack pack;
} Document;

/* Bytes of a text, in its file or else in its taker's buffer; or histories of a pack. */
typedef struct {
    Document *document; /* one reference */
    uint64_t begin, end;
    bool is_first, is_last;
} InputChunk;

/* A chunk of text that cannot be joined until the one before it is. */
static inline bool chunk_continues_text(const InputChunk *chunk) {
    return chunk->document->kind == DOCUMENT_TEXT && !chunk->is_first;
}

/* Takes the path, even if it returns NULL for want of memory. */
Document *document_new(char *path);
void document_release(Document *document);

#endif
