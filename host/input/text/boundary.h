/* Where to end a chunk of text: most likely between two records. A wrong guess costs time and nothing else.
 */
#ifndef INPUT_TEXT_BOUNDARY_H
#define INPUT_TEXT_BOUNDARY_H

#include "input/files/stream.h"
#include "input/text/records.h"

enum { BOUNDARY_LOOKAHEAD = 1 << 12 };

/* How many bytes the next chunk should have. The budget is in bytes of EDN. */
size_t chunk_size(const TextSyntax *syntax, size_t budget, bool is_first);

/* An offset from `least` on, and no more than `size`. */
uint64_t boundary_in_file(int file, const TextSyntax *syntax, uint64_t least, uint64_t size);

/* Reads `size` bytes and up to BOUNDARY_LOOKAHEAD more, or what a slow pipe has to give; at least one, unless
 * that is the end. Returns how many. */
size_t read_to_boundary(ByteStream *stream, const TextSyntax *syntax, char *bytes, size_t size,
                        bool *is_last);

#endif
