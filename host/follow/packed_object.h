/* An idle object in few bytes. Nothing says that a key will not be used again, so every key that has ever
 * been used keeps one of these. It refers to no table of values. */
#ifndef FOLLOW_PACKED_OBJECT_H
#define FOLLOW_PACKED_OBJECT_H

#include "follow/live_object.h"

/* For a valid object that has nothing open, which is then only to be freed. Gives bytes for the caller to
 * free, and their number; or NULL without memory. */
uint8_t *pack_object(Workspace *workspace, LiveObject *object, size_t *size);

/* NULL without memory. */
LiveObject *unpack_object(Workspace *workspace, const uint8_t *bytes, Value key, size_t *size);

#endif
