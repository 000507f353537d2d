#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reference/notation.h"

enum { A, IPIV };

static struct factor part(struct factor factor, int which)
{
    factor.part = which;
    return factor;
}

static struct stored_matrix pivots(const struct call *call, int64_t count, int64_t rows)
{
    return (struct stored_matrix){index_type(call), count,      1,
                                  .below = count,   .above = 1, .swapped_rows = rows};
}

static bool has_pivots_argument(const struct call *call)
{
    return !strstr(routine_name(call), "npvt") && call->routine != GETRF_STATIC;
}

static struct reference with_info(struct reference reference, const struct call *call, int info)
{
    reference.operands[info] = pivots(call, 1, 0);
    reference.equations[reference.equations[1].terms->count ? 2 : 1] = zero_result(info);
    return reference;
}

/* Makes element (first + j step mod rows, j) far larger than the rest of its row and of its column. */
static void make_dominant(const struct stored_matrix *matrix, int64_t first, int64_t step)
{
    long double largest = 0;
    FOR_EACH_ELEMENT (matrix, i, j) {
        const long double complex value = value_at(matrix, i, j);
        largest = fmaxl(largest, fabsl(creall(value)) + fabsl(cimagl(value)));
    }
    const long double scale = largest > 0 ? 4 / (largest * (matrix->rows + matrix->columns)) : 0;
    FOR_EACH_ELEMENT (matrix, i, j) {
        const long double complex value = scale * value_at(matrix, i, j);
        const bool is_pivot = j < matrix->rows && i == (first + j * step) % matrix->rows;
        if (is_pivot && matrix->has_real_diagonal)
            store_number(real_type(matrix->type), element_at(matrix, i, j), 8 + value);
        else
            set_value(matrix, i, j, !is_pivot ? value : matrix->is_triangle ? 8 + creall(value) : 8 + value);
    }
}

/* Bits that differ from one problem to the next. */
static uint32_t bits_of(const struct stored_matrix *matrix)
{
    uint32_t bits = 0;
    FOR_EACH_ELEMENT (matrix, i, j)
        return memcpy(&bits, element_at(matrix, i, j), sizeof bits), bits * 2654435761U >> 8;
    return bits;
}

/* Positive definite, or safe without pivoting. As factors, those of a well-conditioned matrix. */
static void prepare_diagonal(const struct stored_matrix *inputs)
{
    make_dominant(&inputs[A], 0, 1);
}

/* Never singular, and with nearly every row to be swapped. */
static void prepare_for_pivoting(const struct stored_matrix *inputs)
{
    enum { PRIME = 1000003 };
    make_dominant(&inputs[A], bits_of(&inputs[A]), inputs[A].rows % PRIME ? PRIME : 1);
}

/* With increments, the entries in between are valid too. */
static void prepare_pivots(const struct stored_matrix *inputs)
{
    const struct stored_matrix *ipiv = &inputs[IPIV];
    const int64_t size = (int64_t)type_size(ipiv->type), step = ipiv->columns > 1 ? llabs(ipiv->ld) : 1;
    char *lowest = ipiv->ld < 0 ? element_at(ipiv, 0, ipiv->columns - 1) : ipiv->origin;
    uint64_t bits = bits_of(&inputs[A]);
    for (int64_t i = 0; i <= (ipiv->rows * ipiv->columns - 1) * step; i++) {
        bits = bits * 6364136223846793005U + 1442695040888963407U;
        store_number(ipiv->type, lowest + i * size, 1 + (bits >> 33) % (uint64_t)ipiv->swapped_rows);
    }
}

static void prepare_factors(const struct stored_matrix *inputs)
{
    prepare_diagonal(inputs);
    FOR_EACH_ELEMENT (&inputs[A], i, j) /* L's diagonal is 1 */
        if (i > j) set_value(&inputs[A], i, j, value_at(&inputs[A], i, j) / 4);
    if (inputs[IPIV].swapped_rows) prepare_pivots(inputs);
}

static double cubed(const struct call *call)
{
    return complex_cost(call) * pow((double)call->n.value, 3);
}

static struct term cholesky_product(const struct call *call, struct factor a)
{
    const struct factor stored = part(a, STORED_TRIANGLE), adjoint = adjoint_if(true, stored);
    return call->uplo == shoal_fill_lower ? (struct term){-1, 2, {stored, adjoint}}
                                          : (struct term){-1, 2, {adjoint, stored}};
}

/* -op(P^T L U) */
static struct term lu_product(const struct call *call, shoal_operation operation, bool is_after)
{
    const struct factor a = is_after ? after(A) : before(A), ipiv = is_after ? after(IPIV) : before(IPIV);
    const struct factor factors[] = {transpose_of(part(ipiv, PERMUTATION)), part(a, UNIT_LOWER_PART),
                                     part(a, UPPER_PART)};
    struct term term = {.weight = -1};
    for (int i = 0; i < 3; i++) {
        const int which = operation == shoal_operation_none ? i : 2 - i;
        if (which > 0 || has_pivots_argument(call))
            term.factors[term.count++] = op(operation, factors[which]);
    }
    return term;
}

/* product x = right, or with none the identity. */
static struct equation solves(struct term product, struct factor x, const struct factor *right)
{
    product.factors[product.count++] = x;
    return (struct equation){{product, {1, right != NULL, {right ? *right : x}}}};
}

