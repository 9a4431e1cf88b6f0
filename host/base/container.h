#ifndef BASE_CONTAINER_H
#define BASE_CONTAINER_H

#include <stddef.h>

/* A history may be named by where it is inside something, as in STREAM#NAME or ARCHIVE/MEMBER. This gives the
 * length of the longest beginning of the name that can hold the rest: a file, or before a '#' also a folder.
 * If there is none, it is the whole length. The name is changed, and then put back. */
size_t container_length(char *name);

#endif
