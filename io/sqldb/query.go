package sqldb

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
)

// A query is a SELECT that is being put together.
type query struct {
	dialect    *Dialect
	selected   []string
	from       string
	conditions []string
	limit      int64 // or 0
	args       []any
}

func (q *query) clone() query {
	copied := *q
	copied.conditions, copied.args = slices.Clone(q.conditions), slices.Clone(q.args)
	return copied
}

// bind adds an argument and returns its marker. Markers must stand in the text in the order of the calls.
func (q *query) bind(value any) string {
	q.args = append(q.args, value)
	return q.dialect.parameter(len(q.args))
}

func (q *query) where(condition string) { q.conditions = append(q.conditions, condition) }

func (q *query) text() string {
	text := "SELECT " + strings.Join(q.selected, ", ") + " FROM " + q.from + " t"
	if len(q.conditions) > 0 {
		text += " WHERE " + strings.Join(q.conditions, " AND ")
	}
	if q.limit > 0 {
		text += " LIMIT " + strconv.FormatInt(q.limit, 10)
	}
	return text
}

var operators = map[io.Op]string{
	io.In: " IN ", io.Less: " < ", io.LessOrEqual: " <= ", io.Greater: " > ", io.GreaterOrEqual: " >= ",
	io.IsNull: " IS NULL", io.IsNotNull: " IS NOT NULL",
}

// queryFor returns the query for a request. It may give more rows than the predicates keep, but never fewer.
func (t *table) queryFor(request io.Request) query {
	const mostValues, rangeBounds = 900, 2
	q := query{dialect: t.Dialect, from: t.from, args: slices.Clone(t.args)}
	for _, position := range request.Positions {
		q.selected = append(q.selected, t.columns[position].selecting(t.column(position)))
	}
	if len(q.selected) == 0 {
		q.selected = []string{"1"}
	}
	predicates := request.Predicates()
	for _, p := range predicates {
		position := request.Positions[p.Column]
		condition := t.column(position) + operators[p.Op]
		if p.Values == nil {
			q.where(condition)
			continue
		}
		fits := len(q.args)+p.Values.Len <= min(mostValues, t.Dialect.MaxParameters-rangeBounds)
		if !t.columns[position].compares || !bindable(p) || !fits {
			continue
		}
		markers := make([]string, p.Values.Len)
		for i := range markers {
			markers[i] = q.bind(t.Dialect.argument(p.Values, i))
		}
		q.where(condition + "(" + strings.Join(markers, ", ") + ")")
	}
	if t.Dialect.Limit && len(predicates) == 0 {
		q.limit = request.Limit
	}
	return q
}

// bindable reports whether a predicate means the same in any database that takes its type.
func bindable(p io.Predicate) bool {
	for i := range p.Values.Len {
		switch t := p.Values.Type; {
		case t.Kind == columnar.KindString: // collations order text otherwise, but keep equal text equal
			if text := p.Values.Text(i); p.Op != io.In || !utf8.ValidString(text) || strings.Contains(text, "\x00") {
				return false
			}
		case t.IsDatetime():
			date := int32(p.Values.Int64(i))
			if t.Kind != columnar.KindDate {
				date = temporal.DateOf(p.Values.Int64(i))
			}
			if year, _, _ := temporal.Civil(date); year < 1 || year > 9999 {
				return false
			}
		}
	}
	return p.Values.Len > 0
}
