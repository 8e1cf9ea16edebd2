/* What every suite includes. A file test_NAME.c is the suite NAME: `make test T=NAME` runs it. */
#ifndef TESTS_SUPPORT_TEST_H
#define TESTS_SUPPORT_TEST_H

#include <check.h>
#include <string.h>

void test_register(const TTest *test);

/* TEST(what_holds) { ... } defines a Check test and adds it to its file's suite. */
#define TEST(name)                                                   \
    static void name(int iteration);                                 \
    __attribute__((constructor)) static void register_##name(void)   \
    {                                                                \
        static const TTest test = {#name, name, __FILE__, __LINE__}; \
        test_register(&test);                                        \
    }                                                                \
    static void name(__attribute__((unused)) int iteration)

#define assert_contains(text, part) \
    ck_assert_msg(strstr(text, part), "\"%s\" is missing from: %.900s", part, text)

/* Runs `misuse` in a child process, which must abort with every listed text in its message. */
#define assert_aborts(misuse, ...) test_assert_aborts(misuse, (const char *[]){__VA_ARGS__, NULL})
void test_assert_aborts(void (*misuse)(void), const char *const texts[]);

/* An empty folder of this test's own, removed after the run. */
const char *test_folder(void);

#endif
