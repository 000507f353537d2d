#include "files/output.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "files/paths.h"

struct target {
    char path[PATH_MAX]; /* after any links */
    struct stat status;
    bool exists, is_stream;
    FILE *standard; /* stdout or stderr, if that is open on the same file */
};

static shoal_status cannot_write(const char *path)
{
    return fail(shoal_status_invalid_value, "cannot write %s: %m", path);
}

static bool is_open_on(FILE *file, const struct stat *wanted)
{
    struct stat status;
    return fstat(fileno(file), &status) == 0 && status.st_dev == wanted->st_dev &&
           status.st_ino == wanted->st_ino;
}

/* A rename would succeed over a read-only file, so its permission is checked here. Like the other helpers, it
 * sets errno if it returns false. */
static bool find_target(const char *path, struct target *target)
{
    *target = (struct target){0};
    if (!follow_links(path, target->path)) return false;
    if (stat(path, &target->status) != 0) return errno == ENOENT && *path;
    target->exists = true;
    target->standard = is_open_on(stdout, &target->status)   ? stdout
                       : is_open_on(stderr, &target->status) ? stderr
                                                             : NULL;
    target->is_stream =
        target->standard || !S_ISREG(target->status.st_mode) || names_descriptor(target->path);
    errno = EISDIR;
    return !S_ISDIR(target->status.st_mode) && (target->standard || access(path, W_OK) == 0);
}

/* A pipe without a reader gives an error, not a signal. */
static bool write_text(FILE *file, const char *text)
{
    const sighandler_t handler = signal(SIGPIPE, SIG_IGN);
    const bool is_written = fputs(text, file) >= 0 && fflush(file) == 0;
    signal(SIGPIPE, handler);
    return is_written;
}

static bool append_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "a");
    if (!file) return false;
    const bool is_written = write_text(file, text);
    return fclose(file) == 0 && is_written;
}

/* A temporary file in the target's folder, since a rename cannot leave its file system. */
static FILE *open_draft(const struct target *target, char draft[PATH_MAX])
{
    snprintf(draft, PATH_MAX, "%.*s.shoal-XXXXXX", (int)(basename(target->path) - target->path),
             target->path);
    const int descriptor = mkstemp(draft);
    if (descriptor < 0) return NULL;
    const mode_t mask = umask(0);
    umask(mask);
    /* Either may be refused, to a user who is not the owner or by a file system without modes. */
    if (target->exists) (void)!fchown(descriptor, target->status.st_uid, target->status.st_gid);
    fchmod(descriptor, target->exists ? target->status.st_mode & ALLPERMS : DEFFILEMODE & ~mask);
    return fdopen(descriptor, "w");
}

static shoal_status check_folder(const char *path, const struct target *target)
{
    char draft[PATH_MAX];
    FILE *file = open_draft(target, draft);
    if (!file)
        return fail(shoal_status_invalid_value, "cannot write %s: no file can be made in its folder: %m",
                    path);
    fclose(file);
    unlink(draft);
    return shoal_status_success;
}

shoal_status check_replaceable(const char *path)
{
    struct target target;
    if (!find_target(path, &target)) return cannot_write(path);
    return target.is_stream ? shoal_status_success : check_folder(path, &target);
}

static shoal_status write_and_rename(const char *path, const struct target *target, const char *text)
{
    char draft[PATH_MAX];
    FILE *file = open_draft(target, draft);
    if (!file) return cannot_write(path);
    const bool is_written = write_text(file, text) && fsync(fileno(file)) == 0;
    if (fclose(file) != 0 || !is_written) {
        const shoal_status status = cannot_write(path);
        unlink(draft);
        return status;
    }
    if (rename(draft, target->path) == 0) return shoal_status_success;
    return fail(shoal_status_invalid_value, "cannot replace %s: %m; the new file is %s", path, draft);
}

shoal_status replace_file(const char *path, const char *text)
{
    struct target target;
    if (!find_target(path, &target)) return cannot_write(path);
    /* Opened a second time, it would have two positions, and one text would overwrite the other. */
    if (target.standard) return write_text(target.standard, text) ? shoal_status_success : cannot_write(path);
    if (target.is_stream) return append_text(path, text) ? shoal_status_success : cannot_write(path);
    return write_and_rename(path, &target, text);
}

shoal_status check_appendable(const char *path)
{
    struct target target;
    if (!find_target(path, &target)) return cannot_write(path);
    return target.exists ? shoal_status_success : check_folder(path, &target);
}

shoal_status append_to_file(const char *path, const char *text)
{
    struct target target;
    if (!find_target(path, &target)) return cannot_write(path);
    if (append_text(path, text)) return shoal_status_success;
    const shoal_status status = cannot_write(path);
    if (!target.exists)
        unlink(target.path);
    else if (!target.is_stream)
        (void)!truncate(target.path, target.status.st_size);
    return status;
}
