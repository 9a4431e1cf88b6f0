/* A file that appears whole or not at all: it is written under another name, and renamed. */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include "base/text.h"

#include <stdio.h>

typedef struct {
    FILE *file;
    /* Both are NULL for standard output ("-"), a device or a pipe, which are written directly. */
    char *path, *temporary;
    int error_number; /* of the first failure */
} Output;

/* Each is false on failure. An output is to be closed even if opening it failed. */
bool output_open(Output *output, const char *path);
bool output_write(Output *output, const Text *text);
bool output_close(Output *output, bool keep);

#endif
