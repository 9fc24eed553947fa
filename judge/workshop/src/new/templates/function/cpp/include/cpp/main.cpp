/* Reads a case, calls the student's code, and prints what it returns. Students can read this file. */

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <unistd.h>
#include <vector>

long long total(const std::vector<int> &numbers);

static FILE *input, *results;

/* Change this, and the declaration above, for another assignment. */
static void call() {
    int count;
    if (std::fscanf(input, "%d", &count) != 1) std::abort();
    std::vector<int> numbers(count);
    for (int &number : numbers) {
        if (std::fscanf(input, "%d", &number) != 1) std::abort();
    }
    try {
        std::fprintf(results, "%lld\n", total(numbers));
    } catch (const std::logic_error &error) {
        std::fprintf(results, "an exception\n%s\n", error.what());
    }
}

/* This runs before any of the student's code, so that it can neither take the input away nor have
   what it prints taken for a result. Its prints go to standard error. */
__attribute__((constructor(101))) static void take_streams() {
    input = fdopen(dup(0), "r");
    results = fdopen(dup(1), "w");
    close(0);
    dup2(2, 1);
}

int main() {
    /* The first line is the case's name. */
    for (int sign = 0; sign != '\n' && sign != EOF;) sign = fgetc(input);
    call();
    return fclose(results);
}
