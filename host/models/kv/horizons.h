/* Which reads can see what each operation leaves. */
#ifndef MODELS_KV_HORIZONS_H
#define MODELS_KV_HORIZONS_H

#include "models/kv/appends.h"

/* Gives the problem's completed entries their horizons, if that is of any use. */
void add_horizons(KvCalls *calls);

#endif
