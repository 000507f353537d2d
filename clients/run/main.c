/* shoal-run becomes the program, with libshoal_preload.so ahead of the vendor's libraries. So the program's
 * status, signals and children are its own. */
#include <errno.h>
#include <getopt.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "preload_names.h"

/* As env and timeout have them, apart from any that the program is likely to use. */
enum { OUR_FAILURE = 125, CANNOT_RUN = 126, NOT_FOUND = 127 };

static const char HELP[] =
    "Usage: shoal-run [OPTION]... PROGRAM [ARGUMENT]...\n"
    "Runs a CUDA program, and takes those of its cuBLAS and cuSOLVER calls that shoalBLAS does faster.\n"
    "\n"
    "      --report     at exit, say how many calls of each routine were taken and left, and why\n"
    "      --off LIST   leave these routines to the vendor, such as gemm,trsm_batched\n"
    "      --all        also take the calls that are not measured to be faster\n"
    "  -h, --help\n";

__attribute__((format(printf, 2, 3))) static _Noreturn void quit(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("shoal-run: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(status);
}

static void add_to_list(const char *variable, const char *first, char separator)
{
    const char *rest = getenv(variable);
    char *list;
    if (asprintf(&list, "%s%.*s%s", first, rest && *rest, &separator, rest ? rest : "") < 0 ||
        setenv(variable, list, true) != 0)
        quit(OUR_FAILURE, "out of memory");
    free(list);
}

static void turn_off(char *list)
{
    for (const char *name; (name = strsep(&list, ", "));) {
        char word[64], batched[64];
        snprintf(word, sizeof word, " %s ", name);
        snprintf(batched, sizeof batched, " %s_batched ", name);
        if (!*name) continue;
        if (strlen(name) > 40 ||
            (!strstr(" " FAMILY_NAMES " ", word) && !strstr(" " FAMILY_NAMES " ", batched)))
            quit(OUR_FAILURE, "--off: there is no routine \"%s\". There are: " FAMILY_NAMES, name);
        add_to_list("SHOAL_RUN_OFF", name, ',');
    }
}

static void preload(void)
{
    char program[PATH_MAX], beside[2 * PATH_MAX], library[PATH_MAX];
    if (!realpath("/proc/self/exe", program)) quit(OUR_FAILURE, "cannot find itself: %s", strerror(errno));
    snprintf(beside, sizeof beside, "%s/" PRELOAD, dirname(program));
    if (!realpath(beside, library)) quit(OUR_FAILURE, "cannot find %s: %s", beside, strerror(errno));
    if (strpbrk(library, " :"))
        quit(OUR_FAILURE, "the loader cannot preload \"%s\": install to a path with no blank or colon",
             library);
    add_to_list("LD_PRELOAD", library, ':');
}

int main(int argc, char **argv)
{
    static const struct option options[] = {{"report", no_argument, NULL, 'r'},
                                            {"off", required_argument, NULL, 'o'},
                                            {"all", no_argument, NULL, 'a'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, "+h", options, NULL)) != -1;) {
        if (option == 'h') return fputs(HELP, stdout) < 0;
        if (option == '?') quit(OUR_FAILURE, "--help lists the options");
        if (option == 'o') turn_off(optarg);
        if (option == 'r') setenv("SHOAL_RUN_REPORT", "1", true);
        if (option == 'a') setenv("SHOAL_RUN_ALL", "1", true);
    }
    if (optind == argc) quit(OUR_FAILURE, "no program to run; --help says more");
    preload();
    execvp(argv[optind], argv + optind);
    quit(errno == ENOENT ? NOT_FOUND : CANNOT_RUN, "cannot run %s: %s", argv[optind], strerror(errno));
}
