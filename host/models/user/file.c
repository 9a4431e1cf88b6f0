/* Reading a user's model. The host understands only its "#pragma linsweep" lines; the rest goes to the OpenCL
 * compiler, under the file's own name and line numbers. */
#include "base/status.h"
#include "models/audit.h"
#include "models/user/user.h"
#include "models/user/words.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

enum { MOST_PROGRESS_WORDS = 256, MOST_READ_RESULTS = 256, LARGEST_FILE = 1 << 20 };
static const char blanks[] = " \t\r\n,";

static Function *find_function(UserModel *user, const char *name) {
    for (uint32_t i = 0; i < user->function_count; i++)
        if (strcmp(user->functions[i].name, name) == 0)
            return &user->functions[i];
    return NULL;
}

/* Each of these returns what is wrong, or NULL. */

static const char *declare_functions(UserModel *user, char *rest, bool reads_only) {
    for (char *name; (name = strtok_r(NULL, blanks, &rest));) {
        name += *name == ':';
        Function *function = find_function(user, name);
        if (reads_only && !function)
            return "read-only names an operation that has not been declared";
        if (reads_only) {
            function->reads_only = true;
            continue;
        }
        if (function || user->function_count == MOST_FUNCTIONS)
            return "a model has at most 32 operations, each declared once";
        const char *copy = arena_copy(&user->arena, name, strlen(name));
        if (!copy)
            return "out of memory";
        text_format(&user->operations, "%s:%s", user->function_count ? ", " : "", name);
        user->functions[user->function_count++] = (Function){.name = copy, .has_own_result = true};
    }
    return NULL;
}

static bool read_word(const char *text, Word *word) {
    static const struct {
        const char *name;
        Word word;
    } names[] = {{"nil", WORD_NIL}, {"false", WORD_FALSE}, {"true", WORD_TRUE}, {"_", ANY_WORD}};
    for (size_t i = 0; i < LENGTH(names); i++)
        if (strcmp(text, names[i].name) == 0) {
            *word = names[i].word;
            return true;
        }
    char *end;
    long long number = strtoll(text, &end, 10);
    *word = (Word)number;
    return !*end && number >= LEAST_INTEGER && number <= INT32_MAX;
}

static const char *declare_read_result(UserModel *user, char *rest) {
    static const char separators[] = " \t\r\n,[]";
    static const char usage[] = "read-only-if takes an operation and a result of 1 to 16 words, each an "
                                "integer, nil, true, false or _";
    const char *name = strtok_r(NULL, separators, &rest);
    const Function *function = name ? find_function(user, name + (*name == ':')) : NULL;
    if (!function)
        return name ? "read-only-if names an operation that has not been declared" : usage;
    ReadResult result = {.function = (uint32_t)(function - user->functions)};
    for (const char *word; (word = strtok_r(NULL, separators, &rest));)
        if (result.count == LONGEST_READ_RESULT || !read_word(word, &result.words[result.count++]))
            return usage;
    if (!result.count)
        return usage;
    if (user->read_results.count == MOST_READ_RESULTS)
        return "a model has at most 256 lines of read-only-if";
    return ARRAY_PUSH(user->read_results, result) ? NULL : "out of memory";
}

static const char *declare_size(const char *rest, Word most, Word *words) {
    char *end;
    unsigned long number = strtoul(rest, &end, 10);
    if (number < 1 || number > most || end[strspn(end, blanks)])
        return "a size is a number of words: up to 65536 of state, or 256 of progress";
    *words = (Word)number;
    return NULL;
}

static const char *read_pragma(UserModel *user, char *line) {
    char *rest = line + strspn(line, blanks);
    if (*rest++ != '#')
        return NULL;
    char *comment = strstr(rest, "//"), *block = strstr(rest, "/*");
    if (comment || block)
        *(comment && (!block || comment < block) ? comment : block) = '\0';
    const char *words[3];
    for (size_t i = 0; i < LENGTH(words); i++) {
        words[i] = strtok_r(i ? NULL : rest, blanks, &rest);
        words[i] = words[i] ? words[i] : "";
    }
    if (strcmp(words[0], "pragma") != 0 || strcmp(words[1], "linsweep") != 0)
        return NULL;
    if (strcmp(words[2], "operations") == 0 || strcmp(words[2], "read-only") == 0)
        return declare_functions(user, rest, words[2][0] == 'r');
    if (strcmp(words[2], "read-only-if") == 0)
        return declare_read_result(user, rest);
    if (strcmp(words[2], "state") == 0)
        return declare_size(rest, MOST_STATE_WORDS, &user->state_words);
    if (strcmp(words[2], "progress") == 0)
        return declare_size(rest, MOST_PROGRESS_WORDS, &user->progress_words);
    if (strcmp(words[2], "initial") != 0)
        return "#pragma linsweep takes operations, read-only, read-only-if, state, progress or initial";
    user->initial = arena_copy(&user->arena, rest, strlen(rest));
    return user->initial ? NULL : "out of memory";
}

