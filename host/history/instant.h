/* Dates and times as RFC 3339 writes them, for #inst and for the times in records. */
#ifndef HISTORY_INSTANT_H
#define HISTORY_INSTANT_H

#include "history/timestamp.h"

/* Reads 2020-01-02T03:04:05.678+01:00 as seconds since 1970. As in Clojure, all but the year may be left out
 * from the right, and the zone is UTC if there is none. A NUL must follow the text. NO_TIMESTAMP if it is no
 * such time. */
Timestamp instant_read(const char *at, const char *end);

#endif
