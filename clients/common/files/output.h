/* Writes the tools' files so that a failure loses nothing: the file stays as it was, or stays absent. The
 * program must ignore SIGXFSZ, which would otherwise kill it at the file-size limit. */
#pragma once

#include <shoal/shoal.h>

/* Finds out before a long run whether replace_file could succeed. It changes nothing. */
shoal_status check_replaceable(const char *path);

/* Writes a new file beside the old one, and renames it. A symbolic link and the old file's mode are kept. A
 * device, a pipe or a descriptor cannot be replaced, and is written to. */
shoal_status replace_file(const char *path, const char *text);

/* Likewise for append_to_file. */
shoal_status check_appendable(const char *path);

/* Adds all of the text or none of it. Creates the file if there is none. */
shoal_status append_to_file(const char *path, const char *text);
