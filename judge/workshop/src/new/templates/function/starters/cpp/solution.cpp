#include <vector>

// Returns the sum of the numbers.
long long total(const std::vector<int> &numbers) {
    (void)numbers; // Replace these two lines.
    return -1;
}
