/* Buffered output that stops only between lines, even if the process is ended while a pipe is full. */
#ifndef CLI_LINES_H
#define CLI_LINES_H

#include "base/text.h"

typedef struct {
    Text pending; /* append whole lines here */
    const char *name;
    int descriptor;
    bool is_pipe, broken;
} Lines;

Lines lines_on(int descriptor, const char *name);
bool lines_flush(Lines *lines);

static inline bool lines_flush_if_full(Lines *lines) {
    enum { FULL = 1 << 16 };
    return lines->pending.length < FULL || lines_flush(lines);
}

#endif
