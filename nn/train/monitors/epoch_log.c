#include "nn/train/monitors/epoch_log.h"

#include <math.h>
#include <stdio.h>

#include "nn/base/file.h"
#include "nn/text/lines.h"

#include "nn/store/model_file.h"

struct nn_epoch_log {
    char *table_path, *picture_path;
    GPtrArray *names, *columns; /* of strings, and of GArrays of floats */
    int earlier_epochs;         /* before training resumed */
    gint64 last_drawn;
    bool complained;
};

nn_epoch_log *nn_epoch_log_new(const char *model_path, const char *table, const char *picture)
{
    nn_epoch_log *log = g_new0(nn_epoch_log, 1);
    log->table_path = nn_path_beside_model(model_path, table);
    log->picture_path = nn_path_beside_model(model_path, picture);
    log->names = g_ptr_array_new_with_free_func(g_free);
    log->columns = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    return log;
}

void nn_epoch_log_free(nn_epoch_log *log)
{
    g_free(log->table_path);
    g_free(log->picture_path);
    g_ptr_array_unref(log->names);
    g_ptr_array_unref(log->columns);
    g_free(log);
}

/* A new column is blank in the earlier epochs. */
static guint find_column(nn_epoch_log *log, const char *name)
{
    guint index = 0;
    if (g_ptr_array_find_with_equal_func(log->names, name, g_str_equal, &index))
        return index;
    GArray *values = g_array_new(FALSE, FALSE, sizeof(float));
    for (int epoch = 0; epoch < log->earlier_epochs; epoch++)
        g_array_append_vals(values, &(float){NAN}, 1);
    g_ptr_array_add(log->names, g_strdup(name));
    g_ptr_array_add(log->columns, values);
    return log->names->len - 1;
}

void nn_epoch_log_begin(nn_epoch_log *log, const nn_progress *progress)
{
    log->earlier_epochs = progress->epochs_before;
    g_autoptr(nn_lines) lines =
        log->earlier_epochs ? nn_lines_read(log->table_path, NULL, NULL) : NULL;
    if (!lines || lines->count == 0)
        return;
    g_auto(GStrv) names = g_strsplit(lines->text[0], "\t", -1);
    for (int epoch = 1; names[0] && epoch <= log->earlier_epochs && epoch < lines->count; epoch++) {
        g_auto(GStrv) cells = g_strsplit(lines->text[epoch], "\t", -1);
        for (int i = 1; cells[0] && cells[i] && names[i]; i++) {
            guint index = find_column(log, names[i]);
            g_array_index((GArray *)log->columns->pdata[index], float, epoch - 1) =
                g_ascii_strtod(cells[i], NULL);
        }
    }
}

nn_chart_series nn_epoch_log_add(nn_epoch_log *log, const char *column, double value)
{
    guint index = find_column(log, column);
    GArray *values = log->columns->pdata[index];
    g_array_append_vals(values, &(float){value}, 1);
    return (nn_chart_series){log->names->pdata[index], (float *)values->data, NULL, values->len};
}

static bool write_table(const nn_epoch_log *log, int epochs, GError **error)
{
    g_autoptr(GString) text = g_string_new("epoch");
    for (guint i = 0; i < log->names->len; i++)
        g_string_append_printf(text, "\t%s", (char *)log->names->pdata[i]);
    for (int epoch = 0; epoch < epochs; epoch++) {
        g_string_append_printf(text, "\n%d", epoch + 1);
        for (guint i = 0; i < log->columns->len; i++) {
            char number[G_ASCII_DTOSTR_BUF_SIZE];
            const GArray *values = log->columns->pdata[i];
            float value = epoch < (int)values->len ? g_array_index(values, float, epoch) : NAN;
            g_string_append_printf(text, "\t%s",
                                   g_ascii_formatd(number, sizeof number, "%.7g", value));
        }
    }
    g_string_append_c(text, '\n');
    return nn_file_write(log->table_path, text->str, text->len, error);
}

bool nn_excuse_missing_package(GError *problem, bool tell, GError **error)
{
    if (problem && !nn_plot_lacks_package(problem)) {
        g_propagate_error(error, problem);
        return false;
    }
    if (problem && tell)
        fprintf(stderr, "%s\n", problem->message);
    g_clear_error(&problem);
    return true;
}

bool nn_epoch_log_write(nn_epoch_log *log, const nn_progress *progress, const nn_chart charts[],
                        int count, GError **error)
{
    if (!write_table(log, progress->epoch, error))
        return false;
    gint64 now = g_get_monotonic_time();
    if (log->last_drawn && !progress->last && now - log->last_drawn < 20 * G_USEC_PER_SEC)
        return true;
    log->last_drawn = now;
    g_autoptr(GError) problem = NULL;
    if (!nn_charts_write(charts, count, log->picture_path, &problem) && !log->complained)
        fprintf(stderr, "%s\n", problem->message);
    log->complained |= problem != NULL;
    return true;
}
