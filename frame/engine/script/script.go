// Package script runs SQL text statement by statement and prints the results, as
// the glint command does.
package script

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/secret"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sql"
)

// A Runner runs statements in one session.
type Runner struct {
	Session *engine.Session
	// Format is one of Formats.
	Format string
	Out    io.Writer
	// Timings, unless nil, is told how long each statement took.
	Timings io.Writer
	// MaxRows, if positive, is the most rows that the format "table" shows.
	MaxRows int
}

// Run runs the statements of a script until one fails. If the script has a name,
// the error says where that statement starts.
func (r *Runner) Run(ctx context.Context, name, script string) error {
	for _, s := range sql.Split(script) {
		err := r.Statement(ctx, s.Text)
		if err != nil && name != "" {
			return fmt.Errorf("%w\nin the statement that starts on line %d of %s", err, 1+strings.Count(script[:s.Offset], "\n"), name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Statement runs one query or statement.
func (r *Runner) Statement(ctx context.Context, text string) (err error) {
	start := time.Now()
	ctx, end := r.Session.Track(ctx, text)
	defer func() { err = end(secret.RedactError(text, err)) }() // By then the text has its variables' values.
	if text, err = r.Session.Substitute(text, os.LookupEnv); err != nil {
		return err
	}
	plan, err := r.Session.ParseSQL(text, r.Session.ParserOptions())
	if err != nil {
		return err
	}
	if command, ok := plan.(*logical.Command); ok {
		err = r.command(ctx, command.Statement)
	} else {
		err = r.print(ctx, plan)
	}
	if err == nil && r.Timings != nil {
		fmt.Fprintf(r.Timings, "Time taken: %.6f seconds\n", time.Since(start).Seconds())
	}
	return err
}

func (r *Runner) command(ctx context.Context, s logical.Statement) error {
	result, err := r.Session.RunStatement(ctx, s)
	if err != nil || len(result.Schema()) == 0 {
		return err
	}
	plan := logical.Plan(logical.NewScan(s.String(), result))
	if r.Format == "hive" || r.Format == "table" && isProse(s) {
		plain := *r
		plain.Format = "hive"
		return plain.print(ctx, asInSparkSQL(s, plan))
	}
	return r.print(ctx, plan)
}
