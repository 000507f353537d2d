#include "read/request.h"

#include <string.h>

#include "base/error.h"
#include "base/hash.h"

enum takes { VALUE, INTEGER, REAL, LETTER, NOTHING, FILES };

/* Messages use a flag's first spelling. */
static const struct spelling {
    const char *text;
    enum flag flag;
    enum takes takes;
} SPELLINGS[] = {
    {"-f", FLAG_FUNCTION, VALUE},
    {"--function", FLAG_FUNCTION, VALUE},
    {"-r", FLAG_PRECISION, VALUE},
    {"--precision", FLAG_PRECISION, VALUE},
    {"--a_type", FLAG_A_TYPE, VALUE},
    {"--b_type", FLAG_B_TYPE, VALUE},
    {"--c_type", FLAG_C_TYPE, VALUE},
    {"--d_type", FLAG_D_TYPE, VALUE},
    {"--compute_type", FLAG_COMPUTE_TYPE, VALUE},
    {"--side", FLAG_SIDE, LETTER},
    {"--uplo", FLAG_UPLO, LETTER},
    {"--transposeA", FLAG_TRANS_A, LETTER},
    {"--transposeB", FLAG_TRANS_B, LETTER},
    {"--diag", FLAG_DIAG, LETTER},
    {"-m", FLAG_M, VALUE},
    {"--sizem", FLAG_M, VALUE},
    {"-n", FLAG_N, VALUE},
    {"--sizen", FLAG_N, VALUE},
    {"-k", FLAG_K, VALUE},
    {"--sizek", FLAG_K, VALUE},
    {"--nrhs", FLAG_K, VALUE},
    {"--kl", FLAG_KL, VALUE},
    {"--k1", FLAG_KL, VALUE},
    {"--ku", FLAG_KU, VALUE},
    {"--k2", FLAG_KU, VALUE},
    {"--batch_count", FLAG_BATCH_COUNT, VALUE},
    {"--batch", FLAG_BATCH_COUNT, VALUE},
    {"--block", FLAG_BLOCK, INTEGER},
    {"--sizes", FLAG_SIZES, VALUE},
    {"--distribution", FLAG_DISTRIBUTION, VALUE},
    {"--lda", FLAG_LDA, INTEGER},
    {"--ldb", FLAG_LDB, INTEGER},
    {"--ldc", FLAG_LDC, INTEGER},
    {"--ldd", FLAG_LDD, INTEGER},
    {"--incx", FLAG_INCX, INTEGER},
    {"--incy", FLAG_INCY, INTEGER},
    {"--stride_a", FLAG_STRIDE_A, INTEGER},
    {"--stride_b", FLAG_STRIDE_B, INTEGER},
    {"--stride_c", FLAG_STRIDE_C, INTEGER},
    {"--stride_d", FLAG_STRIDE_D, INTEGER},
    {"--stride_p", FLAG_STRIDE_P, INTEGER},
    {"--stride_x", FLAG_STRIDE_X, INTEGER},
    {"--stride_y", FLAG_STRIDE_Y, INTEGER},
    {"--any_stride", FLAG_ANY_STRIDE, VALUE},
    {"--alpha", FLAG_ALPHA, REAL},
    {"--alphai", FLAG_ALPHAI, REAL},
    {"--beta", FLAG_BETA, REAL},
    {"--betai", FLAG_BETAI, REAL},
    {"--alpha_stride", FLAG_ALPHA_STRIDE, INTEGER},
    {"--beta_stride", FLAG_BETA_STRIDE, INTEGER},
    {"--pointer_mode", FLAG_POINTER_MODE, VALUE},
    {"--outofplace", FLAG_OUTOFPLACE, NOTHING},
    {"--inplace", FLAG_INPLACE, NOTHING},
    {"--api", FLAG_API, VALUE},
    {"--atomics_allowed", FLAG_ATOMICS_ALLOWED, NOTHING},
    {"--plan", FLAG_PLAN, NOTHING},
    {"call_count", FLAG_CALL_COUNT, VALUE}, /* only a profile has it */
    {"-i", FLAG_ITERS, VALUE},
    {"--iters", FLAG_ITERS, VALUE},
    {"-j", FLAG_COLD_ITERS, VALUE},
    {"--cold_iters", FLAG_COLD_ITERS, VALUE},
    {"-v", FLAG_VERIFY, VALUE},
    {"--verify", FLAG_VERIFY, VALUE},
    {"-t", FLAG_TEST, VALUE},
    {"--test", FLAG_TEST, VALUE},
    {"--initialization", FLAG_INITIALIZATION, VALUE},
    {"--workspace", FLAG_WORKSPACE, VALUE},
    {"--cold_cache", FLAG_COLD_CACHE, NOTHING},
    {"--timing", FLAG_TIMING, VALUE},
    {"--flush_batch_count", FLAG_FLUSH_BATCH_COUNT, VALUE},
    {"--flush_memory_size", FLAG_FLUSH_MEMORY_SIZE, VALUE},
    {"--function_filter", FLAG_FUNCTION_FILTER, VALUE},
    {"--replay", FLAG_REPLAY, FILES},
    {"--yaml", FLAG_YAML, FILES},
    {"--dry-run", FLAG_DRY_RUN, NOTHING},
    {"--explain", FLAG_EXPLAIN, NOTHING},
    {"--compare", FLAG_COMPARE, NOTHING},
    {"--csv", FLAG_CSV, VALUE},
    {"--device", FLAG_DEVICE, VALUE},
    {"--log_function_name", FLAG_LOG_FUNCTION_NAME, NOTHING},
    {"--log_datatype", FLAG_LOG_DATATYPE, NOTHING},
    {"-z", FLAG_LOG_BOTH, VALUE},
    {"--help", FLAG_HELP, NOTHING},
    {"-h", FLAG_HELP, NOTHING},
    {"--version", FLAG_VERSION, NOTHING},
    {"--algo", FLAG_IGNORED, VALUE},
    {"--solution_index", FLAG_IGNORED, VALUE},
    {"--flags", FLAG_IGNORED, VALUE},
    {"--math_mode", FLAG_IGNORED, VALUE},
    {"--HMM", FLAG_IGNORED, VALUE},
    {"--parallel_devices", FLAG_IGNORED, VALUE},
    {"--geam_ex_op", FLAG_IGNORED, VALUE},
    {"--composite_compute_type", FLAG_IGNORED, VALUE},
    {"--name_filter", FLAG_IGNORED, VALUE},
    {"--atomics_not_allowed", FLAG_IGNORED_SWITCH, NOTHING},
    {"--fortran", FLAG_IGNORED_SWITCH, NOTHING},
};

