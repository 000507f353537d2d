#include "reference/reference.h"

#include <math.h>
#include <stdlib.h>

static bool is_among_factors(const struct equation *equation, int operand, bool is_after)
{
    for (const struct term *term = equation->terms; term < equation->terms + MAX_TERMS; term++)
        for (int i = 0; term->weight != 0 && i < term->count; i++)
            if (term->factors[i].operand == operand && term->factors[i].is_after == is_after) return true;
    return false;
}

bool refers_to(const struct reference *reference, int operand, bool is_after)
{
    const struct by_element *by_element = &reference->by_element;
    if (by_element->expect) return (is_after ? by_element->writes : by_element->reads) >> operand & 1;
    /* A triangle that lacks its diagonal blocks stands for the whole. Their inverses are the next operand. */
    if (operand > 0 && reference->operands[operand - 1].lacks_diagonal_blocks) operand--;
    FOR_EACH_EQUATION (equation, reference)
        if (is_among_factors(equation, operand, is_after)) return true;
    return false;
}

struct stored_matrix part_of(struct stored_matrix operand, struct factor factor)
{
    if (factor.part == STORED_TRIANGLE) operand.is_mirrored = false;
    if (factor.part != UNIT_LOWER_PART && factor.part != UPPER_PART) return operand;
    const bool is_lower = factor.part == UNIT_LOWER_PART;
    *(is_lower ? &operand.columns : &operand.rows) =
        operand.rows < operand.columns ? operand.rows : operand.columns;
    *(is_lower ? &operand.above : &operand.below) = 0;
    operand.is_triangle = true;
    operand.has_unit_diagonal = is_lower;
    return operand;
}

int64_t *permuted_rows(const struct stored_matrix *pivots)
{
    int64_t *rows = malloc((size_t)(pivots->swapped_rows + 1) * sizeof *rows);
    for (int64_t i = 0; rows && i < pivots->swapped_rows; i++)
        rows[i] = i;
    /* laswp's pivots are a row, whose increment gives the direction and counts from the first swap. */
    const bool is_backwards = pivots->ld < 0;
    const int64_t first = pivots->first_swap, end = pivots->rows * pivots->columns;
    const int64_t step = pivots->columns > 1 ? llabs(pivots->ld) : 1, size = (int64_t)type_size(pivots->type);
    const char *lowest = is_backwards ? element_at(pivots, 0, pivots->columns - 1) : pivots->origin;
    for (int64_t done = 0; rows && done < end - first; done++) {
        const int64_t i = is_backwards ? end - 1 - done : first + done;
        const int64_t other =
            (int64_t)load_number(pivots->type, lowest + (first + (i - first) * step) * size) - 1;
        if (other < 0 || other >= pivots->swapped_rows) {
            rows[0] = -1;
            break;
        }
        const int64_t displaced = rows[i];
        rows[i] = rows[other];
        rows[other] = displaced;
    }
    return rows;
}

struct deviation find_deviation(const struct instance *instance, const struct by_element *by_element,
                                const struct stored_matrix *before, const struct stored_matrix *after)
{
    struct deviation worst = {0};
    for (int operand = 0; operand < MAX_OPERANDS; operand++) {
        if (!(by_element->writes >> operand & 1)) continue;
        FOR_EACH_ELEMENT (&after[operand], i, j) {
            const struct expected expected = by_element->expect(instance, before, operand, i + j);
            const long double complex found = value_at(&after[operand], i, j);
            const long double excess =
                cabsl(found - expected.value) - narrowing_error(after[operand].type, cabsl(expected.value));
            const double error =
                found == expected.value || excess <= 0 ? 0 : (double)(excess / expected.size);
            if (!(error <= worst.error) && !isinf(worst.error))
                worst = (struct deviation){isnan(error) ? INFINITY : error, expected.terms, i + j, operand};
        }
    }
    return worst;
}
