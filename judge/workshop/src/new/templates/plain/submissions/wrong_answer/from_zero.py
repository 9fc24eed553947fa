"""Starts from 0, and so fails where all numbers are negative."""

input()
print(max(0, *map(int, input().split())))
