#include "cli/stats.h"

#include "cli/terminal.h"

static const char *const methods[LINSWEEP_SETTLER_COUNT] = {
    [LINSWEEP_BY_INSPECTION] = "inspection", [LINSWEEP_BY_MONITOR] = "monitor",
    [LINSWEEP_BY_DENSE] = "dense",           [LINSWEEP_BY_LANE] = "lane",
    [LINSWEEP_BY_GROUP] = "group",           [LINSWEEP_BY_WIDE] = "wide"};

bool print_json_line(json_t *json, FILE *file) {
    if (!json)
        return complain_of_memory();
    json_dumpf(json, file, JSON_COMPACT | JSON_REAL_PRECISION(6));
    fputc('\n', file);
    json_decref(json);
    return true;
}

json_t *stats_json(const linsweep_stats *stats, double elapsed) {
    json_t *settled = json_object();
    for (size_t i = 0; i < LINSWEEP_SETTLER_COUNT; i++)
        json_object_set_new(settled, methods[i], json_integer((json_int_t)stats->settled[i]));
    /* clang-format off */
    return json_pack("{s:s?, s:I,s:I,s:I,s:I, s:I,s:I, s:f,s:f,s:f, s:f,s:f,s:f,s:f,s:f, s:o}",
                     "device", stats->device,
                     "histories", (json_int_t)stats->histories,
                     "operations", (json_int_t)stats->operations,
                     "objects", (json_int_t)stats->objects,
                     "configurations", (json_int_t)stats->configurations,
                     "confirmed", (json_int_t)stats->confirmed,
                     "unconfirmed", (json_int_t)stats->unconfirmed,
                     "seconds", elapsed,
                     "histories_per_second", (double)stats->histories / elapsed,
                     "operations_per_second", (double)stats->operations / elapsed,
                     "startup_seconds", stats->startup_seconds,
                     "reading_seconds", stats->reading_seconds,
                     "encoding_seconds", stats->encoding_seconds,
                     "transfer_seconds", stats->transfer_seconds,
                     "kernel_seconds", stats->kernel_seconds,
                     "settled", settled);
    /* clang-format on */
}

void print_stats(const linsweep_stats *stats, double elapsed, bool as_json) {
    if (as_json) {
        print_json_line(stats_json(stats, elapsed), stderr);
        return;
    }
    fprintf(stderr, "rate: %s histories/s, %s operations/s\n",
            grouped((uint64_t)((double)stats->histories / elapsed)).text,
            grouped((uint64_t)((double)stats->operations / elapsed)).text);
    fprintf(stderr,
            "seconds, summed over threads:\n  startup    %12.3f\n  reading    %12.3f\n  encoding   %12.3f\n"
            "  transfer   %12.3f\n  kernels    %12.3f\nobjects settled:\n",
            stats->startup_seconds, stats->reading_seconds, stats->encoding_seconds, stats->transfer_seconds,
            stats->kernel_seconds);
    for (size_t i = 0; i < LINSWEEP_SETTLER_COUNT; i++)
        fprintf(stderr, "  %-10s %12s\n", methods[i], grouped(stats->settled[i]).text);
    fprintf(stderr, "configurations kept: %s\n", grouped(stats->configurations).text);
}
