/* Where to end a chunk of text: most likely between two records. A wrong guess costs time and nothing else.
 */
#ifndef INPUT_TEXT_BOUNDARY_H
#define INPUT_TEXT_BOUNDARY_H

#include "base/options.h"
#include "input/files/stream.h"

enum { BOUNDARY_LOOKAHEAD = 1 << 12 };

/* How much longer a byte takes to parse than one of EDN. */
size_t cut_weight(Format format);
size_t chunk_size(Format format, size_t budget, bool is_first);

/* An offset from `least` on, and no more than `size`. */
uint64_t boundary_in_file(int file, Format format, uint64_t least, uint64_t size);

/* Reads `size` bytes and up to BOUNDARY_LOOKAHEAD more, or what a slow pipe has to give; at least one, unless
 * that is the end. Returns how many. */
size_t read_to_boundary(ByteStream *stream, Format format, char *bytes, size_t size, bool *is_last);

#endif
