#include "input/document.h"

#include <unistd.h>

Document *document_new(char *path) {
    Document *document = path ? calloc(1, sizeof *document) : NULL;
    if (!document) {
        free(path);
        return NULL;
    }
    atomic_init(&document->references, 1);
    document->reassembly.path = document->path = path;
    document->file = -1;
    return document;
}

void document_release(Document *document) {
    if (!document || atomic_fetch_sub(&document->references, 1) > 1)
        return;
    if (document->file >= 0)
        close(document->file);
    reassembly_free(&document->reassembly);
    pack_close(&document->pack);
    free(document->path);
    free(document);
}
