#include "trial/verdict.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct matrix read_operand(const struct fixture *fixture, char *buffer, int64_t problem, int operand)
{
    const struct window window = open_window(fixture, buffer, problem, operand);
    const bool unit = window.implied_diagonal && window.part != OTHER_BLOCKS;
    const struct matrix matrix =
        unit ? identity_matrix(window.rows) : zero_matrix(window.rows, window.columns);
    FOR_EACH_ELEMENT (&window, i, j)
        *at(matrix, i, j) = load_number(window.type, element_at(&window, i, j));
    return matrix;
}

static struct matrix input(const struct fixture *fixture, int64_t problem, int operand)
{
    return read_operand(fixture, fixture->image.before, problem, operand);
}

static struct matrix output(const struct fixture *fixture, int64_t problem)
{
    return read_operand(fixture, fixture->image.after, problem, describe(&fixture->call)->output);
}

static struct matrix operate(shoal_operation operation, struct matrix matrix)
{
    if (operation == shoal_operation_conjugate_transpose) conjugate(matrix);
    return operation == shoal_operation_none ? matrix : transpose(matrix);
}

/* Of trsm_inv, this is the triangle whose diagonal blocks have the supplied inverses. */
static struct matrix triangle_of(const struct fixture *fixture, int64_t problem)
{
    const struct call *call = &fixture->call;
    const struct matrix a = input(fixture, problem, 0);
    if (call->routine == TRSM_INV) {
        const struct matrix blocks =
            invert_triangle(input(fixture, problem, 1), call->uplo == shoal_fill_upper, call->block);
        for (int64_t i = 0; i < a.rows * a.columns; i++)
            a.elements[i] += blocks.elements[i];
        free(blocks.elements);
    }
    return operate(call->trans_a, a);
}

static struct equation product(number alpha, struct matrix left, struct matrix right, number beta,
                               struct matrix addend, struct matrix target)
{
    return (struct equation){alpha, beta, left, right, addend, target};
}

static struct equation triangular(const struct fixture *fixture, int64_t problem, struct matrix b,
                                  struct matrix x)
{
    const struct call *call = &fixture->call;
    const bool solves = call->routine != TRMM && call->routine != TRMV;
    const struct matrix a = triangle_of(fixture, problem), factor = solves ? x : b;
    const struct matrix zero = zero_matrix(x.rows, x.columns);
    const number alpha = alpha_of(fixture, problem);
    const bool right = call->side == shoal_side_right;
    if (solves && alpha != 0) return product(1, right ? factor : a, right ? a : factor, -alpha, b, zero);
    return product(alpha, right ? b : a, right ? a : b, 0, zero, x);
}

struct equation state_equation(const struct fixture *fixture, int64_t problem)
{
    const struct call *call = &fixture->call;
    const number alpha = alpha_of(fixture, problem), beta = beta_of(fixture, problem);
    const struct matrix x = output(fixture, problem);
    switch (call->routine) {
    case GEMV:
        return product(alpha, operate(call->trans_a, input(fixture, problem, 0)),
                       transpose(input(fixture, problem, 1)), beta, transpose(input(fixture, problem, 2)),
                       transpose(x));
    case GER:
    case GERU:
    case GERC: {
        const struct matrix y = input(fixture, problem, 1);
        return product(alpha, transpose(input(fixture, problem, 0)), call->routine == GERC ? conjugate(y) : y,
                       beta, input(fixture, problem, 2), x);
    }
    case GEMM:
        return product(alpha, operate(call->trans_a, input(fixture, problem, 0)),
                       operate(call->trans_b, input(fixture, problem, 1)), beta, input(fixture, problem, 2),
                       x);
    case TRSV:
    case TRMV: return triangular(fixture, problem, transpose(input(fixture, problem, 1)), transpose(x));
    case TRTRI:
    case TRTRI_DIAG:
        return product(1, input(fixture, problem, 0), x, -1, identity_matrix(x.rows),
                       zero_matrix(x.rows, x.rows));
    default:
        return triangular(fixture, problem, input(fixture, problem, call->routine == TRSM_INV ? 2 : 1), x);
    }
}

