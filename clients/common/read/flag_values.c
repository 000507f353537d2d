/* Turns the text of a flag into a number or a choice. request.h declares these. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "read/request.h"

shoal_status bad_value(const struct request *request, enum flag flag, const char *expected)
{
    return fail(shoal_status_invalid_value, "%s is '%.80s', but must be %s", flag_name(flag),
                request->text[flag], expected);
}

shoal_status read_integer(const struct request *request, enum flag flag, int64_t least, int64_t *value)
{
    const char *text = request->text[flag];
    if (!text) return shoal_status_success;
    char *end;
    errno = 0;
    const int64_t number = strtoll(text, &end, 10);
    if (end == text || *end) return bad_value(request, flag, "a whole number");
    /* The spare bit lets a size be rounded up or negated. */
    if (errno || number > INT64_MAX / 2 || number < -(INT64_MAX / 2))
        return bad_value(request, flag, "below 2^62 in size");
    if (number < least)
        return fail(shoal_status_invalid_value, "%s is %s, but must be at least %" PRId64, flag_name(flag),
                    text, least);
    *value = number;
    return shoal_status_success;
}

shoal_status read_real(const struct request *request, enum flag flag, double *value)
{
    const char *text = request->text[flag];
    if (!text) return shoal_status_success;
    char *end;
    const double number = strtod(text, &end);
    if (end == text || *end) return bad_value(request, flag, "a number, such as -0.5");
    if (request->source == COMMAND_LINE && !isfinite(number)) return bad_value(request, flag, "finite");
    *value = number;
    return shoal_status_success;
}

shoal_status read_choice(const struct request *request, enum flag flag, const char *choices, int *value)
{
    const char *text = request->text[flag];
    if (!text) return shoal_status_success;
    const char *choice = choices;
    for (int place = 0; *choice; place++) {
        const size_t length = strcspn(choice, ",");
        if (strlen(text) == length && strncasecmp(text, choice, length) == 0) {
            *value = place;
            return shoal_status_success;
        }
        choice += length + strspn(choice + length, ", ");
    }
    return fail(shoal_status_invalid_value, "%s is '%.80s', but must be one of: %s", flag_name(flag), text,
                choices);
}

shoal_status read_switch(const struct request *request, enum flag flag, bool *value)
{
    int choice = *value;
    TRY(read_choice(request, flag, "0, 1, false, true", &choice));
    *value = choice % 2;
    return shoal_status_success;
}
