/* A line of a case file. README.md has the syntax. */
#pragma once

#include <istream>
#include <string>
#include <vector>

#include "types.h"

enum Layout { PLAIN, BATCHED, STRIDED_BATCHED, VBATCHED };
constexpr const char *LAYOUT_NAMES[] = {"plain", "batched", "strided_batched", "vbatched"};

struct Case {
    std::string place; /* the file, the line's number and its words, for messages */
    std::string routine, options, last_word;
    Type type;
    Layout layout;
    int m, n, k, batch;
    void (*run)(const Case &);

    /* Each reads the letter at that position of the options. */
    Option side(int position) const;
    Option uplo(int position) const;
    Option trans(int position) const;

    std::string typed_routine() const; /* such as dtrsm */
};

/* Throws at the first bad line, so that no run stops halfway for a mistake in typing. */
std::vector<Case> read_cases(std::istream &input, const std::string &file_name);
