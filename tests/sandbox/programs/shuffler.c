/* Makes random calls on a few names in its working folder, and prints all that it learns. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PICK(list) list[rand() % (sizeof list / sizeof *list)]

static void make_path(char *path) {
    const char *names[] = {"a", "b", "c"};
    const char *ends[] = {"", "", "", "", "", "", "/", "/.", "/a", "/b", "//c", "/a/..", "/a/../b"};
    strcpy(path, PICK(names));
    strcat(path, PICK(ends));
}

static long opened(int file) {
    if (file < 0) return file;
    long written = write(file, "xy", 2);
    close(file);
    return written + 2;
}

static long call(int kind, int top, const char *path, const char *other) {
    const char *targets[] = {"a", "b", "c", "a/b", "b/", "c/a"};
    const int flags[] = {
        O_RDONLY, O_WRONLY | O_APPEND, O_RDWR | O_TRUNC, O_RDONLY | O_NOFOLLOW, O_RDONLY | O_DIRECTORY,
        O_WRONLY | O_CREAT, O_WRONLY | O_CREAT | O_EXCL, O_RDWR | O_CREAT | O_NOFOLLOW,
    };
    const struct timespec dates[] = {{5, 0}, {7, 0}};
    struct stat status;
    char text[4096], start[4096];
    switch (kind) {
    case 0: return opened(open(path, PICK(flags), 0666));
    case 1: return opened(openat(top, path, PICK(flags), 0640));
    case 2: return mkdir(path, 0777);
    case 3: return rmdir(path);
    case 4: return unlink(path);
    case 5: return rename(path, other);
    case 6: return link(path, other);
    case 7: return symlink(PICK(targets), path);
    case 8: return readlink(path, text, 1 + rand() % 4);
    case 9: return truncate(path, rand() % 9);
    case 10: return chmod(path, 0700 | rand() % 0100);
    case 11: return access(path, R_OK | W_OK);
    case 12: return umask(rand() % 0100);
    case 13:
        if (utimensat(top, path, dates, 0) || stat(path, &status)) return -1;
        return status.st_mtime;
    case 14:
        if (!getcwd(start, sizeof start) || chdir(path) || !getcwd(text, sizeof text)) return -1;
        return fchdir(top) ? -1 : (long)(strlen(text) - strlen(start));
    default:
        if (fstatat(top, path, &status, kind % 2 ? AT_SYMLINK_NOFOLLOW : 0)) return -1;
        return status.st_mode * 1000L + (S_ISDIR(status.st_mode) ? 0 : status.st_size);
    }
}

int main(void) {
    unsigned seed;
    char path[32], other[32];
    if (scanf("%u", &seed) != 1) return 2;
    srand(seed);
    umask(022);
    int top = open(".", O_PATH);
    for (int turn = 0; turn < 1500; turn++) {
        int kind = rand() % 17;
        make_path(path);
        make_path(other);
        long result = call(kind, top, path, other);
        printf("%d %s %s: %ld %d\n", kind, path, other, result, result < 0 ? errno : 0);
    }
}
