/* The oracle's test cases, as a follower meets them. */
#ifndef TESTS_FOLLOW_CASES_H
#define TESTS_FOLLOW_CASES_H

#include "generator.h"

/* A few times as long as a near miss, with crashes and failures. About half have been changed at random. */
TestCase make_longer_case(Rules rules, Random *random);

/* Whether the value of its completion counts in place of its invocation's. */
bool is_changeable(const Op *op);

/* EDN, for the caller to free. If it `misleads`, some operations that succeed are invoked with another's
 * value, which changes no verdict. */
char *case_text(const TestCase *test, bool misleads, Random *random);

/* The case as so many lines show it: what is open has crashed. Its end is then NEVER. */
TestCase case_prefix(const TestCase *test, int lines);
int case_lines(const TestCase *test);

#endif
