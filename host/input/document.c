#include "input/document.h"

#include <stdio.h>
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
    free(document->index);
    free(document->path);
    free(document);
}

void document_set_problem(Document *document, const char *problem, int error_number) {
    snprintf(document->problem, sizeof document->problem, "%s%s%s", problem, error_number ? ": " : "",
             error_number ? strerror(error_number) : "");
}
