#include "solve/pieces.h"

#include "solve/windows.h"
#include "sweep/beam.h"

/* In entries. */
enum { SHORTEST_PIECE = 4096, SEAM_REACH = 96, TINY_PIECE = 4, TINY_REACH = 2 };

/* A piece that fails is swept again more widely, before its joints are blamed. */
static const BeamSize seam_narrowness = {.level = 2, .lazy_crashes = true};
static const struct {
    BeamSize size;
    bool then_merge;
} attempts[] = {{{.level = 0, .lazy_crashes = true}, false},
                {{.level = 3, .lazy_crashes = true}, true},
                {{.level = 1}, true},
                {{.level = 5, .lazy_crashes = true}, false}};

typedef struct {
    size_t first; /* the joint that begins it is just before this entry's call */
    Word start;   /* the state there */
    bool passed;
    EventStream stream;
    Path path;
} Piece;

struct Pieces {
    const Problem *problem;
    size_t reach;
    Word attempt; /* 0 while the joints are being guessed */
    ARRAY(Piece) list;
    Words sides; /* by entry: an index among the entries of the piece that has it */
};

/* The entry, among some, at whose call the fewest live operations are open. */
static size_t find_lull(const Problem *problem, size_t first, size_t count) {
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

Pieces *pieces_new(const Problem *problem, const Options *options) {
    bool tiny = tuned(options, TUNE_TINY);
    size_t length = tiny ? TINY_PIECE : SHORTEST_PIECE;
    size_t count = problem->entries.count;
    Pieces *pieces = count >= 2 * length ? calloc(1, sizeof *pieces) : NULL;
    if (!pieces)
        return NULL;
    *pieces = (Pieces){.problem = problem, .reach = tiny ? TINY_REACH : SEAM_REACH};
    bool room = ARRAY_RESIZE(pieces->sides, count) &&
                ARRAY_PUSH(pieces->list, (Piece){.start = problem->start.items[0]});
    for (size_t i = 0; room && i < count; i++)
        pieces->sides.items[i] = (Word)i;
    for (size_t first = length; room && first + length <= count; first += length)
        room = ARRAY_PUSH(pieces->list, (Piece){.first = find_lull(problem, first, pieces->reach / 2)});
    if (room)
        return pieces;
    pieces_free(pieces);
    return NULL;
}

static void forget(Piece *piece) {
    stream_release(&piece->stream);
    ARRAY_FREE(piece->path);
    *piece = (Piece){.first = piece->first, .start = piece->start};
}

void pieces_free(Pieces *pieces) {
    if (!pieces)
        return;
    for (size_t i = 0; i < pieces->list.count; i++)
        forget(&pieces->list.items[i]);
    ARRAY_FREE(pieces->list);
    ARRAY_FREE(pieces->sides);
    free(pieces);
}

static bool post(Job model, const EventStream *stream, BeamSize size, Jobs *jobs) {
    model.plan = beam_plan(stream, size, model.plan.flags);
    return ARRAY_PUSH(*jobs, model);
}

static bool post_seams(Pieces *pieces, Job model, Jobs *jobs) {
    WindowMaker maker = {0};
    bool room = true;
    model.plan.flags |= SWEEP_TRACE;
    for (size_t i = 1; room && i < pieces->list.count; i++) {
        Piece *piece = &pieces->list.items[i];
        Window window = {piece->first - pieces->reach, piece->first + pieces->reach};
        room = window_build(&maker, pieces->problem, window, false, &piece->stream) &&
               post(model, &piece->stream, seam_narrowness, jobs);
    }
    ARRAY_FREE(maker.pending);
    return room;
}

/* A piece ends with a read of the next one's state, after all else. */
static bool build_piece(Pieces *pieces, Piece *piece, const Piece *next) {
    const Problem *problem = pieces->problem;
    size_t end = next ? next->first : problem->entries.count;
    Problem part = {0};
    Time last = 0;
    bool room = true;
    for (size_t i = piece->first - MIN(piece->first, pieces->reach); room && i < end; i++) {
        if (pieces->sides.items[i] < piece->first || pieces->sides.items[i] >= end)
            continue;
        Entry entry = problem->entries.items[i];
        entry.origin = (uint32_t)i;
        if (entry.kind == ENTRY_CRASHED)
            entry.due = next ? TIME_NEVER : entry.due;
        last = MAX(last, entry.kind == ENTRY_CRASHED ? entry.call : entry.due);
        room = ARRAY_PUSH(part.entries, entry);
    }
    if (room && next)
        room = ARRAY_PUSH(
            part.entries,
            (Entry){{0, next->start, next->start, TRAIT_READ_ONLY}, last + 1, last + 2, ENTRY_LIVE, NONE});
    return part_build(&part, problem, piece->start, &piece->stream) && room;
}

bool pieces_post(Pieces *pieces, Job model, Jobs *jobs) {
    if (!pieces->attempt)
        return post_seams(pieces, model, jobs);
    for (size_t i = 0; i < pieces->list.count; i++) {
        Piece *piece = &pieces->list.items[i];
        if (!piece->passed && !(build_piece(pieces, piece, i + 1 < pieces->list.count ? piece + 1 : NULL) &&
                                post(model, &piece->stream, attempts[pieces->attempt - 1].size, jobs)))
            return false;
    }
    return true;
}

/* The joint comes after the last step of an operation that returned before it. Only operations still open
 * then cross to the later piece, which keeps real time between the two. False if the seam shows no state
 * there. */
static bool read_joint(Pieces *pieces, Piece *piece, const Path *path) {
    const Entry *entries = pieces->problem->entries.items;
    Time time = entries[piece->first].call;
    size_t joint = 0, first = piece->first - pieces->reach;
    for (size_t i = 0; i < path->count; i++)
        if (entries[path->items[i].origin].kind == ENTRY_LIVE && entries[path->items[i].origin].due < time)
            joint = i + 1;
    piece->start = NONE;
    for (size_t i = 0; i < joint; i++)
        if (!(entries[path->items[i].origin].action.traits & TRAIT_NEGATED))
            piece->start = entries[path->items[i].origin].action.b;
    if (piece->start == NONE)
        return false;
    for (size_t i = joint; i < path->count; i++)
        if (path->items[i].origin >= first && path->items[i].origin < piece->first)
            pieces->sides.items[path->items[i].origin] = (Word)piece->first;
    return true;
}

static PiecesState digest_seams(Pieces *pieces, const Job *jobs) {
    size_t kept = 1;
    for (size_t i = 1; i < pieces->list.count; i++) {
        Piece piece = pieces->list.items[i];
        bool whole = piece.stream.cut == TIME_NEVER;
        forget(&piece);
        if (whole && jobs[i - 1].status == SWEEP_PASSED && read_joint(pieces, &piece, &jobs[i - 1].path))
            pieces->list.items[kept++] = piece;
    }
    pieces->list.count = kept;
    return kept > 1 ? PIECES_GO_ON : PIECES_FAILED;
}

/* Drops both joints of each piece that failed. */
static void merge_failures(Pieces *pieces) {
    Piece *list = pieces->list.items;
    size_t kept = 1;
    bool follows_failure = !list[0].passed;
    for (size_t i = 1; i < pieces->list.count; i++) {
        bool failed = !list[i].passed;
        if (failed || follows_failure) {
            forget(&list[kept - 1]);
            forget(&list[i]);
        } else {
            list[kept++] = list[i];
        }
        follows_failure = failed;
    }
    pieces->list.count = kept;
}

PiecesState pieces_digest(Pieces *pieces, Job *jobs, Time *stuck) {
    if (!pieces->attempt++)
        return digest_seams(pieces, jobs);
    bool all_passed = true;
    for (Piece *piece = pieces->list.items; piece < pieces->list.items + pieces->list.count; piece++) {
        if (piece->passed)
            continue;
        Job *job = jobs++;
        piece->passed = job->status == SWEEP_PASSED && piece->stream.cut == TIME_NEVER;
        piece->path = job->path;
        job->path = (Path){0};
        stream_release(&piece->stream);
        if (!piece->passed)
            forget(piece);
        if (all_passed && !piece->passed)
            *stuck = job->reached;
        all_passed &= piece->passed;
    }
    if (all_passed)
        return PIECES_JOINED;
    if (attempts[pieces->attempt - 2].then_merge)
        merge_failures(pieces);
    return pieces->attempt <= LENGTH(attempts) && pieces->list.count > 1 ? PIECES_GO_ON : PIECES_FAILED;
}

bool pieces_path(const Pieces *pieces, Path *path) {
    for (size_t i = 0; i < pieces->list.count; i++)
        for (size_t j = 0; j < pieces->list.items[i].path.count; j++) {
            PathStep step = pieces->list.items[i].path.items[j];
            if (step.origin == NONE)
                continue;
            step.origin = pieces->problem->entries.items[step.origin].origin;
            if (!ARRAY_PUSH(*path, step))
                return false;
        }
    return true;
}
