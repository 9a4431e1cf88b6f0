/* Filters a text that is a stream of histories down to those of one shard. */
#ifndef INPUT_TEXT_SHARD_H
#define INPUT_TEXT_SHARD_H

#include "input/files/stream.h"
#include "input/text/records.h"

/* Whether the text is a stream that can be divided: it starts with a named record on a line of its own. */
bool shard_can_divide(ByteStream *text, const TextSyntax *syntax, const char *fields);

/* The text is cut into stripes of whole histories. This keeps stripe `first` and every `count`th after it,
 * and only the newlines of the others, so that its records keep their lines. NULL without memory. */
ByteStream *shard_of_text(ByteStream *text, const TextSyntax *syntax, const char *fields, uint32_t first,
                          uint32_t count);

#endif
