/* Each routine's arguments as data, from scripts/routines/. The checks, the logs, the clients and
 * the tests all walk these tables, so that none of them lists a routine's arguments again. */
#pragma once

#include "call/call.h"
#include "kernels/abi/operand.h"

/* Each kind is kept in struct call as the type beside it. */
enum argument_kind {
    ARG_SIDE, /* the four options: their enums */
    ARG_FILL,
    ARG_OPERATION,
    ARG_DIAGONAL,
    ARG_SIZE,       /* struct extent */
    ARG_BLOCK,      /* int64_t */
    ARG_SCALAR,     /* pointer */
    ARG_DATA,       /* pointer */
    ARG_LEADING,    /* struct extent */
    ARG_INCREMENT,  /* struct extent */
    ARG_STRIDE,     /* int64_t */
    ARG_BATCH_COUNT /* int64_t */
};

/* A type, relative to the call's. */
enum element { SAME_TYPE, REAL_TYPE, INDEX_TYPE, WIDE_TYPE };

/* The types that a bench line may have in place of -r, and that an _ex function takes in this order. */
enum type_flag { A_TYPE, B_TYPE, C_TYPE, D_TYPE, COMPUTE_TYPE, TYPE_FLAG_COUNT };

/* Routines share those that are alike. */
struct argument {
    const char *name; /* in the header: "ldx" */
    enum argument_kind kind;
    uint16_t offset;      /* in struct call */
    int16_t operand;      /* the one it belongs to, or -1 */
    enum element element; /* of a scalar or of data */
    unsigned types_after; /* a bit for each type flag whose datatype follows it, in an _ex function */
    const char *flag;     /* of shoal-bench: "--ldc"; null for data */
    const char *key;      /* in the profile log, or null */
    const char *column;   /* in shoal-bench's CSV, or null */
};

/* Sizes and options are named by their offsets in struct call. */
enum { NO_FIELD = 0 };

/* It is `size`, or with an `option` that is neither the left side nor untransposed, `other`. */
struct dimension {
    size_t size, other, option;
};

struct operand_description {
    const char *name;
    enum role role;
    enum structure structure;
    enum storage storage;
    enum part part;
    enum element element;
    struct dimension rows, columns; /* as stored, but of a band or a packed triangle those of the matrix */
    int length;                     /* of parameters */
};

/* Whose conventions the checks follow. In level 1 no size is invalid, and the pointer mode places results.
 * Level 2 wants a leading dimension of at least 1, even with no rows. */
enum rules { LEVEL_1, LEVEL_2, LEVEL_3, LAPACK };

/* Where rocBLAS treats a routine unlike its kin, and its users could tell. */
enum quirk {
    CHECKED_IN_A_QUERY = 1,    /* the others answer a size query whatever their arguments are */
    OUTPUT_SCANNED_FIRST = 2,  /* by the numerics check */
    IN_PLACE_BY_DEFAULT = 4,   /* in the bench */
    EMPTY_UNLESS_FORWARD = 8,  /* a problem whose increment is not positive is empty */
    RESULT_ALWAYS_NEEDED = 16, /* even with no problems */
    SHARED_SCALARS = 32,       /* the batch strides do not apply, and no bench line has them */
    BATCH_NEEDS_DEVICE_MODE = 64,
    ANY_INCREMENT = 128,          /* 0 too */
    OUTPUT_MAY_BE_AN_INPUT = 256, /* that is not transposed and has the same leading dimension */
    NO_CONJUGATE_TRANSPOSE = 512, /* in a complex type */
    NO_PLAIN_TRANSPOSE = 1024,
    RANGE_OF_ROWS = 2048,       /* 1 <= kl <= ku, and the matrix has an unknown number of rows */
    TYPES_ARE_ARGUMENTS = 4096, /* an _ex function: its combinations of types are routines of one name */
    ENDS_WITH_HINTS = 8192      /* gemm_ex: algo, solution_index and flags, which the record does not keep */
};

struct description {
    const char *name;                    /* "trsm_batched", or null if the routine lacks this layout */
    const char *typed_names[TYPE_COUNT]; /* "dtrsm_batched", or null if it lacks that type */
    unsigned type_flags;                 /* a bit for each that it has */
    enum element flagged_elements[TYPE_FLAG_COUNT];
    enum rules rules;
    unsigned quirks;
    const struct argument *const *arguments; /* those after the handle, in order, and then null */
    int argument_count;
    const int8_t *columns; /* the indices of those in shoal-bench's CSV, in its order */
    int column_count;
    const struct operand_description *operands;
    int operand_count;
    int output; /* the first operand that is written */
    int reused; /* the input that it may coincide with, or -1 */
    enum element alpha_element, beta_element;
    size_t empty_if_zero[2], no_product_if_zero;
};

