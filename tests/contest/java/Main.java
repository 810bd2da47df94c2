public class Main {
    static StringBuilder cells;
    static int size;

    static void flip(String way, int first, int last, int stride) {
        if (first < last) {
            System.out.printf("flip-%s %d %d %d %d%n", way, first / size, first % size, last / size, last % size);
        }
        for (; first < last; first += stride, last -= stride) {
            char kept = cells.charAt(first);
            cells.setCharAt(first, cells.charAt(last));
            cells.setCharAt(last, kept);
        }
    }

    public static void main(String[] arguments) throws java.io.IOException {
        // Java ignores TMPDIR, so this shows that it was told where it may write.
        java.io.File.createTempFile("entry", null);
        String[] rows = new String(System.in.readAllBytes()).trim().split("\\s+");
        size = rows.length / 2;
        cells = new StringBuilder(String.join("", rows));
        for (int cell = 0; cell < size * size; cell++) {
            int later = cells.indexOf(String.valueOf(cells.charAt(size * size + cell)), cell);
            int below = later - later % size + cell % size;
            flip("horizontal", Math.min(later, below), Math.max(later, below), 1);
            flip("vertical", cell, below, size);
        }
    }
}
