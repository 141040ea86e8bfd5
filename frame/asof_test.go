package frame_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/glintdf/glint/frame"
)

func ExampleDataFrame_AsOfJoin() {
	trades := frame.SQL(`VALUES ('A', TIMESTAMP '2026-01-05 10:00:03'), ('B', TIMESTAMP '2026-01-05 10:00:09') AS t(ticker, time)`)
	quotes := frame.SQL(`VALUES ('A', TIMESTAMP '2026-01-05 10:00:00', 50), ('A', TIMESTAMP '2026-01-05 10:00:02', 51),
		('B', TIMESTAMP '2026-01-05 10:00:01', 20) AS q(ticker, time, bid)`)

	priced := trades.AsOfJoin(quotes, frame.AsOf{On: "time", By: []string{"ticker"}, Tolerance: 5 * time.Second})
	if err := priced.Show(context.Background()); err != nil {
		log.Fatal(err)
	}
	// Output:
	// +--------+---------------------+------+
	// | ticker | time                |  bid |
	// +--------+---------------------+------+
	// | A      | 2026-01-05 10:00:03 |   51 |
	// | B      | 2026-01-05 10:00:09 | NULL |
	// +--------+---------------------+------+
}

// The answers are those of pandas' merge_asof.
func TestAsOfJoin(t *testing.T) {
	const left, right = "VALUES 1, 4, 5, 7, 20 AS l(t)", "VALUES (2, 'a'), (5, 'b'), (5, 'c'), (9, 'd') AS r(u, v)"
	for _, kind := range []string{"int", "double", "float", "decimal(30, 2)"} {
		for _, c := range []struct {
			match frame.AsOf
			want  string
		}{
			{frame.AsOf{}, "- a c c d"},
			{frame.AsOf{Strict: true}, "- a a c d"},
			{frame.AsOf{Tolerance: 2}, "- a c c -"},
			{frame.AsOf{Direction: frame.Forward}, "a b b d -"},
			{frame.AsOf{Direction: frame.Forward, Strict: true, Tolerance: 2}, "a b - d -"},
			{frame.AsOf{Direction: frame.Nearest}, "a b c c d"},
			{frame.AsOf{Direction: frame.Nearest, Strict: true}, "a b a c d"},
			{frame.AsOf{Direction: frame.Nearest, Tolerance: 1}, "a b c - -"},
		} {
			c.match.On, c.match.RightOn = "t", "u"
			l := frame.SQL(fmt.Sprintf("SELECT cast(t AS %s) t FROM %s", kind, left))
			r := frame.SQL(fmt.Sprintf("SELECT cast(u AS %s) u, v FROM %s", kind, right))
			var got []string
			err := l.AsOfJoin(r, c.match).Select("coalesce(v, '-')").Collect(t.Context(), &got)
			if err != nil || !slices.Equal(got, strings.Fields(c.want)) {
				t.Errorf("%s, %+v: got %v, want %s; error %v", kind, c.match, got, c.want, err)
			}
		}
	}
}

func TestAsOfJoinRefuses(t *testing.T) {
	rows := frame.SQL("VALUES (1, 'a') AS t(n, s)")
	for message, match := range map[string]frame.AsOf{
		"needs On":          {},
		"as many names":     {On: "n", By: []string{"s"}, RightBy: []string{}},
		"no column named":   {On: "n", RightOn: "m"},
		"have no distance":  {On: "s", Direction: frame.Nearest},
		"A tolerance must":  {On: "n", Tolerance: "1"},
		"Backward, Forward": {On: "n", Direction: 7},
	} {
		if err := rows.AsOfJoin(rows, match).Run(t.Context()); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%+v gave %v", match, err)
		}
	}
}

func TestJoinsTakeNamesWithDots(t *testing.T) {
	left := frame.SQL("SELECT named_struct('id', id, 'at', id * 10) AS key, id AS `a.b` FROM range(3)")
	right := frame.SQL("SELECT named_struct('id', id, 'at', 15) AS key, id AS `a.b`, id + 100 AS v FROM range(1, 4)")
	for name, c := range map[string]struct {
		joined        *frame.DataFrame
		columns, want string
	}{
		"a field":               {left.Join(right, "key.id"), "key a.b key a.b v", "101 102"},
		"a field and a column":  {left.FullJoin(right, []string{"KEY.id", "a.b"}), "a.b key key v", "- 101 102 103"},
		"backticks":             {left.LeftJoin(right, "`a.b`"), "a.b key key v", "- 101 102"},
		"an as-of join's names": {left.AsOfJoin(right, frame.AsOf{On: "key.at", By: []string{"key.id", "a.b"}}), "key a.b key v", "- - 102"},
	} {
		columns, err := c.joined.Columns(t.Context())
		must(t, err)
		var got []string
		must(t, c.joined.OrderBy("v").Select("coalesce(string(v), '-')").Collect(t.Context(), &got))
		if strings.Join(columns, " ") != c.columns || strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v with columns %v", name, got, columns)
		}
	}
}

// Paris has 23 hours on 30 March 2025, so the two noons are 47 hours apart.
func TestToleranceIsATrueLengthOfTime(t *testing.T) {
	s := newSession(t, frame.TimeZone("Europe/Paris"))
	before, after := s.SQL("SELECT TIMESTAMP '2025-03-29 12:00' AS t, 1 AS a"), s.SQL("SELECT TIMESTAMP '2025-03-31 12:00' AS t, 1 AS b")
	for tolerance, want := range map[time.Duration]int64{47 * time.Hour: 1, 47*time.Hour - time.Second: 0, 48 * time.Hour: 1} {
		for _, joined := range []*frame.DataFrame{
			after.AsOfJoin(before, frame.AsOf{On: "t", Tolerance: tolerance}),
			before.AsOfJoin(after, frame.AsOf{On: "t", Tolerance: tolerance, Direction: frame.Forward}),
		} {
			if got, err := joined.Filter("a = b").Count(t.Context()); got != want || err != nil {
				t.Errorf("within %v: %d matches; error %v", tolerance, got, err)
			}
		}
	}
}
