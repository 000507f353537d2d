/* A call as a line of each log. Numbers read back exactly, whatever the locale. No line ends in a newline. */
#pragma once

#include "call/operand.h"
#include "layers/line.h"

/* What a log says of a call beyond its record. All zero is a new handle's settings. */
struct call_notes {
    struct scalar alpha, beta; /* the values, NaN if unknown, and the strides between problems */
    shoal_pointer_mode pointer_mode;
    shoal_atomics_mode atomics_mode;
    bool has_batch_plan;
    bool out_of_place;      /* ignored unless the routine can work both ways */
    const char *sizes_file; /* of a variable-size call, or null */
};

/* A shoal-bench command. It looks at none of the call's pointers. A variable-size call without a sizes file
 * gives the `value` of m, n and k as its largest sizes, or leaves out those that are UNKNOWN_SIZE. */
#define UNKNOWN_SIZE INT64_MIN
void format_bench(struct line *line, const struct call *call, const struct call_notes *notes);

/* As in rocBLAS, a trace leaves out the address of a result. */
static inline bool is_traced(const struct call *call, const struct argument *argument)
{
    return argument->operand < 0 || argument->operand != result_operand(call);
}

void format_trace(struct line *line, const struct call *call, const struct call_notes *notes);
void format_profile(struct line *line, const struct call *call, const struct call_notes *notes,
                    uint64_t count);

/* What the profile keeps of a host scalar: 0, 1 and -1 are themselves, and any other value is 2. */
int scalar_class(const struct call_notes *notes, const struct argument *argument);
