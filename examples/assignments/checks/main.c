/* Runs an assignment's parts, each in a process of its own, so that a crash gets a hint too.
 *
 *     check          investigate(), and then every part up to the first that is wrong
 *     check 3        only part 3
 *     check --list   each part's points, whether it trains, and its title */
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "examples/assignments/checks/check.h"

enum { SECONDS = 5, TRAINING_SECONDS = 900, GIGABYTES = 2 }; /* the seconds are the processor's */

static int number_from(const char *variable, int otherwise)
{
    const char *text = getenv(variable);
    return text && *text ? (int)strtol(text, NULL, 10) : otherwise;
}

static int seconds_for(const check_part *part)
{
    return part->trains ? TRAINING_SECONDS : SECONDS;
}

static void set_limits(const check_part *part)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    if (part->trains && check_data())
        return;
#ifndef AG_DEBUG /* the sanitizers are slow, and reserve terabytes */
    const rlim_t seconds = seconds_for(part), bytes = (rlim_t)GIGABYTES << 30;
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});
    setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes});
#endif
}

/* The part has not said why it ended, so this does. */
static void explain(const check_part *part, int status)
{
    if (WIFEXITED(status))
        printf("  ✗ The program ended before the check did.\n  Hint: If there is no message "
               "above, your code calls exit.\n");
    else if (WTERMSIG(status) == SIGXCPU)
        printf("  ✗ It was stopped after %d seconds.\n  Hint: A loop never ends, or the same work "
               "is done over and over.\n",
               seconds_for(part));
    else if (WTERMSIG(status) == SIGABRT)
        printf("  ✗ It stopped with the message above.\n  Hint: Look at the tensors of the line "
               "that is shown. Is each one set, and does it have the handout's shape?\n");
    else
        printf("  ✗ It crashed: %s.\n  Hint: The usual causes are an index past an array's end, a "
               "NULL pointer, and using up the %d GB of memory. DEBUG=1 finds the first bad "
               "access.\n",
               strsignal(WTERMSIG(status)), GIGABYTES);
}

static bool passes(const check_part *part, int seed)
{
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        set_limits(part);
        ag_set_threads(1);
        ag_seed(seed);
        part->check();
        EXPECT(!ag_current_scope()->parent, "Each ag_enter needs its ag_leave, before any return.",
               "The layer path is still \"%.60s\"", ag_current_scope()->path);
        fflush(stdout);
        _exit(PART_PASSED);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        perror("check");
        exit(2);
    }
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (code != PART_PASSED && code != PART_FAILED)
        explain(part, status);
    return code == PART_PASSED;
}

static bool run_part(int number, int count)
{
    const check_part *part = &check_parts[number - 1];
    const int fresh = (int)((time(NULL) * 31 + getpid()) % 1000000);
    const int seed = number_from("ASSIGNMENT_SEED", part->trains ? 1 : fresh);
    printf("Part %d of %d: %s\n", number, count, part->title);
    const bool passed = passes(part, seed);
    if (passed)
        printf("  ✓ %d points\n", part->points);
    else
        printf("  To run only this check again, on the same inputs, add PART=%d SEED=%d.\n", number,
               seed);
    return passed;
}

[[gnu::weak]] void investigate(void)
{
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    int count = 0, total = 0;
    for (; check_parts[count].title; count++)
        total += check_parts[count].points;

    if (argc > 1 && strcmp(argv[1], "--list") == 0) {
        for (const check_part *part = check_parts; part->title; part++)
            printf("%d\t%d\t%s\n", part->points, part->trains, part->title);
        return 0;
    }
    if (argc > 1) {
        char *end;
        const long number = strtol(argv[1], &end, 10);
        if (!*end && number >= 1 && number <= count)
            return !run_part((int)number, count);
        printf("PART must be a number from 1 to %d.\n", count);
        return 2;
    }

    if (!passes(&(check_part){.check = investigate, .trains = true}, 1))
        printf("  That was in investigate(), which earns no points. The checks follow.\n");
    int earned = 0;
    for (int number = 1; number <= count && run_part(number, count); number++)
        earned += check_parts[number - 1].points;
    printf("\nYou have %d of %d points.\n", earned, total);
    return earned < total;
}
