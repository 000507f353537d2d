/* NVIDIA's factorizations and solves. cuSOLVER has the plain ones and the batched Cholesky, and cuBLAS the
 * batched LU. Where they have no routine, or a slow one, their users solve with trsm, so that is a way too.
 * vendor_routines.h declares this. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "run/vendor_routines.h"

/* A call's arguments as NVIDIA takes them. B is the right-hand sides or the inverse. With no pivots, ipiv is
 * null, which is how NVIDIA's routines are told so. */
struct lapack {
    struct vendor_calls *calls;
    const struct call *call;
    bool is_batch;
    word uplo, trans, m, n, nrhs, a, lda, ipiv, b, ldb, info, count;
};

static struct lapack read_arguments(struct vendor_calls *calls, const struct call *call)
{
    struct lapack x = {
        .calls = calls,
        .call = call,
        .is_batch = call->layout == BATCHED,
        .uplo = call->uplo == shoal_fill_upper,
        .trans = HAS_ARGUMENT(call, trans_a) ? call->trans_a - shoal_operation_none : 0,
        .m = HAS_ARGUMENT(call, m) ? call->m.value : call->n.value,
        .n = call->n.value,
        .nrhs = HAS_ARGUMENT(call, k) ? call->k.value : call->n.value,
        .a = (word)call->operands[0].data,
        .lda = call->operands[0].ld.value,
        .count = call->batch_count,
    };
    for (int i = 1; i < operand_count(call); i++) {
        const struct operand_description *operand = describe_operand(call, i);
        const bool is_matrix = operand->element != INDEX_TYPE;
        *(is_matrix                           ? &x.b
          : operand->structure == PER_PROBLEM ? &x.info
                                              : &x.ipiv) = (word)call->operands[i].data;
        if (is_matrix) x.ldb = call->operands[i].ld.value;
    }
    return x;
}

static struct vendor_function in_cusolver(const struct lapack *x, const char *name)
{
    return find_function(&x->calls->vendor->solver, "%c%s", toupper(type_letter(x->call->type)), name);
}

static struct vendor_function in_cublas(const struct lapack *x, const char *name)
{
    return find_function(&x->calls->vendor->blas, "%c%s", toupper(type_letter(x->call->type)), name);
}

static shoal_status lacks(const struct lapack *x)
{
    return fail(shoal_status_not_implemented, "cuSOLVER and cuBLAS have nothing for this %s%s",
                describe(x->call)->name, x->call->is_64 ? "_64" : "");
}

/* `first` is uplo or m. The length is in elements. */
static shoal_status ready_workspace(const struct lapack *x, const char *query, word first, int *length)
{
    TRY(call_now(in_cusolver(x, query), WORDS(first, x->n, x->a, x->lda, (word)length)));
    return grow_workspace(x->calls, (size_t)*length * type_size(x->call->type));
}

/* potrf and potri. */
static shoal_status transform_triangle(const struct lapack *x, const char *name, const char *query)
{
    int length = 0;
    TRY(ready_workspace(x, query, x->uplo, &length));
    return add_step(x->calls, in_cusolver(x, name),
                    WORDS(x->uplo, x->n, x->a, x->lda, (word)x->calls->workspace, length, x->info));
}

static shoal_status potrf(const struct lapack *x)
{
    if (!x->is_batch) return transform_triangle(x, "potrf", "potrf_bufferSize");
    return add_step(x->calls, in_cusolver(x, "potrfBatched"),
                    WORDS(x->uplo, x->n, x->a, x->lda, x->info, x->count));
}

static shoal_status potrs(const struct lapack *x)
{
    if (x->is_batch && x->nrhs != 1) return lacks(x);
    return add_step(
        x->calls, in_cusolver(x, x->is_batch ? "potrsBatched" : "potrs"),
        WORDS(x->uplo, x->n, x->nrhs, x->a, x->lda, x->b, x->ldb, (word)x->calls->device_info, x->count));
}

