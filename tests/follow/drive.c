#include "drive.h"

#include "api/checker.h"
#include "follow/verdict.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { LONGEST_PIECE = 400, LONGEST_REACH = 8 };

static size_t draw(uint64_t *seed, size_t bound) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*seed >> 33) % bound;
}

static FollowLimits limits_for(Keeping keeping, uint64_t *seed) {
    FollowLimits limits = {.sweep_share = 1e9, .is_short_of_memory = keeping == KEEPS_LEAST};
    limits.lag = draw(seed, 3);
    limits.reach = draw(seed, 3);
    limits.kept_events = keeping == KEEPS_ALL ? UINT32_MAX : draw(seed, 12);
    return limits;
}

/* A follower looks at an abridged history only after a failure, which would leave most of them untested. */
static void require_abridged_to_pass(Follower *follower, uint64_t *seed) {
    Workspace *workspace = &follower->workspace;
    for (size_t i = 0; i < follower->table.live.count && workspace->status == LINSWEEP_OK; i++) {
        const LiveObject *object = live_object_at(&follower->table, i);
        if (object->standing != STANDING_VALID || object->abridged.is_void)
            continue;
        abridged_extract(workspace, &object->abridged,
                         (Extract){&object->open, EVENT_NEVER, EVENT_NEVER, draw(seed, LONGEST_REACH)});
        CheckResult result =
            workspace_solve(workspace, &workspace->rules, object->key, (Request){.timeout = 1});
        if (result.verdict == LINSWEEP_INVALID || result.verdict == LINSWEEP_ERROR)
            fail_msg("abridging made a valid history fail at line %d", (int)result.place.line);
    }
}

void interrupt_round(linsweep_checker *checker) { checker_begin_call(checker)->stop = true; }

static void run_rounds(linsweep_checker *checker, Follower *follower, uint64_t *seed, Followed *followed) {
    while (!follower_is_over(follower) && follower_has_work(follower)) {
        linsweep_status status = follower_round(follower);
        if (!follower_is_over(follower))
            require_abridged_to_pass(follower, seed);
        bool was_stopped = atomic_exchange(&checker_begin_call(checker)->stop, false);
        assert_true(status == LINSWEEP_OK || (status == LINSWEEP_CANCELLED && was_stopped));
        followed->interruptions += status == LINSWEEP_CANCELLED;
    }
    if (!follower->meaning.is_settled)
        followed->unsettled_lines = followed->lines;
    followed->has_packed |= follower->table.packed_bytes > 0;
    followed->has_cut |= followed->has_packed;
    for (size_t i = 0; i < follower->table.live.count; i++)
        followed->has_cut |= live_object_at(&follower->table, i)->abridged.cut > 0;
}

static bool take_result(void *context, const linsweep_result *result) {
    Followed *followed = context;
    followed->verdict = result->verdict;
    followed->operations = result->operations;
    followed->has_sentence = result->invalid_count && result->invalid[0]->sentence;
    return true;
}

static void conclude(linsweep_checker *checker, Follower *follower, Followed *followed) {
    Batch *whole = follower_whole_history(follower);
    if (whole) {
        linsweep_listener listener = {.context = followed, .result = take_result};
        assert_int_equal(checker_check(checker, whole, &listener, NULL), LINSWEEP_OK);
        return;
    }
    Arena arena = {0};
    linsweep_result result;
    linsweep_stats counts;
    assert_int_equal(follower_result(follower, false, &arena, &result, &counts), LINSWEEP_OK);
    take_result(followed, &result);
    arena_free(&arena);
}

Followed follow_text(linsweep_checker *checker, const char *text, Keeping keeping, bool by_line,
                     uint64_t seed) {
    Followed followed = {0};
    Follower follower;
    assert_int_equal(follower_begin(&follower, checker_solver(checker), checker_model(checker), "case",
                                    limits_for(keeping, &seed), NULL),
                     LINSWEEP_OK);
    while (*text && !follower_is_over(&follower)) {
        size_t size = strnlen(text, 1 + draw(&seed, LONGEST_PIECE));
        const char *newline = memchr(text, '\n', size);
        size = by_line && newline ? (size_t)(newline + 1 - text) : size;
        assert_true(feed_add(&follower.feed, text, size));
        for (; size; size--)
            followed.lines += *text++ == '}' && *text == '\n';
        run_rounds(checker, &follower, &seed, &followed);
    }
    if (!follower_is_over(&follower)) {
        followed.lines++;
        assert_true(feed_end(&follower.feed, FEED_ENDED));
        run_rounds(checker, &follower, &seed, &followed);
    }
    assert_true(follower_is_over(&follower));
    conclude(checker, &follower, &followed);
    follower_free(&follower);
    return followed;
}
