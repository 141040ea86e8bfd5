package textcodec

import "fmt"

// A Decision is one thing that a reader settled about a file.
type Decision struct {
	// Subject is the option that would settle it otherwise, where there is one.
	Subject string
	Value   string
	Reason  string
}

// Decisions are those of one file, in the order in which they were made.
type Decisions []Decision

// Add records a decision.
func (d *Decisions) Add(subject string, value any, reason string) {
	*d = append(*d, Decision{Subject: subject, Value: fmt.Sprint(value), Reason: reason})
}

// ByOption is the reason for what the user has set.
const ByOption = "the option says so"
