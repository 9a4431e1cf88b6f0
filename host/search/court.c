#include "search/court.h"

#include "base/array.h"
#include "base/clock.h"
#include "base/status.h"

#include <string.h>
#include <unistd.h>

enum { CPU_ALLOWANCE = 16 << 20, GPU_ALLOWANCE = 256 << 20, ALLOWANCES_IN_CAP = 8 };
static const double SECONDS_WORTH_A_DRIVER = 0.5, SECONDS_BETWEEN_LOOKS = 0.1;

static uint64_t resident_bytes(void) {
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    const char *pages = file && fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    if (file)
        fclose(file);
    return pages ? strtoull(pages, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}

static linsweep_status add_device(Court *court, size_t index, linsweep_error *error) {
    linsweep_status status = device_open(index, &court->devices[court->device_count], error);
    if (status == LINSWEEP_OK)
        text_format(&court->device_names, "%s%s", court->device_count++ ? ", " : "",
                    linsweep_device_at(index)->name);
    return status;
}

static linsweep_status add_devices(Court *court, const char *kind, size_t most, linsweep_error *error) {
    linsweep_status status =
        FAIL(error, LINSWEEP_DEVICE_FAILED, "there is no OpenCL %s device (see linsweep devices)", kind);
    for (size_t i = 0; linsweep_device_at(i) && court->device_count < most; i++)
        if (strcmp(linsweep_device_at(i)->kind, kind) == 0)
            status = add_device(court, i, error);
    return court->device_count ? LINSWEEP_OK : status;
}

static linsweep_status add_best_devices(Court *court, linsweep_error *error) {
    if (!linsweep_device_at(0))
        return FAIL(error, LINSWEEP_DEVICE_FAILED, "there is no OpenCL device");
    if (add_devices(court, "gpu", MOST_COURT_DEVICES, error) == LINSWEEP_OK ||
        add_devices(court, "cpu", 1, error) == LINSWEEP_OK)
        return LINSWEEP_OK;
    return add_device(court, 0, error);
}

static linsweep_status add_named_devices(Court *court, linsweep_error *error) {
    uint32_t index = court->options->device_index;
    switch (court->options->device) {
    case DEVICE_GPU:
        return add_devices(court, "gpu", MOST_COURT_DEVICES, error);
    case DEVICE_CPU:
        return add_devices(court, "cpu", 1, error);
    case DEVICE_BY_INDEX:
        return linsweep_device_at(index) ? add_device(court, index, error)
                                         : FAIL(error, LINSWEEP_DEVICE_FAILED,
                                                "there is no device %u (see linsweep devices)", index);
    case DEVICE_AUTO:
        return add_best_devices(court, error);
    default:
        return LINSWEEP_OK;
    }
}

linsweep_status court_open(Court *court, const Options *options, bool needs_opencl, linsweep_error *error) {
    *court = (Court){.options = options, .resident_at_start = resident_bytes(), .totals.progress = -1};
    pthread_mutex_init(&court->choosing, NULL);
    pthread_mutex_init(&court->lock, NULL);
    clock_init_condition(&court->repaid);
    if (needs_opencl && options->device == DEVICE_HOST)
        return FAIL(error, LINSWEEP_BAD_USAGE,
                    "a model from a file needs OpenCL, so it cannot run with --device host");
    if (options->device == DEVICE_AUTO && !needs_opencl)
        return LINSWEEP_OK;
    double began = clock_seconds();
    linsweep_status status = add_named_devices(court, error);
    court->totals.startup_seconds = clock_seconds() - began;
    court->chosen = true;
    return status;
}

void court_close(Court *court) {
    for (size_t i = 0; i < court->device_count; i++)
        device_close(court->devices[i]);
    text_free(&court->device_names);
    text_free(&court->notice);
    pthread_mutex_destroy(&court->choosing);
    pthread_mutex_destroy(&court->lock);
    pthread_cond_destroy(&court->repaid);
}

/* Other threads go on working on the host meanwhile. */
void court_choose_devices(Court *court) {
    if (court->chosen || pthread_mutex_trylock(&court->choosing) != 0)
        return;
    double began = clock_seconds();
    linsweep_error reason;
    if (!court->chosen && add_best_devices(court, &reason) != LINSWEEP_OK)
        text_format(&court->notice, "%s, so the kernels ran on the host", reason.message);
    court->chosen = true;
    pthread_mutex_unlock(&court->choosing);
    court_add_totals(court, &(linsweep_stats){.startup_seconds = clock_seconds() - began});
}

size_t court_take_seat(Court *court) {
    pthread_mutex_lock(&court->lock);
    size_t seat = court->seats++;
    pthread_mutex_unlock(&court->lock);
    return seat;
}

Device *court_device(Court *court, size_t seat) {
    if (!court->chosen && court_totals(court).kernel_seconds > SECONDS_WORTH_A_DRIVER)
        court_choose_devices(court);
    return court->chosen && court->device_count ? court->devices[seat % court->device_count] : device_host();
}

uint64_t court_allowance(const Court *court, const DeviceTraits *traits) {
    uint64_t share = MIN(court->options->memory, traits->memory) / ALLOWANCES_IN_CAP / court->options->jobs;
    return MIN(share, (uint64_t)(traits->is_parallel ? GPU_ALLOWANCE : CPU_ALLOWANCE));
}

/* The cap, less what histories and drivers have taken and what the threads may. A driver alone can exceed a
 * small cap, so some room is always left. */
static uint64_t measure_room(const Court *court) {
    uint64_t cap = court->options->memory, reserve = cap / ALLOWANCES_IN_CAP, resident = resident_bytes();
    uint64_t taken = resident - MIN(resident, court->resident_at_start) + reserve;
    for (size_t i = 0; court->chosen && i < court->device_count; i++)
        cap = MIN(cap, device_traits(court->devices[i])->memory);
    return MAX(cap - MIN(cap, taken), cap / ALLOWANCES_IN_CAP);
}

uint64_t court_borrow(Court *court, uint64_t bytes) {
    pthread_mutex_lock(&court->lock);
    while (court->lent && court->lent + bytes > court->room && !court->stop)
        clock_wait(&court->repaid, &court->lock, SECONDS_BETWEEN_LOOKS);
    if (!court->lent)
        court->room = measure_room(court);
    bytes = court->stop ? 0 : MIN(bytes, court->room);
    court->lent += bytes;
    pthread_mutex_unlock(&court->lock);
    return bytes;
}

void court_repay(Court *court, uint64_t bytes) {
    pthread_mutex_lock(&court->lock);
    court->lent -= bytes;
    pthread_cond_broadcast(&court->repaid);
    pthread_mutex_unlock(&court->lock);
}

void court_add_totals(Court *court, linsweep_stats *counts) {
    linsweep_stats *totals = &court->totals;
    pthread_mutex_lock(&court->lock);
    totals->histories += counts->histories;
    totals->operations += counts->operations;
    totals->objects += counts->objects;
    for (int i = 0; i < LINSWEEP_SETTLER_COUNT; i++)
        totals->settled[i] += counts->settled[i];
    totals->configurations += counts->configurations;
    totals->reading_seconds += counts->reading_seconds;
    totals->encoding_seconds += counts->encoding_seconds;
    totals->transfer_seconds += counts->transfer_seconds;
    totals->kernel_seconds += counts->kernel_seconds;
    totals->startup_seconds += counts->startup_seconds;
    pthread_mutex_unlock(&court->lock);
    *counts = (linsweep_stats){0};
}

linsweep_stats court_totals(Court *court) {
    pthread_mutex_lock(&court->lock);
    linsweep_stats totals = court->totals;
    pthread_mutex_unlock(&court->lock);
    bool chosen = court->chosen;
    totals.device = chosen && court->device_count ? text_string(&court->device_names) : "host";
    totals.notice = chosen && court->notice.length ? text_string(&court->notice) : NULL;
    return totals;
}
