/* Returning a status together with a message. */
#ifndef BASE_STATUS_H
#define BASE_STATUS_H

#include "linsweep.h"

void error_describe(linsweep_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Writes the message to `error`, which may be NULL, and has the value `status`. */
#define FAIL(error, status, ...) (error_describe((error), __VA_ARGS__), (status))
#define FAIL_NO_MEMORY(error) FAIL((error), LINSWEEP_NO_MEMORY, "out of memory")

#endif
