/* Says why and where a program of the course stopped. Linking this file is all that it takes.
 *
 * The system stops a program with a signal. We catch it, save what the program has printed, and
 * hand the addresses of the calls in progress to where.sh, which prints their source lines. */
#define _GNU_SOURCE /* NOLINT: it asks the C library for dl_iterate_phdr and REG_RIP */
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

#define BAD_MEMORY                                                                                \
    "The program crashed, because it used memory that is not its own. Look for a NULL pointer,\n" \
    "an index that is out of range, or a function that calls itself without end."

static const char *const causes[NSIG] = {
    [SIGSEGV] = BAD_MEMORY,
    [SIGBUS] = BAD_MEMORY,
    [SIGILL] = BAD_MEMORY, /* an optimizer may turn such a mistake into an illegal instruction */
    [SIGFPE] = "The program crashed, because it divided a whole number by zero.",
    [SIGABRT] = "The program stopped at that mistake.",
    [SIGINT] = "The program was interrupted.",
    [SIGALRM] = "The program ran out of time.",
    [SIGXCPU] = "The program ran out of time.",
};

#ifdef __linux__
#include <link.h>

enum { MOST_CALLS = 64 };

typedef struct {
    uintptr_t start; /* where the system has put the program in memory */
    int count;
    char address[MOST_CALLS][20];
} calls;

static int note_start(struct dl_phdr_info *program, size_t size, void *found)
{
    (void)size;
    ((calls *)found)->start = program->dlpi_addr;
    return 1; /* the program comes first, and its libraries are of no interest */
}

static _Unwind_Reason_Code note_call(struct _Unwind_Context *frame, void *list)
{
    calls *found = list;
    int exact; /* or else it is where a call will return to, which may be on the next line */
    uintptr_t address = _Unwind_GetIPInfo(frame, &exact);
    snprintf(found->address[found->count], sizeof *found->address, "%jx",
             (uintmax_t)(address - !exact - found->start));
    return ++found->count < MOST_CALLS ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static void print_source_lines(ucontext_t *stopped)
{
#ifdef __x86_64__
    greg_t *registers = stopped->uc_mcontext.gregs;
    if (registers[REG_RIP] == 0) { /* it called a NULL function, so step back into the caller */
        registers[REG_RIP] = *(greg_t *)registers[REG_RSP] - 1; /* NOLINT: it is an address */
        registers[REG_RSP] += sizeof(greg_t);
    }
#else
    (void)stopped;
#endif
    calls found = {0};
    dl_iterate_phdr(note_start, &found);
    _Unwind_Backtrace(note_call, &found);

    char program[32], *command[MOST_CALLS + 4] = {"sh", "examples/course/where.sh", program};
    snprintf(program, sizeof program, "/proc/%d/exe", getpid());
    for (int i = 0; i < found.count; i++)
        command[3 + i] = found.address[i];
    pid_t child;
    if (posix_spawn(&child, "/bin/sh", NULL, NULL, command, environ) == 0)
        waitpid(child, NULL, 0);
}
#else
#define print_source_lines(stopped) (void)(stopped)
#endif

static void report(int number, siginfo_t *details, void *stopped)
{
    (void)details;
    static atomic_flag taken = ATOMIC_FLAG_INIT; /* several threads may make the same mistake */
    while (atomic_flag_test_and_set(&taken))
        pause();
    fflush(stdout);
    fprintf(stderr, "\n%s\n", causes[number]);
    print_source_lines(stopped);
    signal(number, SIG_DFL);
    raise(number);
}

[[gnu::constructor]] static void watch_for_crashes(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0); /* a pipe would otherwise hold the output back */

    static char spare[1 << 17]; /* `report` needs a stack even when the usual one is full */
    struct sigaction action = {.sa_sigaction = report, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction before;
        /* A signal that is ignored stays so, and DEBUG=1 has fuller reports of its own. */
        if (causes[number] && sigaction(number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(number, &action, NULL);
    }
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
}
