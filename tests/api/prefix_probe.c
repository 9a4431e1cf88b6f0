#include "prefix_probe.h"

#include "api/checker.h"
#include "client.h"
#include "explain/shrink/prefix.h"
#include "history/builder.h"

bool fails_after_some_cut(linsweep_checker *checker, linsweep_batch *batch) {
    Batch *whole = builder_finish(batch);
    const History *history = whole->histories.items;
    Object object = {history->operations, history->operation_count, VALUE_ABSENT, false};
    Rechecker rechecker = {.solver = checker_solver(checker),
                           .values = whole->values,
                           .history = history,
                           .objects = &object,
                           .object_count = 1};
    assert_int_equal(
        rules_make(checker_model(checker), checker_options(checker), whole->values, &rechecker.rules, NULL),
        LINSWEEP_OK);
    rechecker_allow(&rechecker, 1e6);
    Failure last = {0};
    for (uint32_t i = 0; i < object.count; i++)
        if (object.operations[i].outcome == OUTCOME_OK && object.operations[i].completion > last.time)
            last = (Failure){{0, i}, object.operations[i].completion, true};
    Excerpt excerpt = {0};
    Prefix prefix = {0};
    assert_true(excerpt_whole(&rechecker, &excerpt));
    replace_prefix(&rechecker, &excerpt, &last, &prefix);
    assert_int_equal(rechecker.status, LINSWEEP_OK);
    ARRAY_FREE(excerpt);
    linsweep_batch_clear(batch);
    return prefix.states != VALUE_NIL;
}
