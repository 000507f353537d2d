#include "layers/sizes.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/output.h"
#include "layers/format.h"

static const int32_t *entries_of(const struct sizes *sizes, const struct argument *argument)
{
    return get_pointer(&sizes->call, argument);
}

struct call with_largest_sizes(const struct call *call, const struct sizes *sizes)
{
    struct call result = *call;
    FOR_EACH_ARGUMENT (argument, call)
        if (argument->kind == ARG_SIZE)
            set_integer(&result, argument,
                        sizes ? largest_entry(entries_of(sizes, argument), call->batch_count) : UNKNOWN_SIZE);
    return result;
}

/* Of what the file would hold, so that equal sizes share a file across calls, logs and processes. */
static uint64_t hash_of(const struct sizes *sizes)
{
    uint64_t hash = (uint64_t)sizes->call.batch_count;
    FOR_EACH_ARGUMENT (argument, &sizes->call) {
        if (!is_extent(argument)) continue;
        for (const char *letter = size_column(argument); *letter; letter++)
            hash = hash_word(hash, (uint64_t)*letter);
        const int32_t *entries = entries_of(sizes, argument);
        for (int64_t i = 0; i < sizes->call.batch_count; i++)
            hash = hash_word(hash, (uint32_t)entries[i]);
    }
    return hash;
}

/* Row -1 is the header. */
static void print_row(FILE *file, const struct sizes *sizes, int64_t row)
{
    const char *separator = "";
    FOR_EACH_ARGUMENT (argument, &sizes->call) {
        if (!is_extent(argument)) continue;
        if (row < 0)
            fprintf(file, "%s%s", separator, size_column(argument));
        else
            fprintf(file, "%s%" PRId32, separator, entries_of(sizes, argument)[row]);
        separator = ",";
    }
    fputc('\n', file);
}

/* The file gets its name only when it is whole, so neither a crash nor another writer leaves half of one.
 * The result is 0 or an errno. */
static int write_file(const struct sizes *sizes, const char *path)
{
    char host[64] = "", draft[PATH_MAX + 128];
    gethostname(host, sizeof host - 1);
    snprintf(draft, sizeof draft, "%s.%s.%d", path, host, (int)gettid());
    FILE *file = fopen(draft, "we");
    if (!file) return errno;
    const struct held_signals held = hold_write_signals();
    for (int64_t row = -1; row < sizes->call.batch_count && !ferror(file); row++)
        print_row(file, sizes, row);
    const bool printed = !ferror(file), written = fclose(file) == 0 && printed;
    release_write_signals(&held, !written);
    if (written && rename(draft, path) == 0) return 0;
    const int error = errno;
    unlink(draft);
    return error;
}

const char *store_sizes(const struct sizes *sizes, struct log *log, char path[PATH_MAX])
{
    const char *folder = log_folder(log);
    if (!folder || strpbrk(folder, "\r\n") || sizes->call.batch_count <= 0) return NULL;
    int error = ENAMETOOLONG;
    if (snprintf(path, PATH_MAX, "%sshoal-sizes-%016" PRIx64 ".csv", folder, hash_of(sizes)) < PATH_MAX)
        error = access(path, F_OK) == 0 ? 0 : write_file(sizes, path);
    if (error) report_failure(log, path, error);
    return error ? NULL : path;
}
