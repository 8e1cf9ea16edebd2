/* The test runner. It runs no op itself: OpenMP's threads do not survive Check's fork. */
#include "tests/support/test.h"

#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_TESTS = 2048, SECONDS_PER_TEST = 120 };

static const TTest *tests[MAX_TESTS];
static int test_count;
static char run_folder[] = "/tmp/gradus-test-XXXXXX";

void test_register(const TTest *test)
{
    if (test_count == MAX_TESTS)
        abort();
    tests[test_count++] = test;
}

const char *test_folder(void)
{
    static char folder[sizeof run_folder + 8];
    if (!folder[0]) {
        snprintf(folder, sizeof folder, "%s/XXXXXX", run_folder);
        ck_assert_ptr_nonnull(mkdtemp(folder));
    }
    return folder;
}

void test_assert_aborts(void (*misuse)(void), const char *const texts[])
{
    FILE *log = tmpfile();
    ck_assert_ptr_nonnull(log);
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(log), STDERR_FILENO);
        misuse();
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    char message[2048] = "";
    ck_assert(fseek(log, 0, SEEK_SET) == 0);
    message[fread(message, 1, sizeof message - 1, log)] = '\0';
    fclose(log);
    ck_assert_msg(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT, "no abort: %s", message);
    for (int i = 0; texts[i]; i++)
        ck_assert_msg(strstr(message, texts[i]), "\"%s\" is missing from: %s", texts[i], message);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static TCase *new_case(Suite *suite, const TTest *test)
{
    TCase *file_tests = tcase_create(strrchr(test->file, '/') + 1);
    tcase_set_timeout(file_tests, SECONDS_PER_TEST);
    suite_add_tcase(suite, file_tests);
    return file_tests;
}

static bool run_all(void)
{
    Suite *suite = suite_create("gradus");
    TCase *file_tests = NULL;
    for (int i = 0; i < test_count; i++) {
        if (i == 0 || strcmp(tests[i]->file, tests[i - 1]->file) != 0)
            file_tests = new_case(suite, tests[i]);
        tcase_add_test(file_tests, tests[i]);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed;
}

/* Says nothing unless it fails. */
static bool run_one(const TTest *test)
{
    Suite *suite = suite_create("gradus");
    tcase_add_test(new_case(suite, test), test);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_SILENT);
    bool passed = srunner_ntests_failed(runner) == 0;
    if (!passed) {
        TestResult **failures = srunner_failures(runner);
        bool crashed = tr_rtype(failures[0]) == CK_ERROR;
        printf("\nWrong: %s%s\n  found by %s:%d, which tests that ",
               crashed ? "the code stopped before the test's end: " : "", tr_msg(failures[0]),
               test->file, test->line);
        for (const char *letter = test->name; *letter; letter++)
            putchar(*letter == '_' ? ' ' : *letter);
        puts("\n");
        free(failures);
    }
    srunner_free(runner);
    return passed;
}

/* Runs those suites in that order, and stops at the first failure: the rest often follow from it.
 */
static bool run_until_failure(int count, char *const files[])
{
    int passed = 0;
    for (int f = 0; f < count; f++)
        for (int i = 0; i < test_count; i++)
            if (strcmp(tests[i]->file, files[f]) == 0) {
                if (!run_one(tests[i]))
                    return false;
                passed++;
            }
    printf("All %d tests of %d suite%s pass.\n", passed, count, count == 1 ? "" : "s");
    return passed > 0;
}

int main(int count, char *arguments[])
{
    if (!mkdtemp(run_folder)) {
        perror(run_folder);
        return EXIT_FAILURE;
    }
    bool passed = count > 1 ? run_until_failure(count - 1, arguments + 1) : run_all();
    nftw(run_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
