/* A history under sequential consistency, as one problem over all its objects. Each process is a single long
 * operation, open throughout, whose steps are its completed operations.
 *
 * Program order is the order of a process's calls, whenever they return. Nothing has to follow a crashed
 * operation. */
#ifndef SOLVE_PROGRAM_ORDER_H
#define SOLVE_PROGRAM_ORDER_H

#include "models/encoder.h"
#include "problem/stream.h"
#include "solve/task.h"

/* An operation of a process, as an entry of its object's problem. */
typedef struct {
    Word process, object;
    Time call, completion; /* in real time */
    const Entry *entry;
    Word action; /* a number, which equal actions on one object share */
} ProcessOperation;

/* A whole history, process by process. */
typedef struct {
    ARRAY(Problem) objects;
    ARRAY(ProcessOperation) operations; /* by process, completed before crashed, and then by call */
    Words uses;                         /* by action: how many operations have it */
    Word process_count;
} ProgramOrder;

/* A weaker demand than the history makes: any order that explains the history also explains a projection of
 * it. NONE in a field is no restriction, so NONE in all three is the history itself. */
typedef struct {
    Word process;   /* other processes' operations may take effect at any time, or never */
    Word object;    /* other objects are left out */
    Word most_uses; /* operations whose action occurs more often may take effect at any time, or never */
} Projection;

/* How many operations keep their place in program order. */
size_t program_order_count_kept(const ProgramOrder *order, Projection projection);

/* The next three are false without memory. The first two fill what is zeroed. */
bool program_order_read(ProgramOrder *order, Encoder *encoder, const Rules *rules, const Task *task);
bool program_order_project(const ProgramOrder *order, Projection projection, Problem *problem);
/* `path` is through the problem of the whole history. */
bool program_order_witness(const ProgramOrder *order, const Path *path, Witness *witness);
void program_order_free(ProgramOrder *order);

#endif
