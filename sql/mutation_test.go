package sql_test

import (
	"errors"
	"flag"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/sqlerr"
)

var mutations = flag.Int("mutations", 3000, "how many altered queries TestAlteredQueries runs")

// TestAlteredQueries splices pieces of the test queries into each other. Most
// results are invalid, but none may end in an internal error.
func TestAlteredQueries(t *testing.T) {
	t.Parallel()
	var queries [][]string
	for _, name := range []string{"names", "grouping", "queries", "clauses", "subqueries"} {
		for _, c := range readCases(t, filepath.Join("testdata", name+".test")) {
			var words []string
			for token := range lex.Tokens(c.sql) {
				words = append(words, token.Text)
			}
			if !slices.Contains(words, "RECURSIVE") && !slices.Contains(words, "range") { // these could run for ever
				queries = append(queries, words)
			}
		}
	}
	s, random := newSession(t), rand.New(rand.NewPCG(1, 2))
	pick := func() (words []string, from, to int) {
		words = queries[random.IntN(len(queries))]
		from = random.IntN(len(words))
		return words, from, min(len(words), from+random.IntN(1<<random.IntN(5))+1)
	}
	for range *mutations {
		host, from, to := pick()
		donor, start, end := pick()
		// Pieces that follow the same word are likelier to fit.
		for tries := 0; tries < 200 && from > 0 && (start == 0 || donor[start-1] != host[from-1]); tries++ {
			donor, start, end = pick()
		}
		if random.IntN(3) == 0 {
			to, end = len(host), len(donor)
		}
		query := strings.Join(slices.Concat(host[:from], donor[start:end], host[to:]), " ")
		if _, err := s.rows(query); errors.Is(err, sqlerr.Internal) {
			t.Errorf("%s\n%.1200v", query, err)
		}
	}
}
