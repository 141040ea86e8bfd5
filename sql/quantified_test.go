package sql_test

import (
	"fmt"
	"slices"
	"testing"
)

// Spark has no ANY or ALL of a subquery, so they are checked against the standard's definition: the OR, or the AND, of
// the comparison with each row.
func TestAnyAndAllCompareWithEachRow(t *testing.T) {
	s := newSession(t)
	const (
		values = "VALUES 0, 1, 2, 3, 4, NULL AS v(x)"
		sets   = "VALUES array(), array(2L), array(1L, 3L), array(2L, 2L), array(NULL), array(1L, NULL, 3L) AS s(members)"
	)
	for _, comparison := range []string{"=", "<>", "<", "<=", ">", ">="} {
		for quantifier, definition := range map[string]string{"ANY": "exists", "SOME": "exists", "ALL": "forall"} {
			query := fmt.Sprintf("SELECT count(*), count_if((x %s %s (SELECT explode(members))) <=> %s(members, m -> x %[1]s m)) FROM %[4]s, %s",
				comparison, quantifier, definition, values, sets)
			if got, err := s.rows(query); err != nil || !slices.Equal(got, []string{"36\t36"}) {
				t.Errorf("%s %s: of all pairs, so many agree: %q, %v", comparison, quantifier, got, err)
			}
		}
	}
	if got, err := s.rows("SELECT id FROM emp WHERE id >= ALL (SELECT id FROM emp) OR '10' < ALL (SELECT 9)"); err != nil || !slices.Equal(got, []string{"9"}) {
		t.Errorf("got %q, %v", got, err)
	}
}
