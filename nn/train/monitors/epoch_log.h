/* Numbers by epoch: a table beside the model, and charts of its columns. */
#ifndef NN_TRAIN_MONITORS_EPOCH_LOG_H
#define NN_TRAIN_MONITORS_EPOCH_LOG_H

#include "nn/plot/chart.h"
#include "nn/train/listener.h"

typedef struct nn_epoch_log nn_epoch_log;

/* The two names go beside the model, as in nn_path_beside_model. */
nn_epoch_log *nn_epoch_log_new(const char *model_path, const char *table, const char *picture);
void nn_epoch_log_free(nn_epoch_log *log);

/* For a listener's `begin`: a training that resumes reads its earlier epochs from the table. */
void nn_epoch_log_begin(nn_epoch_log *log, const nn_progress *progress);

/* Adds this epoch's value to a column, and returns the column for a chart. */
nn_chart_series nn_epoch_log_add(nn_epoch_log *log, const char *column, double value);

/* Writes the table, and now and then the charts: after the first and last epochs, and in between
 * at most every 20 seconds. A chart that cannot be drawn is reported, and ends no training. */
bool nn_epoch_log_write(nn_epoch_log *log, const nn_progress *progress, const nn_chart charts[],
                        int count, GError **error);

/* A missing gnuplot or font should not end a training: tells standard error, and clears `problem`.
 * Any other problem becomes the error. Returns whether training may go on. */
bool nn_excuse_missing_package(GError *problem, bool tell, GError **error);

#endif
