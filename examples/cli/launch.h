/* What `gradus train` takes from the process around it: signals, and mpirun. */
#ifndef EXAMPLES_CLI_LAUNCH_H
#define EXAMPLES_CLI_LAUNCH_H

#include "nn/train/checkpoints.h"
#include "nn/train/parallel/ranks.h"

/* Sets *team to the ranks that mpirun started, or to NULL for a process on its own. */
bool cli_join_team(const nn_team **team, GError **error);

/* From now on Ctrl-C and SIGTERM interrupt these checkpoints, or with NULL do nothing. Another
 * signal, a moment later, ends the program at once. */
void cli_catch_interruptions(nn_checkpoints *checkpoints);

/* While this is on, a crash or a shape error also says that training has not begun, and which
 * tests to run. */
void cli_explain_crashes(bool explain);

bool cli_signal_was_caught(void);

/* If a signal was caught, ends the program by it: that is how a shell knows to stop its script. */
void cli_end_by_caught_signal(void);

#endif
