/* gemv and symv, out = alpha a b + beta c, and trmm or tbmv, out = alpha a b, for one column and a few terms
 * in each sum.
 *
 * Such a call takes as long as one thread's instructions, so TERM_LANES lanes simply sum a row, and look up
 * each element on its own side of the diagonal. A triangle's tiles are taken upwards, so that it works in
 * place. */

enum { GROUPS = 1, MAX_M = 0, RASTER_GROUP = IS_TRIANGULAR ? 1 : 1 << 30, NEEDS = 0, STORAGE_BYTES = 0 };
enum { TERM_LANES = THREADS / TILE_M };

#include "kernels/schedule/piece.h"

DEVICE number sum_row(const struct piece *piece, int64_t row)
{
    const struct form *form = &piece->form;
    const bool is_symmetric = !IS_TRIANGULAR && form->symmetry, is_unit = IS_TRIANGULAR && piece->unit;
    const bool is_hermitian = IS_COMPLEX && is_symmetric && form->symmetry == HERMITIAN_FORM;
    const int64_t above = IS_TRIANGULAR ? 0 : is_symmetric ? form->below : form->above;
    const int64_t end = row < piece->m ? least(piece->k, row + above + 1) : 0;
    number sum = make_number(0, 0);
    ROLLED
    for (int64_t first = row - least(row, form->below) + thread_index() % TERM_LANES; first < end;
         first += LOADS * TERM_LANES) {
        number a[LOADS], x[LOADS];
        UNROLL
        for (int i = 0; i < LOADS; i++) {
            const int64_t term = first + i * TERM_LANES;
            const bool is_mirrored = is_symmetric && term > row;
            a[i] =
                load_if(term < end && !(is_unit && term == row),
                        stored_element(&piece->a, form, is_mirrored ? term : row, is_mirrored ? row : term));
            x[i] = load_if(term < end, element(&piece->b, term, piece->column));
        }
        UNROLL
        for (int i = 0; i < LOADS; i++) {
            const int64_t term = first + i * TERM_LANES;
            number factor = conjugate_if(piece->a.conjugated != (is_hermitian && term > row), a[i]);
            if (term == row && (is_unit || is_hermitian))
                factor = make_number(is_unit ? 1 : factor.part[RE], 0);
            sum = multiply_add(factor, conjugate_if(piece->b.conjugated, x[i]), sum);
        }
    }
    UNROLL
    for (int mask = 1; mask < TERM_LANES; mask *= 2)
        sum = add(sum, shuffle_xor(sum, mask));
    return sum;
}

DEVICE void compute(const struct piece *piece, struct tile_flags *chain, char *shared)
{
    (void)chain, (void)shared;
    int64_t top = IS_TRIANGULAR ? (piece->m - 1) & -TILE_M : piece->row;
    ROLLED
    do {
        const int64_t row = top + thread_index() / TERM_LANES;
        const bool stores = row < piece->m && thread_index() % TERM_LANES == 0;
        const number old =
            load_if(!IS_TRIANGULAR && stores && !is_zero(piece->beta), element(&piece->c, row, 0));
        number result = multiply(piece->alpha, sum_row(piece, row));
        if (!IS_TRIANGULAR) result = multiply_add(piece->beta, old, result);
        if (IS_TRIANGULAR) block_sync();
        if (stores) *element(&piece->out, row, piece->column) = result;
        top -= TILE_M;
    } while (IS_TRIANGULAR && top >= 0);
}

#include "kernels/schedule/scheduler.h"
