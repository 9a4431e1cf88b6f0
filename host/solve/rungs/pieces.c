/* Pieces: proves a long problem of transitions valid by cutting it into pieces that are swept in parallel.
 *
 * A boundary lies just before the call of an entry. It comes with two guesses: the state there, and which of
 * the operations open there are deferred, to take effect after it. A piece is all between two boundaries. It
 * owns the entries called within it that are not deferred, and those that the piece before it deferred.
 *
 *   1. Place a boundary every few thousand entries, where few operations are open.
 *   2. Sweep a short window across each boundary, and read the guesses off its path.
 *   3. Sweep each piece with a beam, from the state guessed at its start to the state guessed at its end.
 *   4. Sweep the pieces that failed with a wider beam, or merge them with their neighbours, a few times over.
 *
 * If every piece passes, their orders in a row are a valid order of the whole:
 *
 *   - Each entry, crashed or not, has exactly one owner, so none takes effect twice and none is left out.
 *   - The states join up. A piece ends with an added read of the next piece's first state, which is called
 *     after all else in the piece has returned.
 *   - Real time holds within a piece because its sweep keeps it. Between pieces, all that an earlier piece
 *     owns was called before the boundary. All that a later piece owns returns after it, if at all, because
 *     only an operation that is open at a boundary can be deferred. So nothing in a later piece returns
 *     before something in an earlier one is called.
 *
 * None of that depends on the guesses being right. A wrong guess can only make a piece fail, and a failure
 * proves nothing: this rung never finds a problem invalid. */
#include "solve/rungs/common/subproblem.h"
#include "solve/rungs/rung.h"
#include "sweep/beam.h"

/* In entries. The window across a boundary reaches this far to each side of it. */
enum { PIECE_LENGTH = 4096, REACH = 96, TINY_PIECE_LENGTH = 4, TINY_REACH = 2 };
_Static_assert(REACH + REACH / 2 <= PIECE_LENGTH && TINY_REACH + TINY_REACH / 2 <= TINY_PIECE_LENGTH,
               "a window stays within the two pieces beside its boundary");

static const BeamSize boundary_beam = {.level = 2, .lazy_crashes = true};

/* The turns of steps 3 and 4. A piece that fails gets a wider beam before its boundaries are blamed. */
static const struct {
    BeamSize beam;
    bool then_merge;
} attempts[] = {{{.level = 0, .lazy_crashes = true}, false},
                {{.level = 3, .lazy_crashes = true}, true},
                {{.level = 1}, true},
                {{.level = 5, .lazy_crashes = true}, false}};

typedef struct {
    size_t first; /* the boundary that begins it is just before this entry's call */
    Word start;   /* the state guessed at that boundary */
    bool passed;
    EventStream stream; /* while a sweep is under way: of the window across that boundary, or of the piece */
    Path path;          /* if it passed in a turn that records paths; origins are indices of entries */
} ProblemPiece;

typedef struct {
    const Problem *problem;
    size_t reach;
    ARRAY(ProblemPiece) pieces; /* in order; empty before step 1 */
    /* By entry: its own index, or that of the boundary past which it is deferred. A piece owns the entries
     * whose positions lie from its `first` up to the next piece's. That stays true when pieces merge. */
    Words positions;
    bool has_guesses; /* step 2 is done */
    size_t attempt;   /* the next of `attempts` */
} PiecesRung;

static size_t piece_length(const Options *options) {
    return tuned(options, TUNE_TINY) ? TINY_PIECE_LENGTH : PIECE_LENGTH;
}

static bool applies(const Problem *problem, const Options *options) {
    return problem->state_count && !tuned(options, TUNE_NO_PIECES) &&
           problem->entries.count >= 2 * piece_length(options);
}

/* Keeps only the piece's boundary. */
static void reset_piece(ProblemPiece *piece) {
    stream_release(&piece->stream);
    ARRAY_FREE(piece->path);
    *piece = (ProblemPiece){.first = piece->first, .start = piece->start};
}

/* Leaves the rung as it was before its first turn. */
static void release(void *state) {
    PiecesRung *rung = state;
    for (size_t i = 0; i < rung->pieces.count; i++)
        reset_piece(&rung->pieces.items[i]);
    ARRAY_FREE(rung->pieces);
    ARRAY_FREE(rung->positions);
    *rung = (PiecesRung){0};
}

/* A stream is cut short if too many operations are open, and passing it then says nothing of the rest. */
static bool passed_whole_stream(const Job *job) {
    return job->status == SWEEP_PASSED && job->plan.stream->cut == TIME_NEVER;
}

/* ---- 1. Placing the boundaries ---- */

