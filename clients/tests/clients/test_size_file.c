/* Where the sizes of shoal-bench's variable-size batches come from. */
#include <string.h>

#include "bench_support.h"

static shoal_status add_sizes(struct workload *workload, const char *flags, const char *text)
{
    return add_command(workload, text_of("%s --sizes '%s'", flags, file_of("sizes.csv", text)));
}

static const struct bench_case *case_with_sizes(const char *flags, const char *text)
{
    struct workload *workload = new_workload();
    if (add_sizes(workload, flags, text) != shoal_status_success)
        fail_msg("%s: %s", text, shoal_last_error());
    return &workload->first->bench_case;
}

TEST(size_file, reads_the_same_however_it_was_saved)
{
    static const char *const files[] = {
        "m,n\n16,3\n1200,0\n",
        "m,n\n16,3\n1200,0",
        "\xEF\xBB\xBFm,n\r\n16,3\r\n1200,0\r\n",
        "m,n\r16,3\r1200,0\r",
        "sep=;\nM;N\n16,00;3\n1200;0\n",
        "n\tm\n3\t16\n0\t1200\n",
        "  m   n\n 16   3\n1200\t0\n",
        "\"m\", \"n\"\n\"16\", \" 3 \"\n1.2E+03,0.0\n",
        "Sizes m and n of the fronts,,\n,,\nm,n,\n16,3,\n,,\n\n1200,0,\n",
        "# fronts\nm,n\n16,3\n# the root\nm,n\n1200,0\n",
        "# m,n\n1.600000000000000000e+01,3.000000000000000000e+00\n1.200000000000000000e+03,0\n",
        "# fronts\n# m,n\n16 3\n# m,n\n1200 0\n",
        "# n m\n\n3\t16\n0\t1200\n",
        "#m,n\n16,3\n1200,0\n",
        "# n,m\nm,n\n16,3\n# n,m\n1200,0\n",
        "m,n \n16,3 \n1200,0\t\n \n",
        "m n \n16 3 \n1200 0 \n",
        "m,n\xC2\xA0\n16,3\xC2\xA0\n1200,0\n\xC2\xA0\n",
        "m (rows),n [i]\n16,3\n1200,0\n",
        "#,note,m,n\n1,\"a, \"\"b\"\"\nc\",16,3\n2,3\" pipe,1200,0\n",
    };
    for (int i = 0; i < COUNT_OF(files); i++) {
        const struct bench_case *bench_case = case_with_sizes("-f trsm_vbatched", files[i]);
        assert_int_equal(bench_case->call.batch_count, 2);
        const struct call first = problem_call(bench_case, 0), second = problem_call(bench_case, 1);
        if (first.m.value != 16 || first.n.value != 3 || second.m.value != 1200 || second.n.value != 0)
            fail_msg("misread: %s", files[i]);
    }
}

TEST(size_file, knows_other_spellings_of_a_heading)
{
    const struct call problem =
        problem_call(case_with_sizes("-f gemv_vbatched", "M,N,ldda,inc_x,Inc Y\n2,3,5,-2,7\n"), 0);
    assert_int_equal(problem.operands[0].ld.value, 5);
    assert_int_equal(problem.operands[1].ld.value, -2);
    assert_int_equal(problem.operands[2].ld.value, 7);
}

TEST(size_file, a_heading_with_a_remark_or_a_no_break_space_is_honoured)
{
    static const char *const headings[] = {"LDB\xC2\xA0", "ldb (elements)", "ldb[i]", "ldb[]", "LD B(i)"};
    for (int i = 0; i < COUNT_OF(headings); i++) {
        const struct bench_case *bench_case =
            case_with_sizes("-f trsm_vbatched", text_of("m,n,%s\n2,3,9\n", headings[i]));
        assert_int_equal(problem_call(bench_case, 0).operands[1].ld.value, 9);
    }
}

TEST(size_file, a_column_that_is_not_used_is_named)
{
    static const char *const runs[][3] = {
        {"trsm", ",m,n,k_means,lda,lda (bytes)\n0,2,3,4,5,40\n",
         "not used: number 1, 'k_means', 'lda (bytes)'\n"},
        {"trsm", "m,n,incx\n2,3,4\n", "does not use column incx of sizes.csv\n"},
        {"trmm", "m,n,ldb,ldc\n2,3,4,5\n", "does not use column ldc of sizes.csv\n"},
        {"trmm", "m,n,ldb,ldc\n2,3,4,4\n", ""},
    };
    for (int i = 0; i < COUNT_OF(runs); i++) {
        file_of("sizes.csv", runs[i][1]);
        const struct bench_run run =
            run_command("shoal-bench -f %s_vbatched --sizes sizes.csv --dry-run", runs[i][0]);
        assert_int_equal(run.status, 0);
        assert_contains(run.err, runs[i][2]);
        assert_int_equal(occurrences(run.err, "\n"), occurrences(runs[i][2], "\n"));
    }
}

