/* Pads a small test case with operations that leave its verdict alone, until it needs all 256 slots of the
 * sweep. The oracle judges the small case, and the checker gets the padded one. */
#ifndef ORACLE_PADDING_H
#define ORACLE_PADDING_H

#include "generator.h"

/* Padding needs rules without an initial value, under which reads of nil are exact. */
bool can_pad(Rules rules);

/* Pads the object that the case's first operation is on. The case's own operations get slots next to the
 * borders of the 64-bit words in which the sweep keeps sets of slots. */
TestCase pad_to_limit(const TestCase *test, Random *random);

/* Pads until the padding alone needs more slots than there are. */
TestCase pad_past_limit(const TestCase *test);

/* Where an event of the original case is in the padded one. */
int padded_position(const TestCase *padded, int event);

#endif
