/* What an Action holds in this model. The host's encoder writes it, and the step reads it. */
#ifndef KERNELS_MODELS_KV_OPERANDS_H
#define KERNELS_MODELS_KV_OPERANDS_H

/* A state is a node in the trie of what is ever read. An append has `b` edges, sorted, at pool offset
 * `a`. */
enum { KV_GET, KV_PUT, KV_APPEND };
enum { KV_UNREADABLE = 0 };

#endif
