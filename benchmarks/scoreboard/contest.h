/* Runs one case in every library on the same buffers, and prints its row of the CSV. A peer may have several
 * ways to compute it, and its fastest right way counts. */
#pragma once

#include <optional>

#include "function.h"

/* The least that any library must do. The flops are those of a real type. */
struct Cost {
    double bytes = 0, flops = 0;
};

/* In the order of their columns, and of their turns. */
enum Contestant { NVIDIA, MAGMA, SHOAL, CONTESTANTS };

void print_csv_header();

/* What a user must write where the vendor has no batched form. */
Work loop_over(int batch, const WorkOnProblem &work);

class Contest
{
  public:
    /* The error of the outputs. Only shoalBLAS is held strictly: it must leave an unused triangle alone. */
    using Check = std::function<double(bool strict)>;

    /* What the outputs hold now is put back before every call. The first of them is the result. */
    Contest(const Case &test, Cost cost, const std::vector<Operand> &outputs);

    /* Empty work is left out. */
    void add(Contestant contestant, const char *name, const Work &work);

    /* Adds a loop of NVIDIA's calls, unless it is long and NVIDIA has another way. */
    void add_loop_if_useful(const Work &loop);

    /* For a loop that is NVIDIA's only way. If it is very long, it is not timed and checks a sample of
     * problems. */
    void add_loop_or_sample(const WorkOnProblem &work);

    /* The first result to be judged, which is NVIDIA's, becomes the standard. */
    double difference_from_standard();
    const Operand &initial_result() const;

    void run(const Check &error_of);
    void run(); /* with difference_from_standard() as the check */

  private:
    struct Way {
        const char *name;
        Work work;
    };

    void restore() const;
    std::string time_and_error(Contestant contestant, const Check &error_of) const;

    const Case &test;
    Cost cost;
    std::vector<Operand> outputs, initial_outputs;
    std::optional<Operand> standard;
    std::vector<Way> ways[CONTESTANTS];
};
