package io

// A Decision is one thing that a reader settled about a file, such as its separator or a column's type.
type Decision struct {
	File string
	// Subject is the option that would settle it otherwise, a column, or a few plain words.
	Subject string
	Value   string
	// Reason is the option or the evidence in the file that it rests on.
	Reason string
}

// Detecting is a Table, or a part of one, whose reader works some things out from the files themselves.
type Detecting interface {
	// Decisions returns what was settled, in the order of the files.
	Decisions() []Decision
}
