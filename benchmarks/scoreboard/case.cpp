#include "case.h"

#include <algorithm>
#include <charconv>
#include <sstream>
#include <stdexcept>

#include "routines.h"

namespace
{

using Words = std::vector<std::string>;

/* What a case may ask for. Each string is a list of words. */
struct Form {
    const char *routines, *types, *layouts;
    const char *options; /* a word for each position, with the letters that may stand there */
    void (*run)(const Case &);
};

constexpr Form FORMS[] = {
    {"trsm trmm", "s d c z", "plain batched vbatched", "LR LU NTC", run_triangular},
    {"gemv", "s d c z", "plain batched vbatched", "NTC", run_gemv},
    {"ger", "s d c z", "plain batched vbatched", "N-", run_ger},
    {"gemm", "s d c z", "plain batched vbatched", "N N", run_gemm},
    {"gemm", "f16 bf16", "plain strided_batched", "NT NT", run_16_bit_gemm},
    {"syrk", "s d c z", "plain batched vbatched", "LU NT", run_rank_k_update},
    {"herk", "c z", "plain batched vbatched", "LU NC", run_rank_k_update},
    {"symm", "s d c z", "plain batched", "LR LU", run_symm},
    {"hemm", "c z", "plain batched", "LR LU", run_symm},
    {"symv", "s d c z", "plain batched", "LU", run_symv},
    {"hemv", "c z", "plain batched", "LU", run_symv},
    {"axpy", "s d c z", "plain batched", "-", run_axpy},
    {"dot", "s d c z", "plain batched", "-", run_dot},
    {"nrm2 iamax", "s d c z", "plain batched", "-", run_nrm2_or_iamax},
    {"potrf", "s d c z", "plain batched vbatched", "LU", run_potrf},
    {"getrf", "s d c z", "plain batched vbatched", "-", run_getrf},
    {"potrs", "s d c z", "batched", "LU", run_potrs},
    {"getrs", "s d c z", "batched", "NTC", run_getrs},
};

Words split(const std::string &text)
{
    Words words;
    std::istringstream stream(text);
    for (std::string word; stream >> word;)
        words.push_back(word);
    return words;
}

bool lists(const char *list, const std::string &word)
{
    const Words words = split(list);
    return std::find(words.begin(), words.end(), word) != words.end();
}

[[noreturn]] void reject(const Case &test, const std::string &cause)
{
    throw std::runtime_error(test.place + ": " + cause);
}

const Form &find_form(const Case &test, const std::string &type)
{
    std::string types;
    for (const Form &form : FORMS) {
        if (!lists(form.routines, test.routine)) continue;
        if (lists(form.types, type)) return form;
        types += std::string(" ") + form.types;
    }
    if (types.empty()) reject(test, "unknown routine '" + test.routine + "'");
    reject(test, "the type is '" + type + "', and must be one of:" + types);
}

int parse_size(const Case &test, const std::string &name, const std::string &word)
{
    int size = 0;
    const char *end = word.data() + word.size();
    if (std::from_chars(word.data(), end, size).ptr != end || size < 1)
        reject(test, name + " is '" + word + "', and must be a whole number from 1 to 2^31 - 1");
    return size;
}

void check_options(const Case &test, const Form &form)
{
    const Words letters = split(form.options);
    bool valid = test.options.size() == letters.size();
    std::string pattern;
    for (size_t i = 0; i < letters.size(); i++) {
        valid = valid && letters[i].find(test.options[i]) != std::string::npos;
        pattern += letters[i].size() > 1 ? "[" + letters[i] + "]" : letters[i];
    }
    if (!valid) reject(test, "the options are '" + test.options + "', and must be " + pattern);
}

void parse_last_word(Case &test, const std::string &word)
{
    test.last_word = word;
    if (test.layout == VBATCHED && lists("uniform skewed", word)) return;
    if (test.routine == "trmm" && word == "out") return;
    if (!is_16_bit(test.type) || word.compare(0, 2, "k=") != 0)
        reject(test, "the last word is '" + word +
                         "', and must be uniform or skewed (vbatched), out (trmm) or k=SIZE (16-bit gemm)");
    test.k = parse_size(test, "k", word.substr(2));
}

Case parse_case(const std::string &place, const Words &words)
{
    Case test{};
    test.place = place + ":";
    for (const std::string &word : words)
        test.place += " " + word;
    if (words.size() != 7 && words.size() != 8)
        reject(test, "a case is 'routine type layout options m n batch', and at most one more word");

    test.routine = words[0];
    const Form &form = find_form(test, words[1]);
    test.run = form.run;
    for (Type type : {HALF, BFLOAT16, FLOAT, DOUBLE, FLOAT_COMPLEX, DOUBLE_COMPLEX})
        if (words[1] == type.name) test.type = type;

    if (!lists(form.layouts, words[2]))
        reject(test, "the layout is '" + words[2] + "', and must be one of: " + form.layouts);
    for (Layout layout : {PLAIN, BATCHED, STRIDED_BATCHED, VBATCHED})
        if (words[2] == LAYOUT_NAMES[layout]) test.layout = layout;

    test.options = words[3];
    check_options(test, form);
    test.m = parse_size(test, "m", words[4]);
    test.n = test.k = parse_size(test, "n", words[5]);
    test.batch = parse_size(test, "batch", words[6]);
    if (test.layout == PLAIN && test.batch != 1) reject(test, "the batch of a plain case must be 1");
    if (words.size() == 8) parse_last_word(test, words[7]);
    return test;
}

} // namespace

Option Case::side(int position) const
{
    return options[position] == 'L' ? LEFT : RIGHT;
}

Option Case::uplo(int position) const
{
    return options[position] == 'L' ? LOWER : UPPER;
}

Option Case::trans(int position) const
{
    return options[position] == 'N'   ? NO_TRANSPOSE
           : options[position] == 'T' ? TRANSPOSE
                                      : CONJUGATE_TRANSPOSE;
}

std::string Case::typed_routine() const
{
    return type.name + routine;
}

std::vector<Case> read_cases(std::istream &input, const std::string &file_name)
{
    const std::string byte_order_mark = "\xEF\xBB\xBF";
    std::vector<Case> cases;
    std::string line;
    for (int number = 1; std::getline(input, line); number++) {
        const std::string place = file_name + ":" + std::to_string(number);
        if (line.find('\0') != std::string::npos)
            throw std::runtime_error(place + ": the text is not ASCII or UTF-8");
        if (line.rfind(byte_order_mark, 0) == 0) line.erase(0, byte_order_mark.size());
        const Words words = split(line.substr(0, line.find('#'))); /* a carriage return is white space */
        if (!words.empty()) cases.push_back(parse_case(place, words));
    }
    if (input.bad()) throw std::runtime_error("cannot read " + file_name);
    if (cases.empty()) throw std::runtime_error(file_name + " has no cases");
    return cases;
}
