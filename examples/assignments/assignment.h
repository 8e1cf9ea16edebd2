/* What the five assignments' own headers share. See docs/assignments.md. */
#ifndef EXAMPLES_ASSIGNMENTS_ASSIGNMENT_H
#define EXAMPLES_ASSIGNMENTS_ASSIGNMENT_H

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Runs before the checks. It is yours to look around in, and may call anything in the library. */
void investigate(void);

/* How the process that checks a part ends. Neither number comes about by accident. */
enum { PART_PASSED = 42, PART_FAILED = 43 };

__attribute__((noreturn)) static inline void not_written(const char *function, ...)
{
    printf("  ✗ %s is not written yet.\n  Hint: Replace its line NOT_WRITTEN with your code.\n",
           function);
    exit(PART_FAILED);
}

/* Stands where your code will. It lists the arguments only to keep the compiler quiet. */
#define NOT_WRITTEN(...) not_written(__func__, __VA_ARGS__)

#endif
