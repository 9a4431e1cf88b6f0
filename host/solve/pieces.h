/* Proves a long problem of transitions valid, piece by piece and in parallel.
 *
 * A joint is a whole configuration: a state, and for each operation open there the side on which it takes
 * effect. A short sweep across the joint guesses it. Each piece must then lead from one joint to the next
 * with its own operations alone, so a wrong guess can only make a piece fail, and then it is merged with its
 * neighbours. */
#ifndef SOLVE_PIECES_H
#define SOLVE_PIECES_H

#include "base/options.h"
#include "sweep/job.h"

typedef struct Pieces Pieces;

typedef enum { PIECES_GO_ON, PIECES_JOINED, PIECES_FAILED } PiecesState;

/* NULL if the problem is too short, or without memory. */
Pieces *pieces_new(const Problem *problem, const Options *options);
void pieces_free(Pieces *pieces);

/* Appends the next jobs, each like the model but for its stream and sizes. False without memory. */
bool pieces_post(Pieces *pieces, Job model, Jobs *jobs);
/* Sets `*stuck` to where the first piece that failed did so. */
PiecesState pieces_digest(Pieces *pieces, Job *jobs, Time *stuck);
/* Of joined pieces that were traced. False without memory. */
bool pieces_path(const Pieces *pieces, Path *path);

#endif
