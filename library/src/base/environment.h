/* The variables that a new handle reads. Each is SHOAL_ and its name or, if that is unset or empty and the
 * handle was given a prefix, the prefix and its name. */
#pragma once

#include <stdint.h>

/* Null if unset. */
const char *environment_text(const char *prefix, const char *name);

/* Decimal, octal or hexadecimal. 0 if unset, and after a message if it is not a number. */
uint64_t environment_number(const char *prefix, const char *name);
