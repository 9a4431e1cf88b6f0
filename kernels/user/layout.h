/* What the host and the kernels agree on for a user's model. */
#ifndef KERNELS_USER_LAYOUT_H
#define KERNELS_USER_LAYOUT_H

#ifndef __OPENCL_VERSION__
#include <layout.h>
#endif

/* ---- Words ---- */

/* A word from WORD_NIL to WORD_LAST_OPAQUE stands for a value, and any other is an integer. */
#define WORD_NIL 0x80000000U
#define WORD_FALSE 0x80000001U
#define WORD_TRUE 0x80000002U
#define WORD_FIRST_OPAQUE 0x80000003U
#define WORD_LAST_OPAQUE 0xbfffffffU
#define WORD_TOO_WIDE WORD_LAST_OPAQUE /* among flat words, for an integer that does not fit one */

/* ---- Actions ---- */

/* An action's `f` is the index of its function, perhaps with flags. `a` and `b` are the pool offsets of its
 * input and its output; a crashed operation's `b` is NONE. */
enum {
    ACTION_START =
        32, /* FUNCTION_START: `b` states, whose pool offsets are at `a`. Each opens with a count */
    ACTION_FUNCTION_MASK = 63,
    ACTION_MAY_UNDO =
        1 << 6,            /* it is read-only for its result, and the state is followed by room for a copy */
    ACTION_AUDITS = 1 << 7 /* it is taken as a read to see if it is one, and then refused */
};

/* ---- The pool ---- */

enum { POOL_SIZE, POOL_STATE_WORDS, POOL_KEY, POOL_HEADER_WORDS };

/* A value in a tree. It has a node unless it is nil, a boolean, or an integer that fits its word. */
typedef struct {
    Word word;
    Word node; /* a pool offset, or 0 */
} PoolValue;

/* A node is a kind and a count, and then so many PoolValues: items, or a map's keys and values in turn. That
 * of an integer is a kind and two halves, the low one first. That of a string is a kind and the word of what
 * JSON would write so as a key: an integer, or a keyword among the model's constants. Or else it is its own.
 */
enum { NODE_OTHER, NODE_INTEGER, NODE_STRING, NODE_KEYWORD, NODE_VECTOR, NODE_SET, NODE_MAP };
enum { NODE_HEADER_WORDS = 2 };

/* An input or an output is a count and so many flat words, and has this just before it. */
typedef struct {
    Word handle; /* the host's Value, by which a ModelFault names the operation */
    PoolValue tree;
} OperandHeader;

/* ---- Faults ---- */

enum { SITE_LINE_BITS = 21 }; /* a place in the source has its file's number above these */

/* A ModelFault's cause. The comments say what its detail is. */
typedef enum {
    FAULT_NONE,
    FAULT_READS_OUTSIDE,   /* the offset in bytes from the state */
    FAULT_WRITES_OUTSIDE,  /* the same */
    FAULT_INDEX,           /* the index */
    FAULT_POINTER,         /* to a variable, and beyond it */
    FAULT_WRITES_IN_READ,  /* the offset in bytes from the state */
    FAULT_WRITES_IN_COUNT, /* of its choices, or in MODEL_IS_TOO_LATE */
    FAULT_SUBSTEP_IN_READ,
    FAULT_ENDLESS,
    FAULT_NO_RETURN,
    FAULT_BAD_RESULT, /* the result */
    FAULT_CHOICES,    /* their number */
    FAULT_DIVISION,
    FAULT_NOT_AN_INTEGER,   /* the value's word */
    FAULT_NOT_A_COLLECTION, /* the same */
    FAULT_NOT_A_MAP,        /* the same */
    FAULT_TOO_WIDE,         /* whether it is in the output */
    FAULT_MODEL_ERROR,      /* the number of the message */
    FAULT_MODEL_LIMIT       /* the same */
} FaultCause;

enum { MOST_CHOICES = 1 << 20 };

/* A step sees its progress at this distance in bytes from its state, wherever it really is, so that no slip
 * in an index leads from one to the other. */
#define PROGRESS_DISTANCE 0x2b5e0000L

#endif
