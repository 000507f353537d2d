#include "read/dialects.h"

#include <ctype.h>
#include <strings.h>

#include "base/error.h"
#include "read/text.h"

static bool is_value(const char *word)
{
    return word[0] != '-' || (word[1] != '-' && !isalpha((unsigned char)word[1]));
}

/* Removes the flag, and returns its last value: "" for a switch, and null if it is not given. */
static const char *take_flag(struct words *words, const char *flag)
{
    const char *value = NULL;
    int kept = 0;
    for (int i = 0; i < words->count; i++)
        if (strcmp(words->word[i], flag) != 0)
            words->word[kept++] = words->word[i];
        else
            value = i + 1 < words->count && is_value(words->word[i + 1]) ? words->word[++i] : "";
    words->count = kept;
    return value;
}

static shoal_status take_value(struct words *words, const char *flag, const char **value)
{
    *value = take_flag(words, flag);
    return *value && !**value ? fail(shoal_status_invalid_value, "%s needs a value", flag)
                              : shoal_status_success;
}

/* The flags are separated by blanks. */
static bool is_listed(const char *word, const char *flags)
{
    const size_t length = strlen(word);
    for (const char *found = strstr(flags, word); found && length; found = strstr(found + 1, word))
        if ((found == flags || found[-1] == ' ') && (!found[length] || found[length] == ' ')) return true;
    return false;
}

static const char *find_listed(const struct words *words, const char *flags)
{
    for (int i = 0; i < words->count; i++)
        if (starts_with(words->word[i], "--") && is_listed(words->word[i], flags)) return words->word[i];
    return NULL;
}

static void drop_flags(struct words *words, const char *flags)
{
    for (const char *flag; (flag = find_listed(words, flags));)
        take_flag(words, flag);
}

static void read_script(struct words *words, struct request *request)
{
    request->source = ROCBLAS_SCRIPT;
    read_flags(request, words->count, words->word);
}

static shoal_status read_shoal(struct words *words, struct request *request)
{
    request->source = RECORD;
    request->tells_aliasing = true;
    read_flags(request, words->count, words->word);
    return shoal_status_success;
}

/* Its log drops a blank in "--api 1-f rot", and the dashes of copy_batched's batch_count. */
static shoal_status read_rocblas(struct words *words, struct request *request)
{
    TRY(take_value(words, "batch_count", &request->text[FLAG_BATCH_COUNT]));
    request->text[FLAG_FUNCTION] = take_flag(words, "1-f");
    if (request->text[FLAG_FUNCTION] && take_flag(words, "--api")) request->text[FLAG_API] = "1";
    read_script(words, request);
    return shoal_status_success;
}

/* hipBLAS 3 names a precision, such as c32f or c32f_pedantic, for real and complex matrices alike. */
static void set_compute_type(const char **text, const char *precision)
{
    static const char *const types[][3] = {{"c16f", "f16_r", "f16_c"},
                                           {"c32f", "f32_r", "f32_c"},
                                           {"c64f", "f64_r", "f64_c"},
                                           {"c32i", "i32_r", "i32_c"}};
    const char *data = text[FLAG_A_TYPE] ? text[FLAG_A_TYPE] : text[FLAG_PRECISION];
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (starts_with(precision, types[i][0]))
            text[FLAG_COMPUTE_TYPE] = types[i][data && strpbrk(data, "czCZ") ? 2 : 1];
}

static shoal_status read_hipblas(struct words *words, struct request *request)
{
    const char **text = request->text, *in_place = take_flag(words, "--inplace");
    const char *gemm_compute = take_flag(words, "--compute_type_gemm");
    drop_flags(words, "--group_count");
    text[FLAG_KL] = text[FLAG_KU] = "128";
    read_script(words, request);

    const char *function = text[FLAG_FUNCTION] ? text[FLAG_FUNCTION] : "";
    if (starts_with(function, "trmm")) {
        bool is_in_place = false;
        text[FLAG_INPLACE] = in_place && !*in_place ? "1" : in_place;
        TRY(read_switch(request, FLAG_INPLACE, &is_in_place));
        text[FLAG_OUTOFPLACE] = is_in_place ? "0" : "1";
    }
    if (gemm_compute && starts_with(function, "gemm") && strstr(function, "_ex"))
        set_compute_type(text, gemm_compute);
    /* Its LU is square, its solve has one right-hand side, and its inverse is out of place. */
    if (starts_with(function, "getrf")) text[FLAG_M] = text[FLAG_N];
    if (starts_with(function, "getrs")) text[FLAG_K] = "1";
    if (strcmp(function, "getri_batched") == 0) text[FLAG_FUNCTION] = "getri_outofplace_batched";
    if (strcmp(function, "getri_npvt_batched") == 0) text[FLAG_FUNCTION] = "getri_npvt_outofplace_batched";
    return shoal_status_success;
}

