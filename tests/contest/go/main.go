package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

func main() {
	text, _ := io.ReadAll(os.Stdin)
	rows := bytes.Fields(text)
	size := len(rows) / 2
	start, target := bytes.Join(rows[:size], nil), bytes.Join(rows[size:], nil)
	flip := func(way string, first, last, stride int) {
		if first > last {
			first, last = last, first
		}
		if first < last {
			fmt.Println("flip-"+way, first/size, first%size, last/size, last%size)
		}
		for ; first < last; first, last = first+stride, last-stride {
			start[first], start[last] = start[last], start[first]
		}
	}
	for cell, wanted := range target {
		later := cell + bytes.IndexByte(start[cell:], wanted)
		below := later - later%size + cell%size
		flip("horizontal", later, below, 1)
		flip("vertical", cell, below, size)
	}
}
