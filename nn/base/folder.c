#include "nn/base/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

#include "nn/base/file.h"

static char **names_in(const char *folder)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        g_strv_builder_add(names, name);
    return g_strv_builder_end(names);
}

static void remove_draft(const char *draft)
{
    g_auto(GStrv) names = g_file_test(draft, G_FILE_TEST_IS_SYMLINK) ? NULL : names_in(draft);
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(draft, *name, NULL);
        remove_draft(path);
    }
    g_remove(draft);
}

/* All that could fail comes first: the file is on the disk, and no folder stands in its place. */
static bool prepare(const char *from, const char *to)
{
    errno = EISDIR;
    int descriptor = g_file_test(to, G_FILE_TEST_IS_DIR) ? -1 : open(from, O_RDONLY | O_CLOEXEC);
    bool well = descriptor >= 0 && (access(to, F_OK) != 0 || fsync(descriptor) == 0);
    if (descriptor >= 0)
        close(descriptor);
    return well;
}

static bool move(const char *from, const char *to)
{
    return g_rename(from, to) == 0;
}

static bool for_each_file(const char *draft, const char *folder,
                          bool (*act)(const char *from, const char *to), GError **error)
{
    g_auto(GStrv) names = names_in(draft);
    for (char **name = names; *name; name++) {
        g_autofree char *from = g_build_filename(draft, *name, NULL);
        g_autofree char *to = g_build_filename(folder, *name, NULL);
        if (!act(from, to))
            return nn_fail(error, NN_ERROR_FILE, "cannot write %s: %s", to, g_strerror(errno));
    }
    return true;
}

/* The few renames take no room on the disk, and Ctrl-C waits for them. */
static bool take_places(const char *draft, const char *folder, const char *const stale[],
                        GError **error)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    for (; stale && *stale; stale++) {
        g_autofree char *path = g_build_filename(folder, *stale, NULL);
        g_unlink(path);
    }
    bool well = for_each_file(draft, folder, move, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return well;
}

bool nn_folder_write(const char *folder, nn_folder_writer *write, const void *data,
                     const char *const stale[], GError **error)
{
    bool existed = g_file_test(folder, G_FILE_TEST_EXISTS);
    g_autofree char *draft = g_build_filename(folder, ".gradus-partial", NULL);
    g_autofree char *lock_path = g_build_filename(folder, ".gradus-lock", NULL);
    int lock = g_mkdir_with_parents(folder, 0777) == 0 ? nn_file_hold(lock_path, true) : -1;
    if (lock < 0)
        return nn_fail(error, NN_ERROR_FILE, "%s: %s", folder, g_strerror(errno));
    remove_draft(draft); /* what a killed program left */
    bool well = (g_mkdir(draft, 0777) == 0 ||
                 nn_fail(error, NN_ERROR_FILE, "%s: %s", folder, g_strerror(errno))) &&
                write(data, draft, error) && for_each_file(draft, folder, prepare, error) &&
                take_places(draft, folder, stale, error);
    remove_draft(draft);
    g_unlink(lock_path);
    close(lock);
    if (!well && !existed)
        g_rmdir(folder);
    if (!well && error) { /* the user knows nothing of the draft */
        GString *message = g_string_new((*error)->message);
        g_string_replace(message, "/.gradus-partial", "", 0);
        g_free((*error)->message);
        (*error)->message = g_string_free(message, FALSE);
    }
    return well;
}