static shoal_status getrf(const struct lapack *x)
{
    if (x->is_batch && x->m != x->n) return lacks(x);
    if (x->is_batch)
        return add_step(x->calls, in_cublas(x, "getrfBatched"),
                        WORDS(x->n, x->a, x->lda, x->ipiv, x->info, x->count));
    int length = 0;
    TRY(ready_workspace(x, "getrf_bufferSize", x->m, &length));
    return add_step(x->calls, in_cusolver(x, "getrf"),
                    WORDS(x->m, x->n, x->a, x->lda, (word)x->calls->workspace, x->ipiv, x->info));
}

static shoal_status getrs(const struct lapack *x)
{
    if (!x->is_batch && !x->ipiv) return lacks(x);
    const word info = x->is_batch ? (word)&x->calls->host_info : (word)x->calls->device_info;
    return add_step(x->calls, x->is_batch ? in_cublas(x, "getrsBatched") : in_cusolver(x, "getrs"),
                    WORDS(x->trans, x->n, x->nrhs, x->a, x->lda, x->ipiv, x->b, x->ldb, info, x->count));
}

static shoal_status trtri(const struct lapack *x)
{
    const struct vendor_library *solver = &x->calls->vendor->solver;
    const word diag = x->call->diag == shoal_diagonal_unit, type = cuda_datatype(x->call->type);
    size_t device_bytes = 0, host_bytes = 0;
    char *host;
    TRY(call_now(find_function(solver, "Xtrtri_bufferSize"),
                 WORDS(x->uplo, diag, x->n, type, x->a, x->lda, (word)&device_bytes, (word)&host_bytes)));
    device_bytes *= type_size(x->call->type); /* in case it counts elements, as some releases do */
    TRY(grow_workspace(x->calls, device_bytes));
    TRY(add_buffer(x->calls, ON_THE_HOST, host_bytes, &host));
    return add_step(x->calls, find_function(solver, "Xtrtri"),
                    WORDS(x->uplo, diag, x->n, type, x->a, x->lda, (word)x->calls->workspace,
                          (word)device_bytes, (word)host, (word)host_bytes, x->info));
}

/* An inverse in place reads the factors from their copy, so the vendor is not charged for making one. */
static struct lapack out_of_place(struct lapack x, void *factors)
{
    if (x.b) return x;
    x.b = x.a;
    x.ldb = x.lda;
    x.a = (word)factors;
    return x;
}

static shoal_status add_directly(const struct lapack *x, void *factors)
{
    const struct call *call = x->call;
    const struct lapack apart = out_of_place(*x, factors);
    switch (call->routine) {
    case POTRF: return potrf(x);
    case POTRS: return potrs(x);
    case POSV: TRY(potrf(x)); return potrs(x);
    case POTRI: return x->is_batch ? lacks(x) : transform_triangle(x, "potri", "potri_bufferSize");
    case GETRF:
    case GETRF_NPVT:
    case GETRF_STATIC: return getrf(x);
    case GETRS:
    case GETRS_NPVT: return getrs(x);
    case GESV: TRY(getrf(x)); return getrs(x);
    case GETRI:
    case GETRI_OUTOFPLACE:
    case GETRI_NPVT:
    case GETRI_NPVT_OUTOFPLACE:
        if (!x->is_batch) return lacks(x);
        return add_step(x->calls, in_cublas(x, "getriBatched"),
                        WORDS(x->n, apart.a, x->lda, x->ipiv, apart.b, apart.ldb, x->info, x->count));
    case TRTRI_INPLACE: return x->is_batch ? lacks(x) : trtri(x);
    case LASWP: /* with a negative increment, cuSOLVER's swaps are not rocSOLVER's */
        if (x->is_batch || call->operands[1].ld.value < 0) return lacks(x);
        return add_step(
            x->calls, in_cusolver(x, "laswp"),
            WORDS(x->n, x->a, x->lda, call->kl.value, call->ku.value, x->ipiv, call->operands[1].ld.value));
    default: return lacks(x);
    }
}

