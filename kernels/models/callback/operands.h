/* A model that is the caller's own functions has two encodings. In both the state is one word.
 *
 * asking_on_host.cl  The state is the caller's number for it, and `a` is an operation's number. The pool
 *                    holds host addresses, through which each step is looked up or asked.
 * table.cl           States are numbered from 0, and `a` is the pool offset of the operation's row. A row has
 *                    an offset for each state and one more: the successors of a state lie between its offset
 *                    and the next. */

#ifndef __OPENCL_VERSION__
/* Returns how many successors there are. If `choice` is one of them, `next` gets it. */
Word callback_step(const Word *pool, Word state, Word operation, Word choice, Word *next);
#endif
