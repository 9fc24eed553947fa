def total(numbers: "list[int]") -> None:
    print(sum(numbers))
