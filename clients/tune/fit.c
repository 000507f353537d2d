/* Fits rows by growing a decision tree. Its questions are "measure <= limit", and its leaves are candidates.
 *
 *          m <= 32?                 Read from the left, the leaves are rows of which the first
 *         /        \                that matches wins, so each needs only its path's upper limits:
 *      lanes   columns <= 1024?
 *               /         \           m<=32          lanes
 *           chained      plain        columns<=1024  chained
 *                                                    plain
 *
 * A sample's loss grows with its time over its best. Each row has a price in the same unit, so a question is
 * asked only if it saves more than that, and noise earns no row. Afterwards, needless rows are dropped, and
 * those that would be ruinous far beyond the samples get a bound. */
#include "fit.h"

#include <math.h>
#include <stdlib.h>

/* The loss of a candidate that has no time, or would slow the sample down. It is finite, so that fewer such
 * samples are better. */
static const double UNABLE = 1e6;

/* What a leaf without a row loses on each sample that a row could have served. */
static const double UNSERVED = 1e3;

/* Times of one kernel differ by this factor from run to run. */
static const double NOISE = 1.05;

/* A leaf that gets no row, and leaves its samples to the tables in force. */
enum { NO_CANDIDATE = -1 };

enum { MAX_QUESTIONS = 128, LOOKAHEAD = 2, LARGEST_TILE = 128 };

struct scored_sample {
    const int64_t *measures;
    const double *losses; /* for each candidate */
    bool can_gain;        /* some candidate is as fast as the tables in force */
};

struct group {
    struct scored_sample *samples;
    int count;
    double row_price;
};

struct question {
    enum measure measure;
    int64_t limit;
};

/* The loss that a row must save. It rises with the samples, since more of them bring more noise to explain.
 */
static double row_price(int samples)
{
    return fmax(0.4, sqrt(samples) / 28);
}

/* Whether rows may limit the measure: it is a size that the operation leaves free, or the one that best tells
 * how much of the device a batch fills. */
static bool matters(enum operation operation, enum measure measure)
{
    if (measure <= BY_K) return is_free_size(operation, measure);
    if (!operations[operation].is_triangular) return measure == BY_OUTPUTS;
    return measure == (is_free_size(operation, BY_N) ? BY_COLUMNS : BY_BATCH);
}

static double best_leaf(const struct candidates *candidates, struct group group, int *choice)
{
    double losses[MAX_CANDIDATES] = {0}, least = 0;
    for (int i = 0; i < group.count; i++) {
        if (group.samples[i].can_gain) least += UNSERVED;
        for (int candidate = 0; candidate < candidates->count; candidate++)
            losses[candidate] += group.samples[i].losses[candidate];
    }
    *choice = NO_CANDIDATE;
    for (int candidate = 0; candidate < candidates->count; candidate++) {
        if (losses[candidate] >= fmin(least, UNABLE)) continue;
        least = losses[candidate];
        *choice = candidate;
    }
    return least;
}

static void partition(struct group group, struct question question, struct group *yes, struct group *no)
{
    int count = 0;
    for (int i = 0; i < group.count; i++) {
        if (group.samples[i].measures[question.measure] > question.limit) continue;
        const struct scored_sample scored = group.samples[i];
        group.samples[i] = group.samples[count];
        group.samples[count++] = scored;
    }
    *yes = (struct group){group.samples, count, group.row_price};
    *no = (struct group){group.samples + count, group.count - count, group.row_price};
}

/* The least power of two, or one and a half times one, that is not below the value. */
static int64_t round_up(int64_t value)
{
    int64_t power = 1;
    while (power < value)
        power *= 2;
    return power / 4 * 3 >= value ? power / 4 * 3 : power;
}

/* A round limit in [below, above), or 0 if there is none. Small sizes are parted at a power of two, because a
 * size just past a tile costs as much as the next tile. Others change gradually, and are parted in the
 * middle. */
static int64_t limit_between(enum measure measure, int64_t below, int64_t above)
{
    const int64_t tile = (int64_t)exp2(ceil(log2((double)below)));
    if (measure <= BY_N && tile <= LARGEST_TILE && tile < above) return tile;
    const int64_t middle = (int64_t)exp2(floor(log2((double)below * (double)above) / 2));
    const int64_t limit = middle >= below ? middle : round_up(below);
    return limit < above ? limit : 0;
}

/* The least value of the measure that is above `bound`, or 0. */
static int64_t next_value(struct group group, enum measure measure, int64_t bound)
{
    int64_t next = 0;
    for (int i = 0; i < group.count; i++) {
        const int64_t value = group.samples[i].measures[measure];
        if (value > bound && (next == 0 || value < next)) next = value;
    }
    return next;
}

