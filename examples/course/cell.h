/* Comes before each C cell of a notebook, so that the cell can call its lesson's functions. */
#define main lesson_main
#include LESSON_SOURCE
#undef main

__attribute__((constructor)) static void seed_the_cell(void)
{
    ag_seed(lesson_seed());
}