void free_equation(struct equation *equation)
{
    free(equation->left.elements);
    free(equation->right.elements);
    free(equation->addend.elements);
    free(equation->target.elements);
}

struct worst compare_sides(const struct equation *equation, enum type type)
{
    const struct matrix target = equation->target;
    const long double alpha = modulus(equation->alpha), beta = modulus(equation->beta);
    struct sum *products = alpha ? multiply(equation->left, equation->right, is_complex(type)) : NULL;
    struct worst worst = {0};
    for (int64_t i = 0; i < target.rows * target.columns; i++) {
        struct sum sum = {0};
        if (products) sum = (struct sum){equation->alpha * products[i].value, alpha * products[i].size};
        if (beta) {
            sum.value += equation->beta * equation->addend.elements[i];
            sum.size += beta * modulus(equation->addend.elements[i]);
        }
        if (sum.value == target.elements[i]) continue;
        const double error = (double)(modulus(sum.value - target.elements[i]) / sum.size) / epsilon_of(type);
        if (error <= worst.error || isinf(worst.error)) continue;
        worst = (struct worst){isnan(error) ? INFINITY : error, i % target.rows, i / target.rows, sum.value,
                               target.elements[i]};
    }
    free(products);
    return worst;
}

/* Rounding errors on random operands grow with the root of a sum's length. The worst case, which grows with
 * the length itself, would let whole terms go missing from a long sum. */
static double error_bound(const struct equation *equation)
{
    return 4 + sqrt((double)equation->left.columns);
}

bool has_right_output(const struct fixture *fixture, int64_t problem)
{
    const struct call call = call_of_problem(fixture, problem);
    if (is_empty_problem(&call)) return true;
    struct equation equation = state_equation(fixture, problem);
    const struct worst worst = compare_sides(&equation, call.type);
    const double bound = error_bound(&equation);
    free_equation(&equation);
    if (worst.error <= bound) return true;
    fprintf(stderr,
            "problem %" PRId64 " at (%" PRId64 ", %" PRId64 "): the reference has (%.9Lg, %.9Lg) against "
            "(%.9Lg, %.9Lg), an error of %.3g epsilon where %.3g is allowed\n",
            problem, worst.row, worst.column, creall(worst.computed), cimagl(worst.computed),
            creall(worst.target), cimagl(worst.target), worst.error, bound);
    return false;
}

static bool has_nothing_else_changed(const struct fixture *fixture)
{
    const struct image *image = &fixture->image;
    const size_t size = type_size(fixture->call.type);
    char *expected = copy_of(image->before, image->bytes);
    for (int64_t problem = 0; problem < fixture->call.batch_count; problem++) {
        const struct window window =
            open_window(fixture, expected, problem, describe(&fixture->call)->output);
        FOR_EACH_ELEMENT (&window, i, j) {
            char *element = element_at(&window, i, j);
            memcpy(element, image->after + (element - expected), size);
        }
    }
    const bool same = memcmp(expected, image->after, image->bytes) == 0;
    if (!same) {
        size_t first = 0;
        while (expected[first] == image->after[first])
            first++;
        const struct image_region *region = region_at(image, first);
        fprintf(stderr, "element %zu of the memory around %s was written\n", (first - region->offset) / size,
                region->name);
    }
    free(expected);
    return same;
}

bool check_fixture(struct fixture *fixture, void *stream)
{
    bool right = download_image(&fixture->image, stream) == shoal_status_success;
    if (!right) fprintf(stderr, "%s\n", shoal_last_error());
    for (int64_t problem = 0; right && problem < fixture->call.batch_count; problem++)
        right = has_right_output(fixture, problem);
    right = right && has_nothing_else_changed(fixture);
    if (!right) print_trial(&fixture->trial, &fixture->call, stderr);
    return right;
}

bool have_same_output(const struct fixture *one, int64_t problem, const struct fixture *other, int64_t others)
{
    const int operand = describe(&one->call)->output;
    const struct window x = open_window(one, one->image.after, problem, operand);
    const struct window y = open_window(other, other->image.after, others, operand);
    FOR_EACH_ELEMENT (&x, i, j)
        if (memcmp(element_at(&x, i, j), element_at(&y, i, j), type_size(x.type)) != 0) return false;
    return true;
}