/* Round limits are few, which bounds the search however many samples there are. */
static int list_questions(const struct candidates *candidates, struct group group, struct question *questions)
{
    int count = 0;
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++) {
        if (!matters(candidates->operation, measure)) continue;
        int64_t below = next_value(group, measure, 0);
        for (int64_t above; (above = next_value(group, measure, below)) > 0; below = above) {
            const int64_t limit = limit_between(measure, below, above);
            if (limit > 0 && count < MAX_QUESTIONS) questions[count++] = (struct question){measure, limit};
        }
    }
    return count;
}

/* The least loss and price of a tree of up to that depth. `first` gets its first question, with a limit of 0
 * if it is a leaf. */
/* NOLINTNEXTLINE(misc-no-recursion): LOOKAHEAD deep */
static double best_tree(const struct candidates *candidates, struct group group, int depth,
                        struct question *first)
{
    int choice;
    double best = best_leaf(candidates, group, &choice);
    *first = (struct question){0};
    if (depth == 0 || best <= group.row_price) return best;

    struct question questions[MAX_QUESTIONS], unused;
    const int count = list_questions(candidates, group, questions);
    for (int i = 0; i < count; i++) {
        struct group yes, no;
        partition(group, questions[i], &yes, &no);
        const double loss = group.row_price + best_tree(candidates, yes, depth - 1, &unused) +
                            best_tree(candidates, no, depth - 1, &unused);
        if (loss < best) {
            best = loss;
            *first = questions[i];
        }
    }
    return best;
}

/* `row` has the limits of the path so far, and `reserved` rows must be left for the branches that it passed.
 * False if some leaf got no row. Later rows then need a lower limit, or they would take its shapes. */
/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_FITTED_ROWS deep */
static bool grow(const struct candidates *candidates, struct group group, struct row row, int reserved,
                 struct fit *fit)
{
    struct question question = {0};
    if (fit->count + reserved + 2 <= MAX_FITTED_ROWS) best_tree(candidates, group, LOOKAHEAD, &question);
    if (question.limit > 0) {
        struct group yes, no;
        struct row narrower = row;
        narrower.limits[question.measure].most = question.limit;
        partition(group, question, &yes, &no);
        const bool is_covered = grow(candidates, yes, narrower, reserved + 1, fit);
        if (!is_covered) row.limits[question.measure].least = question.limit + 1;
        return grow(candidates, no, row, reserved, fit) && is_covered;
    }
    int choice;
    best_leaf(candidates, group, &choice);
    if (choice == NO_CANDIDATE) return false;
    const struct kernel *kernel = candidates->each[choice].kernel;
    row.variant = kernel->variant;
    row.option = candidates->each[choice].option;
    if (kernel->max_m && kernel->max_m < row.limits[BY_M].most) row.limits[BY_M].most = kernel->max_m;
    fit->choices[fit->count] = choice;
    fit->rows[fit->count++] = row;
    return true;
}

static int row_of(const struct fit *fit, const struct sample *sample)
{
    int row = 0;
    while (row < fit->count && !within(fit->rows[row].limits, sample->measures))
        row++;
    return row;
}

bool has_row(const struct fit *fit, const struct sample *sample)
{
    return row_of(fit, sample) < fit->count;
}

double fitted_time(const struct fit *fit, const struct sample *sample)
{
    const int row = row_of(fit, sample);
    return row < fit->count ? sample->times.us[fit->choices[row]] : sample->times.tables;
}

double best_time(const struct sample *sample)
{
    double best = sample->times.tables;
    for (int i = 0; i < MAX_CANDIDATES; i++)
        best = fmin(best, sample->times.us[i]);
    return best;
}

/* The cost of giving the sample a kernel that takes `us`. Long calls weigh more, since a brief one's time is
 * mostly its launch and noise. The square makes one bad case cost more than many slight ones. */
static double loss_of(const struct sample *sample, double us)
{
    const double usual_us = 25;
    if (us > NOISE * sample->times.tables) return UNABLE;
    const double best = best_time(sample), slowness = us / best;
    return fmin(sqrt(best / usual_us), 5) * (slowness * slowness - 1) / 2;
}

/* Losing its row costs a sample as much as in best_leaf, so that no row is dropped only because the tables in
 * force agree with it. */
static double total_loss(const struct fit *fit, const struct sample *samples, int count)
{
    double loss = 0;
    for (int i = 0; i < count; i++)
        loss += has_row(fit, &samples[i]) ? loss_of(&samples[i], fitted_time(fit, &samples[i])) : UNSERVED;
    return loss;
}

/* A tree may give the same answer in several branches. In a list, a later row can often stand for them all.
 */
