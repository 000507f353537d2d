#include "help.h"

#include <string.h>

#include "call/description.h"

static const char HELP[] =
    "usage: shoal-bench -f FUNCTION [flags]\n"
    "       shoal-bench --replay FILE... [flags]\n"
    "\n"
    "Times shoalBLAS routines, with rocblas-bench's flags and columns.\n"
    "\n"
    "Examples:\n"
    "  shoal-bench -f trsm -r d --side L --uplo L -m 512 -n 256 -v 1\n"
    "  shoal-bench -f trsm_batched -m 8..512 -n 8..512 --batch_count 1000 --compare --csv trsm.csv\n"
    "  shoal-bench -f gemv_vbatched -r d -m 256 -n 256 --batch_count 5000 --distribution skewed\n"
    "  SHOAL_LAYER=2 SHOAL_LOG_PATH=run.log ./app; shoal-bench --replay run.log --compare\n"
    "  CUBLAS_LOGINFO_DBG=1 CUBLAS_LOGDEST_DBG=run.log ./app; shoal-bench --replay run.log --compare\n"
    "\n"
    "The call (defaults in brackets):\n"
    "  -f, --function NAME   one of the functions below, also with its type: gemm_batched, dznrm2\n"
    "  -r, --precision TYPE  s d c z h, or f32_r f64_r f32_c f64_c f16_r bf16_r [s]\n"
    "  --a_type --b_type --c_type --d_type --compute_type TYPE   where they differ, as in csscal and\n"
    "                        the _ex functions; also i8_r and i32_r\n"
    "  -m, -n, -k SIZE       a size [128], or a sweep: 8..512 doubles, 8..512..8 adds 8\n"
    "  --kl, --ku N          likewise: a general band's diagonals below and above the main one [32]\n"
    "  --nrhs N              right-hand sides, the same as -k. laswp takes --k1, --k2 and --incx\n"
    "  --batch_count N       likewise [1]\n"
    "  --side L|R  --uplo U|L  --transposeA N|T|C  --transposeB N|T|C  --diag N|U   [the first of each]\n"
    "  --lda --ldb --ldc --ldd N   [tight]\n"
    "  --stride_a --stride_b --stride_c --stride_d --stride_p --stride_x --stride_y N   [tight]\n"
    "  --incx --incy N       [1]\n"
    "  --alpha --alphai --beta --betai X   [1 0 0 0]\n"
    "  --pointer_mode host|device          where the scalars are [host]\n"
    "  --alpha_stride --beta_stride N      one device scalar for each problem [0]\n"
    "  --outofplace, --inplace             [trmm and gemm_ex in place; trsm_outofplace, trsm_inv and trtri "
    "not]\n"
    "  --block 32|64|128     of trtri_diag and trsm_inv [128]\n"
    "  --distribution uniform|skewed       how _vbatched draws sizes up to -m, -n and -k [uniform]\n"
    "  --sizes FILE          or takes them from a CSV with the header m,n[,k,lda,ldb,ldc,ldd,incx,incy]\n"
    "  --plan                give a _vbatched call a batch plan, and defer its check of sizes\n"
    "  --api 1               call the _64 function\n"
    "\n"
    "The measurement (with --replay, these override the files):\n"
    "  -v, --verify 1        check the result; a wrong one gives exit status 1\n"
    "  -i, --iters N         timed calls [10]\n"
    "  -j, --cold_iters N    calls before those [2]\n"
    "  --timing MODE         series: the mean of calls in a row [the default]\n"
    "                        alone: evict the caches before each call, and report the median\n"
    "                        chain: calls in a row that the host has queued in advance; use -i 100\n"
    "                        graph: those calls as one graph; host: the time that it takes to queue them\n"
    "  --cold_cache          the same as --timing alone\n"
    "  --compare             also time the vendor's BLAS or solver on the same buffers, in its fastest way\n"
    "  --initialization hpl|rand_int|trig_float|zero|rand_int_zero_one|denorm|denorm2   [hpl]\n"
    "  --workspace BYTES     lend the handle this much\n"
    "  --device N            [0]\n"
    "\n"
    "Input and output:\n"
    "  --replay FILE...      run bench, trace or profile logs or YAML lists, ours or rocBLAS's, or\n"
    "                        hipblas-bench or hipblaslt-bench lines, or cuBLAS's or cuSOLVER's own log,\n"
    "                        and rank the calls and routines by time. - is standard input. A line or\n"
    "                        entry may have 65536 bytes, and an entry is one map with nothing nested in it\n"
    "  --yaml FILE           the same without the ranking\n"
    "  --function_filter TEXT   only the functions whose name holds it\n"
    "  --dry-run             run nothing; print each call as a bench line\n"
    "  --explain             run nothing; print each call's kernels, tiles, grids and tuning rows\n"
    "  --csv FILE            also write one table of all results, which shoal-plot draws\n"
    "  --log_function_name, --log_datatype, -z 1   add those columns\n"
    "  -h, --help, --version\n"
    "\n"
    "rocblas-bench's other flags are accepted.\n";

enum { HELP_WIDTH = 100 };

static void print_functions(FILE *out, const char *heading, enum rules rules)
{
    const int margin = fprintf(out, "  %-8s", heading);
    int column = margin;
    for (enum routine routine = 0; routine < ROUTINE_COUNT; routine++) {
        const char *name = descriptions[routine][PLAIN].name;
        enum routine first = 0;
        while (strcmp(name, descriptions[first][PLAIN].name) != 0)
            first++;
        if (descriptions[routine][PLAIN].rules != rules || first < routine) continue;
        if (column + (int)strlen(name) + 2 > HELP_WIDTH) column = fprintf(out, "\n%*s", margin, "") - 1;
        column += fprintf(out, " %s%s", name, descriptions[routine][VBATCHED].name ? "" : "*");
    }
    fputc('\n', out);
}

void print_help(FILE *out)
{
    fputs(HELP, out);
    fputs("\nFunctions, each also with _batched, _strided_batched and, unless marked *, _vbatched:\n", out);
    print_functions(out, "Level 1", LEVEL_1);
    print_functions(out, "Level 2", LEVEL_2);
    print_functions(out, "Level 3", LEVEL_3);
    print_functions(out, "LAPACK", LAPACK);
    fputs("and rocBLAS's trsm_ex*. The layout comes before an _ex: gemm_batched_ex.\n", out);
}
