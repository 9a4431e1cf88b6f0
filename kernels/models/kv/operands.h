/* What an Action holds in this model. The host's encoder writes it, and the step reads it. */
#ifndef KERNELS_MODELS_KV_OPERANDS_H
#define KERNELS_MODELS_KV_OPERANDS_H

/* A state is a prefix of a string that is read, by a get or a cas, numbered by the trie of those strings. An
 * edge is two words: the states that it leads from and to. Lists of edges are sorted by the first.
 *
 *     KV_GET, KV_PUT     `a` is a state. A delete is a put
 *     KV_CAS             leads from the state `a` to the state `b`
 *     KV_AVOID           needs any state but `a`
 *     KV_APPEND          has `b` edges at pool offset `a`
 *     KV_APPEND_BYTES    has `b` bytes at pool offset `a`, and follows them through the trie */
enum { KV_GET, KV_PUT, KV_APPEND, KV_DELETE, KV_CAS, KV_AVOID, KV_APPEND_BYTES }; /* each :f, then two more */
enum { KV_UNREADABLE, KV_NIL, KV_EMPTY }; /* nil is read as nil, and appended to as the empty string */

/* The pool's first word says whether the object has a failed cas that counts. The next two are
 * offsets, for horizons.
 *
 * For KV_APPEND_BYTES the trie comes next. At KV_NEXT_BYTES, each state has the byte that leads to the state
 * numbered next, or KV_NO_BYTE. Any other way on is an edge: those of byte c lie between the offsets in
 * pool[KV_FORKS + c] and the word after. Bytes are stored two to a word, the first in the low half. */
enum { KV_NO_BYTE = 256, KV_BYTE_BITS = 16, KV_BYTE_MASK = 0xffff };
enum { KV_HAS_FAILED_CAS, KV_SUBTREES, KV_READERS, KV_FORKS, KV_NEXT_BYTES = KV_FORKS + KV_NO_BYTE + 1 };

/* Above the function, `f` may have a horizon: a range of the reads, as its first and one more than its width.
 * The host's horizons.c has the argument. At KV_SUBTREES each state has the ranks in preorder of the nodes
 * that it leads to, and at KV_READERS each read has the rank of its own. */
enum { KV_FUNCTION_MASK = 7, KV_WIDTH_SHIFT = 3, KV_WIDTH_MASK = 0x7f, KV_FIRST_READ_SHIFT = 10 };
typedef struct {
    unsigned first, last;
} KvSubtree;

#endif
