/* No log may crash the reader, and what it accepts must read back from its own dry run as the same calls. */
#include <string.h>

#include "base/error.h"
#include "fuzz/fuzz.h"
#include "read/log.h"

/* In place of size_cache.c, so that no input opens a file. */
shoal_status load_sizes(struct hash_set *files, struct outputs *outputs, const char *path, const char *log,
                        const struct size_table **sizes)
{
    static struct problem_sizes problems[] = {{.values = {3, 4}}, {.values = {0, 2}}};
    static const struct size_table table = {
        .path = "sizes.csv", .has = {true, true}, .largest = {3, 4}, .count = 2, .problems = problems};
    (void)files, (void)outputs, (void)log;
    *sizes = &table;
    return strcmp(path, table.path) == 0 ? shoal_status_success
                                         : fail(shoal_status_invalid_value, "no such file");
}

void free_size_files(struct hash_set *files)
{
    (void)files;
}

static char *dry_run(const uint8_t *data, size_t size)
{
    char *calls;
    size_t length;
    FILE *log = open_input(data, size);
    struct workload workload = {.echo = open_memstream(&calls, &length), .messages = fopen("/dev/null", "w")};
    read_log_file(&workload, log, "log");
    fclose(log);
    fclose(workload.echo);
    fclose(workload.messages);
    free_workload(&workload);
    return calls;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *calls = dry_run(data, size), *again = dry_run((const uint8_t *)calls, strlen(calls));
    if (strcmp(calls, again) != 0) {
        fprintf(stderr, "These calls:\n%sread back as:\n%s", calls, again);
        abort();
    }
    free(calls);
    free(again);
    return 0;
}
