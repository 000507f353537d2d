#include <string.h>

#include "base/error.h"

#define QUOTE(text) #text
#define DOTTED(major, minor, patch) QUOTE(major) "." QUOTE(minor) "." QUOTE(patch) ".0"

static const char version[] = DOTTED(SHOAL_VERSION_MAJOR, SHOAL_VERSION_MINOR, SHOAL_VERSION_PATCH);

shoal_status shoal_get_version_string_size(size_t *size)
{
    REQUIRE(size);
    *size = sizeof version;
    return shoal_status_success;
}

shoal_status shoal_get_version_string(char *buffer, size_t size)
{
    REQUIRE(buffer);
    if (size < sizeof version)
        return fail(shoal_status_invalid_size, "%s: size is %zu, and must be at least %zu", __func__, size,
                    sizeof version);
    memcpy(buffer, version, sizeof version);
    return shoal_status_success;
}
