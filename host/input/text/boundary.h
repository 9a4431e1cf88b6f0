/* Guesses where to end a chunk of text so that it ends between two records. After a wrong guess the next
 * chunk is parsed twice, which costs only time. */
#ifndef INPUT_TEXT_BOUNDARY_H
#define INPUT_TEXT_BOUNDARY_H

#include "input/files/stream.h"
#include "input/text/records.h"

enum { BOUNDARY_LOOKAHEAD = 1 << 12 };

/* How many bytes the next chunk should have. The budget is in bytes of EDN. */
size_t chunk_size(const TextSyntax *syntax, size_t budget, bool is_first);

/* Returns an offset in the file from `least` on, and no more than its `size`. */
uint64_t boundary_in_file(int file, const TextSyntax *syntax, uint64_t least, uint64_t size);

/* Reads `size` bytes and up to BOUNDARY_LOOKAHEAD more, to reach a boundary. From a slow pipe it may read
 * fewer, but none only at the end. Returns how many. */
size_t read_to_boundary(ByteStream *stream, const TextSyntax *syntax, char *bytes, size_t size,
                        bool *is_last);

#endif