static shoal_status refuse_epilogues(struct words *words)
{
    static const char features[] =
        "--activation_type --bias_vector --scaleA --scaleB --scaleC --scaleD --scaleAlpha_vector --amaxD "
        "--amaxScaleA --amaxScaleB --use_e --gradient --grouped_gemm --swizzleA --swizzleB "
        "--compute_input_typeA --compute_input_typeB";
    for (const char *flag; (flag = find_listed(words, features));) {
        const char *value = take_flag(words, flag);
        if (strcmp(value, "0") != 0 && strcasecmp(value, "none") != 0 && strcasecmp(value, "invalid") != 0)
            return fail(shoal_status_not_implemented, "hipblaslt-bench with %s is not a plain gemm", flag);
    }
    return shoal_status_success;
}

/* D = alpha op(A) op(B) + beta C, in half precision unless the line says otherwise. */
static shoal_status read_hipblaslt(struct words *words, struct request *request)
{
    const char **text = request->text;
    TRY(refuse_epilogues(words));
    drop_flags(words,
               "--api_method --algo_method --requested_solution --splitk --wgm --workspace --initialization "
               "--scale_type --bias_type --bias_source --aux_type --lde --stride_e --activation_arg1 "
               "--activation_arg2 --print_kernel_info --use_gpu_timer --use_user_args --flush --HMM "
               "--skip_slow_solution_ratio");
    const bool is_in_place = take_flag(words, "--c_equal_d");
    TRY(take_value(words, "--transA", &text[FLAG_TRANS_A]));
    TRY(take_value(words, "--transB", &text[FLAG_TRANS_B]));
    TRY(take_value(words, "--rotating", &text[FLAG_FLUSH_MEMORY_SIZE]));
    if (take_flag(words, "--any_stride")) text[FLAG_ANY_STRIDE] = "1";
    if (take_flag(words, "-v")) text[FLAG_VERIFY] = "1";
    if (take_flag(words, "--verify")) text[FLAG_VERIFY] = "1";
    text[FLAG_FUNCTION] = "matmul";
    text[FLAG_PRECISION] = "f16_r";
    read_script(words, request);

    if (strcmp(text[FLAG_FUNCTION], "matmul") != 0)
        return fail(shoal_status_not_implemented, "hipblaslt-bench -f %.40s is not a plain gemm",
                    text[FLAG_FUNCTION]);
    const char *batch = text[FLAG_BATCH_COUNT], *compute = text[FLAG_COMPUTE_TYPE];
    text[FLAG_FUNCTION] = batch && strcmp(batch, "1") != 0 ? "gemm_strided_batched_ex" : "gemm_ex";
    if (compute && starts_with(compute, "c_")) text[FLAG_COMPUTE_TYPE] += strlen("c_");
    if (compute && (strchr(compute, 'x') || strstr(compute, "16")))
        return fail(shoal_status_not_implemented, "shoalBLAS does not compute in %.40s", compute);
    for (enum flag flag = FLAG_A_TYPE; flag <= FLAG_D_TYPE; flag++)
        if (!text[flag]) text[flag] = text[FLAG_PRECISION];
    const char *data = text[FLAG_A_TYPE];
    if (!compute) text[FLAG_COMPUTE_TYPE] = strpbrk(data, "hH") || strstr(data, "16") ? "f32_r" : data;
    text[is_in_place ? FLAG_INPLACE : FLAG_OUTOFPLACE] = "1";
    return shoal_status_success;
}

const struct dialect DIALECTS[DIALECT_COUNT] = {
    [SHOAL_DIALECT] = {"shoal", read_shoal},
    [ROCBLAS_DIALECT] = {"rocblas", read_rocblas},
    [HIPBLAS_DIALECT] = {"hipblas", read_hipblas},
    [HIPBLASLT_DIALECT] = {"hipblaslt", read_hipblaslt},
};
