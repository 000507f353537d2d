#include "trial/reference.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct matrix read_permutation(struct stored_matrix pivots)
{
    const struct matrix matrix = zero_matrix(pivots.swapped_rows, pivots.swapped_rows);
    int64_t *rows = permuted_rows(&pivots);
    for (int64_t i = 0; rows && rows[0] >= 0 && i < matrix.rows; i++)
        *at(matrix, i, rows[i]) = 1;
    free(rows);
    return matrix;
}

static struct matrix read_operand(struct stored_matrix stored)
{
    const struct matrix matrix = zero_matrix(stored.rows, stored.columns);
    for (int64_t i = 0; stored.has_unit_diagonal && !stored.lacks_diagonal_blocks && i < stored.columns; i++)
        *at(matrix, i, i) = 1;
    FOR_EACH_ELEMENT (&stored, i, j) {
        const number value = *at(matrix, i, j) = value_at(&stored, i, j);
        if (stored.is_mirrored && i != j) *at(matrix, j, i) = stored.has_real_diagonal ? conjl(value) : value;
    }
    return matrix;
}

/* Completes a triangle with the diagonal blocks whose inverses the call was given. */
static void add_diagonal_blocks(struct matrix triangle, struct matrix inverses, const struct call *call)
{
    const struct matrix blocks = invert_triangle(inverses, call->uplo == shoal_fill_upper, call->block);
    for (int64_t i = 0; i < triangle.rows * triangle.columns; i++)
        triangle.elements[i] += blocks.elements[i];
    free(blocks.elements);
}

static struct matrix read_factor(const struct fixture *fixture, int64_t problem, struct factor factor)
{
    char *buffer = factor.is_after ? fixture->buffers.after : fixture->buffers.before;
    const struct stored_matrix stored =
        part_of(stored_operand(fixture, buffer, problem, factor.operand), factor);
    const struct matrix matrix = factor.part == PERMUTATION ? read_permutation(stored) : read_operand(stored);
    if (stored.lacks_diagonal_blocks)
        add_diagonal_blocks(matrix,
                            read_operand(stored_operand(fixture, buffer, problem, factor.operand + 1)),
                            &fixture->call);
    if (factor.conjugated) conjugate(matrix);
    return factor.transposed ? transpose(matrix) : matrix;
}

void add_term(struct residual *residual, number weight, const struct matrix *factors, int count,
              enum type type)
{
    if (!residual->sums) {
        residual->rows = factors[0].rows;
        residual->columns = factors[count - 1].columns;
        residual->sums = allocate(residual->rows * residual->columns, sizeof *residual->sums);
    }
    if (count > 1 && factors[0].columns > residual->longest_sum) residual->longest_sum = factors[0].columns;
    struct sum *products = count > 1 ? multiply(factors, count, is_complex(type)) : NULL;
    const long double size = modulus(weight);
    for (int64_t i = 0; i < residual->rows * residual->columns; i++) {
        const number element = count == 1 ? factors[0].elements[i] : i % (residual->rows + 1) == 0;
        const struct sum term = products ? products[i] : (struct sum){element, modulus(element)};
        residual->sums[i].value += weight * term.value;
        residual->sums[i].size += size * term.size;
    }
    free(products);
}

static void confine_to_triangle(struct residual *residual, const struct stored_matrix *triangle)
{
    for (int64_t j = 0; j < residual->columns; j++)
        for (int64_t i = 0; i < residual->rows; i++) {
            number *value = &residual->sums[i + j * residual->rows].value;
            if (i - j > triangle->below || j - i > triangle->above) *value = 0;
            if (i == j && triangle->has_real_diagonal) *value = creall(*value);
        }
}

/* Takes off what rounding the result to 16 bits may have added, so that the sums are judged as floats. */
static void allow_for_narrowing(struct residual *residual, struct matrix result, enum type type)
{
    for (int64_t i = 0; i < residual->rows * residual->columns; i++) {
        number *value = &residual->sums[i].value;
        const long double excess =
            modulus(*value) - narrowing_error(type, modulus(result.elements[i] + *value));
        *value = excess < 0 ? 0 : excess;
    }
    free(result.elements);
}

/* It has the precision of the sums. */
static enum type output_type(const struct fixture *fixture, int64_t problem)
{
    return problem_reference(fixture, problem).operands[describe(&fixture->call)->output].type;
}

static struct residual residual_in(const struct equation *equation, const struct fixture *fixture,
                                   int64_t problem)
{
    const struct reference reference = problem_reference(fixture, problem);
    struct residual residual = {0};
    const struct term *first = equation->terms;
    for (const struct term *term = first; term < first + MAX_TERMS; term++) {
        if (term->weight == 0) continue;
        struct matrix factors[MAX_FACTORS] = {0};
        for (int i = 0; i < term->count; i++)
            factors[i] = read_factor(fixture, problem, term->factors[i]);
        add_term(&residual, term->weight, factors, term->count, fixture->call.type);
        for (int i = 0; i < term->count; i++)
            free(factors[i].elements);
        /* A result that stands alone must not widen its own tolerance. */
        for (int64_t i = 0; term == first && term->count == 1 && i < residual.rows * residual.columns; i++)
            residual.sums[i].size = 0;
    }
    const struct stored_matrix *result = &reference.operands[first->factors[0].operand];
    if (first->count == 1 && result->is_triangle) confine_to_triangle(&residual, result);
    if (is_narrow(result->type))
        allow_for_narrowing(&residual, read_factor(fixture, problem, first->factors[0]), result->type);
    return residual;
}

struct residual residual_of(const struct fixture *fixture, int64_t problem)
{
    const struct reference reference = problem_reference(fixture, problem);
    return residual_in(reference.equations, fixture, problem);
}

