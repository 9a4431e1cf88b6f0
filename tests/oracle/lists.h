/* A list as one Datum. NIL is the empty list, and equal lists are equal numbers. */
#ifndef ORACLE_LISTS_H
#define ORACLE_LISTS_H

#include "case.h"

Datum list_with(Datum list, Datum element); /* at its end */
Datum list_without(Datum list, Datum element);

/* Of a list that is not empty. */
Datum list_last(Datum list);
Datum list_but_last(Datum list);

#endif
