/* A folder that has a file such as history.edn is one Jepsen run, and only that file of it is read.
 * Members come in any order, so whether one is wanted is known only after the last. An archive is
 * therefore read twice: first for its names, and then for the members that are wanted. */
#include "input/files/members.h"

#include "history/value.h"
#include "input/files/decompress.h"
#include "input/files/names.h"
#include "input/files/sniff.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 16 };

typedef struct {
    uint64_t chosen;     /* the member to read for this run, from 1; 0 if the folder is not a run */
    unsigned preference; /* of that member; less is better */
    uint32_t hidden_files;
} ArchiveFolder;

typedef struct {
    ByteStream stream;
    struct archive *archive;
} MemberStream;

struct Members {
    int file;
    uint64_t size;
    const atomic_bool *stop;
    locale_t utf8; /* in any other locale, libarchive loses names that are not ASCII */
    Values *paths; /* interns the folders' paths; a path's word is its index in `folders` */
    ARRAY(ArchiveFolder) folders;

    ByteStream *raw, *decompressed, *member;
    struct archive *archive;
    uint64_t number; /* of the current member */
    char problem[300];
    ArchiveInput input;
};

static bool fail(Members *members, const char *reason) {
    if (!*members->problem)
        snprintf(members->problem, sizeof members->problem, "cannot read the rest of the archive: %s",
                 reason ? reason : "it is damaged");
    return false;
}

static void end_pass(Members *members) {
    stream_free(members->member);
    archive_read_free(members->archive);
    stream_free(members->decompressed);
    stream_free(members->raw);
    members->raw = members->decompressed = members->member = NULL;
    members->archive = NULL;
}

static void begin_pass(Members *members) {
    end_pass(members);
    members->number = 0;
    members->archive = archive_read_new();
    members->raw = stream_of_file(members->file, members->stop);
    if (!members->archive || !members->raw) {
        fail(members, "out of memory");
        return;
    }
    members->raw->file_size = members->size;
    members->input.stream = stream_decompress(members->raw, &members->decompressed);
    archive_read_support_format_tar(members->archive);
    archive_read_support_format_zip(members->archive);
    lseek(members->file, 0, SEEK_SET);
    if ((members->decompressed
             ? archive_open_stream(members->archive, &members->input)
             : archive_read_open_fd(members->archive, members->file, READ_SIZE)) != ARCHIVE_OK)
        fail(members, archive_error_string(members->archive));
}

/* A compressed file's checksum comes after the archive's end. */
static void verify_rest(Members *members) {
    ArchiveInput *input = &members->input;
    while (members->decompressed && stream_read_some(input->stream, input->bytes, sizeof input->bytes))
        continue;
    if (*input->stream->problem)
        fail(members, input->stream->problem);
}

/* Moves to the next member that is not a folder, and returns its path, or NULL. */
static const char *next_entry(Members *members, struct archive_entry **entry) {
    const char *path = NULL;
    locale_t before = uselocale(members->utf8);
    while (!path && !*members->problem && !*members->stop) {
        int status = archive_read_next_header(members->archive, entry);
        if (status == ARCHIVE_EOF) {
            verify_rest(members);
            break;
        }
        members->number++;
        if ((status != ARCHIVE_OK && status != ARCHIVE_WARN) || !archive_entry_pathname(*entry))
            fail(members, archive_error_string(members->archive));
        else if (archive_entry_filetype(*entry) != AE_IFDIR)
            path = archive_entry_pathname(*entry);
    }
    uselocale(before);
    while (path && (*path == '/' || strncmp(path, "./", 2) == 0))
        path++;
    return path;
}

static size_t pull_member(ByteStream *stream, char *bytes, size_t size) {
    struct archive *archive = ((MemberStream *)stream)->archive;
    la_ssize_t count = archive_read_data(archive, bytes, size);
    if (count >= 0)
        return (size_t)count;
    const char *reason = archive_error_string(archive);
    return stream_fail(stream, "cannot read the member: %s", reason ? reason : "it is damaged");
}

