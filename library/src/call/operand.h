/* A call's operands, as its routine's description and its arguments make them. */
#pragma once

#include "call/description.h"

/* An operand as it is stored. Parameters and a packed triangle are one column. */
struct shape {
    struct extent rows, columns;
    enum structure structure;
    enum storage storage;
    enum type type;
};

struct shape operand_shape(const struct call *call, int operand);

/* The size argument that counts the operand's rows, or null. */
const struct argument *rows_argument(const struct call *call, int operand);

static inline int operand_count(const struct call *call)
{
    return describe(call)->operand_count;
}

static inline const struct operand_description *describe_operand(const struct call *call, int operand)
{
    return &describe(call)->operands[operand];
}

static inline bool is_output(const struct call *call, int operand)
{
    return describe_operand(call, operand)->role != FACTOR && describe_operand(call, operand)->role != ADDEND;
}

/* Whether the operand's `data` is an array of pointers. */
static inline bool is_indirect(const struct call *call, int operand)
{
    const struct operand_description *description = describe_operand(call, operand);
    return description->structure != PER_PROBLEM &&
           (call->layout == VBATCHED || (call->layout == BATCHED && description->element != INDEX_TYPE));
}

static inline bool is_in_host_memory(const struct call *call, int operand, shoal_pointer_mode mode)
{
    return mode == shoal_pointer_mode_host && describe(call)->rules == LEVEL_1 &&
           describe_operand(call, operand)->structure != VECTOR;
}

/* The diagonals on each side of the main one that a band or a triangle has. */
struct form stored_diagonals(const struct call *call, int operand);

/* The operand that has one value for each problem, or -1. */
int result_operand(const struct call *call);

static inline bool has_scalar_strides(const struct call *call)
{
    return call->layout != PLAIN && !has_quirk(call, SHARED_SCALARS);
}

/* Whether a valid call has no problems, or only empty ones by its fixed sizes. */
bool is_empty(const struct call *call);

/* Of a variable-size call whose arrays are in host memory. */
bool is_empty_problem(const struct call *call, int64_t problem);

/* The length of the product's sums, or 1 if the routine has a product whenever it has a problem. */
struct extent product_length(const struct call *call);

/* What the host can tell of a call's scalars. Those on the device are taken to be neither 0 nor 1. */
struct scaling known_scaling(const struct call *call, shoal_pointer_mode mode);

static inline struct access operand_access(const struct call *call, int operand, struct scaling scaling)
{
    return access_of(describe_operand(call, operand)->role, scaling);
}

bool writes_anything(const struct call *call, struct scaling scaling);

/* Whether the routine has an output apart from its inputs, and was given the same pointer for both. */
bool is_in_place(const struct call *call);

/* For work in place whose two leading dimensions differ. */
static inline shoal_status status_of_unequal_ld(const struct call *call)
{
    return has_quirk(call, TYPES_ARE_ARGUMENTS) ? shoal_status_invalid_size : shoal_status_invalid_value;
}
