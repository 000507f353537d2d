/* shoal-referee times shoalBLAS beside cuBLAS, cuSOLVER and MAGMA, and checks their results. It shares no
 * code with the library, so that a mistake there cannot hide itself here. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <fstream>
#include <iostream>

#include "contest.h"
#include "device.h"
#include "libraries.h"

constexpr char USAGE[] = "Usage: shoal-referee [CASES] > results.csv\n"
                         "Times and checks the cases in a file, or those on standard input.\n"
                         "  SHOAL_SO=PATH  the libshoal to time, in place of the one that the loader finds\n"
                         "  MAGMA_SO=PATH  a libmagma to time too\n"
                         "  EVERY_WAY=1    lists each way's time on standard error\n";

static std::vector<Case> read_case_file(const std::string &path)
{
    std::ifstream file(path);
    if (!file) throw std::runtime_error("cannot open " + path + ": " + strerror(errno));
    return read_cases(file, path);
}

int main(int argc, char **argv)
{
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        const bool asked = argc == 2 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"));
        fputs(USAGE, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    std::string running;
    try {
        const std::vector<Case> cases = argc == 2 ? read_case_file(argv[1]) : read_cases(std::cin, "stdin");
        open_libraries();
        print_csv_header();
        for (const Case &test : cases) {
            running = test.place + ": ";
            test.run(test);
            free_memory_of_case();
        }
    } catch (const std::exception &error) {
        fprintf(stderr, "shoal-referee: %s%s\n", running.c_str(), error.what());
        return 1;
    }
    return 0;
}