static linsweep_status read_lines(UserModel *user, const char *path, Text *body, linsweep_error *error) {
    FILE *file = fopen(path, "re");
    if (!file)
        return FAIL(error, LINSWEEP_BAD_USAGE, "%s: %s", path, strerror(errno));
    char *line = NULL;
    size_t capacity = 0, number = 0;
    const char *mistake = NULL;
    for (ssize_t length; !mistake && (length = getline(&line, &capacity, file)) >= 0;) {
        size_t mark = ++number == 1 && strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        text_add(body, line + mark);
        if (strlen(line) != (size_t)length || body->length > LARGEST_FILE)
            mistake = "a model is UTF-8 text of at most 1 MiB";
        else
            mistake = read_pragma(user, line + mark);
    }
    if (!mistake && ferror(file))
        mistake = strerror(errno);
    free(line);
    fclose(file);
    if (mistake)
        return FAIL(error, LINSWEEP_BAD_USAGE, "%s:%zu: %s", path, number, mistake);
    if (!user->function_count)
        return FAIL(error, LINSWEEP_BAD_USAGE,
                    "%s: a model needs a line such as '#pragma linsweep operations get put'", path);
    return LINSWEEP_OK;
}

/* The operation :put-if becomes the constant OP_PUT_IF. */
static void write_source(UserModel *user, const char *path, const Text *body) {
    Text *source = &user->source;
    text_format(source, "#define LINSWEEP_STATE_WORDS %uU\n#define LINSWEEP_PROGRESS_WORDS %uU\n",
                user->state_words, user->progress_words);
    text_format(source, "#define LINSWEEP_START %uU\n#define LINSWEEP_IS_GUARDED %d\n", FUNCTION_START,
                user->is_guarded);
    text_add(source, user_source);
    text_add(source, "enum { ");
    for (uint32_t i = 0; i < user->function_count; i++) {
        text_add(source, "OP_");
        for (const char *c = user->functions[i].name; *c; c++)
            text_format(source, "%c", isalnum((unsigned char)*c) ? toupper((unsigned char)*c) : '_');
        text_add(source, ", ");
    }
    text_add(source, "};\n#line 1 \"");
    for (const char *c = path; *c; c++)
        text_format(source, "%s%c", *c == '"' || *c == '\\' ? "\\" : "",
                    iscntrl((unsigned char)*c) ? '?' : *c);
    text_format(source, "\"\n%s\n", text_string(body));
    if (user->is_guarded)
        text_add(source, "\n#define model_step linsweep_guarded_step\n");
    else
        text_add(source, "\n#ifdef MODEL_CHOICES\nLINSWEEP_DEFINE_CHOOSING_STEP\n"
                         "#define model_step linsweep_choosing_step\n#endif\n");
    text_add(source, "#ifndef MODEL_CHOICES\n#define MODEL_CHOICES(step) 1U\n#endif\nLINSWEEP_DEFINE_START\n"
                     "#undef model_step\n#define model_step linsweep_step\n"
                     "#undef MODEL_CHOICES\n#define MODEL_CHOICES linsweep_choices\n");
}

/* The guard tries only a read's first choice, and needs room for a second state. */
static bool can_use_read_results(const UserModel *user, const char *body) {
    return user->read_results.count && !strstr(body, "MODEL_CHOICES") &&
           2 * user->state_words <= MOST_STATE_WORDS;
}

static bool add_auditor(UserModel *user) {
    UserModel *auditor = malloc(sizeof *auditor);
    if (auditor) {
        *auditor = *user;
        auditor->audits = true;
    }
    user->auditor = auditor;
    return auditor != NULL;
}

const Model *auditor_of(const Model *model) {
    const UserModel *auditor = model->encode == encode_for_user ? ((const UserModel *)model)->auditor : NULL;
    return auditor ? &auditor->model : NULL;
}

/* A step can get at an operation's values only through these functions of kernels/models/user.cl. */
static bool mentions_values(const char *body) {
    static const char *const calls[] = {"input(", "input_count(", "output(", "output_count(", "returned("};
    for (size_t i = 0; i < LENGTH(calls); i++)
        if (strstr(body, calls[i]))
            return true;
    return false;
}

linsweep_status model_read(const char *path, Model **model, linsweep_error *error) {
    UserModel *user = calloc(1, sizeof *user);
    if (!user)
        return FAIL_NO_MEMORY(error);
    user->state_words = 1;
    Text body = {0};
    linsweep_status status = read_lines(user, path, &body, error);
    user->is_guarded = can_use_read_results(user, text_string(&body));
    write_source(user, path, &body);
    const char *name = arena_copy(&user->arena, path, strlen(path));
    if (status == LINSWEEP_OK && (body.failed || user->source.failed || !name))
        status = FAIL_NO_MEMORY(error);
    for (uint32_t i = 0; i < user->function_count; i++)
        user->functions[i].needs_no_value = !mentions_values(text_string(&body));
    text_free(&body);
    user->kernels = (KernelSet){.model = text_string(&user->source), .search = search_source};
    user->model = (Model){
        .info = {name, text_string(&user->operations), "zero",
                 user->progress_words ? "substep" : "linearizable"},
        .functions = user->functions,
        .has_substeps = user->progress_words > 0,
        .takes_any_shape = true,
        .kernels = &user->kernels,
        .default_initial = user->initial,
        .encode = encode_for_user,
        .describe = describe_for_user,
        .state_as_value = user_state_as_value,
        .explainer = &user_explainer,
    };
    if (status == LINSWEEP_OK && user->is_guarded && !add_auditor(user))
        status = FAIL_NO_MEMORY(error);
    if (status == LINSWEEP_OK)
        *model = &user->model;
    else
        model_free(&user->model);
    return status;
}

void model_free(Model *model) {
    UserModel *user = (UserModel *)model;
    if (!user)
        return;
    free(user->auditor);
    ARRAY_FREE(user->read_results);
    text_free(&user->source);
    text_free(&user->operations);
    arena_free(&user->arena);
    free(user);
}
