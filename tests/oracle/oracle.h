/* Verdicts by exhaustive search, straight from the definitions. All keys are searched together. */
#ifndef ORACLE_ORACLE_H
#define ORACLE_ORACLE_H

#include "case.h"

enum { ORACLE_MOST_OPS = 14, EVERY_KEY = -1 };

bool oracle_accepts(const TestCase *test);

/* The position of the first completion such that those up to it have no explanation, given how every later
 * operation turned out; NEVER if there is none. Only the operations on `key` count. */
int oracle_first_failure(const TestCase *test, int key);

#endif
