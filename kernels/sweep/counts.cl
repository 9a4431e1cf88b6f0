/* How many members of each class of crashed operations a configuration has spent, packed into words.
 *
 * A class has a field just wide enough for the number of its members, and above the field one guard bit. For
 * classes of 5, 1 and 2 members, a word is
 *
 *     bit    8  7  6  5  4  3  2  1  0
 *            G  c  c  G  b  G  a  a  a
 *
 * A class that is not `counted` may be spent without end. Its count stops at the number of members, and its
 * guard bit then records that it has been overused. Comparisons ignore such a class.
 *
 * tests/sweep/test_counts.c holds these functions to plain ones on arrays of numbers. */

static inline Word packed_count_of(Word counts, CountField field) {
    return counts >> field.shift & field.mask;
}

static inline bool class_is_counted(Word counted, CountField field) { return counted >> field.shift & 1; }

/* The counts after one more member is spent, of a class that has so many members. */
static inline Word packed_counts_after_spending(Word counts, CountField field, Word members) {
    KERNEL_ASSERT(packed_count_of(counts, field) <= members && members <= field.mask);
    return packed_count_of(counts, field) == members ? counts | (field.mask + 1) << field.shift
                                                     : counts + (1U << field.shift);
}

/* Whether every counted field of A is at most that of B. One subtraction compares them all. B's guard bits
 * are set first, so a field in which A is larger borrows from its own guard bit and disturbs no other field.
 * The answer is whether all the guard bits are still set. */
static inline bool packed_counts_at_most(Word a, Word b, Word guards, Word counted) {
    return ((((b & counted) | guards) - (a & counted)) & guards) == guards;
}
