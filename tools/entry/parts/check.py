import sys

case, plan = ([line.split("#")[0] for line in open(path)] for path in sys.argv[1:])
rows = [row for line in case if (row := [c for c in line if c.isalnum()])]
n = min(len(rows), len(rows[0]))
board, target = [row[:n] for row in rows[:n]], rows[n:] or [row[n:] for row in rows]
steps = [line.split() for line in plan if line.strip()]
for op, *words in steps:
  top, left, bottom, right, k = map(int, words if "cycle" in op else words + ["0"])
  if not ("".join(words).isdigit() and top <= bottom < n and left <= right < n):
    sys.exit(f"off the board: {op} {words}")
  old, h, w = [row[left:] for row in board[top:]], bottom - top + 1, right - left + 1
  for r, c in (divmod(i, w) for i in range(h * w)):  # (r, c) comes from (y, x); ~ mirrors
    square = {"rotate-right": (~c, r), "rotate-left": (c, ~r), "flip-diagonal": (c, r), "flip-antidiagonal": (~c, ~r)}
    y, x = {"rotate-180": (~r, ~c), "flip-horizontal": (r, ~c), "flip-vertical": (~r, c), "cycle-right": (r, c - k),
      "cycle-left": (r, c + k), "cycle-down": (r - k, c), "cycle-up": (r + k, c), **(square if h == w else {})}[op]
    board[top + r][left + c] = old[y % h][x % w]
print(len(steps), "steps open the lock") if board == target else sys.exit("the lock stays shut")
