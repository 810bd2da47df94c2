const rows = require("fs").readFileSync(0, "utf8").trim().split(/\s+/);
const size = rows.length / 2;
const [start, target] = [rows.slice(0, size), rows.slice(size)].map((board) => [...board.join("")]);
const place = (cell) => `${Math.floor(cell / size)} ${cell % size}`;

function flip(way, first, last, stride) {
  if (first < last) console.log(`flip-${way} ${place(first)} ${place(last)}`);
  for (; first < last; first += stride, last -= stride) [start[first], start[last]] = [start[last], start[first]];
}

target.forEach((wanted, cell) => {
  const later = start.indexOf(wanted, cell);
  const below = later - (later % size) + (cell % size);
  flip("horizontal", Math.min(later, below), Math.max(later, below), 1);
  flip("vertical", cell, below, size);
});
