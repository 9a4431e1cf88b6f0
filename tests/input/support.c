#include "support.h"

#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16, LONGEST_SPLICE = 12 };

int enter_scratch(void **state) {
    char *path;
    const char *parent = getenv("TMPDIR");
    if (asprintf(&path, "%s/linsweep-test.XXXXXX", parent ? parent : "/tmp") < 0)
        return -1;
    *state = path;
    return mkdtemp(path) ? chdir(path) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int leave_scratch(void **state) {
    int status = chdir("/") | nftw(*state, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return status;
}

void save_bytes(const char *path, const void *bytes, size_t size) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        char *folder = strndup(path, (size_t)(slash - path));
        REQUIRE(folder);
        mkdir(folder, S_IRWXU);
        free(folder);
    }
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

void save(const char *path, const char *text) { save_bytes(path, text, strlen(text)); }

Text load(const char *path) {
    Text text = {0};
    char bytes[BUFSIZ];
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, file));)
        text_append(&text, bytes, count);
    fclose(file);
    return text;
}

static bool matches(const char *text, const char *pattern) {
    for (; *pattern && *pattern != '*'; text++, pattern++)
        if (*text != *pattern)
            return false;
    for (; *pattern; text++) {
        if (matches(text, pattern + 1))
            return true;
        if (!*text || *text == '\n')
            return false;
    }
    return !*text;
}

void assert_matches(Text actual, const char *expected) {
    if (!matches(text_string(&actual), expected))
        fail_msg("expected:\n%s\nactual:\n%s", expected, text_string(&actual));
    text_free(&actual);
}

void assert_reads(const char *path, ReadSettings settings, const char *expected) {
    assert_matches(transcribe_paths((const char *[]){path, NULL}, settings), expected);
}

void assert_same_histories(const char *path, ReadSettings settings, const char *other_path,
                           ReadSettings other_settings) {
    Text expected = transcribe_paths((const char *[]){path, NULL}, settings);
    Text actual = transcribe_paths((const char *[]){other_path, NULL}, other_settings);
    assert_true(expected.length > 0 && strncmp(text_string(&expected), "error", strlen("error")) != 0);
    if (strcmp(text_string(&expected), text_string(&actual)) != 0)
        fail_msg("%s differs from %s; it starts:\n%.300s", other_path, path, text_string(&actual));
    text_free(&expected);
    text_free(&actual);
}

static void require_properties(FormatId format, const char *text, size_t size) {
    require_same_by_either_path(format, text, size);
    require_same_however_read(format, text, size);
}

void assert_examples(const char *path, FormatId format, Show show, const Example *examples) {
    for (const Example *example = examples; example->text; example++) {
        save(path, example->text);
        assert_reads(path, (ReadSettings){.show = show}, example->expected);
        require_properties(format, example->text, strlen(example->text));
    }
}

/* Each copy has a few stretches replaced, by another stretch of the text or by a byte that has a meaning
 * in the syntax. */
void try_mutations(FormatId format, const char *text, int count) {
    static const char syntax_bytes[] = "{}[]()\"\\#;^:,_-./0 9\n\r\tN\x80";
    unsigned seed = 1;
    for (int i = 0; i < count; i++) {
        Text copy = {0};
        size_t size = strlen(text), done = 0;
        for (int edits = 1 + rand_r(&seed) % 3; edits && done < size; edits--) {
            size_t kept = (size_t)rand_r(&seed) % (size - done), from = (size_t)rand_r(&seed) % size;
            size_t length = (size_t)rand_r(&seed) % LONGEST_SPLICE;
            text_append(&copy, text + done, kept);
            if (rand_r(&seed) % 2)
                text_append(&copy, &syntax_bytes[from % sizeof syntax_bytes], 1);
            else
                text_append(&copy, text + from, MIN(length, size - from));
            done += kept + (size_t)rand_r(&seed) % 3;
        }
        text_add(&copy, text + MIN(done, size));
        require_properties(format, text_string(&copy), copy.length);
        text_free(&copy);
    }
}

void save_stream(const char *path, const char *model, uint64_t histories, uint64_t operations) {
    linsweep_workload workload = {model, histories, operations, .clients = 4, .seed = 1, .crash_rate = 0.1};
    assert_int_equal(linsweep_generate(&workload, path, NULL), LINSWEEP_OK);
}
