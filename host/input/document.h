/* A document is one file or archive member that is being read. Threads take it in chunks. */
#ifndef INPUT_DOCUMENT_H
#define INPUT_DOCUMENT_H

#include "input/format.h"
#include "input/text/reassembly.h"

#include <stdatomic.h>

typedef struct {
    atomic_size_t references;
    char *path;
    const Format *format; /* NULL if the document cannot be read */
    int file;             /* a descriptor that can be read at any offset, or -1 */
    uint64_t size;        /* of that file */
    char problem[320];    /* why it is unreadable, or ends early; final once its last chunk is taken */

    /* For a text format. */
    Reassembly reassembly;
    _Atomic TextLayout layout; /* a recent value of reassembly.layout, which later chunks assume */
    atomic_bool is_over;       /* the rest of the text need not be read */

    /* For a binary format that holds many histories: one allocation, which is freed with the document. */
    void *index;
} Document;

/* A part of a document for one thread to read. For a text, `begin` and `end` are offsets in its file or, if
 * it has none, in the reader's buffer. For a binary format with an index, they number its histories. */
typedef struct {
    Document *document; /* the chunk holds one reference */
    uint64_t begin, end;
    bool is_first, is_last;
} InputChunk;

static inline bool document_is_text(const Document *document) {
    return document->format && document->format->text;
}

/* Such a chunk cannot be reassembled until the one before it has been. */
static inline bool chunk_continues_text(const InputChunk *chunk) {
    return document_is_text(chunk->document) && !chunk->is_first;
}

/* Takes ownership of the path, even if it returns NULL for lack of memory. */
Document *document_new(char *path);
void document_release(Document *document);

/* `error_number` is an errno whose text is added, or 0. */
void document_set_problem(Document *document, const char *problem, int error_number);

#endif