static struct reference with_solve(struct reference reference, const struct call *call, struct term product,
                                   int b)
{
    const struct factor right = before(b);
    reference.operands[b] = general(call, call->n.value, call->k.value);
    reference.is_empty = call->n.value == 0 || call->k.value == 0;
    reference.equations[reference.equations[0].terms->count ? 1 : 0] = solves(product, after(b), &right);
    reference.flops += 2 * complex_cost(call) * pow((double)call->n.value, 2) * (double)call->k.value;
    return reference;
}

static struct reference cholesky(const struct call *call)
{
    return (struct reference){.operands = {symmetric(call, call->n.value, true, false)},
                              .is_empty = call->n.value == 0,
                              .equations = {{{cholesky_product(call, after(A)), {1, 1, {before(A)}}}}},
                              .prepare_inputs = prepare_diagonal,
                              .flops = cubed(call) / 3};
}

struct reference define_potrf(const struct instance *instance)
{
    return with_info(cholesky(&instance->call), &instance->call, 1);
}

struct reference define_potrs(const struct instance *instance)
{
    const struct call *call = &instance->call;
    const struct reference factor = {.operands = {triangle(call, call->n.value)},
                                     .prepare_inputs = prepare_diagonal};
    return with_solve(factor, call, cholesky_product(call, before(A)), 1);
}

struct reference define_posv(const struct instance *instance)
{
    const struct call *call = &instance->call;
    return with_info(with_solve(cholesky(call), call, cholesky_product(call, after(A)), 1), call, 2);
}

/* A factor from potrf has a real diagonal. */
static void prepare_cholesky_factor(const struct stored_matrix *inputs)
{
    prepare_diagonal(inputs);
    for (int64_t i = 0; i < inputs[A].rows; i++)
        set_value(&inputs[A], i, i, value_at(&inputs[A], i, i));
}

struct reference define_potri(const struct instance *instance)
{
    const struct call *call = &instance->call;
    struct reference reference = cholesky(call);
    reference.equations[0] = solves(cholesky_product(call, before(A)), after(A), NULL);
    reference.prepare_inputs = prepare_cholesky_factor;
    reference.flops *= 2;
    return with_info(reference, call, 1);
}

static struct reference lu(const struct call *call, int64_t m, int64_t n)
{
    const double steps = fmin((double)m, (double)n), longer = fmax((double)m, (double)n);
    return (struct reference){
        .operands = {general(call, m, n), pivots(call, (int64_t)steps, m)},
        .is_empty = steps == 0,
        .equations = {{{lu_product(call, shoal_operation_none, true), {1, 1, {before(A)}}}}},
        .prepare_inputs = has_pivots_argument(call) ? prepare_for_pivoting : prepare_diagonal,
        .flops = complex_cost(call) * steps * steps * (longer - steps / 3)};
}

/* The inputs of getrf_static need no replacement, for a tolerance of up to 4. */
struct reference define_getrf(const struct instance *instance)
{
    const struct call *call = &instance->call;
    return with_info(lu(call, call->m.value, call->n.value), call, 1 + has_pivots_argument(call));
}

static struct reference lu_factors(const struct call *call)
{
    const int64_t n = call->n.value;
    return (struct reference){.operands = {general(call, n, n), pivots(call, n, n)},
                              .is_empty = n == 0,
                              .prepare_inputs = prepare_factors};
}

struct reference define_getrs(const struct instance *instance)
{
    const struct call *call = &instance->call;
    return with_solve(lu_factors(call), call, lu_product(call, call->trans_a, false),
                      1 + has_pivots_argument(call));
}

struct reference define_gesv(const struct instance *instance)
{
    const struct call *call = &instance->call;
    const struct reference factorization = lu(call, call->n.value, call->n.value);
    return with_info(with_solve(factorization, call, lu_product(call, shoal_operation_none, true), 2), call,
                     3);
}

struct reference define_getri(const struct instance *instance)
{
    const struct call *call = &instance->call;
    struct reference reference = lu_factors(call);
    const bool is_apart = strstr(routine_name(call), "outofplace");
    const int inverse = is_apart ? 1 + has_pivots_argument(call) : A;
    reference.operands[inverse] = reference.operands[A];
    reference.equations[0] =
        solves(lu_product(call, shoal_operation_transpose, false), transpose_of(after(inverse)), NULL);
    reference.flops = cubed(call) * 4 / 3;
    return with_info(reference, call, 1 + has_pivots_argument(call) + is_apart);
}

struct reference define_trtri_inplace(const struct instance *instance)
{
    const struct call *call = &instance->call;
    const struct reference reference = {
        .operands = {triangle(call, call->n.value)},
        .is_empty = call->n.value == 0,
        .equations = {solves((struct term){-1, 1, {before(A)}}, after(A), NULL)},
        .flops = cubed(call) / 3};
    return with_info(reference, call, 1);
}

/* The matrix is taken to end at row k2. */
struct reference define_laswp(const struct instance *instance)
{
    const struct call *call = &instance->call;
    struct stored_matrix ipiv = vector(call, call->ku.value);
    ipiv.type = index_type(call);
    ipiv.first_swap = call->kl.value - 1;
    ipiv.swapped_rows = call->ku.value;
    return (struct reference){
        .operands = {general(call, call->ku.value, call->n.value), ipiv},
        .is_empty = call->n.value == 0,
        .equations = {update(after(A), 1, part(before(IPIV), PERMUTATION), before(A), 0)},
        .prepare_inputs = prepare_pivots};
}
