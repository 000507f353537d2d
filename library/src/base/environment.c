#include "base/environment.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/output.h"

struct variable {
    char name[128];
    const char *value;
};

static struct variable look_up(const char *prefix, const char *name)
{
    struct variable variable;
    snprintf(variable.name, sizeof variable.name, "%s%s", prefix, name);
    const char *value = getenv(variable.name);
    variable.value = value && *value ? value : NULL;
    return variable;
}

static struct variable find(const char *prefix, const char *name)
{
    const struct variable ours = look_up("SHOAL_", name);
    return ours.value || !prefix ? ours : look_up(prefix, name);
}

const char *environment_text(const char *prefix, const char *name)
{
    return find(prefix, name).value;
}

uint64_t environment_number(const char *prefix, const char *name)
{
    const struct variable variable = find(prefix, name);
    if (!variable.value) return 0;
    char *end;
    errno = 0;
    const long long number = strtoll(variable.value, &end, 0);
    if (!errno && number >= 0 && !end[strspn(end, " \t\r\n")]) return (uint64_t)number;
    print_message("shoal: ignoring %s=%s: it must be a whole number, 0 or more\n", variable.name,
                  variable.value);
    return 0;
}