struct worst find_worst(struct residual residual, enum type type)
{
    struct worst worst = {0};
    for (int64_t i = 0; i < residual.rows * residual.columns; i++) {
        const struct sum sum = residual.sums[i];
        if (sum.value == 0) continue;
        const double error = (double)(modulus(sum.value) / sum.size) / epsilon_of(type);
        if (error <= worst.error || isinf(worst.error)) continue;
        worst =
            (struct worst){isnan(error) ? INFINITY : error, i % residual.rows, i / residual.rows, sum.value};
    }
    free(residual.sums);
    return worst;
}

/* Rounding errors on random operands grow with the root of a sum's length. The worst case, which grows with
 * the length itself, would let whole terms go missing from a long sum. */
static double error_bound(int64_t terms)
{
    return 4 + sqrt((double)terms);
}

static bool has_expected_elements(const struct fixture *fixture, int64_t problem,
                                  const struct by_element *by_element)
{
    struct stored_matrix before[MAX_OPERANDS], after[MAX_OPERANDS];
    find_operands(fixture, fixture->buffers.before, problem, before);
    find_operands(fixture, fixture->buffers.after, problem, after);
    const struct instance instance = instance_of(fixture, problem);
    const struct deviation worst = find_deviation(&instance, by_element, before, after);
    const double error = worst.error / epsilon_of(fixture->call.type);
    if (error <= error_bound(worst.terms)) return true;
    fprintf(stderr, "problem %" PRId64 ", element %" PRId64 " of %s: an error of %.3g epsilon\n", problem,
            worst.index, describe_operand(&fixture->call, worst.operand)->name, error);
    return false;
}

/* A call that changes nothing leaves the diagonal as it was. */
static bool has_real_diagonal(const struct fixture *fixture, int64_t problem)
{
    const int output = describe(&fixture->call)->output;
    const struct stored_matrix before = stored_operand(fixture, fixture->buffers.before, problem, output);
    const struct stored_matrix after = stored_operand(fixture, fixture->buffers.after, problem, output);
    for (int64_t i = 0; after.has_real_diagonal && i < after.columns; i++) {
        const char *element = element_at(&after, i, i);
        if (cimagl(load_number(after.type, element)) == 0 ||
            memcmp(element, element_at(&before, i, i), type_size(after.type)) == 0)
            continue;
        fprintf(stderr, "problem %" PRId64 ": element %" PRId64 " of the diagonal is not real\n", problem, i);
        return false;
    }
    return true;
}

static bool holds(const struct equation *equation, const struct fixture *fixture, int64_t problem)
{
    const struct residual residual = residual_in(equation, fixture, problem);
    const double bound = error_bound(residual.longest_sum);
    const struct worst worst = find_worst(residual, output_type(fixture, problem));
    if (worst.error <= bound) return true;
    fprintf(stderr,
            "problem %" PRId64 " at (%" PRId64 ", %" PRId64
            ") of its equation for %s: a residual of (%.9Lg, %.9Lg), "
            "which is %.3g epsilon where %.3g is allowed\n",
            problem, worst.row, worst.column,
            describe_operand(&fixture->call, equation->terms->factors->operand)->name, creall(worst.value),
            cimagl(worst.value), worst.error, bound);
    return false;
}

bool has_right_output(const struct fixture *fixture, int64_t problem)
{
    const struct reference reference = problem_reference(fixture, problem);
    const struct equation no_result = zero_result(result_operand(&fixture->call));
    if (reference.is_empty) return result_operand(&fixture->call) < 0 || holds(&no_result, fixture, problem);
    if (reference.by_element.expect) return has_expected_elements(fixture, problem, &reference.by_element);
    FOR_EACH_EQUATION (equation, &reference)
        if (!holds(equation, fixture, problem)) return false;
    return has_real_diagonal(fixture, problem);
}

/* Copies what the problem may write. */
static void take_outputs(char *expected, const struct fixture *fixture, int64_t problem)
{
    const struct reference reference = problem_reference(fixture, problem);
    for (int operand = 0; operand < operand_count(&fixture->call); operand++) {
        if (!refers_to(&reference, operand, true)) continue;
        const struct stored_matrix stored = stored_operand(fixture, expected, problem, operand);
        FOR_EACH_ELEMENT (&stored, i, j) {
            char *element = element_at(&stored, i, j);
            memcpy(element, fixture->buffers.after + (element - expected), type_size(stored.type));
        }
    }
}

static bool has_nothing_else_changed(const struct fixture *fixture)
{
    const struct device_buffers *buffers = &fixture->buffers;
    const size_t size = type_size(fixture->call.type);
    char *expected = copy_of(buffers->before, buffers->bytes);
    for (int64_t problem = 0; problem < fixture->call.batch_count; problem++)
        take_outputs(expected, fixture, problem);
    const bool same = memcmp(expected, buffers->after, buffers->bytes) == 0;
    if (!same) {
        size_t first = 0;
        while (expected[first] == buffers->after[first])
            first++;
        const struct buffer_region *region = region_at(buffers, first);
        fprintf(stderr, "element %zu of the memory around %s was written\n", (first - region->offset) / size,
                region->name);
    }
    free(expected);
    return same;
}

bool check_fixture(struct fixture *fixture, void *stream)
{
    bool right = download_buffers(&fixture->buffers, stream) == shoal_status_success;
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
    const struct stored_matrix x = stored_operand(one, one->buffers.after, problem, operand);
    const struct stored_matrix y = stored_operand(other, other->buffers.after, others, operand);
    FOR_EACH_ELEMENT (&x, i, j)
        if (memcmp(element_at(&x, i, j), element_at(&y, i, j), type_size(x.type)) != 0) return false;
    return true;
}
