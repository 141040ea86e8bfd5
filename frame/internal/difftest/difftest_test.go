package difftest

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"
)

var (
	first    = flag.Int("seed", 0, "the seed of the first query")
	count    = flag.Int("queries", 0, "how many queries each test tries, in place of its quick default")
	failures = flag.Int("failures", 3, "how many failures end a test")
	attempts = flag.Int("shrink", 2000, "most runs that shrinking one failure may take")
)

// A verdict is how a trial went. A fault names the comparison that failed, and detail says how.
type verdict struct{ outcome, fault, detail string }

// The outcomes that every test has.
const (
	withRows = "gave rows"
	noRows   = "gave no rows"
	refused  = "failed alike"
)

func agreed(a answer) verdict {
	switch {
	case a.failed():
		return verdict{outcome: refused}
	case len(a.Rows) == 0:
		return verdict{outcome: noRows}
	}
	return verdict{outcome: withRows}
}

func faulty(fault, difference string, got, want answer) verdict {
	return verdict{"differed", fault, fmt.Sprintf("%s\n got %v\nwant %v", difference, got, want)}
}

// search judges the trials of a series, and reports each fault once it is shrunk. While a fault shrinks, judge is told which.
func search(t *testing.T, s *series, quick int, judge func(t trial, only string) verdict) {
	if *count > 0 {
		quick = *count
	}
	outcomes := map[string]int{}
	for seed := *first; seed < *first+quick && outcomes["differed"] < *failures; seed++ {
		found := s.trial(seed)
		v := judge(found, "")
		if outcomes[v.outcome]++; v.fault != "" {
			found = s.shrink(found, *attempts, func(smaller trial) bool {
				again := judge(smaller, v.fault)
				if again.fault == v.fault {
					v = again
				}
				return again.fault == v.fault
			})
			t.Errorf("%s: %s\n%s\n", v.fault, v.detail, found)
		}
	}
	for _, outcome := range slices.Sorted(maps.Keys(outcomes)) {
		t.Logf("%6d %s", outcomes[outcome], outcome)
	}
	t.Logf("used %d of the grammar's %d rules", len(s.used), len(language.rules))
	if !t.Failed() && quick >= queriesPerDataset && outcomes[withRows] < quick/2 {
		t.Errorf("only %d of %d queries gave rows", outcomes[withRows], quick)
	}
}