/* Of the `count` entries from `first` on, the one with the fewest recent operations open at its call. */
static size_t quietest_entry(const Problem *problem, size_t first, size_t count) {
    assert(first >= count && first + count <= problem->entries.count);
    const Entry *entries = problem->entries.items;
    size_t best = first, fewest = SIZE_MAX;
    for (size_t i = first; i < first + count; i++) {
        size_t open = 0;
        for (size_t earlier = i - count; earlier < i; earlier++)
            open += entries[earlier].kind == ENTRY_LIVE && entries[earlier].due > entries[i].call;
        if (open < fewest) {
            fewest = open;
            best = i;
        }
    }
    return best;
}

static bool place_boundaries(PiecesRung *rung, const Problem *problem, const Options *options) {
    size_t length = piece_length(options), count = problem->entries.count;
    rung->problem = problem;
    rung->reach = tuned(options, TUNE_TINY) ? TINY_REACH : REACH;
    bool ok = ARRAY_RESIZE(rung->positions, count) &&
              ARRAY_PUSH(rung->pieces, (ProblemPiece){.start = problem->start.items[0]});
    for (size_t i = 0; ok && i < count; i++)
        rung->positions.items[i] = (Word)i;
    for (size_t first = length; ok && first + length <= count; first += length)
        ok = ARRAY_PUSH(rung->pieces,
                        (ProblemPiece){.first = quietest_entry(problem, first, rung->reach / 2)});
    return ok;
}

/* ---- 2. Guessing what holds at each ---- */

/* One job for each piece but the first. The windows get no earlier crashed operations, since a piece will
 * have none either. */
static bool sweep_boundaries(PiecesRung *rung, const RungTurn *turn, Jobs *jobs) {
    WindowCursor cursor = {0};
    bool ok = true;
    for (size_t i = 1; ok && i < rung->pieces.count; i++) {
        ProblemPiece *piece = &rung->pieces.items[i];
        Window window = {piece->first - rung->reach, piece->first + rung->reach};
        ok = window_build(&cursor, rung->problem, window, false, &piece->stream) &&
             ARRAY_PUSH(*jobs, (Job){.plan = beam_plan(&piece->stream, boundary_beam, SWEEP_TRACE),
                                     .budget = turn->budget});
    }
    window_cursor_free(&cursor);
    return ok;
}

/* Splits the window's path after the last operation that returned before the boundary. The steps before the
 * split give the state, and those after it that were called before the boundary are deferred. False, with
 * nothing deferred, if the steps before the split do not show the state. */
static bool read_guesses(PiecesRung *rung, ProblemPiece *piece, const Path *path) {
    const Entry *entries = rung->problem->entries.items;
    Time boundary = entries[piece->first].call;
    size_t split = 0;
    for (size_t i = 0; i < path->count; i++)
        if (entry_completion(&entries[path->items[i].origin]) < boundary)
            split = i + 1;
    piece->start = NONE;
    for (size_t i = 0; i < split; i++) {
        Action action = entries[path->items[i].origin].action;
        if (!(action.traits & TRAIT_NEGATED)) /* which says only what the state is not */
            piece->start = action.b;
    }
    if (piece->start == NONE)
        return false;
    for (size_t i = split; i < path->count; i++) {
        Word entry = path->items[i].origin;
        if (entry >= piece->first - rung->reach && entry < piece->first)
            rung->positions.items[entry] = (Word)piece->first;
    }
    return true;
}

/* Drops the boundaries for which there is no guess. */
static void read_boundaries(PiecesRung *rung, const Job *jobs) {
    size_t kept = 1;
    for (size_t i = 1; i < rung->pieces.count; i++) {
        ProblemPiece *piece = &rung->pieces.items[i];
        const Job *job = &jobs[i - 1];
        assert(job->plan.stream == &piece->stream);
        bool has_guess = passed_whole_stream(job) && read_guesses(rung, piece, &job->path);
        reset_piece(piece);
        if (has_guess)
            rung->pieces.items[kept++] = *piece;
    }
    rung->pieces.count = kept;
    rung->has_guesses = true;
}

/* ---- 3. Sweeping the pieces ---- */

/* `next` is NULL for the last piece. */
static bool build_piece(const PiecesRung *rung, ProblemPiece *piece, const ProblemPiece *next) {
    const Problem *problem = rung->problem;
    size_t end = next ? next->first : problem->entries.count;
    Problem part = {0};
    Time last_event = 0;
    bool ok = true;
    for (size_t i = piece->first - MIN(piece->first, rung->reach); ok && i < end; i++) {
        if (rung->positions.items[i] < piece->first || rung->positions.items[i] >= end)
            continue;
        Entry entry = problem->entries.items[i];
        assert(entry_completion(&entry) >= problem->entries.items[piece->first].call);
        entry.origin = (uint32_t)i;
        if (entry.kind == ENTRY_CRASHED && next)
            entry.due = TIME_NEVER; /* it must not expire, since the added read may need it */
        last_event = MAX(last_event, entry.kind == ENTRY_CRASHED ? entry.call : entry.due);
        ok = ARRAY_PUSH(part.entries, entry);
    }
    if (ok && next) {
        Entry read = {.action = {.a = next->start, .b = next->start, .traits = TRAIT_READ_ONLY},
                      .call = last_event + 1,
                      .due = last_event + 2,
                      .kind = ENTRY_LIVE,
                      .origin = NONE};
        ok = ARRAY_PUSH(part.entries, read);
    }
    return subproblem_build(&part, problem, &piece->start, &piece->stream) && ok;
}

