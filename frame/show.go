package frame

import (
	"context"
	"html"
	"io"
	"os"

	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/texttable"
)

// A ShowOption changes what Show prints, or where.
type ShowOption struct{ apply func(*showSettings) }

type showSettings struct {
	texttable.Limits
	rows int
	out  io.Writer
}

func defaultShow() showSettings {
	return showSettings{Limits: texttable.Limits{CellWidth: 40, LineWidth: 160}, rows: 20, out: os.Stdout}
}

// ShowRows prints up to n rows in place of 20; 0 prints all.
func ShowRows(n int) ShowOption { return ShowOption{func(s *showSettings) { s.rows = max(n, 0) }} }

// ShowCellWidth shortens text to n characters in place of 40; 0 keeps it whole.
func ShowCellWidth(n int) ShowOption {
	return ShowOption{func(s *showSettings) { s.CellWidth = max(n, 0) }}
}

// ShowLineWidth leaves out the middle columns of a table that is wider than n characters in place of 160; 0 keeps all.
func ShowLineWidth(n int) ShowOption {
	return ShowOption{func(s *showSettings) { s.LineWidth = max(n, 0) }}
}

// ShowTo prints to w in place of standard output.
func ShowTo(w io.Writer) ShowOption { return ShowOption{func(s *showSettings) { s.out = w }} }

// Show prints the first rows as a table.
func (df *DataFrame) Show(ctx context.Context, options ...ShowOption) error {
	settings := defaultShow()
	for _, option := range options {
		if option.apply != nil {
			option.apply(&settings)
		}
	}
	if settings.out == nil {
		return misuse("The writer is nil.")
	}
	head, err := df.head(ctx, settings.rows)
	if err != nil {
		return err
	}
	_, err = io.WriteString(settings.out, head.Text(settings.Limits))
	return err
}

// SimpleRender is how a gophernotes notebook shows a frame that ends a cell. It runs the query for its first rows,
// and returns them, or the error, as HTML and as plain text.
func (df *DataFrame) SimpleRender() map[string]any {
	settings := defaultShow()
	head, err := df.head(context.Background(), settings.rows)
	if err != nil {
		return map[string]any{"text/plain": err.Error(), "text/html": `<pre style="white-space:pre-wrap">` + html.EscapeString(err.Error()) + "</pre>"}
	}
	return map[string]any{"text/plain": head.Text(settings.Limits), "text/html": head.HTML(settings.CellWidth)}
}

// head returns the first n rows as text, or all of them if n is 0.
func (df *DataFrame) head(ctx context.Context, n int) (head texttable.Table, err error) {
	if n > 0 {
		df = df.Limit(max(n, n+1)) // The extra row tells whether there are more.
	}
	q, err := df.analyze(ctx)
	if err != nil {
		return head, err
	}
	batches, err := q.Collect()
	binary := display.BinaryStyle(config.BinaryOutputStyle.Get(df.session.engine.Settings()))
	return texttable.Of(q.Schema(), batches, display.Show.WithBinary(binary), temporal.ZoneOf(q.Zone()), n), err
}
