/* Returns the sum of the `count` numbers. */
long long total(const int *numbers, int count) {
    (void)numbers, (void)count; /* Replace these two lines. */
    return -1;
}