/* One job for each piece that has not passed. */
static bool sweep_pieces(PiecesRung *rung, const RungTurn *turn, Jobs *jobs) {
    assert(rung->attempt < LENGTH(attempts));
    for (size_t i = 0; i < rung->pieces.count; i++) {
        ProblemPiece *piece = &rung->pieces.items[i];
        if (piece->passed)
            continue;
        if (!build_piece(rung, piece, i + 1 < rung->pieces.count ? piece + 1 : NULL))
            return false;
        Plan plan =
            beam_plan(&piece->stream, attempts[rung->attempt].beam, turn->records_path ? SWEEP_TRACE : 0);
        if (!ARRAY_PUSH(*jobs, (Job){.plan = plan, .budget = turn->budget}))
            return false;
    }
    return true;
}

/* Returns the job of the first piece that failed, or NULL if all have now passed. */
static const Job *read_pieces(PiecesRung *rung, Job *jobs) {
    const Job *first_failure = NULL;
    for (size_t i = 0; i < rung->pieces.count; i++) {
        ProblemPiece *piece = &rung->pieces.items[i];
        if (piece->passed)
            continue;
        Job *job = jobs++;
        assert(job->plan.stream == &piece->stream);
        bool passed = passed_whole_stream(job);
        reset_piece(piece);
        if (passed) {
            piece->passed = true;
            piece->path = job->path;
            job->path = (Path){0};
        } else if (!first_failure) {
            first_failure = job;
        }
    }
    return first_failure;
}

/* The pieces' paths in a row, without the added reads. False without memory. */
static bool join_paths(const PiecesRung *rung, Path *path) {
    for (size_t i = 0; i < rung->pieces.count; i++) {
        const ProblemPiece *piece = &rung->pieces.items[i];
        assert(piece->passed);
        for (size_t j = 0; j < piece->path.count; j++) {
            PathStep step = piece->path.items[j];
            if (step.origin == NONE)
                continue;
            step.origin = rung->problem->entries.items[step.origin].origin;
            if (!ARRAY_PUSH(*path, step))
                return false;
        }
    }
    return true;
}

/* ---- 4. Merging ---- */

/* Drops both boundaries of each piece that failed. A piece that grows has to pass again. */
static void merge_failures(PiecesRung *rung) {
    ProblemPiece *pieces = rung->pieces.items;
    size_t kept = 1;
    bool previous_failed = !pieces[0].passed;
    for (size_t i = 1; i < rung->pieces.count; i++) {
        bool failed = !pieces[i].passed;
        if (failed || previous_failed) {
            reset_piece(&pieces[kept - 1]);
            reset_piece(&pieces[i]);
        } else {
            pieces[kept++] = pieces[i];
        }
        previous_failed = failed;
    }
    rung->pieces.count = kept;
}

/* ---- Turns: the first is steps 1 and 2, and each later one is an attempt ---- */

static bool begin_turn(void *state, const RungTurn *turn, Jobs *jobs) {
    PiecesRung *rung = state;
    if (rung->has_guesses)
        return sweep_pieces(rung, turn, jobs);
    return place_boundaries(rung, turn->context->problem, turn->context->options) &&
           sweep_boundaries(rung, turn, jobs);
}

/* A single piece is the whole problem, which the other rungs are for. */
static RungResult go_on_if_possible(PiecesRung *rung) {
    bool goes_on = rung->pieces.count > 1 && rung->attempt < LENGTH(attempts);
    if (!goes_on)
        release(rung);
    return result_without_proof(goes_on);
}

static RungResult end_turn(void *state, const RungTurn *turn, Job *jobs) {
    PiecesRung *rung = state;
    if (!rung->has_guesses) {
        read_boundaries(rung, jobs);
        return go_on_if_possible(rung);
    }
    const Job *first_failure = read_pieces(rung, jobs);
    if (first_failure) {
        turn->context->stuck = first_failure->reached;
        if (attempts[rung->attempt++].then_merge)
            merge_failures(rung);
        return go_on_if_possible(rung);
    }
    RungResult result = {.method = jobs[0].method};
    result.outcome = join_paths(rung, &result.path) ? RUNG_VALID : RUNG_GOES_ON;
    release(rung); /* so that a further turn, to record the path, begins again at step 1 */
    return result;
}

const RungMethods pieces_rung = {.applies = applies,
                                 .state_size = sizeof(PiecesRung),
                                 .begin_turn = begin_turn,
                                 .end_turn = end_turn,
                                 .release = release};
