/* The usual ways of a C program. The argument chooses one. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/times.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

#define MODE(name) else if (strcmp(argv[1], name) == 0)
#define MUST(condition) ((condition) ? (void)0 : (perror(#condition), exit(1)))

static char buffer[1 << 20];
static sigjmp_buf back;

static void sum_file(FILE *file) {
    long sum = 0, number;
    MUST(file);
    while (fscanf(file, "%ld", &number) == 1) sum += number;
    printf("%ld\n", sum);
}

static void sum_bytes(const char *bytes, long size) {
    long sum = 0;
    for (long i = 0; i < size; i++) sum += bytes[i];
    printf("%ld %ld\n", size, sum);
}

static void many_lines(FILE *file) {
    MUST(file);
    for (int i = 0; i < 200000; i++) fprintf(file, "%d\n", i);
}

static void write_and_read(FILE *file) {
    many_lines(file);
    rewind(file);
    sum_file(file);
}

static long descend(long depth) {
    volatile long kept = depth;
    return depth == 0 ? 0 : descend(depth - 1) + kept;
}

static void *descend_in_thread(void *depth) { return (void *)descend((long)depth); }

static void threads(int count, long depth, const pthread_attr_t *attributes) {
    pthread_t all[64];
    for (int i = 0; i < count; i++)
        MUST(!pthread_create(&all[i], attributes, descend_in_thread, (void *)depth));
    for (int i = 0; i < count; i++) {
        void *sum;
        MUST(!pthread_join(all[i], &sum));
        printf("%ld\n", (long)sum);
    }
}

static void farewell(void) { puts("farewell"); }
static void jump(int signal) { siglongjmp(back, signal); }

int main(int argc, char **argv) {
    struct stat status;
    if (argc < 2) return 2;
    MODE("scanf") sum_file(stdin);
    MODE("dev-stdin") sum_file(fopen("/dev/stdin", "r"));
    MODE("dev-fd") sum_file(fopen("/dev/fd/0", "r"));
    MODE("freopen-stdin") sum_file(freopen("/dev/stdin", "r", stdin));
    MODE("freopen-binary") {
        MUST(freopen(NULL, "wb", stdout));
        sum_file(freopen(NULL, "rb", stdin));
    }
    MODE("fread") sum_bytes(buffer, fread(buffer, 1, sizeof buffer, stdin));
    MODE("one-read") sum_bytes(buffer, read(0, buffer, sizeof buffer));
    MODE("mmap") {
        MUST(!fstat(0, &status) && S_ISREG(status.st_mode));
        sum_bytes(mmap(0, status.st_size, PROT_READ, MAP_SHARED, 0, 0), status.st_size);
    }
    MODE("mmap-private") {
        long size = lseek(0, 0, SEEK_END);
        char *bytes = mmap(0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_POPULATE, 0, 0);
        bytes[0] = 0;
        sum_bytes(bytes, size);
    }
    MODE("rewind") {
        sum_file(stdin);
        rewind(stdin);
        sum_file(stdin);
    }
    MODE("select") {
        fd_set ready;
        FD_ZERO(&ready);
        FD_SET(0, &ready);
        printf("%d %d %d\n", select(1, &ready, 0, 0, 0), isatty(0), isatty(1));
    }
    MODE("many-lines") many_lines(stdout);
    MODE("dev-stdout") many_lines(fopen("/dev/stdout", "w"));
    MODE("freopen-stdout") many_lines(freopen("/dev/stdout", "w", stdout));
    MODE("one-write") MUST(write(1, memset(buffer, 'x', sizeof buffer), sizeof buffer) > 0);
    MODE("writev") MUST(writev(1, (struct iovec[]){{"a\r\n", 3}, {"\0\377", 2}}, 2) == 5);
    MODE("seek-output") {
        puts("? lines");
        MUST(!fseek(stdout, 0, SEEK_SET));
        putchar('1');
    }
    MODE("fsync") MUST(puts("kept") >= 0 && !fflush(stdout) && !fsync(1) && !fclose(stdout));
    MODE("stderr") {
        many_lines(stderr);
        MUST(freopen("/dev/null", "w", stderr));
        puts("quiet");
    }
    MODE("dev-stderr") {
        many_lines(fopen("/dev/stderr", "w"));
        puts("quiet");
    }
    MODE("atexit") exit(atexit(farewell));
    MODE("quick-exit") {
        many_lines(stdout);
        fflush(stdout);
        _exit(0);
    }
    MODE("pthread-exit") {
        farewell();
        pthread_exit(0);
    }
    MODE("recursion") printf("%ld\n", descend(150000));
    MODE("setrlimit") {
        struct rlimit stack;
        MUST(!getrlimit(RLIMIT_STACK, &stack));
        stack.rlim_cur = stack.rlim_max;
        MUST(!setrlimit(RLIMIT_STACK, &stack));
        printf("%ld\n", descend(150000));
    }
    MODE("threads") threads(64, 100, 0);
    MODE("thread-recursion") threads(2, 150000, 0);
    MODE("thread-stack") {
        pthread_attr_t attributes;
        MUST(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, 1 << 30));
        threads(1, 2000000, &attributes);
    }
    MODE("semaphore") {
        sprintf(buffer, "/ordinary-%ld", (long)getpid());
        sem_t *semaphore = sem_open(buffer, O_CREAT, 0600, 1);
        MUST(semaphore != SEM_FAILED && !sem_unlink(buffer) && !sem_wait(semaphore));
        puts("taken");
    }
    MODE("tmpfile") write_and_read(tmpfile());
    MODE("mkstemp") {
        int file = mkstemp(strcpy(buffer, "/tmp/ordinary-XXXXXX"));
        MUST(file >= 0 && !unlink(buffer));
        write_and_read(fdopen(file, "w+"));
    }
    MODE("own-files") {
        MUST(!mkdir("folder", 0700));
        write_and_read(fopen("folder/a", "w+"));
        MUST(!rename("folder/a", "b") && !chmod("b", 0600) && !truncate("b", 4));
        sum_file(fopen("b", "r"));
        MUST(!remove("b") && !rmdir("folder"));
    }
    MODE("missing-file") printf("%d\n", !fopen("input.txt", "r") && access("input.txt", F_OK));
    MODE("pipe") {
        int ends[2];
        MUST(!pipe(ends) && write(ends[1], "1 2", 3) == 3 && !close(ends[1]));
        sum_file(fdopen(ends[0], "r"));
    }
    MODE("alarm") {
        signal(SIGALRM, jump);
        if (!sigsetjmp(back, 1)) ualarm(1000, 0), pause();
        puts("rang");
    }
    MODE("raise") {
        signal(SIGUSR1, jump);
        if (!sigsetjmp(back, 1)) MUST(!raise(SIGUSR1));
        if (!sigsetjmp(back, 1)) MUST(!kill(getpid(), SIGUSR1));
        puts("caught");
    }
    MODE("clocks") {
        struct rusage usage;
        struct tms spent;
        time_t now = time(0);
        MUST(clock() >= 0 && !getrusage(RUSAGE_SELF, &usage) && times(&spent) != -1);
        printf("%d\n", !usleep(1000) && localtime(&now)->tm_year > 100);
    }
    MODE("random") {
        MUST(getrandom(buffer, 8, 0) == 8 && fread(buffer, 8, 1, fopen("/dev/urandom", "r")));
        printf("%d %.6f\n", rand(), pow(argc, 0.5));
    }
    MODE("locale") {
        MUST(setlocale(LC_ALL, ""));
        wprintf(L"%ls\n", L"\u017c\u00f3\u0142w");
    }
    MODE("memory") sum_bytes(memset(realloc(calloc(1 << 30, 1), 1 << 26), 1, 1 << 26), 1 << 26);
    else return 2;
}
