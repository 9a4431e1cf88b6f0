/* Buffered output that never leaves part of a line in a pipe, even if the process is killed while the pipe
 * is full. */
#ifndef CLI_LINE_WRITER_H
#define CLI_LINE_WRITER_H

#include "base/text.h"

typedef struct {
    Text pending; /* the caller appends whole lines here */
    const char *name;
    int descriptor;
    bool is_pipe, broken;
} LineWriter;

LineWriter line_writer_new(int descriptor, const char *name);
bool line_writer_flush(LineWriter *writer);

static inline bool line_writer_flush_if_full(LineWriter *writer) {
    enum { FULL = 1 << 16 };
    return writer->pending.length < FULL || line_writer_flush(writer);
}

#endif
