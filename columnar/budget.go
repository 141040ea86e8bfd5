package columnar

import "github.com/glintdf/glint/sqlerr"

// A Budget bounds the memory of the rows that one worker has in flight.
type Budget struct {
	// BatchBytes is what a batch of several rows may take once it is flat.
	BatchBytes int64
	// HeldBytes is what a source or a sink should keep from batch to batch, such as the pages of a file.
	HeldBytes int64
	// ValueBytes is the size past which a single value is refused.
	ValueBytes int64
}

const (
	// A batch of the least size still has thousands of narrow rows. One of the
	// greatest is far past the size at which a call for each batch costs anything.
	leastBatchBytes = 256 << 10
	mostBatchBytes  = 4 << 20
	// batchesPerShare is how many batches make up a worker's share of the limit. A
	// pipeline has several in flight, and most of the share is for operators' state.
	batchesPerShare = 32
	// workingBatches is how many batches' worth of intermediate results a step may take.
	workingBatches = 4
	// leastHeldBytes is a few pages of a file, or a row group that is still worth having.
	leastHeldBytes = 2 << 20
	// leastValueBytes keeps a tiny limit, which forces spills, from refusing ordinary values.
	leastValueBytes = 64 << 20
)

// BudgetOf returns the budget of each of some workers that share a memory limit.
func BudgetOf(limit int64, workers int) Budget {
	share := limit / int64(workers)
	return Budget{
		BatchBytes: max(leastBatchBytes, min(mostBatchBytes, share/batchesPerShare)),
		HeldBytes:  max(leastHeldBytes, share/8, limit/32),
		ValueBytes: max(leastValueBytes, limit),
	}
}

// unlimited is the budget of an arena that belongs to no query.
var unlimited = Budget{BatchBytes: mostBatchBytes, HeldBytes: 1 << 56, ValueBytes: 1 << 56}

// SetBudget gives the arena a budget, until it is returned.
func (a *Arena) SetBudget(budget Budget) { a.budget = budget }

// Budget returns the arena's budget.
func (a *Arena) Budget() Budget {
	if a == nil || a.budget == (Budget{}) {
		return unlimited
	}
	return a.budget
}

// WorkingBytes is what computing a batch of several rows may take.
func (b Budget) WorkingBytes() int64 { return workingBatches * b.BatchBytes }

// CheckValue refuses a value of the given size if it is past ValueBytes.
func (b Budget) CheckValue(bytes int64) error {
	if bytes > b.ValueBytes {
		return errValueTooLarge()
	}
	return nil
}

func errValueTooLarge() error {
	return sqlerr.New(sqlerr.OutOfMemory, "The values of one row take more memory than glint.memory.limit allows. Raise the limit.")
}

// An attempt is work that is abandoned as soon as it has allocated too much.
type attempt struct {
	active bool
	start  Mark
	// totalBytes and largestBytes bound all allocations together, and each one.
	totalBytes, largestBytes int64
	abandoned                bool
	// lastResort marks an attempt that nobody can repeat with fewer rows.
	lastResort bool
}

// abandonment unwinds the stack from an allocation to Arena.try. Returning an error
// instead would put a test after every allocation of every kernel.
type abandonment struct{}

// Charge counts bytes that a kernel takes from the heap, such as by append, as if it had
// allocated them in the arena, until the next Release. It does not return if that ends a Step or a Try.
func (a *Arena) Charge(bytes int) {
	if a != nil && a.attempt.active {
		a.admit(int64(bytes))
		a.chargedBytes += int64(bytes)
	}
}

// admit abandons the current attempt if it has no room for more bytes.
func (a *Arena) admit(bytes int64) {
	if bytes > a.attempt.largestBytes || a.attemptBytes()+bytes > a.attempt.totalBytes {
		a.attempt.abandoned = true
		panic(abandonment{})
	}
}

func (a *Arena) attemptBytes() int64 {
	return int64(a.UsedSince(a.attempt.start))
}

// Try runs work, but abandons it and frees what it allocated if that would pass the
// given bytes. It reports whether work ran to its end.
func (a *Arena) Try(bytes int64, work func()) bool {
	_, finished := a.try(attempt{totalBytes: bytes, largestBytes: bytes}, work)
	return finished
}

func (a *Arena) try(bounds attempt, work func()) (used int64, finished bool) {
	if a == nil {
		work()
		return 0, true
	}
	outer := a.attempt
	a.attempt = bounds
	a.attempt.active, a.attempt.start = true, a.Mark()
	defer func() {
		// The flag decides, because the guard around a user's function may have recovered already.
		if a.attempt.abandoned {
			_ = recover()
			a.Release(a.attempt.start)
			finished = false
		}
		a.attempt = outer
	}()
	work()
	return a.attemptBytes(), true
}

// CanRetry reports whether the arena is inside a Step or Try that bounds it tightly.
// If not, work that can itself go in steps should.
func (a *Arena) CanRetry() bool { return a != nil && a.attempt.active && !a.attempt.lastResort }
