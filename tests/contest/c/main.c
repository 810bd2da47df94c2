#include <stdio.h>
#include <string.h>

enum { MOST = 64 };
static char start[MOST * MOST + 1], target[MOST * MOST + 1];

static void reverse(int first, int last, int stride) {
    for (; first < last; first += stride, last -= stride) {
        char kept = start[first];
        start[first] = start[last];
        start[last] = kept;
    }
}

int main(void) {
    if (scanf("%64s", start) != 1) return 1;
    int size = strlen(start);
    for (int row = 1; row < 2 * size; row++)
        if (scanf("%64s", (row < size ? start : target) + row % size * size) != 1) return 1;
    for (int cell = 0; cell < size * size; cell++) {
        int later = strchr(start + cell, target[cell]) - start, below = later - later % size + cell % size;
        int left = later < below ? later : below, right = later + below - left;
        if (left < right) printf("flip-horizontal %d %d %d %d\n", left / size, left % size, right / size, right % size);
        if (cell < below) printf("flip-vertical %d %d %d %d\n", cell / size, cell % size, below / size, below % size);
        reverse(left, right, 1);
        reverse(cell, below, size);
    }
}
