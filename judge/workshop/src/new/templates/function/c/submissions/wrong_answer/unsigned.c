long long total(const int *numbers, int count) {
    unsigned sum = 0;
    for (int index = 0; index < count; index++) sum += numbers[index];
    return sum;
}
