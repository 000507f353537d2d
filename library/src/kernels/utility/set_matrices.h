/* to = from, or to = one value off the diagonal and another on it, in all or one triangle of each matrix.
 *
 * It is one launch, so nothing has sorted the sizes. A team of blocks takes PROBLEMS_PER_TEAM problems, and
 * each 32 of its lanes look at all their sizes. They take the tiles of a problem in turn, starting from a
 * different place in each, so both many tiny problems and one huge one are spread over the whole team. */

#include "kernels/abi/set_matrices.h"
#include "kernels/schedule/operands.h"

typedef struct matrix_setting arguments;

enum { SHARED_BYTES = 0, LANES = 32, TILE_ROWS = 32, TILE_COLUMNS = 8, STAGGER = 37 };

DEVICE void set_tile(const struct matrix_setting *setting, int64_t problem, int64_t tile)
{
    const struct problem_index index = {problem, 0, false};
    const struct matrix from = look_up(&setting->from, index), to = look_up(&setting->to, index);
    const int64_t m = setting->m[problem], n = setting->n[problem];
    const int64_t row = take_digit(&tile, tiles_in(m, TILE_ROWS)) * TILE_ROWS + thread_index() % LANES;
    const bool copies = setting->from.base != NULL;
    if (row >= m || !to.origin || to.column_step < m || (copies && (!from.origin || from.column_step < m)))
        return;

    const number on = scalar_of(&setting->diagonal, problem),
                 off = scalar_of(&setting->off_diagonal, problem);
    number values[TILE_COLUMNS];
    bool wanted[TILE_COLUMNS];
    UNROLL
    for (int j = 0; j < TILE_COLUMNS; j++) {
        const int64_t column = tile * TILE_COLUMNS + j;
        wanted[j] =
            column < n && (row == column || (row > column ? setting->sets_lower : setting->sets_upper));
        values[j] = copies ? load_if(wanted[j], element(&from, row, column)) : row == column ? on : off;
    }
    UNROLL
    for (int j = 0; j < TILE_COLUMNS; j++)
        if (wanted[j]) *element(&to, row, tile * TILE_COLUMNS + j) = values[j];
}

DEVICE int64_t tiles_of(const struct matrix_setting *setting, int64_t problem)
{
    if (problem >= setting->count || setting->m[problem] <= 0 || setting->n[problem] <= 0) return 0;
    return tiles_in(setting->m[problem], TILE_ROWS) * tiles_in(setting->n[problem], TILE_COLUMNS);
}

DEVICE void set_team_share(const struct matrix_setting *setting, int64_t team)
{
    const int groups = setting->blocks_per_team * (THREADS / LANES), lane = thread_index() % LANES;
    const int group = block_index() % setting->blocks_per_team * (THREADS / LANES) + thread_index() / LANES;
    ROLLED
    for (int first = 0; first < PROBLEMS_PER_TEAM; first += LANES) {
        const int64_t first_problem = team * PROBLEMS_PER_TEAM + first;
        const int own_tile = (group + (first + lane) * STAGGER) % groups;
        const int offered = own_tile < tiles_of(setting, first_problem + lane) ? own_tile : -1;
        if (!warp_any(offered >= 0)) continue;
        ROLLED
        for (int i = 0; i < LANES; i++) {
            const int first_tile = shuffle_i32(offered, i, LANES);
            const int64_t tiles = first_tile < 0 ? 0 : tiles_of(setting, first_problem + i);
            ROLLED
            for (int64_t tile = first_tile; first_tile >= 0 && tile < tiles; tile += groups)
                set_tile(setting, first_problem + i, tile);
        }
    }
}

DEVICE void run(const struct matrix_setting *setting, char *shared)
{
    (void)shared;
    const int teams_in_grid = block_count() / setting->blocks_per_team;
    for (int64_t team = block_index() / setting->blocks_per_team; team * PROBLEMS_PER_TEAM < setting->count;
         team += teams_in_grid)
        set_team_share(setting, team);
}
