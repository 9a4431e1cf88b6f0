/* The program of the column kernels, which needs no model. Each file may use those before it. */
#include "columns/layout.h"

#include "columns/cursor.cl"

#include "columns/state_rows.cl"

#include "columns/nil_reads.cl"

#include "columns/scan.cl"

#include "columns/bitmap.cl"

#include "columns/list.cl"