enum { LOWER, UPPER };
enum { NO_TRANSPOSE, CONJUGATE_TRANSPOSE = 2 };

static shoal_status trsm(const struct lapack *x, word uplo, word trans, bool is_unit)
{
    enum { LEFT };
    return add_step(x->calls, in_cublas(x, x->is_batch ? "trsmBatched" : "trsm_v2"),
                    WORDS(LEFT, uplo, trans, is_unit, x->n, x->nrhs, (word)&x->calls->one, x->a, x->lda, x->b,
                          x->ldb, x->count));
}

static shoal_status solve_with_cholesky(const struct lapack *x)
{
    TRY(trsm(x, x->uplo, x->uplo == UPPER ? CONJUGATE_TRANSPOSE : NO_TRANSPOSE, false));
    return trsm(x, x->uplo, x->uplo == UPPER ? NO_TRANSPOSE : CONJUGATE_TRANSPOSE, false);
}

static shoal_status solve_with_lu(const struct lapack *x)
{
    if (x->ipiv) return getrs(x);
    const bool is_l_first = x->trans == NO_TRANSPOSE;
    TRY(trsm(x, is_l_first ? LOWER : UPPER, x->trans, is_l_first));
    return trsm(x, is_l_first ? UPPER : LOWER, x->trans, !is_l_first);
}

/* One copy, before the first solve, makes every problem's output the identity. */
static shoal_status start_from_identity(struct vendor_calls *calls)
{
    if (calls->count > 0) return shoal_status_success;
    const struct placement *output = &calls->operands->placements[describe(&calls->operands->call)->output];
    const size_t bytes = (size_t)output->bytes;
    char *device;
    TRY(add_buffer(calls, ON_THE_DEVICE, bytes, &device));
    char *host = calloc(bytes, 1);
    if (!host) return out_of_memory();
    for (int64_t index = 0; index < output->count; index++) {
        const struct stored_matrix matrix = problem_matrix(output, host, index);
        for (int64_t i = 0; i < matrix.rows; i++)
            store(matrix.type, element_at(&matrix, i, i), 1);
    }
    const shoal_status status = copy_now(calls, device, host, bytes);
    free(host);
    TRY(status);
    return add_copy_step(calls, output->device, device, bytes);
}

static shoal_status add_by_solves(const struct lapack *x, void *factors)
{
    const struct lapack apart = out_of_place(*x, factors);
    switch (x->call->routine) {
    case POTRS: return solve_with_cholesky(x);
    case POSV: TRY(potrf(x)); return solve_with_cholesky(x);
    case POTRI: TRY(start_from_identity(x->calls)); return solve_with_cholesky(&apart);
    case GETRS_NPVT: return solve_with_lu(x);
    case GETRI:
    case GETRI_OUTOFPLACE:
    case GETRI_NPVT:
    case GETRI_NPVT_OUTOFPLACE: TRY(start_from_identity(x->calls)); return solve_with_lu(&apart);
    case TRTRI_INPLACE:
        TRY(start_from_identity(x->calls));
        return trsm(&apart, x->uplo, NO_TRANSPOSE, x->call->diag == shoal_diagonal_unit);
    default: return lacks(x);
    }
}

shoal_status add_nvidia_lapack(struct vendor_calls *calls, const struct call *call, void *factors)
{
    const struct lapack x = read_arguments(calls, call);
    if (call->is_64 || call->layout == STRIDED) return lacks(&x);
    if (!calls->device_info) TRY(add_buffer(calls, ON_THE_DEVICE, sizeof(int), &calls->device_info));
    store(call->type, &calls->one, 1);
    return (calls->by_solves ? add_by_solves : add_directly)(&x, factors);
}
