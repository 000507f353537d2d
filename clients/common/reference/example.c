#include "reference/example.h"

struct call example_call(enum operation operation, enum type type)
{
    const struct operation_description *description = &operations[operation];
    struct call call = {.routine = description->examples[0], .type = type, .batch_count = 1};
    for (int i = 1; !call_exists(&call) && i < description->example_count; i++)
        call.routine = description->examples[i];
    const int first_values[] = {[ARG_SIDE] = shoal_side_left,
                                [ARG_FILL] = shoal_fill_lower,
                                [ARG_OPERATION] = shoal_operation_none + description->example_is_transposed,
                                [ARG_DIAGONAL] = shoal_diagonal_non_unit};
    FOR_EACH_ARGUMENT (argument, &call)
        if (is_option(argument)) set_integer(&call, argument, first_values[argument->kind]);
    return call;
}

void set_job_sizes(struct call *call, enum operation operation, int64_t m, int64_t n, int64_t k)
{
    const bool is_transposed = call->side == shoal_side_right;
    const int64_t of_job[] = {is_transposed ? n : m, is_transposed ? m : n, k};
    struct extent *of_call[] = {&call->m, &call->n, &call->k};
    for (int i = 0; i < 3; i++) {
        const int size = operations[operation].example_sizes[i];
        of_call[i]->value = size == NO_SUCH_SIZE ? 0 : of_job[size];
    }
}
