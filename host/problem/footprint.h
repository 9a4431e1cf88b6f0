/* What an action does, in a model whose state is a row of cells that are read and written whole. Cell i is
 * word i of the state. The model's step still defines what is correct: this must agree with it. */
#ifndef PROBLEM_FOOTPRINT_H
#define PROBLEM_FOOTPRINT_H

#include "problem/problem.h"

typedef enum {
    USE_READ,       /* the cell must hold the value */
    USE_READ_OTHER, /* it must hold any other */
    USE_WRITE,
    USE_LOCK, /* no other action may have the cell locked. This one then has, until its last step */
} UseKind;

typedef struct {
    Word step; /* from 0 */
    UseKind kind;
    Word cell, value;
} CellUse;

/* Uses are in order of step. Within one, reads come first, and no cell is written or locked twice. An action
 * that need not take effect has one step. */
struct Footprint {
    Word steps;
    ARRAY(CellUse) uses;
};

static inline bool footprint_add(Footprint *footprint, CellUse use) {
    return ARRAY_PUSH(footprint->uses, use);
}

#endif
