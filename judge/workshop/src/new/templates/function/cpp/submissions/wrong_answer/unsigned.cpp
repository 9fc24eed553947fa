#include <numeric>
#include <vector>

long long total(const std::vector<int> &numbers) {
    return std::accumulate(numbers.begin(), numbers.end(), 0U);
}
