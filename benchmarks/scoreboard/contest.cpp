#include "contest.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <stdexcept>

#include "device.h"
#include "errors.h"
#include "timer.h"

/* The best rates that an H100 reaches in practice, on random data. */
constexpr double BYTES_PER_US = 3.0e6, FLOPS_PER_US = 60e6, FLOPS_PER_US_IN_16_BITS = 790e6;

constexpr double PLAINLY_WRONG = 1e-3; /* score.py holds shoalBLAS to tighter bounds */
constexpr int LONGEST_USEFUL_LOOP = 2000, LONGEST_TIMED_LOOP = 20000, SAMPLED_PROBLEMS = 2000;

static double floor_microseconds(Type type, Cost cost)
{
    const double flops = cost.flops * type.parts * type.parts;
    return fmax(cost.bytes / BYTES_PER_US,
                flops / (is_16_bit(type) ? FLOPS_PER_US_IN_16_BITS : FLOPS_PER_US));
}

static std::string formatted(const char *format, double value)
{
    char text[32];
    snprintf(text, sizeof text, format, value);
    return text;
}

/* Each row is flushed, so that a crash loses none. */
static void print_row(const std::string &row)
{
    if (puts(row.c_str()) < 0 || fflush(stdout) != 0)
        throw std::runtime_error(std::string("cannot write the results: ") + strerror(errno));
}

void print_csv_header()
{
    print_row("routine,type,layout,options,m,n,batch,distribution,floor_us,"
              "cublas_us,cublas_error,magma_us,magma_error,shoal_us,shoal_error");
}

Work loop_over(int batch, const WorkOnProblem &work)
{
    return [=] {
        int status = 0;
        for (int problem = 0; problem < batch; problem++)
            status |= work(problem);
        return status;
    };
}

Contest::Contest(const Case &test, Cost cost, const std::vector<Operand> &outputs)
    : test(test), cost(cost), outputs(outputs)
{
    for (const Operand &output : outputs)
        initial_outputs.push_back(output.clone());
}

void Contest::add(Contestant contestant, const char *name, const Work &work)
{
    if (work) ways[contestant].push_back({name, work});
}

void Contest::add_loop_if_useful(const Work &loop)
{
    if (test.batch <= LONGEST_USEFUL_LOOP || ways[NVIDIA].empty()) add(NVIDIA, "loop", loop);
}

void Contest::add_loop_or_sample(const WorkOnProblem &work)
{
    if (test.batch <= LONGEST_TIMED_LOOP) return add(NVIDIA, "loop", loop_over(test.batch, work));
    const Operand &result = outputs.front();
    standard = unset_operand(result.type, result.rows, result.columns);
    for (int problem = test.batch - 1; problem >= 0; problem -= test.batch / SAMPLED_PROBLEMS) {
        if (const int status = work(problem))
            throw std::runtime_error("cuBLAS failed with status " + std::to_string(status));
        const char *begin = result.pointers_on_host[problem], *end = result.pointers_on_host[problem + 1];
        copy_on_device(standard->pointers_on_host[problem], begin, end - begin);
    }
}

double Contest::difference_from_standard()
{
    if (!standard) standard = outputs.front().clone();
    return relative_difference(outputs.front(), *standard);
}

const Operand &Contest::initial_result() const
{
    return initial_outputs.front();
}

void Contest::restore() const
{
    for (size_t i = 0; i < outputs.size(); i++)
        copy_on_device(outputs[i].base, initial_outputs[i].base, outputs[i].bytes);
}

/* Two cells. A peer that is wrong in every way shows its error and no time. */
std::string Contest::time_and_error(Contestant contestant, const Check &error_of) const
{
    const bool strict = contestant == SHOAL;
    std::string time_cell, error_cell;
    double fastest = INFINITY;
    for (const Way &way : ways[contestant]) {
        restore();
        int status = way.work();
        check(cudaStreamSynchronize(stream()));
        const double error = error_of(strict);
        double time = INFINITY;
        if (strict || (status == 0 && error < PLAINLY_WRONG))
            time = median_microseconds([&] { status |= way.work(); }, [&] { restore(); });

        if (status != 0 || getenv("EVERY_WAY"))
            fprintf(stderr, "%s: %s: status %d, %.1f us, error %.0e\n", test.place.c_str(), way.name, status,
                    time, error);
        if (time < fastest || time_cell.empty())
            error_cell = formatted("%.0e", status == 0 ? error : INFINITY);
        if (time < fastest) {
            fastest = time;
            time_cell = formatted("%.1f", time);
        }
    }
    return time_cell + "," + error_cell;
}

void Contest::run(const Check &error_of)
{
    std::string row =
        test.routine + "," + test.type.name + "," + LAYOUT_NAMES[test.layout] + "," + test.options;
    for (int size : {test.m, test.n, test.batch})
        row += "," + std::to_string(size);
    row += "," + test.last_word + "," + formatted("%.1f", floor_microseconds(test.type, cost));
    for (Contestant contestant : {NVIDIA, MAGMA, SHOAL})
        row += "," + time_and_error(contestant, error_of);
    print_row(row);
}

void Contest::run()
{
    run([this](bool) { return difference_from_standard(); });
}
