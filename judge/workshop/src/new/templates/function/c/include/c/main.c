/* Reads a case, calls the student's code, and prints what it returns. Students can read this file. */

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

long long total(const int *numbers, int count);

static FILE *input, *results;

/* Change this, and the declaration above, for another assignment. */
static void call(void) {
    int count;
    if (fscanf(input, "%d", &count) != 1) abort();
    int *numbers = calloc(count + 1, sizeof *numbers);
    for (int index = 0; index < count; index++) {
        if (fscanf(input, "%d", &numbers[index]) != 1) abort();
    }
    fprintf(results, "%lld\n", total(numbers, count));
    free(numbers);
}

/* This runs before any of the student's code, so that it can neither take the input away nor have
   what it prints taken for a result. Its prints go to standard error. */
__attribute__((constructor(101))) static void take_streams(void) {
    input = fdopen(dup(0), "r");
    results = fdopen(dup(1), "w");
    close(0);
    dup2(2, 1);
}

int main(void) {
    /* The first line is the case's name. */
    for (int sign = 0; sign != '\n' && sign != EOF;) sign = fgetc(input);
    call();
    return fclose(results);
}