static ByteStream *open_member(Members *members, struct archive_entry *entry) {
    stream_free(members->member);
    MemberStream *member = stream_new(sizeof *member, members->stop);
    members->member = member ? &member->stream : NULL;
    if (!member) {
        fail(members, "out of memory");
        return NULL;
    }
    member->archive = members->archive;
    member->stream.pull = pull_member;
    member->stream.compressed_size = &members->size;
    if (archive_entry_hardlink(entry) || archive_entry_filetype(entry) != AE_IFREG)
        stream_fail(members->member,
                    "the member is a link; archive the file itself (tar -h --hard-dereference)");
    return members->member;
}

/* The folder whose path is the first `length` bytes. */
static ArchiveFolder *folder_at(Members *members, const char *path, size_t length) {
    Value number = value_of_text(members->paths, KIND_STRING, path, length);
    while (number != VALUE_ABSENT && members->folders.count <= number &&
           ARRAY_PUSH(members->folders, (ArchiveFolder){0}))
        continue;
    if (number < members->folders.count)
        return &members->folders.items[number];
    fail(members, "out of memory");
    return NULL;
}

static const char *below(const char *relative) {
    const char *slash = strchr(relative, '/');
    return slash ? slash + 1 : NULL;
}

/* The first pass: counts the member in each folder above it, and makes it its own folder's run file if it
 * is the best so far. */
static void note_member(Members *members, const char *path, struct archive_entry *entry) {
    ArchiveFolder *folder = NULL;
    for (const char *relative = path; relative; relative = below(relative)) {
        if (!(folder = folder_at(members, path, (size_t)(relative - path))))
            return;
        folder->hidden_files += name_is_hidden_by_run(relative);
    }
    unsigned preference = name_run_rank(path);
    if (preference == RUN_FILES || (folder->chosen && folder->preference < preference))
        return;
    ByteStream *stream = open_member(members, entry);
    if (stream && !sniff_history(stream, path))
        preference += RUN_FILES;
    if (!folder->chosen || preference <= folder->preference) {
        folder->chosen = members->number;
        folder->preference = preference;
    }
}

Members *members_open(int file, uint64_t size, const atomic_bool *stop) {
    Members *members = calloc(1, sizeof *members);
    if (!members || !(members->paths = values_new())) {
        free(members);
        close(file);
        return NULL;
    }
    members->file = file;
    members->size = size;
    members->stop = stop;
    members->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    begin_pass(members);
    struct archive_entry *entry;
    for (const char *path; (path = next_entry(members, &entry));)
        if (name_is_input(path))
            note_member(members, path, entry);
    if (!strstr(members->problem, "out of memory")) /* other damage is met again, after what precedes it */
        *members->problem = '\0';
    begin_pass(members);
    return members;
}

static bool is_wanted(Members *members, const char *path, uint32_t *hidden_files) {
    *hidden_files = 0;
    for (const char *relative = path; relative; relative = below(relative)) {
        const ArchiveFolder *folder = folder_at(members, path, (size_t)(relative - path));
        if (!folder)
            return false;
        if (folder->chosen) {
            *hidden_files = folder->hidden_files;
            return folder->chosen == members->number;
        }
    }
    return true;
}

bool members_next(Members *members, ArchiveMember *member) {
    struct archive_entry *entry;
    while ((member->path = next_entry(members, &entry)))
        if (name_is_input(member->path) && is_wanted(members, member->path, &member->hidden_files)) {
            member->size = (uint64_t)archive_entry_size(entry);
            member->stream = open_member(members, entry);
            return member->stream != NULL;
        }
    return false;
}

const char *members_problem(const Members *members) { return *members->problem ? members->problem : NULL; }

double members_progress(const Members *members) {
    if (*members->problem || !members->size)
        return 1;
    uint64_t done =
        members->decompressed ? members->raw->pulled : (uint64_t)lseek(members->file, 0, SEEK_CUR);
    return (double)MIN(done, members->size) / (double)members->size;
}

void members_free(Members *members) {
    if (members) {
        end_pass(members);
        close(members->file);
        if (members->utf8)
            freelocale(members->utf8);
        values_free(members->paths);
        ARRAY_FREE(members->folders);
    }
    free(members);
}
