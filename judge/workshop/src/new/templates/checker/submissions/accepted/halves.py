"""Right, though its pairs are not the stored ones."""

n = int(input())
print(n // 2, n - n // 2)
