/* axpy, dot, nrm2 and iamax, on vectors of length m with the increment n. cuBLAS has no batched form of
 * these. It gets a loop and, for axpy and dot, a batched gemv with one column. */
#include <math.h>

#include <algorithm>

#include "contest.h"
#include "device.h"
#include "inputs.h"
#include "libraries.h"
#include "routines.h"

static Operand random_vectors(const Case &test, Seed seed)
{
    return random_operand(test.type, draw_m(test), draw_n(test), seed);
}

static Operand unset_results(const Case &test, Type type)
{
    const Sizes unit = equal_sizes(test.batch, 1);
    return unset_operand(type, unit, unit);
}

/* Of one pass over a vector of every problem. */
static double bytes_of_pass(const Case &test)
{
    constexpr size_t SECTOR_BYTES = 32; /* the least that memory moves */
    return double(std::min(test.n * test.type.bytes, SECTOR_BYTES)) * test.m * test.batch;
}

static bool suits_batched_gemv(const Case &test)
{
    return test.layout == BATCHED && test.n == 1;
}

static Function batched_gemv(Type type)
{
    return cublas(type.name + std::string("gemvBatched"));
}

/* Results stay on the device, so that no call waits for its own. */
static Work in_device_pointer_mode(Function set_pointer_mode, const Work &work)
{
    constexpr int HOST = 0, DEVICE = 1;
    if (!work) return nullptr;
    return [=] {
        int status = set_pointer_mode(DEVICE);
        status |= work();
        return status | set_pointer_mode(HOST);
    };
}

/* Both libraries take the vectors first and the results last. A batch has its count between them. */
template <class... Vectors>
static void add_reductions(Contest &contest, const Case &test, const std::string &name,
                           const Operand &results, Vectors... vectors)
{
    const Work loop = loop_over(test.batch, cublas(name + "_v2").on_problem(test.m, vectors..., results));
    contest.add_loop_if_useful(in_device_pointer_mode(cublas("setPointerMode_v2"), loop));

    const Function ours = shoal(name, test.layout);
    const Work work = test.layout == PLAIN ? ours.in(PLAIN, test.m, vectors..., results)
                                           : ours.in(BATCHED, test.m, vectors..., test.batch, results.base);
    contest.add(SHOAL, "shoalBLAS", in_device_pointer_mode(shoal("set_pointer_mode"), work));
}

void run_axpy(const Case &test)
{
    static constexpr Scalar ALPHA(0.75);
    const Type type = test.type;
    const int length = test.m, increment = test.n, batch = test.batch;
    const Operand x = random_vectors(test, SEED_A), y = random_vectors(test, SEED_B);
    Contest contest(test, {3 * bytes_of_pass(test)}, {y});

    const void *alpha = ALPHA.as(type), *one = ONE.as(type);
    if (suits_batched_gemv(test)) {
        const std::vector<void *> pointers(batch, upload(one, type.bytes));
        const void *ones = upload(pointers.data(), batch * sizeof(void *));
        contest.add(NVIDIA, "gemv",
                    batched_gemv(type).in(BATCHED, NO_TRANSPOSE, length, 1, alpha, x, length, ones, 1, one, y,
                                          1, batch));
    }
    const Function plain = cublas(test.typed_routine() + "_v2");
    contest.add_loop_if_useful(loop_over(batch, plain.on_problem(length, alpha, x, increment, y, increment)));
    contest.add(SHOAL, "shoalBLAS",
                shoal(test).in(test.layout, length, alpha, x, increment, y, increment, batch));
    contest.run();
}

void run_dot(const Case &test)
{
    const Type type = test.type;
    const int length = test.m, increment = test.n;
    const Operand x = random_vectors(test, SEED_A), y = random_vectors(test, SEED_B);
    const Operand results = unset_results(test, type);
    Contest contest(test, {2 * bytes_of_pass(test) + results.bytes}, {results});

    if (suits_batched_gemv(test))
        contest.add(NVIDIA, "gemv",
                    batched_gemv(type).in(BATCHED, CONJUGATE_TRANSPOSE, length, 1, ONE.as(type), x, length, y,
                                          1, ZERO.as(type), results, 1, test.batch));
    const std::string name = test.typed_routine() + (type.parts == 2 ? "c" : "");
    add_reductions(contest, test, name, results, x, increment, y, increment);
    contest.run();
}

void run_nrm2_or_iamax(const Case &test)
{
    const bool iamax = test.routine == "iamax";
    const Type type = test.type, real_type = real_type_of(type);
    const int increment = test.n;
    const Operand x = random_vectors(test, SEED_A), results = unset_results(test, iamax ? INDEX : real_type);
    Contest contest(test, {bytes_of_pass(test) + results.bytes}, {results});

    const std::string name = iamax ? std::string("i") + type.name + "amax"
                                   : (type.parts == 2 ? real_type.name : "") + test.typed_routine();
    add_reductions(contest, test, name, results, x, increment);
    contest.run([&](bool) {
        const double difference = contest.difference_from_standard();
        return iamax && difference != 0 ? INFINITY
                                        : difference; /* an index must be cuBLAS's: the first of a tie */
    });
}
