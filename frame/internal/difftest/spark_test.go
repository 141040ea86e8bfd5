package difftest

import (
	"encoding/json"
	"flag"
	"net"
	"path/filepath"
	"strings"
	"testing"

	"github.com/glintdf/glint/internal/sparktest"
)

var oraclePort = flag.String("oracle", "", "the port of an oracle.py that is already running")

func TestSparkAgrees(t *testing.T) {
	o := newOracle(t)
	t.Run("queries", func(t *testing.T) {
		search(t, &series{build: (*generator).statement, portable: true, mostRows: 100}, 40, o.judge)
	})
	t.Run("calls", func(t *testing.T) {
		search(t, &series{build: (*generator).probe, portable: true}, 200, o.judge)
	})
}

// An oracle is a connection to oracle.py, and the session that is compared with it.
type oracle struct {
	*runner
	requests *json.Encoder
	replies  *json.Decoder
}

func newOracle(t *testing.T) *oracle {
	r, port := newRunner(t, modes[0]), *oraclePort
	if port == "" {
		script, err := filepath.Abs("oracle.py")
		r.must(err)
		port = sparktest.FreePort(t)
		sparktest.Serve(t, sparktest.Command(t, "spark-submit", script, port), port)
	}
	connection, err := net.Dial("tcp", "127.0.0.1:"+port)
	r.must(err)
	t.Cleanup(func() { r.must(connection.Close()) })
	return &oracle{r, json.NewEncoder(connection), json.NewDecoder(connection)}
}

func (o *oracle) ask(t trial) (a answer) {
	tables := map[string]string{}
	for _, table := range t.tables {
		if !t.query.isProbe() {
			tables[table.name] = table.query(func(name string) bool { return !isBeyondSparksTypes(domainNamed(name).class) })
		}
	}
	o.must(o.requests.Encode(map[string]any{"Zone": t.zone, "Tables": tables, "Query": t.sql()}))
	o.must(o.replies.Decode(&a))
	return a
}

// isBeyondSpark reports whether Spark's answer is a crash, or refuses one of the valid queries that docs/departures.md lists.
func isBeyondSpark(t trial, a answer) bool {
	switch a.Condition {
	case "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY", "INTERNAL_ERROR", "MISSING_ATTRIBUTES":
		return true
	case "GROUPING_COLUMN_MISMATCH", "MISSING_AGGREGATION", "UNRESOLVED_COLUMN", "UNSUPPORTED_GROUPING_EXPRESSION":
		return strings.Contains(t.sql(), "GROUP BY")
	}
	return strings.Contains(a.Message, "out of bounds for length")
}

func (o *oracle) judge(t trial, _ string) verdict {
	got, want := o.run(o.frame(t.dataset, t.query, 0)), o.ask(t)
	switch {
	case got.Condition == "INTERNAL_ERROR":
	case isBeyondSpark(t, want):
		return verdict{outcome: "are beyond Spark"}
	case want.Condition == "DATATYPE_MISMATCH" && t.query.mistyped && (!got.failed() || got.failedOnValue()):
		return verdict{outcome: "converted what Spark refuses"}
	case got.failed() && want.failed():
		if failAlike(t.query, got, want) {
			return agreed(got)
		}
	case got.failed() && maySkip(t, got, got.excused(t.query)):
		return verdict{outcome: "failed on a value that Spark skips"}
	case want.failed() && maySkip(t, want, want.failedOnValue() || want.Condition == ""):
		return verdict{outcome: "failed in Spark on a value that Glint skips"}
	case !got.failed() && !want.failed():
		if difference := differ(t.query, got, want); difference != "" {
			return faulty("Spark differs", difference, got, want)
		}
		return agreed(got)
	}
	return faulty("errors differ: "+got.Condition+" and "+want.Condition, "", got, want)
}

// failAlike allows for Spark's errors without a name, for its two names for a bad datetime pattern, and for either of
// several bad values being the first to fail.
func failAlike(q *query, got, want answer) bool {
	names := strings.NewReplacer("INCONSISTENT_BEHAVIOR_CROSS_VERSION", "INVALID_DATETIME_PATTERN")
	oneRow := q.isProbe() && len(q.from[0].values) == 1
	return want.Condition == "" || names.Replace(got.Condition) == names.Replace(want.Condition) ||
		got.failedOnValue() && want.failedOnValue() && !oneRow
}

// maySkip reports whether the other engine may never have seen the value that one failed on. A probe sees every value,
// except that it need not convert an argument when another is null.
func maySkip(t trial, failure answer, onValue bool) bool {
	if t.query.isProbe() {
		return strings.Contains(failure.Message, "cannot be cast") && strings.Contains(t.sql(), "NULL")
	}
	return onValue
}
