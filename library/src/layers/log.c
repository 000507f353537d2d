#include "layers/log.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/output.h"

struct log {
    struct log *next;
    atomic_int file;      /* negative until it has been opened */
    _Atomic dev_t device; /* with the inode, tells whether the descriptor is still that file's */
    _Atomic ino_t inode;
    atomic_bool broken, reported;
    char path[PATH_MAX];
    char folder[PATH_MAX]; /* empty unless it is a regular file */
};

static struct log *logs;
static pthread_mutex_t logs_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_logs(void)
{
    pthread_mutex_lock(&logs_lock);
}

static void unlock_logs(void)
{
    pthread_mutex_unlock(&logs_lock);
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(lock_logs, unlock_logs, unlock_logs);
}

/* Launchers tell each process its rank, so MPI need not be linked or started. */
static long mpi_rank(void)
{
    static const char *const variables[] = {
        "OMPI_COMM_WORLD_RANK", "MV2_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
        "PALS_RANKID",          "SLURM_PROCID"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *rank = getenv(variables[i]);
        if (rank) return strtol(rank, NULL, 10);
    }
    return 0;
}

/* Also makes the path absolute, since the program may change its folder between two handles. */
static void expand(struct line *path, const char *pattern)
{
    char folder[PATH_MAX];
    clear_line(path);
    if (*pattern != '/' && getcwd(folder, sizeof folder)) append(path, "%s/", folder);
    for (const char *at = pattern; *at; at++) {
        if (at[0] == '%' && (at[1] == 'i' || at[1] == 'r'))
            append(path, "%ld", *++at == 'i' ? (long)getpid() : mpi_rank());
        else
            append(path, "%c", *at);
    }
}

static struct log *find_or_add(const char *path)
{
    for (struct log *log = logs; log; log = log->next)
        if (strncmp(log->path, path, sizeof log->path - 1) == 0) return log;
    struct log *log = calloc(1, sizeof *log);
    if (!log) return NULL;
    log->next = logs;
    log->file = -1;
    memcpy(log->path, path, strnlen(path, sizeof log->path - 1));
    return logs = log;
}

static void find_folder(struct log *log)
{
    struct stat status;
    if (fstat(log->file, &status) == 0 && S_ISREG(status.st_mode) && realpath(log->path, log->folder))
        strrchr(log->folder, '/')[1] = '\0';
    else
        log->folder[0] = '\0';
}

/* A program may close every descriptor, as daemons and forked children do, and give the number to a file of
 * its own. */
static bool holds_its_file(const struct log *log)
{
    struct stat status;
    return fstat(log->file, &status) == 0 && status.st_dev == log->device && status.st_ino == log->inode;
}

/* Each new handle opens the path again, in case the file was moved or removed. dup3 swaps the file under the
 * other handles without disturbing them. Only the first opening waits for a named pipe's reader. */
static bool reopen(struct log *log, const char *path)
{
    const bool is_first = log->file < 0;
    const int file =
        open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (is_first ? 0 : O_NONBLOCK), 0666);
    struct stat status;
    if (file < 0 || fcntl(file, F_SETFL, O_APPEND) != 0 || fstat(file, &status) != 0) {
        report_failure(log, path, errno);
        if (file >= 0) close(file);
        return false;
    }
    if (file != log->file && holds_its_file(log)) {
        dup3(file, log->file, O_CLOEXEC);
        close(file);
    } else {
        log->file = file;
    }
    log->device = status.st_dev;
    log->inode = status.st_ino;
    if (is_first) find_folder(log);
    return true;
}

static void recover_file(struct log *log)
{
    lock_logs();
    if (!holds_its_file(log) && !reopen(log, log->path)) log->broken = true;
    unlock_logs();
}

struct log *open_log(const char *pattern)
{
    static struct log standard_error;
    if (!pattern) return &standard_error;
    struct line path;
    expand(&path, pattern);
    lock_logs();
    struct log *log = find_or_add(path.text);
    if (log && !reopen(log, path.text)) log = NULL;
    unlock_logs();
    return log;
}

static bool write_all(int file, const char *text, size_t bytes)
{
    const struct held_signals held = hold_write_signals();
    ssize_t written = 0;
    while (bytes > 0 && ((written = write(file, text, bytes)) > 0 || errno == EINTR)) {
        text += written > 0 ? written : 0;
        bytes -= written > 0 ? (size_t)written : 0;
    }
    release_write_signals(&held, bytes > 0);
    return bytes == 0;
}

void write_line(struct log *log, struct line *line)
{
    const bool is_file = log->path[0];
    if (is_file && !log->broken && !holds_its_file(log)) recover_file(log);
    if (log->broken) return;
    line->text[line->length] = '\n';
    if (!write_all(is_file ? log->file : STDERR_FILENO, line->text, line->length + 1) && is_file) {
        log->broken = true;
        report_failure(log, log->path, errno);
    }
    line->text[line->length] = '\0';
}

const char *log_folder(const struct log *log)
{
    return log->folder[0] && !log->broken ? log->folder : NULL;
}

void report_failure(struct log *log, const char *path, int error)
{
    if (!atomic_exchange(&log->reported, true))
        print_message("shoal: cannot write %s: %s; the log will be incomplete\n", path, strerror(error));
}
