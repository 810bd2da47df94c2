import sys

from flips import flip

assert sys.prefix != sys.base_prefix, "this entry runs in its virtualenv"
rows: list[str] = sys.stdin.read().split()
size: int = len(rows) // 2
start: list[str] = list("".join(rows[:size]))
for cell, wanted in enumerate("".join(rows[size:])):
    later = start.index(wanted, cell)
    below = later - later % size + cell % size
    flip(start, size, "horizontal", min(later, below), max(later, below))
    flip(start, size, "vertical", cell, below)