TEST(size_file, a_bad_row_is_named_by_its_line)
{
    static const char *const files[][2] = {
        {"m,n\n1,2\n\n3,x\n", "sizes.csv:4: n is 'x'"},
        {"m,n\n1,2\n3\n", "sizes.csv:3: n is missing"},
        {"m,n\n1.5,2\n", "sizes.csv:2: m is '1.5'"},
        {"m,n\nnan,2\n", "sizes.csv:2: m is 'nan'"},
        {"m;n\n1.000;2\n", "sizes.csv:2: m is '1.000', which reads two ways"},
        {"m,n\n1,024,2\n", "sizes.csv:2: 3 cells"},
        {"m,n\n2147483648,2\n", "sizes.csv:2: m is 2147483648"},
        {"m,n\n1,\"2\n3,4\n", "sizes.csv:2: a quote"},
        {"m,n\n1,2\n-1,2\n", "sizes.csv:3: shoal_strsm: m is -1"},
        {"m,n,ldb\n4,2,4\n5,2,4\n", "sizes.csv:3: shoal_strsm: ldb is 4"},
        {"m,n,M\n1,2,3\n", "sizes.csv:1: the header names M twice"},
        {"m,n,lda (bytes)\n1,2,8\n", "sizes.csv:1: the column 'lda (bytes)' may mean lda"},
        {"# m,n,d_lddb\n1,2,8\n", "sizes.csv:1: the column 'd_lddb' may mean ldb"},
        {"m,n,LDB\xE2\x80\x8B\n1,2,8\n", "may mean ldb"},
        {"m,n,ldb\xA0\n1,2,8\n", "may mean ldb"},
        {"m,n,k:\n1,2,8\n", "may mean k"},
        {"# m,n\n1,x\n3,4\n", "sizes.csv:2: n is 'x'"},
        {"# m,n\n1,2\n# n,m\n3,4\n", "sizes.csv:3: this header differs from that of line 1"},
        {"m,n,note\n1,2,3\nm,n,ldb\n1,2,3\n", "sizes.csv:3: m is 'm'"},
        {"# m,n\n", "no rows"},
        {"1,2\n3,4\n", "no header"},
        {"", "no header"},
        {"m,n\n", "no rows"},
        {"m,n\n#REF!,2\n", "sizes.csv:2: m is '#REF!'"},
        {"name,m,n\n#1,1,2\nTotal,1,2\n", "sizes.csv:3: a row called 'Total'"},
        {"m,k\n1,2\n", "no column n"},
    };
    for (int i = 0; i < COUNT_OF(files); i++) {
        assert_int_not_equal(add_sizes(new_workload(), "-f trsm_vbatched", files[i][0]),
                             shoal_status_success);
        assert_contains(shoal_last_error(), files[i][1]);
    }
}

TEST(size_file, missing_columns_come_from_flags_or_are_tight)
{
    const char *file = "m,n,lda\n3,4,9\n0,5,-1\n";
    const struct call gemm = problem_call(case_with_sizes("-f gemm_vbatched --ldc 7", file), 0);
    assert_int_equal(gemm.k.value, 4);
    assert_int_equal(gemm.operands[0].ld.value, 9);
    assert_int_equal(gemm.operands[1].ld.value, 4);
    assert_int_equal(gemm.operands[2].ld.value, 7);
    assert_int_equal(problem_call(case_with_sizes("-f gemm_vbatched -k 6", file), 0).k.value, 6);

    assert_status(add_sizes(new_workload(), "-f gemv_vbatched --batch_count 3", file),
                  shoal_status_invalid_value);
    assert_contains(shoal_last_error(), "has 2 problems");
}

TEST(size_file, distributions_have_their_ranges)
{
    const struct bench_case *uniform = case_of("-f gemv_vbatched -m 64 -n 8 --batch_count 5000");
    const struct bench_case *skewed =
        case_of("-f gemv_vbatched -m 64 -n 8 --batch_count 5000 --distribution skewed");
    int seen[65] = {0}, large = 0;
    for (int i = 0; i < 5000; i++) {
        const struct call a = problem_call(uniform, i), b = problem_call(skewed, i);
        assert_in_range(a.m.value, 1, 64);
        assert_in_range(b.m.value, 1, i % 100 ? 4 : 64);
        assert_in_range(b.n.value, 1, i % 100 ? 1 : 8);
        seen[a.m.value]++;
        large += b.m.value > 4;
    }
    for (int m = 1; m <= 64; m++)
        assert_in_range(seen[m], 40, 120);
    assert_in_range(large, 40, 50);
}
