package warehouse_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// A model is what the table t (id, a value column, and the partition p = id % 4) should hold.
type model struct {
	rows map[int]int
	// column is the value column's name, which changes.
	column string
}

func (m *model) String() string {
	var rows []string
	for _, id := range slices.Sorted(maps.Keys(m.rows)) {
		rows = append(rows, fmt.Sprint(id, m.rows[id], id%4))
	}
	return strings.Join(rows, "|")
}

const modelIDs = 60

var modelSeeds = flag.Int("seeds", 2, "how many random runs to compare with the model")

// someRows returns up to eight rows of distinct ids that pass a test, and a query that gives them.
func someRows(r *rand.Rand, wanted func(id int) bool) (map[int]int, string) {
	rows, values := map[int]int{}, []string{"(-1, 0)"}
	for _, id := range r.Perm(modelIDs)[:8] {
		if wanted(id) {
			rows[id] = r.IntN(100)
			values = append(values, fmt.Sprintf("(%d, %d)", id, rows[id]))
		}
	}
	return rows, "SELECT id, n, id % 4 p FROM VALUES " + strings.Join(values, ", ") + " AS v(id, n) WHERE id >= 0"
}

// step applies a random statement to the model, and returns its SQL and what that should print.
func (m *model) step(r *rand.Rand) (statement, prints string) {
	low, p, changed := r.IntN(modelIDs), r.IntN(4), 0
	inRange := func(id, _ int) bool { return low <= id && id < low+9 }
	where := fmt.Sprintf(" WHERE id BETWEEN %d AND %d", low, low+8)
	inPartition := func(id, _ int) bool { return id%4 == p }
	switch r.IntN(12) {
	case 0, 1, 2:
		rows, query := someRows(r, func(id int) bool { _, taken := m.rows[id]; return !taken })
		maps.Copy(m.rows, rows)
		return "INSERT INTO t (id, " + m.column + ", p) " + query, ""
	case 3:
		before := len(m.rows)
		maps.DeleteFunc(m.rows, func(id, n int) bool { return inRange(id, n) && n < 60 })
		return "DELETE FROM t" + where + " AND " + m.column + " < 60", strconv.Itoa(before - len(m.rows))
	case 4:
		for id, n := range m.rows {
			if inRange(id, n) {
				m.rows[id], changed = (n+id)%100, changed+1
			}
		}
		return fmt.Sprintf("UPDATE t SET %s = (%[1]s + id) %% 100", m.column) + where, strconv.Itoa(changed)
	case 5, 6, 7:
		return m.merge(r)
	case 8:
		rows, query := someRows(r, func(id int) bool { return inRange(id, 0) })
		before := len(m.rows)
		maps.DeleteFunc(m.rows, inRange)
		deleted := before - len(m.rows)
		maps.Copy(m.rows, rows)
		return "INSERT INTO t REPLACE" + where + " " + query, fmt.Sprint(deleted+len(rows), deleted, len(rows))
	case 9:
		rows, query := someRows(r, func(id int) bool { return inPartition(id, 0) })
		maps.DeleteFunc(m.rows, inPartition)
		maps.Copy(m.rows, rows)
		return fmt.Sprintf("INSERT OVERWRITE t PARTITION (p = %d) SELECT id, n FROM (%s)", p, query), ""
	case 10:
		old := m.column
		m.column = map[string]string{"n": "m", "m": "n"}[old]
		return fmt.Sprintf("ALTER TABLE t RENAME COLUMN %s TO %s; ALTER TABLE t ADD COLUMN %[1]s STRING; ALTER TABLE t DROP COLUMN %[1]s", old, m.column), ""
	default:
		return "OPTIMIZE t", "*"
	}
}

func (m *model) merge(r *rand.Rand) (statement, prints string) {
	source, query := someRows(r, func(int) bool { return true })
	matched, inserts, bySource := r.IntN(3) > 0, r.IntN(3) > 0, r.IntN(3) == 0
	statement = "MERGE INTO t USING (" + query + ") s ON t.id = s.id"
	var updated, deleted, inserted int
	if inserts = inserts || !matched && !bySource; matched {
		statement += " WHEN MATCHED AND s.n < 20 THEN DELETE WHEN MATCHED AND s.n < 80 THEN UPDATE SET " + m.column + " = s.n"
	}
	if inserts {
		statement += " WHEN NOT MATCHED THEN INSERT (id, " + m.column + ", p) VALUES (id, n, p)"
	}
	if bySource {
		statement += " WHEN NOT MATCHED BY SOURCE AND " + m.column + " < 15 THEN DELETE"
	}
	for id := range modelIDs {
		old, inTable := m.rows[id]
		switch n, inSource := source[id]; {
		case matched && inTable && inSource && n < 20, bySource && inTable && !inSource && old < 15:
			delete(m.rows, id)
			deleted++
		case matched && inTable && inSource && n < 80:
			m.rows[id] = n
			updated++
		case inserts && !inTable && inSource:
			m.rows[id] = n
			inserted++
		}
	}
	return statement, fmt.Sprint(updated+deleted+inserted, updated, deleted, inserted)
}

func TestRandomStatementsAgreeWithAModel(t *testing.T) {
	for seed := range uint64(*modelSeeds) {
		r, s := rand.New(rand.NewPCG(seed, 18)), open(t, t.TempDir())
		must(t, s.Set("glint.threads", strconv.Itoa(1+r.IntN(4))))
		s.gives("CREATE TABLE t (id INT, n INT, p INT)"+[]string{"", " PARTITIONED BY (p)"}[seed%2], "")
		m := &model{rows: map[int]int{}, column: "n"}
		for range 40 {
			statement, prints := m.step(r)
			if strings.Contains(statement, "PARTITION") && seed%2 == 0 {
				statement = strings.NewReplacer("OVERWRITE t PARTITION (", "INTO t REPLACE WHERE (", "SELECT id, n FROM", "SELECT * FROM").Replace(statement)
				prints = "*"
			}
			if got, err := s.run(statement); err != nil || prints != "*" && got != prints {
				t.Fatalf("seed %d: %s\ngave %q, %v, and not %q", seed, statement, got, err, prints)
			}
			s.gives("SELECT * FROM t ORDER BY id", m.String())
		}
	}
}

// Every statement keeps a sum that a lost or repeated commit would change.
func TestConcurrentStatementsAreAsIfInTurn(t *testing.T) {
	const writers, rounds = 4, 6
	dir := t.TempDir()
	open(t, dir).gives("CREATE TABLE t PARTITIONED BY (p) AS SELECT id, 0L n, id % 2 p FROM range(4)", "")
	var group sync.WaitGroup
	for writer := range writers {
		s := open(t, dir)
		group.Go(func() {
			for round := range rounds {
				// The key is new only to the first writer that comes to it.
				_, err := s.run(fmt.Sprintf(`UPDATE t SET n = n + 1 WHERE id = %d;
					MERGE INTO t USING (SELECT %d id, 1 n, 1 p) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = t.n + 1 WHEN NOT MATCHED THEN INSERT *;
					OPTIMIZE t`, writer%2, 100+round))
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	open(t, dir).gives("SELECT count(*), count(DISTINCT id), sum(n) FROM t", fmt.Sprint(4+rounds, 4+rounds, 2*writers*rounds))
}
