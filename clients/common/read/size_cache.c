#include "read/size_cache.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "out_of_memory.h"
#include "read/size_file.h"

static bool has_path(const void *sizes, const void *path)
{
    return strcmp(((const struct size_table *)sizes)->path, path) == 0;
}

static const struct size_table *find_loaded(const struct hash_set *files, const char *path)
{
    return find_in_set(files, hash_text(path), has_path, path);
}

static shoal_status load_path(struct hash_set *files, struct outputs *outputs, const char *path,
                              const struct size_table **sizes)
{
    if ((*sizes = find_loaded(files, path))) return shoal_status_success;
    TRY(check_input(outputs, path));
    FILE *file = fopen(path, "r");
    if (!file) return fail(shoal_status_invalid_value, "%s: %m", path);
    struct size_table *table;
    const shoal_status status = read_sizes(file, path, &table);
    fclose(file);
    TRY(status);
    if (!add_to_set(files, hash_text(path), table)) {
        free_size_table(table);
        return out_of_memory();
    }
    *sizes = table;
    return shoal_status_success;
}

/* A log that named a pipe or a terminal would hang the replay. */
static bool is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

shoal_status load_sizes(struct hash_set *files, struct outputs *outputs, const char *path, const char *log,
                        const struct size_table **sizes)
{
    if (!log) return load_path(files, outputs, path, sizes);

    char beside[PATH_MAX];
    const int folder_length = (int)(basename(log) - log);
    snprintf(beside, sizeof beside, "%.*s%s", folder_length, log, path[0] == '/' ? basename(path) : path);
    const bool is_absolute = path[0] == '/';
    const char *const candidates[] = {is_absolute ? path : beside, is_absolute ? beside : path};
    for (int i = 0; i < 2; i++)
        if (find_loaded(files, candidates[i]) || is_regular_file(candidates[i]))
            return load_path(files, outputs, candidates[i], sizes);
    return fail(shoal_status_invalid_value, "cannot find the sizes file %s, there or beside the log", path);
}

static void free_item(void *sizes)
{
    free_size_table(sizes);
}

void free_size_files(struct hash_set *files)
{
    free_set(files, free_item);
}