enum { SPELLING_COUNT = sizeof SPELLINGS / sizeof *SPELLINGS };

static bool is_spelled(const void *spelling, const void *text)
{
    return strcmp(((const struct spelling *)spelling)->text, text) == 0;
}

/* Hashed, because a long log looks up tens of millions. */
static const struct spelling *find_spelling(const char *text)
{
    static struct hash_set index;
    while (index.count < SPELLING_COUNT)
        if (!add_to_set(&index, hash_text(SPELLINGS[index.count].text), (void *)&SPELLINGS[index.count]))
            return NULL;
    return find_in_set(&index, hash_text(text), is_spelled, text);
}

enum flag find_flag(const char *spelling)
{
    const struct spelling *found = find_spelling(spelling);
    return found ? found->flag : FLAG_COUNT;
}

const char *flag_name(enum flag flag)
{
    const struct spelling *spelling = SPELLINGS;
    while (spelling->flag != flag)
        spelling++;
    return spelling->text;
}

static void note_fault(struct request *request, const char *word, int fault)
{
    if (request->bad_word) return;
    request->bad_word = word;
    request->fault = fault;
}

/* Not a negative number, and not the "-" of standard input. */
static bool looks_like_flag(const char *word)
{
    return word[0] == '-' && (word[1] == '-' || (word[1] >= 'a' && word[1] <= 'z' && !word[2]));
}

/* Moves the file's name next to the earlier ones, so that `files` is one array even with several --replay.
 * Only words that have been read are overwritten. */
static void add_file(struct request *request, char **word)
{
    if (!request->files) request->files = word;
    request->files[request->file_count++] = *word;
}

void read_flags(struct request *request, int count, char **words)
{
    for (int i = 0; i < count; i++) {
        const char *word = words[i];
        const struct spelling *spelling = find_spelling(word);
        const bool has_value = i + 1 < count && !looks_like_flag(words[i + 1]);
        if (!spelling) {
            note_fault(request, word, word[0] == '-' ? UNKNOWN_FLAG : STRAY_WORD);
        } else if (spelling->takes == NOTHING) {
            request->text[spelling->flag] = "1";
        } else if (has_value) {
            request->text[spelling->flag] = words[i + 1];
            if (spelling->takes != FILES) i++;
            while (spelling->takes == FILES && i + 1 < count && !looks_like_flag(words[i + 1]))
                add_file(request, &words[++i]);
        } else if (spelling->takes == LETTER && request->source != COMMAND_LINE && i + 1 < count) {
            request->text[spelling->flag] = "?"; /* rocBLAS logs an invalid enum as a blank */
        } else {
            note_fault(request, word, MISSING_VALUE);
        }
    }
}

shoal_status check_words(const struct request *request)
{
    const char *word = request->bad_word;
    if (!word) return shoal_status_success;
    if (request->fault == MISSING_VALUE) return fail(shoal_status_invalid_value, "%s needs a value", word);
    if (request->fault == STRAY_WORD)
        return fail(shoal_status_invalid_value, "'%.80s' belongs to no flag", word);
    return fail(shoal_status_invalid_value, "unknown flag '%.80s'%s", word,
                strchr(word, '=') ? ": put a blank between a flag and its value" : "");
}

shoal_status check_numbers(const struct request *request)
{
    int64_t integer;
    double real;
    for (const struct spelling *spelling = SPELLINGS; spelling < SPELLINGS + SPELLING_COUNT; spelling++) {
        if (spelling->takes == INTEGER) TRY(read_integer(request, spelling->flag, INT64_MIN, &integer));
        if (spelling->takes == REAL) TRY(read_real(request, spelling->flag, &real));
    }
    return shoal_status_success;
}
