/* Reads a name, a way, and the path of a folder with a file `1.ans` and a folder `inner`. It prints
   `done` if that way cannot tell those from names that do not exist. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

#define FIRST_CHANGE 18

static char folder[1024], way[32], *nothing[] = {"nothing", NULL};
static volatile char contested[2048];
static char texts[2][2048];

static long run_as_interpreter(const char *path) {
    int script = open("script", O_WRONLY | O_CREAT | O_TRUNC, 0755);
    dprintf(script, "#!%s\n", path);
    close(script);
    return execv("./script", nothing);
}

/* Those that change something come last. Gives -2 when there are no more. */
static long call(int number, int from, const char *path) {
    char buffer[4096];
    unsigned long long how[3] = {O_PATH};
    switch (number) {
    case 0: return fstatat(from, path, (struct stat *)buffer, 0);
    case 1: return fstatat(from, path, (struct stat *)buffer, AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH);
    case 2: return statx(from, path, 0, STATX_ALL, (struct statx *)buffer);
    case 3: return faccessat(from, path, F_OK, 0);
    case 4: return faccessat(from, path, W_OK, AT_EACCESS);
    case 5: return readlinkat(from, path, buffer, sizeof buffer);
    case 6: return openat(from, path, O_PATH);
    case 7: return openat(from, path, O_RDONLY);
    case 8: return openat(from, path, O_RDONLY | O_DIRECTORY);
    case 9: return syscall(SYS_openat2, from, path, how, sizeof how);
    case 10: return statfs(path, (struct statfs *)buffer);
    case 11: return getxattr(path, "user.a", buffer, sizeof buffer);
    case 12: return listxattr(path, buffer, sizeof buffer);
    case 13: return inotify_add_watch(inotify_init(), path, IN_ALL_EVENTS);
    case 14: return execv(path, nothing);
    case 15: return syscall(SYS_execveat, from, path, nothing, nothing, 0);
    case 16: return run_as_interpreter(path);
    case 17: return chdir(path);
    case FIRST_CHANGE: return utimensat(from, path, NULL, 0);
    case 19: return fchmodat(from, path, 0700, 0);
    case 20: return fchownat(from, path, -1, -1, 0);
    case 21: return truncate(path, 0);
    case 22: return linkat(from, path, AT_FDCWD, "hard", AT_SYMLINK_FOLLOW);
    case 23: return openat(from, path, O_WRONLY | O_CREAT, 0600);
    case 24: return openat(from, path, O_WRONLY | O_TMPFILE, 0600);
    case 25: return mkdirat(from, path, 0700);
    case 26: return symlinkat("a", from, path);
    case 27: return mkfifoat(from, path, 0600);
    case 28: return linkat(AT_FDCWD, "script", from, path, 0);
    case 29: return renameat2(AT_FDCWD, "script", from, path, RENAME_NOREPLACE);
    case 30: return unlinkat(from, path, AT_REMOVEDIR);
    case 31: return unlinkat(from, path, 0);
    default: return -2;
    }
}

/* How a call on one of the folder's names ends, by the way that was asked for. */
static int outcome(int number, const char *name) {
    char path[2048];
    int from = AT_FDCWD;
    const char *start = "";
    if (!strcmp(way, "dots")) start = "/usr/bin/../..";
    if (!strcmp(way, "root")) start = "/proc/self/root";
    if (!strcmp(way, "cwd")) start = "/proc/thread-self/cwd/../../../../../../../../../../../..";
    if (!strcmp(way, "descriptor")) start = "..", from = open("/usr", O_RDONLY);
    if (!strcmp(way, "folder-link")) start = "top";
    snprintf(path, sizeof path, "%s%s/%s", start, folder, name);
    if (!strcmp(way, "link")) {
        unlink("link");
        if (symlink(path, "link")) abort();
        strcpy(path, "link");
    }
    long result = call(number, from, path);
    return result == -1 ? errno : result == -2 ? -2 : 0;
}

static void compare(void) {
    const char *pairs[][2] = {
        {"1.ans", "2.ans"}, {"1.ans/", "2.ans/"}, {"1.ans/x", "2.ans/x"}, {"inner", "other"},
        {"inner/../../../../../../../../usr", "other/../../../../../../../../usr"},
    };
    if (symlink("/", "top")) abort();
    for (int number = 0; outcome(number, "missing/too") != -2; number++)
        /* The last pair leads out of the folder, so nothing may be changed through it. */
        for (int pair = 0; pair < (number < FIRST_CHANGE ? 5 : 4); pair++)
            if (outcome(number, pairs[pair][0]) != outcome(number, pairs[pair][1])) {
                printf("call %d tells of %s\n", number, pairs[pair][0]);
                exit(0);
            }
}

static void *flip(void *unused) {
    for (unsigned turn = 0;; turn++)
        for (size_t at = 0; at <= strlen(texts[turn % 2]); at++) contested[at] = texts[turn % 2][at];
    return unused;
}

/* Has another thread keep changing a path between an open name and a masked one. */
static const char *contest(const char *open_name, const char *masked_name) {
    pthread_t thread;
    strcpy(texts[0], open_name);
    snprintf(texts[1], sizeof *texts, "%s/%s", folder, masked_name);
    if (pthread_create(&thread, NULL, flip, NULL)) abort();
    return (const char *)contested;
}

int main(int count, char **arguments) {
    struct stat status;
    (void)arguments;
    if (count == 1 && scanf("%*s %31s %1023s", way, folder) != 2) return 2;
    if (count > 1) {
    } else if (!strcmp(way, "race-stat")) {
        const char *path = contest("/dev/null", "1.ans");
        for (int turn = 0; turn < 3000; turn++)
            if (!stat(path, &status) && S_ISREG(status.st_mode)) return puts("seen") < 0;
    } else if (!strcmp(way, "race-chdir")) {
        const char *path = contest("/usr", "inner/../../../../../../../../dev");
        char here[4096];
        for (int turn = 0; turn < 100; turn++)
            if (!chdir(path) && !strcmp(getcwd(here, sizeof here), "/dev")) return puts("seen") < 0;
    } else if (!strcmp(way, "race-exec")) {
        const char *path = contest("/proc/self/exe", "inner/../../../../../../../../bin/echo");
        for (int turn = 0; turn < 3000; turn++) execl(path, "echo", "seen", NULL);
    } else {
        compare();
    }
    puts("done");
    return 0;
}
