package columnar

// A Stepper finds how many rows to compute at a time, so that the work stays within
// an arena's budget whatever the rows turn out to hold. It tries all the rows at
// hand. If that allocates too much, it abandons the work and repeats it with fewer.
// Ordinary data never gets there, and so goes a whole batch at a time.
//
// The zero Stepper is ready to use. One goroutine keeps it from batch to batch.
type Stepper struct {
	// Once forbids repeating a step, for work with effects such as drawing random
	// numbers. The stepper then starts with one row, and goes by what earlier steps took.
	Once bool

	rows int // of the next step; 0 before the first
	// oneRowBytes is what the last step of a single row took. It may be a cost that any
	// number of rows share, such as a table of a constant's elements.
	oneRowBytes int64
	hold        int // steps to go before trying more rows
}

const (
	unboundedRows = 1 << 30
	// shrinkFactor, mostGrowth and holdSteps keep the work that is thrown away to a small share.
	shrinkFactor = 4
	mostGrowth   = 8
	holdSteps    = 16
)

// Step calls compute with a number of rows, from 1 to left, until a call runs to its end,
// and returns that number. What that call allocated is the caller's to release.
func (s *Stepper) Step(a *Arena, left int, compute func(rows int) error) (int, error) {
	if s.rows == 0 {
		s.rows = unboundedRows
		if s.Once {
			s.rows = 1
		}
	}
	budget := a.Budget()
	for {
		rows := min(left, s.rows)
		bounds := s.bounds(budget, rows)
		var err error
		used, finished := a.try(bounds, func() { err = compute(rows) })
		if finished {
			s.adapt(budget, rows, used)
			return rows, err
		}
		if bounds.lastResort {
			return 0, errValueTooLarge()
		}
		s.rows, s.hold = max(1, rows/shrinkFactor), holdSteps
		a.Trim(budget.WorkingBytes())
	}
}

func (s *Stepper) bounds(budget Budget, rows int) attempt {
	if rows <= 1 || s.Once {
		return attempt{totalBytes: workingBatches * budget.ValueBytes, largestBytes: budget.ValueBytes, lastResort: true}
	}
	bytes := budget.WorkingBytes() + s.oneRowBytes + s.oneRowBytes/2
	return attempt{totalBytes: bytes, largestBytes: bytes}
}

// adapt aims the next step at half of the budget.
func (s *Stepper) adapt(budget Budget, rows int, used int64) {
	if rows == 1 && !s.Once {
		s.oneRowBytes = used
	}
	fitting := int64(rows) * (budget.WorkingBytes() / 2) / max(1, used-s.oneRowBytes)
	switch {
	case s.Once && fitting < int64(rows):
		s.rows = int(max(1, fitting))
	case s.hold > 0:
		s.hold--
	default:
		s.rows = max(s.rows, int(min(fitting, mostGrowth*int64(rows), unboundedRows)))
	}
}
