#include "nn/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

int nn_file_hold(const char *path, bool wait)
{
    for (;;) {
        int descriptor = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (descriptor < 0)
            return -1;
        /* Any other failure means a file system without locks, which is no reason not to write. */
        if (flock(descriptor, wait ? LOCK_EX : LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
            close(descriptor);
            errno = EWOULDBLOCK;
            return -1;
        }
        /* The last holder may have taken the file away since it was opened. */
        struct stat held, named;
        if (fstat(descriptor, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino)
            return descriptor;
        close(descriptor);
    }
}

static bool cannot_write(const char *path, GError **error)
{
    return nn_fail(error, NN_ERROR_FILE, "cannot write %s: %s", path, g_strerror(errno));
}

nn_draft_file *nn_draft_file_open(const char *path, GError **error)
{
    nn_draft_file draft = {.partial_path = g_strconcat(path, ".gradus-partial", NULL)};
    int descriptor = nn_file_hold(draft.partial_path, true);
    if (descriptor >= 0 && ftruncate(descriptor, 0) == 0)
        draft.stream = fdopen(descriptor, "wb");
    if (!draft.stream) {
        cannot_write(path, error);
        if (descriptor >= 0)
            close(descriptor);
        g_free(draft.partial_path);
        return NULL;
    }
    draft.path = g_strdup(path);
    return g_memdup2(&draft, sizeof draft);
}

static void close_draft(nn_draft_file *draft)
{
    fclose(draft->stream);
    g_free(draft->path);
    g_free(draft->partial_path);
    g_free(draft);
}

void nn_draft_file_discard(nn_draft_file *draft)
{
    unlink(draft->partial_path);
    close_draft(draft);
}

bool nn_draft_file_finish(nn_draft_file *draft, GError **error)
{
    /* Before an earlier file is given up, the new one must be on the disk: the power may fail. */
    bool replaces = access(draft->path, F_OK) == 0;
    if (fflush(draft->stream) != 0 || ferror(draft->stream) ||
        (replaces && fsync(fileno(draft->stream)) != 0) ||
        rename(draft->partial_path, draft->path) != 0) {
        cannot_write(draft->path, error);
        nn_draft_file_discard(draft);
        return false;
    }
    close_draft(draft);
    return true;
}

bool nn_file_write(const char *path, const void *bytes, size_t size, GError **error)
{
    nn_draft_file *draft = nn_draft_file_open(path, error);
    if (!draft)
        return false;
    fwrite(bytes, 1, size, draft->stream);
    return nn_draft_file_finish(draft, error);
}

bool nn_file_check_writable(const char *path, GError **error)
{
    nn_draft_file *draft = nn_draft_file_open(path, error);
    if (!draft)
        return false;
    nn_draft_file_discard(draft);
    return true;
}