extern const struct description descriptions[ROUTINE_COUNT][LAYOUT_COUNT];

static inline const struct description *describe(const struct call *call)
{
    return &descriptions[call->routine][call->layout];
}

#define FOR_EACH_ARGUMENT(each, call)                                                     \
    for (const struct argument *const *each##_place = describe(call)->arguments, *(each); \
         ((each) = *each##_place); each##_place++)

/* From 0, among the call's. */
static inline int argument_index(const struct call *call, const struct argument *argument)
{
    int index = 0;
    while (describe(call)->arguments[index] != argument)
        index++;
    return index;
}

static inline bool is_option(const struct argument *argument)
{
    return argument->kind <= ARG_DIAGONAL;
}

static inline bool is_pointer(const struct argument *argument)
{
    return argument->kind == ARG_SCALAR || argument->kind == ARG_DATA;
}

/* These are the arrays of a variable-size call. */
static inline bool is_extent(const struct argument *argument)
{
    return argument->kind == ARG_SIZE || argument->kind == ARG_LEADING || argument->kind == ARG_INCREMENT;
}

static inline enum type element_type(const struct call *call, enum element element)
{
    if (element == INDEX_TYPE) return call->is_64 ? TYPE_INT64 : TYPE_INT32;
    if (element == WIDE_TYPE) return wide_type(call->type);
    return element == REAL_TYPE ? real_type(call->type) : call->type;
}

static inline enum type alpha_type(const struct call *call)
{
    return element_type(call, describe(call)->alpha_element);
}

static inline enum type beta_type(const struct call *call)
{
    return element_type(call, describe(call)->beta_element);
}

static inline bool is_beta(const struct argument *argument)
{
    return argument->offset == offsetof(struct call, beta);
}

static inline bool has_quirk(const struct call *call, enum quirk quirk)
{
    return describe(call)->quirks & quirk;
}

/* The size in that field of the call. NO_FIELD gives 1. */
static inline struct extent size_at(const struct call *call, size_t field)
{
    if (field == NO_FIELD) return (struct extent){.value = 1};
    if (field == offsetof(struct call, block)) return (struct extent){.value = call->block};
    return *(const struct extent *)((const char *)call + field);
}

/* Whether the routine has the argument that is kept in that member of struct call. */
#define HAS_ARGUMENT(record, member) (argument_at(record, offsetof(struct call, member)) != NULL)
const struct argument *argument_at(const struct call *call, size_t field);

/* Whether the API has an entry point of this routine, type, layout and width. */
bool call_exists(const struct call *call);

/* "shoal_dtrsm_batched_64". Use it as function_name(call).text. */
struct function_name {
    char text[48];
};
struct function_name function_name(const struct call *call);

/* The argument of this kind that belongs to the operand, or null. */
const struct argument *operand_argument(const struct call *call, int operand, enum argument_kind kind);

/* Any argument but a pointer, as an integer. Of an extent this is its `value`. */
static inline int64_t get_integer(const struct call *call, const struct argument *argument)
{
    const void *field = (const char *)call + argument->offset;
    return is_option(argument) ? *(const int *)field : *(const int64_t *)field;
}

void set_integer(struct call *call, const struct argument *argument, int64_t value);

/* A scalar, an operand's data, or an extent's `each`. */
static inline const void *get_pointer(const struct call *call, const struct argument *argument)
{
    const void *field = (const char *)call + argument->offset;
    return is_extent(argument) ? ((const struct extent *)field)->each : *(const void *const *)field;
}

void set_pointer(struct call *call, const struct argument *argument, const void *pointer);

/* An extent's column in a sizes file: its flag without the dashes. */
const char *size_column(const struct argument *argument);

/* Whether the routine takes that value of an option, in the call's type. */
bool is_valid_option(const struct call *call, enum argument_kind kind, int64_t value);

/* 'L' for shoal_side_left, and '?' for a value outside the enum. */
char option_letter(enum argument_kind kind, int64_t value);
/* Takes either case, and gives 0 for a letter that the enum lacks. */
int option_value(enum argument_kind kind, char letter);

const char *atomics_name(shoal_atomics_mode mode); /* "atomics_allowed" */
