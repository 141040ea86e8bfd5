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
			tables[table.name] = table.query(everyColumn)
		}
	}
	o.must(o.requests.Encode(map[string]any{"Zone": t.zone, "Tables": tables, "Query": t.sql()}))
	o.must(o.replies.Decode(&a))
	return a
}

// isBeyondSpark reports whether Spark's answer is a crash, or refuses one of the valid queries that docs/departures.md lists.
func isBeyondSpark(t trial, a answer) bool {
	switch a.Condition {
	case "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY", "INTERNAL_ERROR":
		return true
	case "MISSING_AGGREGATION", "MISSING_ATTRIBUTES", "UNRESOLVED_COLUMN":
		return strings.Contains(t.sql(), "GROUP BY")
	}
	return strings.Contains(a.Message, "out of bounds for length")
}

func (o *oracle) judge(t trial, _ string) verdict {
	got, want := o.run(o.frame(t.dataset, t.query, 0)), o.ask(t)
	onValue := want.failedOnValue() || want.failed() && want.Condition == ""
	switch probe := t.query.isProbe(); {
	case got.Condition == "INTERNAL_ERROR":
	case isBeyondSpark(t, want):
		return verdict{outcome: "are beyond Spark"}
	case got.failed() && want.failed():
		// Of several bad values, either may be the first to fail.
		if got.Condition == want.Condition || want.Condition == "" || got.failedOnValue() && onValue && (!probe || len(t.query.from[0].values) > 1) {
			return agreed(got)
		}
	case want.Condition == "DATATYPE_MISMATCH" && t.query.mistyped:
		return verdict{outcome: "converted what Spark refuses"}
	case !probe && (got.excused(t.query) || onValue),
		// Either may convert an argument before it sees that another is null.
		probe && (got.Condition == "CAST_INVALID_INPUT" || want.Condition == "CAST_INVALID_INPUT") && strings.Contains(t.sql(), "NULL"):
		if got.failed() {
			return verdict{outcome: "failed on a value that Spark skips"}
		}
		return verdict{outcome: "failed in Spark on a value that Glint skips"}
	case !got.failed() && !want.failed():
		if difference := differ(t.query, got, want); difference != "" {
			return faulty("Spark differs", difference, got, want)
		}
		return agreed(got)
	}
	return faulty("errors differ: "+got.Condition+" and "+want.Condition, "", got, want)
}
