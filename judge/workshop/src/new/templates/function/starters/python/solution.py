def total(numbers: "list[int]") -> int:
    """Returns the sum of the numbers."""
    raise NotImplementedError
