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

struct log {
    struct log *next;
    int file; /* negative until it has been opened */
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

/* Each new handle opens the path again, in case the file was moved or removed. dup3 swaps the file under the
 * other handles without disturbing them. */
static bool reopen(struct log *log, const char *path)
{
    const int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (file < 0) {
        report_failure(log, path, errno);
        return false;
    }
    if (log->file < 0) {
        log->file = file;
        find_folder(log);
    } else {
        dup3(file, log->file, O_CLOEXEC);
        close(file);
    }
    return true;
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

void write_line(struct log *log, struct line *line)
{
    const bool is_file = log->path[0];
    line->text[line->length] = '\n';
    for (size_t done = 0; done <= line->length && !log->broken;) {
        const ssize_t written =
            write(is_file ? log->file : STDERR_FILENO, line->text + done, line->length + 1 - done);
        if (written > 0) {
            done += (size_t)written;
        } else if (errno != EINTR) {
            if (!is_file) break;
            log->broken = true;
            report_failure(log, log->path, errno);
        }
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
        fprintf(stderr, "shoal: cannot write %s: %s; the log will be incomplete\n", path, strerror(error));
}
