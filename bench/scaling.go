package main

import (
	"context"
	"fmt"
)

// compareThreads runs each query in Glint with -threads and with -against, each in a process of its own.
// More threads than cores gain no time, but show what they add in processor time and memory.
func compareThreads(ctx context.Context, name string, s *suite, o options) error {
	other := o
	other.threads = o.against
	fmt.Printf("%-16s", name)
	for _, unit := range []string{"ms", "CPU ms", "MiB"} {
		fmt.Printf("%11s%11s%7s", fmt.Sprint(unit, " @", o.threads), fmt.Sprint(unit, " @", o.against), "ratio")
	}
	fmt.Println()
	var columns [3][2][]float64
	for _, q := range s.Queries {
		var row [3][2]float64
		for side, options := range []options{o, other} {
			m := measureApart(ctx, "glint", name, q, options)
			if m.err != nil {
				return fmt.Errorf("%s at %d threads: %w", q.Name, options.threads, m.err)
			}
			for unit, value := range []float64{millis(m.elapsed), millis(m.cpu), float64(m.mib)} {
				row[unit][side] = value
				columns[unit][side] = append(columns[unit][side], value)
			}
		}
		printPairs(q.Name, row)
	}
	var means [3][2]float64
	for unit, sides := range columns {
		means[unit] = [2]float64{geometricMean(sides[0]), geometricMean(sides[1])}
	}
	printPairs("geometric mean", means)
	fmt.Println()
	return nil
}

func printPairs(label string, pairs [3][2]float64) {
	fmt.Printf("%-16s", label)
	for _, pair := range pairs {
		fmt.Printf("%11.1f%11.1f%7.2f", pair[0], pair[1], pair[1]/pair[0])
	}
	fmt.Println()
}
