#!/usr/bin/env bash
read -r row
size=${#row}
mapfile -t cells < <({ echo "$row" && cat; } | grep -o '[01]')

# flip WAY FIRST LAST STRIDE
flip() {
    local first=$(($2 < $3 ? $2 : $3)) last=$(($2 < $3 ? $3 : $2)) kept
    ((first == last)) || echo "flip-$1 $((first / size)) $((first % size)) $((last / size)) $((last % size))"
    for (( ; first < last; first += $4, last -= $4)); do
        kept=${cells[first]} && cells[first]=${cells[last]} && cells[last]=$kept
    done
}

for ((cell = 0; cell < size * size; cell++)); do
    for ((later = cell; cells[later] != cells[size * size + cell]; later++)); do :; done
    below=$((later - later % size + cell % size))
    flip horizontal $later $below 1
    flip vertical $cell $below "$size"
done
