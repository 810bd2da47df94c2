def flip(cells: list[str], size: int, way: str, first: int, last: int) -> None:
    """Prints a flip of part of a row or a column, and makes it."""
    if first < last:
        print(f"flip-{way}", *divmod(first, size), *divmod(last, size))
        part = slice(first, last + 1, size if way == "vertical" else 1)
        cells[part] = cells[part][::-1]
