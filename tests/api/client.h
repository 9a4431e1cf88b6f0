/* What the tests of the public interface share. A call that fails, fails the running test. */
#ifndef TESTS_API_CLIENT_H
#define TESTS_API_CLIENT_H

#include "linsweep.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* `settings` is names and values in turn, and then NULL. Without a model they may name one. */
linsweep_checker *checker_with(const linsweep_model *model, const char *const *settings);

enum { MOST_RESULTS = 512 };

typedef struct {
    size_t count;
    linsweep_verdict verdicts[MOST_RESULTS];
    int64_t events[MOST_RESULTS]; /* of each one's first invalid object */
    char json[1024];              /* of the last */
    linsweep_error error;
} Results;

linsweep_status check_into(linsweep_checker *checker, linsweep_batch *batch, Results *results);
linsweep_verdict verdict_of(linsweep_checker *checker, linsweep_batch *batch); /* of its one history */

/* Records an operation that overlaps no other. */
void add_call(linsweep_batch *batch, const char *f, linsweep_value input, linsweep_value output);

#define assert_contains(text, part)                                                                          \
    do {                                                                                                     \
        if (!strstr(text, part))                                                                             \
            fail_msg("no '%s' in:\n%s", part, text);                                                         \
    } while (0)

#endif
