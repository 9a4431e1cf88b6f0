/* The recursion is as deep as a key has bits. */
#include "solve/rungs/matching/tally.h"

static Word child_of(const Tallies *tallies, Tally node, unsigned side) {
    return node == EMPTY_TALLY ? 0 : (Word)(tallies->nodes.keys.items[node - 1] >> (side ? 0 : 32));
}

Word tally_count(Tallies *tallies, Tally tally, Word key) {
    tallies->visits += tallies->height;
    for (unsigned bit = tallies->height; bit-- > 0;)
        tally = child_of(tallies, tally, key >> bit & 1);
    return tally;
}

static Word add_below(Tallies *tallies, Word node, unsigned height, Word key, Word amount) {
    if (height == 0)
        return node + amount;
    Word children[2] = {child_of(tallies, node, 0), child_of(tallies, node, 1)};
    Word *child = &children[key >> (height - 1) & 1];
    *child = add_below(tallies, *child, height - 1, key, amount);
    if (!children[0] && !children[1])
        return EMPTY_TALLY;
    Word number = index_add(&tallies->nodes, pair_key(children[0], children[1]));
    return tallies->nodes.failed ? EMPTY_TALLY : number + 1;
}

Tally tally_add(Tallies *tallies, Tally tally, Word key, Word amount) {
    enum { VISITS_PER_LOOKUP = 4 };
    tallies->visits += (uint64_t)VISITS_PER_LOOKUP * tallies->height;
    return add_below(tallies, tally, tallies->height, key, amount);
}

static Word first_excess_below(Tallies *tallies, Word node, Word other, unsigned height) {
    if (height == 0)
        return node > other ? 0 : NONE;
    tallies->visits++;
    for (unsigned side = 0; side < 2 && node != other && node != EMPTY_TALLY; side++) {
        Word key = first_excess_below(tallies, child_of(tallies, node, side), child_of(tallies, other, side),
                                      height - 1);
        if (key != NONE)
            return key | side << (height - 1);
    }
    return NONE;
}

Word tally_first_excess(Tallies *tallies, Tally tally, Tally other) {
    return first_excess_below(tallies, tally, other, tallies->height);
}
