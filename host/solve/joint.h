/* A history under sequential consistency, as one problem over all its objects. Each process is a single long
 * operation, open throughout, whose steps are its completed operations. */
#ifndef SOLVE_JOINT_H
#define SOLVE_JOINT_H

#include "models/encoder.h"
#include "problem/stream.h"
#include "solve/task.h"

/* One entry of one object. */
typedef struct {
    Word process, object;
    Time call;
    const Entry *entry;
    Word action; /* a number, which equal actions on one object share */
} Deed;

/* A zeroed one is empty. */
typedef struct {
    ARRAY(Problem) objects;
    ARRAY(Deed) deeds; /* by process, completed before crashed, and then by call */
    Words uses;        /* by action: how many deeds have it */
    Word process_count;
} Joint;

/* Asks less than the history does, so its failure is the history's. It leaves out the other objects. The
 * operations of other processes, and those with commoner actions, may take effect at any time or never. NONE
 * stands for all. */
typedef struct {
    Word process, object;
    Word most_uses;
} Projection;

size_t joint_count_ordered(const Joint *joint, Projection projection);

/* Each is false without memory. */
bool joint_read(Joint *joint, Encoder *encoder, const Rules *rules, const Task *task);
bool joint_project(const Joint *joint, Projection projection, Problem *problem); /* into a zeroed problem */
bool joint_witness(const Joint *joint, const Path *path, Witness *witness);      /* of a path through all */
void joint_free(Joint *joint);

#endif
