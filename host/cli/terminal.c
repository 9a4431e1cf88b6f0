#include "cli/terminal.h"

#include "base/array.h"
#include "base/decimal.h"
#include "base/escape.h"

#include <poll.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, DEFAULT_COLUMNS = 80, LONGEST_MESSAGE = 8192 };
static const double BAR_DELAY = 0.3, BAR_INTERVAL = 0.1;
static const char erase_line[] = "\r\033[K";

static bool bar_is_shown;
static double bar_drawn_at;

void inform(const char *format, ...) {
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    progress_hide();
    Text text = {0};
    char *rest = NULL;
    /* A compiler's log keeps its lines. */
    for (char *line = strtok_r(message, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        escape_add(&text, ESCAPE_TERMINAL, line);
        text_add(&text, "\n");
    }
    fprintf(stderr, "linsweep: %s", text.failed ? "out of memory\n" : text_string(&text));
    text_free(&text);
}

void inform_at_once(const char *message) {
    if (poll(&(struct pollfd){.fd = STDERR_FILENO, .events = POLLOUT}, 1, 0) == 1)
        dprintf(STDERR_FILENO, "%slinsweep: %s\n", is_terminal(STDERR_FILENO) ? erase_line : "", message);
}

bool succeeded(linsweep_status status, const linsweep_error *error) {
    return status == LINSWEEP_OK || complain("%s", error->message);
}

bool is_terminal(int descriptor) {
    const char *kind = getenv("TERM");
    return isatty(descriptor) && !(kind && strcmp(kind, "dumb") == 0);
}

bool wants_colour(int descriptor) {
    const char *refusal = getenv("NO_COLOR");
    return is_terminal(descriptor) && !(refusal && *refusal);
}

static void add_duration(Text *text, double seconds) {
    if (seconds < 100)
        text_format(text, "%.0f s", seconds);
    else if (seconds < 100 * 60)
        text_format(text, "%.0f min", seconds / 60);
    else
        text_format(text, "%.1f h", seconds / 3600);
}

void progress_show(double fraction, uint64_t histories, double elapsed) {
    if (elapsed < BAR_DELAY || elapsed < bar_drawn_at + BAR_INTERVAL || !is_terminal(STDERR_FILENO))
        return;
    Text line = {0};
    if (fraction >= 0) {
        for (int i = 0; i < BAR_WIDTH; i++)
            text_add(&line, i < (int)(fraction * BAR_WIDTH) ? "#" : ".");
        text_format(&line, " %3d%%  ", (int)(100 * fraction));
    }
    double rate = (double)histories / elapsed;
    text_format(&line, "%s  ", counted(histories, "history", "histories").text);
    if (rate < 10)
        text_format(&line, "%.1f/s  ", rate);
    else
        text_format(&line, "%s/s  ", grouped((uint64_t)rate).text);
    add_duration(&line, fraction > 0 ? elapsed * (1 - fraction) / fraction : elapsed);
    text_add(&line, fraction > 0 ? " left" : " so far");

    struct winsize window = {0};
    int columns =
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : DEFAULT_COLUMNS;
    fprintf(stderr, "\r%.*s\033[K", columns - 1, text_string(&line));
    text_free(&line);
    bar_is_shown = true;
    bar_drawn_at = elapsed;
}

void progress_hide(void) {
    if (bar_is_shown)
        fputs(erase_line, stderr);
    bar_is_shown = false;
}

CountText grouped(uint64_t count) {
    CountText result = {{0}};
    Decimal decimal;
    const char *digit = decimal_digits(&decimal, count);
    char *end = result.text;
    for (size_t left = decimal.length; left--;) {
        *end++ = *digit++;
        if (left && left % 3 == 0)
            *end++ = ',';
    }
    return result;
}

CountText counted(uint64_t count, const char *one, const char *many) {
    CountText result = grouped(count);
    size_t length = strlen(result.text);
    snprintf(result.text + length, sizeof result.text - length, " %s", count == 1 ? one : many);
    return result;
}
