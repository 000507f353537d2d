/* Which file a path leads to, whether or not that exists yet. */
#pragma once

#include <limits.h>
#include <stdbool.h>

/* Follows symbolic links to the name that writing would create or replace. It stops at the name of a
 * descriptor. False, with errno set, if the links loop or the name is too long. */
bool follow_links(const char *path, char target[PATH_MAX]);

/* Such as /dev/fd/3. It stands for a file that is open, which need not have a name. */
bool names_descriptor(const char *path);

/* Only regular files count: nothing is lost where a terminal is both read and written. */
bool is_same_file(const char *a, const char *b);
