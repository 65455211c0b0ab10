// robot in C++, for a judge that takes no Rust. It is also the benchmark's baseline, so it has the
// usual fast reader: a 64 KiB buffer and an unchecked byte loop.
#include <cstdio>
#include <unistd.h>

namespace {

// Signed, so that the bytes of a no-break space count as whitespace.
signed char chunk[65536];
signed char *cursor, *limit;

inline int read_byte() {
    if (cursor == limit) {
        cursor = chunk;
        limit = chunk + read(STDIN_FILENO, chunk, sizeof chunk);
        if (limit <= cursor) return 0;
    }
    return *cursor++;
}

inline int read_letter() {
    int byte;
    do byte = read_byte();
    while (byte <= ' ' && byte != 0);
    return byte;
}

inline int read_integer() {
    int byte = read_letter(), sign = 1, value = 0;
    if (byte == '-') sign = -1, byte = read_byte();
    while (byte >= '0') value = 10 * value + (byte - '0'), byte = read_byte();
    return sign * value;
}

short cells[5000 * 5000];
int wheel[100000];

}  // namespace

int main() {
    const int cases = read_integer();
    for (int number = 1; number <= cases; number++) {
        const int width = read_integer(), height = read_integer();
        int column = read_integer() - 1, row = read_integer() - 1;
        for (int cell = 0; cell < width * height; cell++) cells[cell] = read_integer();
        int top = 0;
        const int size = read_integer();
        for (int slot = 0; slot < size; slot++) wheel[slot] = read_integer();

        short *here = cells + row * width + column;
        long long total = *here;
        *here = 0;
        for (int left = read_integer(); left--;) {
            const int way = read_letter() & ~('a' - 'A'), clockwise = read_integer() == 1, slots = read_integer();
            top = ((clockwise ? top - slots : top + slots) % size + size) % size;
            row = (here - cells) / width, column = (here - cells) % width;
            const int stride = way == 'N' ? -width : way == 'S' ? width : way == 'W' ? -1 : 1;
            int steps = way == 'N' ? row : way == 'S' ? height - 1 - row : way == 'W' ? column : width - 1 - column;
            if (steps > wheel[top]) steps = wheel[top];
            while (steps-- && here[stride] != -1) here += stride, total += *here, *here = 0;
        }
        const int last = here - cells;
        std::printf("#%d %lld %d %d\n", number, total, last % width + 1, last / width + 1);
    }
}
