package difftest

import (
	"iter"
	"math/rand/v2"
	"slices"
)

// A tape records the choices that made one part of a query. Choice 0 is always the simplest, and any tape replays to a
// valid query. So a query shrinks by erasing pieces of its tape, with no knowledge of SQL.
type tape struct {
	label   string
	choices []int
	parts   []*tape
}

// A chooser replays a tape. Past its end it chooses at random or, if it has no source of randomness, 0.
type chooser struct {
	random        *rand.Rand
	played, taped *tape
	// finished holds the parts so far, by label.
	finished map[string][]*tape
}

// number returns a number below n.
func (c *chooser) number(n int) int {
	choice := 0
	if position := len(c.taped.choices); position < len(c.played.choices) {
		choice = c.played.choices[position] % n
	} else if c.random != nil {
		choice = c.random.IntN(n)
	}
	c.taped.choices = append(c.taped.choices, choice)
	return choice
}

func (c *chooser) chance(percent int) bool { return c.number(100) >= 100-percent }

func pick[T any](c *chooser, choices ...T) T { return choices[c.number(len(choices))] }

// part gives the choices of build a tape of their own, so that erasing them moves no others.
func (c *chooser) part(label string, build func()) {
	played, taped := c.played, c.taped
	c.played, c.taped = &tape{}, &tape{label: label}
	if position := len(taped.parts); position < len(played.parts) {
		c.played = played.parts[position]
	}
	if c.random != nil {
		c.echo(label)
	}
	taped.parts = append(taped.parts, c.taped)
	build()
	c.finished[label] = append(c.finished[label], c.taped)
	c.played, c.taped = played, taped
}

// echoes says how many parts in a hundred repeat an earlier one.
var echoes = map[string]int{"query": 35, "source": 20, "condition": 30, "value": 8, "window": 30}

// echo has some parts repeat a recent one with small changes, since optimizers look for what is alike.
func (c *chooser) echo(label string) {
	const changed = 8
	earlier := c.finished[label]
	switch chance := c.random.IntN(100); {
	case c.played.label == label && chance >= changed:
	case c.played.label == "" && chance < echoes[label] && len(earlier) > 0:
		c.played = earlier[len(earlier)-1-c.random.IntN(min(len(earlier), 2))]
	default:
		c.played = &tape{}
	}
}

// maybe builds a part that a query can do without.
func (c *chooser) maybe(percent int, label string, build func()) {
	c.part(label, func() {
		if c.chance(percent) {
			build()
		}
	})
}

// upTo builds at most n such parts.
func (c *chooser) upTo(n, percent int, label string, build func()) {
	for range n {
		c.maybe(percent, label, build)
	}
}

// simpler yields changed copies of the tape, the boldest first.
func (t *tape) simpler() iter.Seq[*tape] {
	return func(yield func(*tape) bool) {
		for _, other := range append([]*tape{{label: t.label}}, t.inner(t.label)...) {
			if !yield(other) {
				return
			}
		}
		for i, part := range t.parts {
			for other := range part.simpler() {
				changed := &tape{t.label, t.choices, slices.Clone(t.parts)}
				if changed.parts[i] = other; !yield(changed) {
					return
				}
			}
		}
		for i := range t.choices {
			changed := &tape{t.label, slices.Clone(t.choices), t.parts}
			if changed.choices[i] = 0; !yield(changed) {
				return
			}
		}
	}
}

// inner returns the parts at any depth that have a label.
func (t *tape) inner(label string) (found []*tape) {
	for _, part := range t.parts {
		if part.label == label {
			found = append(found, part)
		}
		found = append(found, part.inner(label)...)
	}
	return found
}
