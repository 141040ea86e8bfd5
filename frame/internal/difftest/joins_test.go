package difftest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// orderedJoin returns an as-of join or a join on a key and a range, and a query with the same rows that uses neither.
func orderedJoin(r *rand.Rand) (query, model string) {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	left, right, outer := pick("big", "mid"), pick("big", "mid", "few"), pick("", "LEFT")
	if left == "big" && right == "big" {
		right = "mid"
	}
	terms := []string{"true"}
	for range r.IntN(3) {
		terms = append(terms, fmt.Sprintf("a.%[1]s %[2]s b.%[1]s", pick("n", "b", "y", "s", "e", "r"), pick("=", "=", "<=>")))
	}
	order, operator := pick("id", "k", "l", "h", "p", "w", "d", "f", "s", "da", "ts", "dt", "ai"), pick(">=", ">", "<=", "<")
	terms = append(terms, fmt.Sprintf("a.%[1]s %[2]s b.%[1]s", order, operator))
	if r.IntN(3) == 0 {
		terms = append(terms, pick("a.id - 3 < b.id", "a.id <= b.id + 20", "a.n > b.h", "a.s <= b.t"))
		// Under IF, the condition is neither keys nor bounds.
		const text = "SELECT a.id, b.id FROM %s a %s JOIN %s b ON %s"
		condition := strings.Join(terms[1:], " AND ")
		return fmt.Sprintf(text, left, outer, right, condition), fmt.Sprintf(text, left, outer, right, "if("+condition+", 1, 0) = 1")
	}
	// Which of several rows with one value is found depends on their order, so only the value is compared.
	condition, best := strings.Join(terms[1:], " AND "), map[byte]string{'>': "max", '<': "min"}[operator[0]]
	value := "b." + order
	if order == "d" || order == "f" {
		value += " + 0" // -0.0 and 0.0 are one value
	}
	return fmt.Sprintf("SELECT a.id, %s FROM %s a ASOF %s JOIN %s b ON %s", value, left, outer, right, condition),
		fmt.Sprintf("SELECT a.id, %s(%s) FROM %s a %s JOIN %s b ON if(%s, 1, 0) = 1 GROUP BY a.id", best, value, left, outer, right, condition)
}

// disjunctiveJoin returns a join on an OR of equalities, and the same under IF.
func disjunctiveJoin(r *rand.Rand) (query, model string) {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	equality := func() string {
		return fmt.Sprintf("a.%[1]s %[2]s b.%[1]s", pick("id", "k", "n", "l", "s", "e", "r", "d", "ts", "ai"), pick("=", "=", "<=>"))
	}
	choices := make([]string, 2+r.IntN(3))
	for i := range choices {
		choices[i] = pick(equality(), equality(), "a.k = b.id", "a.id + 1 = b.id", equality()+" AND "+equality(), "a.n > b.h AND "+equality())
	}
	condition := pick("", "", "a.s <= b.t AND ") + "(" + strings.Join(choices, " OR ") + ")"
	left, right := pick("big", "mid"), pick("mid", "few")
	if r.IntN(2) == 0 {
		left, right = right, left
	}
	text := pick(
		"SELECT a.id, b.id, b.s FROM %s a "+pick("", "LEFT", "RIGHT", "FULL")+" JOIN %s b ON %s",
		"SELECT a.id, b.id, a.s FROM %s a "+pick("", "LEFT", "RIGHT", "FULL")+" JOIN %s b ON %s",
		"SELECT a.id FROM %s a "+pick("SEMI", "ANTI")+" JOIN %s b ON %s",
		"SELECT a.id, EXISTS (SELECT 1 FROM %[2]s b WHERE %[3]s) FROM %[1]s a",
	)
	return fmt.Sprintf(text, left, right, condition), fmt.Sprintf(text, left, right, "if("+condition+", 1, 0) = 1")
}

func TestOrderedJoinsAgreeWithNestedLoops(t *testing.T) { checkJoins(t, orderedJoin) }

func TestDisjunctiveJoinsAgreeWithNestedLoops(t *testing.T) { checkJoins(t, disjunctiveJoin) }

func checkJoins(t *testing.T, generate func(*rand.Rand) (query, model string)) {
	const queriesPerTables = 20
	queries, p, withRows := *count, newPanel(t), 0
	if queries == 0 {
		queries = 4 * queriesPerTables
	}
	var d *dataset
	for seed := *first; seed < *first+queries; seed++ {
		if d == nil || seed%queriesPerTables == 0 {
			d = newDataset(uint64(seed/queriesPerTables), math.MaxInt, 1)
		}
		query, model := generate(rand.New(rand.NewPCG(uint64(seed), 4)))
		p.plain.load(d)
		want := p.plain.run(p.plain.session.SQL(model))
		slices.Sort(want.Rows)
		withRows += min(1, len(want.Rows))
		for _, r := range append([]*runner{p.plain}, p.others...) {
			r.load(d)
			got := r.run(r.session.SQL(query))
			slices.Sort(got.Rows)
			if got.failed() || want.failed() || !slices.Equal(got.Rows, want.Rows) {
				t.Fatalf("seed %d, %s:\n%s\n got %v\nwant %v", seed, r.name, d.script(query), got, want)
			}
		}
	}
	if withRows < queries/2 {
		t.Errorf("only %d of %d queries gave rows", withRows, queries)
	}
}

// Here each key has enough rows to be sorted and searched, for spans of few of them and of many.
func TestSpansAgreeWithNestedLoops(t *testing.T) {
	r := newRunner(t, plain)
	rows := func(query string) (pairs []int64) {
		r.must(r.session.SQL(query).Collect(t.Context(), &pairs))
		return slices.Sorted(slices.Values(pairs))
	}
	const text = `SELECT /*+ BROADCAST(b) */ a.id * 1000 + b.id FROM (SELECT id, id %% 3 AS k, hash(id) %% 400 AS x FROM range(150)) a
		JOIN (SELECT id, id %% 2 AS k, hash(id, 1) %% 300 AS x, pmod(hash(id, 2), 9) AS w FROM range(600)) b ON a.k = b.k AND %s`
	for _, span := range []string{
		"b.x BETWEEN a.x AND a.x", "b.x BETWEEN a.x - 25 AND a.x", "b.x <= a.x AND b.x > a.x - 32", "b.x < a.x + 200 AND b.x >= a.x",
		"a.x BETWEEN b.x AND b.x + b.w", "b.x > a.x AND b.id > a.id",
	} {
		got, want := rows(fmt.Sprintf(text, span)), rows(fmt.Sprintf(text, "if("+span+", 1, 0) = 1"))
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: got %d rows, want %d", span, len(got), len(want))
		}
	}
}
