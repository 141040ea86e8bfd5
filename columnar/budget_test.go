package columnar_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/sqlerr"
)

func arenaWith(budget columnar.Budget) *columnar.Arena {
	a := new(columnar.Arena)
	a.SetBudget(budget)
	return a
}

// sizeOfRow is the plain model of FlatSize.
func sizeOfRow(v *columnar.Vector, i int) int64 {
	v, i = v.Locate(i)
	size := int64(v.Type.Width())
	switch v.Type.Storage() {
	case columnar.StoreView:
		if n := len(v.Text(i)); n > columnar.MaxInline {
			size += int64(n)
		}
	case columnar.StoreList:
		size += 4
		elements, from, to := v.List(i)
		for e := from; e < to; e++ {
			size += sizeOfRow(elements, e)
		}
	default:
		for _, field := range v.Children {
			size += sizeOfRow(field, i)
		}
	}
	return size
}

func TestCutKeepsTheRowsWithinTheBudget(t *testing.T) {
	for seed := range 200 {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		batch := vectortest.Batch(r, vectortest.Schema(r, 1+r.IntN(4), 3), 1+r.IntN(300))
		if seed%2 == 0 {
			rows := make([]int32, 1+r.IntN(600))
			for i := range rows {
				rows[i] = r.Int32N(int32(batch.Len))
			}
			batch = batch.Select(nil, rows)
		}
		budget := columnar.Budget{BatchBytes: 1 + r.Int64N(4000), ValueBytes: 1 << 30}
		a := arenaWith(budget)
		var got []string
		err := batch.Cut(a, func(part *columnar.Batch) error {
			var size int64
			for _, column := range part.Dense(a).Columns {
				for i := range part.Len {
					size += sizeOfRow(column, i)
				}
			}
			if size != part.FlatSize() || size > budget.BatchBytes && part.Len > 1 {
				t.Fatalf("seed %d: %d rows take %d bytes, FlatSize says %d, and the budget is %d", seed, part.Len, size, part.FlatSize(), budget.BatchBytes)
			}
			got = append(got, vectortest.Rows(part)...)
			return nil
		})
		if err != nil || !slices.Equal(got, vectortest.Rows(batch)) {
			t.Fatalf("seed %d: the rows changed, or %v", seed, err)
		}
	}
}

// stepThrough computes rows that allocate the given bytes each, besides a cost for every step.
func stepThrough(a *columnar.Arena, s *columnar.Stepper, fixed int, rowBytes []int) (steps, attempts int, err error) {
	for mark := a.Mark(); len(rowBytes) > 0 && err == nil; steps++ {
		var rows int
		rows, err = s.Step(a, min(len(rowBytes), 4096), func(rows int) error {
			attempts++
			columnar.Alloc[byte](a, fixed)
			for _, bytes := range rowBytes[:rows] {
				columnar.Alloc[byte](a, bytes)
			}
			return nil
		})
		a.Release(mark)
		rowBytes = rowBytes[rows:]
	}
	return steps, attempts, err
}

func TestStepper(t *testing.T) {
	budget := columnar.Budget{BatchBytes: 256 << 10, ValueBytes: 16 << 20}
	short, long := slices.Repeat([]int{64}, 40960), slices.Repeat([]int{32 << 10}, 4096)
	for name, c := range map[string]struct {
		fixed     int
		rowBytes  []int
		mostSteps int
		mostHeld  int64
	}{
		"short rows go a batch at a time":  {0, short, 10, 512 << 10},
		"long rows":                        {0, long, 300, 2 << 20},
		"long rows between short ones":     {0, slices.Concat(short, long, short), 400, 2 << 20},
		"rows that each pass the budget":   {0, slices.Repeat([]int{3 << 20}, 100), 100, 12 << 20},
		"a large cost that all rows share": {3 << 20, short, 40, 8 << 20},
	} {
		a := arenaWith(budget)
		steps, attempts, err := stepThrough(a, new(columnar.Stepper), c.fixed, c.rowBytes)
		if err != nil || steps > c.mostSteps || attempts > steps+steps/8+8 || a.Size() > c.mostHeld {
			t.Errorf("%s: %d steps, %d attempts, %d bytes held, error %v", name, steps, attempts, a.Size(), err)
		}
	}

	a := arenaWith(budget)
	steps, attempts, err := stepThrough(a, &columnar.Stepper{Once: true}, 0, long)
	if err != nil || attempts != steps || a.Size() > 2<<20 {
		t.Errorf("once: %d steps, %d attempts, %d bytes held, error %v", steps, attempts, a.Size(), err)
	}
	if _, _, err := stepThrough(a, new(columnar.Stepper), 0, []int{8, 17 << 20}); !errors.Is(err, sqlerr.OutOfMemory) {
		t.Errorf("a value past the limit gave %v", err)
	}
}

func TestTryIsAbandonedEvenIfTheWorkRecovers(t *testing.T) {
	a := new(columnar.Arena)
	if a.Try(100, func() {
		defer func() { _ = recover() }()
		a.Charge(101)
	}) {
		t.Error("the work counts as finished")
	}
	defer func() {
		if cause := recover(); cause != "other" {
			t.Errorf("another panic became %v", cause)
		}
	}()
	a.Try(100, func() { panic("other") })
}
