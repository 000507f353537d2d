#include "files/paths.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool names_descriptor(const char *path)
{
    return strstr(path, "/dev/fd/") == path || strstr(path, "/proc/") == path;
}

bool follow_links(const char *path, char target[PATH_MAX])
{
    enum { MAX_LINKS = 40 }; /* as in Linux */
    char link[PATH_MAX];
    size_t length = (size_t)snprintf(target, PATH_MAX, "%s", path);
    for (int links = 0; length < PATH_MAX && links < MAX_LINKS; links++) {
        const ssize_t bytes = names_descriptor(target) ? -1 : readlink(target, link, sizeof link);
        if (bytes < 0) return true;
        const size_t folder = link[0] == '/' ? 0 : (size_t)(basename(target) - target);
        length = folder + (size_t)snprintf(target + folder, PATH_MAX - folder, "%.*s", (int)bytes, link);
    }
    errno = length < PATH_MAX ? ELOOP : ENAMETOOLONG;
    return false;
}

/* A file that does not exist yet is known by its folder and its name there. */
struct identity {
    struct stat status;
    char name[PATH_MAX];
};

static bool identify(const char *path, struct identity *identity)
{
    identity->name[0] = '\0';
    if (stat(path, &identity->status) == 0) return S_ISREG(identity->status.st_mode);
    char target[PATH_MAX];
    if (!follow_links(path, target)) return false;
    char *name = basename(target);
    memcpy(identity->name, name, strlen(name) + 1);
    *name = '\0';
    return stat(*target ? target : ".", &identity->status) == 0;
}

bool is_same_file(const char *a, const char *b)
{
    struct identity x, y;
    return identify(a, &x) && identify(b, &y) && x.status.st_dev == y.status.st_dev &&
           x.status.st_ino == y.status.st_ino && strcmp(x.name, y.name) == 0;
}