static void drop_needless_rows(struct fit *fit, const struct sample *samples, int count)
{
    for (int row = fit->count - 2; row >= 0; row--) {
        struct fit shorter = *fit;
        shorter.count--;
        for (int i = row; i < shorter.count; i++) {
            shorter.rows[i] = fit->rows[i + 1];
            shorter.choices[i] = fit->choices[i + 1];
        }
        if (total_loss(&shorter, samples, count) < total_loss(fit, samples, count) + row_price(count))
            *fit = shorter;
    }
}

/* The largest `length` among a row's samples that have more than `few` columns, or 0. */
static int64_t longest_timed(const struct fit *fit, int index, const struct sample *samples, int count,
                             enum measure length, int64_t few)
{
    int64_t longest = 0;
    for (const struct sample *sample = samples; sample < samples + count; sample++)
        if (row_of(fit, sample) == index && sample->measures[BY_N] > few &&
            sample->measures[length] > longest)
            longest = sample->measures[length];
    return longest;
}

/* A row that is neither chained nor split has one block work through a whole sum or triangle. That is ruinous
 * far beyond the lengths that were timed, so the row stops at twice the longest, and later rows take the
 * rest. */
static void bound_serial_work(struct fit *fit, const struct sample *samples, int count)
{
    for (int index = 0; index < fit->count - 1; index++) {
        struct row *row = &fit->rows[index];
        const enum measure length = serial_size(row->operation);
        if (!is_free_size(row->operation, length) || row->option != NO_OPTION ||
            row->limits[length].most < INT64_MAX)
            continue;
        row->limits[length].most = round_up(2 * longest_timed(fit, index, samples, count, length, 0));
    }
}

static void repeat_row(struct fit *fit, int index)
{
    for (int i = fit->count++; i > index; i--) {
        fit->rows[i] = fit->rows[i - 1];
        fit->choices[i] = fit->choices[i - 1];
    }
}

/* A kernel that takes one column at a time reads the triangle again for each, which is ruinous once that has
 * outgrown the cache. Past the orders that were timed, its row keeps only the calls with a few columns. */
static void bound_rereading(const struct candidates *candidates, struct fit *fit,
                            const struct sample *samples, int count)
{
    enum { FEW_COLUMNS = 8 };
    if (!matters(candidates->operation, BY_COLUMNS)) return;
    for (int index = fit->count - 2; index >= 0 && fit->count < MAX_FITTED_ROWS; index--) {
        struct row *row = &fit->rows[index];
        if (candidates->each[fit->choices[index]].kernel->tile_n > 1 || row->limits[BY_M].most < INT64_MAX ||
            row->limits[BY_N].most <= FEW_COLUMNS)
            continue;
        const int64_t longest = longest_timed(fit, index, samples, count, BY_M, FEW_COLUMNS);
        if (longest > 0) {
            repeat_row(fit, index);
            row->limits[BY_M].most = round_up(longest);
            row++;
        }
        row->limits[BY_N].most = FEW_COLUMNS;
    }
}

static void keep_near_samples(const struct sample *samples, int count, struct row *row)
{
    for (enum measure measure = 0; measure < MEASURE_COUNT; measure++) {
        if (!matters(row->operation, measure)) continue;
        struct range seen = {INT64_MAX, 0};
        for (int i = 0; i < count; i++) {
            const int64_t value = samples[i].measures[measure];
            if (value < seen.least) seen.least = value;
            if (value > seen.most) seen.most = value;
        }
        row->limits[measure] = (struct range){seen.least - seen.least / 3, seen.most + seen.most / 2};
    }
}

static void score(const struct candidates *candidates, const struct sample *sample,
                  struct scored_sample *scored, double *losses)
{
    *scored =
        (struct scored_sample){sample->measures, losses,
                               sample->times.us[fastest(candidates, &sample->times)] <= sample->times.tables};
    for (int i = 0; i < candidates->count; i++)
        losses[i] = loss_of(sample, sample->times.us[i]);
}

shoal_status fit_rows(const struct candidates *candidates, const struct sample *samples, int count,
                      bool local, struct fit *fit)
{
    fit->count = 0;
    if (count == 0 || candidates->count == 0) return shoal_status_success;
    struct scored_sample *scored = calloc((size_t)count, sizeof *scored);
    double *losses = calloc((size_t)count, (size_t)candidates->count * sizeof *losses);
    const bool has_memory = scored && losses;
    if (has_memory) {
        for (int i = 0; i < count; i++)
            score(candidates, &samples[i], &scored[i], losses + (size_t)i * candidates->count);
        struct row row = unlimited_row(candidates->each[0].kernel, NO_OPTION, false);
        if (local) keep_near_samples(samples, count, &row);
        grow(candidates, (struct group){scored, count, row_price(count)}, row, 0, fit);
        drop_needless_rows(fit, samples, count);
        bound_serial_work(fit, samples, count);
        bound_rereading(candidates, fit, samples, count);
    }
    free(scored);
    free(losses);
    return has_memory ? shoal_status_success : out_of_memory();
}
