/* What an Action holds in this model. The host's encoder writes it, and the step reads it. */
#ifndef KERNELS_MODELS_LIST_APPEND_OPERANDS_H
#define KERNELS_MODELS_LIST_APPEND_OPERANDS_H

/* A list only grows, so whatever is read of a key must be a prefix of its longest read. The state has a word
 * for each key: the length of its list while that is such a prefix, and from then on LIST_UNREADABLE.
 *
 * The pool begins with a word for each key and one more: key k's longest read lies between the offsets in
 * pool[k] and pool[k + 1]. An action has `b` micro-ops, at pool offset `a`. */
#define LIST_UNREADABLE 0xffffffffU

typedef struct {
    Word key;
    Word appends; /* or else it reads */
    Word operand; /* the element that is appended, or the length that is read */
} ListStep;

/* An action's `f`. */
enum {
    LISTS_POSSIBLE,
    LISTS_IMPOSSIBLE, /* it has a read that is no prefix of the longest */
    LISTS_IF_READ     /* it crashed, so it is refused where no read could have any of its appends */
};

#endif
