/* Java's strings are UTF-16, so EDN's \u escapes and Fressian's strings split large characters into
 * surrogate pairs. */
#ifndef INPUT_UNICODE_H
#define INPUT_UNICODE_H

#include "base/text.h"

#include <stdint.h>

/* Appends a UTF-16 code unit as UTF-8. The second half of a surrogate pair joins the first. */
void unicode_append(Text *text, uint32_t unit);

#endif
