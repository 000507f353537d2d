/* What a command line or a log entry says, still as text. Every format is first read into this. */
#pragma once

#include <shoal/shoal.h>
#include <stdbool.h>
#include <stdint.h>

// clang-format off
enum flag {
    /* The call */
    FLAG_FUNCTION, FLAG_PRECISION, FLAG_A_TYPE, FLAG_B_TYPE, FLAG_C_TYPE, FLAG_D_TYPE, FLAG_COMPUTE_TYPE,
    FLAG_SIDE, FLAG_UPLO, FLAG_TRANS_A, FLAG_TRANS_B, FLAG_DIAG,
    FLAG_M, FLAG_N, FLAG_K, FLAG_KL, FLAG_KU, FLAG_BATCH_COUNT, FLAG_BLOCK, FLAG_SIZES, FLAG_DISTRIBUTION,
    FLAG_LDA, FLAG_LDB, FLAG_LDC, FLAG_LDD, FLAG_INCX, FLAG_INCY,
    FLAG_STRIDE_A, FLAG_STRIDE_B, FLAG_STRIDE_C, FLAG_STRIDE_D, FLAG_STRIDE_P, FLAG_STRIDE_X, FLAG_STRIDE_Y,
    FLAG_ANY_STRIDE,
    FLAG_ALPHA, FLAG_ALPHAI, FLAG_BETA, FLAG_BETAI, FLAG_ALPHA_STRIDE, FLAG_BETA_STRIDE, FLAG_POINTER_MODE,
    FLAG_OUTOFPLACE, FLAG_INPLACE, FLAG_API, FLAG_ATOMICS_ALLOWED, FLAG_PLAN, FLAG_CALL_COUNT,
    /* How it is measured */
    FLAG_ITERS, FLAG_COLD_ITERS, FLAG_VERIFY, FLAG_TEST, FLAG_INITIALIZATION, FLAG_WORKSPACE, FLAG_COLD_CACHE,
    FLAG_TIMING, FLAG_FLUSH_BATCH_COUNT, FLAG_FLUSH_MEMORY_SIZE, FLAG_FUNCTION_FILTER,
    /* What the program does */
    FLAG_REPLAY, FLAG_YAML, FLAG_DRY_RUN, FLAG_EXPLAIN, FLAG_COMPARE, FLAG_CSV, FLAG_DEVICE,
    FLAG_LOG_FUNCTION_NAME, FLAG_LOG_DATATYPE, FLAG_LOG_BOTH, FLAG_HELP, FLAG_VERSION,
    /* rocblas-bench's, with no meaning here */
    FLAG_IGNORED, FLAG_IGNORED_SWITCH,
    FLAG_COUNT,
    FIRST_SETTING = FLAG_ITERS, FIRST_PROGRAM_FLAG = FLAG_REPLAY
};
// clang-format on

/* Where a request comes from. rocblas-bench raises a leading dimension that is too small, and scripts rely on
 * it, so we do too. A RECORD is a log's account of a call that was made, and is taken as it stands. */
enum request_source { COMMAND_LINE, ROCBLAS_SCRIPT, RECORD };

struct request {
    const char *text[FLAG_COUNT]; /* null where not given; "1" for a switch */
    enum request_source source;
    bool tells_aliasing;    /* as our bench lines do, where a trmm without --outofplace was in place */
    unsigned null_operands; /* a bit for each that a trace shows to be null */

    /* The first word that made no sense. It is an error only in a call that we could otherwise run. */
    const char *bad_word;
    enum { UNKNOWN_FLAG, MISSING_VALUE, STRAY_WORD } fault;

    char **files; /* the words after --replay or --yaml */
    int file_count;
};

/* FLAG_COUNT if there is no such flag. */
enum flag find_flag(const char *spelling);
const char *flag_name(enum flag flag);

void read_flags(struct request *request, int count, char **words);
shoal_status check_words(const struct request *request);
/* Also those that the function will ignore. */
shoal_status check_numbers(const struct request *request);

/* These leave *value alone where the flag is not given. A failure names the flag and its text. */
shoal_status read_integer(const struct request *request, enum flag flag, int64_t least, int64_t *value);
shoal_status read_real(const struct request *request, enum flag flag, double *value);
shoal_status read_switch(const struct request *request, enum flag flag, bool *value);
/* `choices` are separated by ", ", and *value is the place of the one given. */
shoal_status read_choice(const struct request *request, enum flag flag, const char *choices, int *value);

shoal_status bad_value(const struct request *request, enum flag flag, const char *expected);
