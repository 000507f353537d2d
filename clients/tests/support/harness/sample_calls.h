/* A small valid call for each entry point, for tests of what happens before the arithmetic. */
#pragma once

#include "call/operand.h"

enum {
    SAMPLE_DIAGONALS = 2,
    SAMPLE_M = 5,
    SAMPLE_N = 3,
    SAMPLE_K = 4,
    SAMPLE_LD = 8,
    SAMPLE_COUNT = 2,
    SAMPLE_STRIDE = 32 * 32
};

/* The call is on the left side, lower, untransposed and non-unit, with a host alpha of 2 and beta of 3. Every
 * element is sample_value(), plus i in a complex type. */
struct sample {
    struct call call;
    void *memory[MAX_OPERANDS]; /* the problems lie SAMPLE_STRIDE elements apart in any layout */
};
struct sample sample_of(enum routine routine, enum type type, enum layout layout);

double sample_value(const struct call *call, int operand);

/* A routine that needs the device pointer mode gets it. */
void for_each_entry_point(void (*visit)(shoal_handle, struct sample), shoal_handle handle);

/* A host scalar. */
const void *scalar_of(enum type type, double re, double im);

/* Sets an argument by its name in the header. In a variable-size call an extent gets it for every problem. */
void set_argument(struct call *call, const char *name, int64_t value);
const struct argument *argument_named(const struct call *call, const char *name);

/* Counts from the start of the operand's memory. */
void set_element(const struct sample *sample, int operand, int64_t index, double re, double im);
bool is_untouched(const struct sample *sample, int operand);
