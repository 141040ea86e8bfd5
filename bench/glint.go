package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/glintdf/glint/frame"
)

// glint runs queries in Glint. Each run starts from the query's text or its first chained call, and opens the
// files anew, since a view holds only a plan.
type glint struct {
	session *frame.Session
	suite   *suite
}

func openGlint(ctx context.Context, s *suite, settings []string) (*glint, error) {
	options := []frame.Option{
		frame.Threads(s.Threads),
		frame.SpillDir(s.Scratch),
		frame.Config("spark.sql.ansi.doubleQuotedIdentifiers", "true"),
		frame.Config("glint.inference.remember", strconv.FormatBool(s.First)), // The peers infer anew for each run.
	}
	if s.MemoryMiB > 0 {
		options = append(options, frame.MemoryLimit(int64(s.MemoryMiB)<<20))
	}
	for _, setting := range settings {
		key, value, _ := strings.Cut(setting, "=")
		options = append(options, frame.Config(key, value))
	}
	session, err := frame.NewSession(options...)
	if err != nil {
		return nil, err
	}
	g := &glint{session: session, suite: s}
	for name := range s.Tables {
		if err := g.read(name).CreateOrReplaceTempView(ctx, name); err != nil {
			return nil, err
		}
		if s.Storage == cached {
			if err := session.Exec(ctx, "CACHE TABLE "+name); err != nil {
				return nil, err
			}
		}
	}
	return g, nil
}

func (g *glint) read(table string) *frame.DataFrame {
	if g.suite.format != "" {
		return g.session.Read().Load(g.suite.format, g.suite.converted(table))
	}
	switch file := g.suite.Tables[table]; filepath.Ext(file) {
	case ".jsonl":
		return g.session.ReadJSON(file)
	case ".csv":
		return g.session.ReadCSV(file)
	default:
		return g.session.ReadParquet(file)
	}
}

func (g *glint) build(q query) *frame.DataFrame {
	if q.fluent != nil {
		return q.fluent(g.session.Table)
	}
	return g.session.SQL(q.SQL)
}

func (g *glint) prepare(ctx context.Context, q query) (run, error) {
	return timed(func() error { return g.execute(ctx, q) }), nil
}

func (g *glint) execute(ctx context.Context, q query) error {
	df := g.build(q)
	if q.Format != "" {
		return df.Write().Mode(frame.Overwrite).Save(ctx, q.Format, g.suite.output("glint", q))
	}
	return df.Run(ctx)
}

// answer returns a file that holds the result of q, which has run before.
func (g *glint) answer(ctx context.Context, q query) (string, error) {
	if q.Format != "" {
		return g.suite.output("glint", q), nil
	}
	df := g.build(q)
	schema, err := df.Schema(ctx)
	if err != nil {
		return "", err
	}
	names := make([]string, len(schema)) // A file's columns need distinct names.
	for i := range names {
		names[i] = fmt.Sprint("c", i)
	}
	file := filepath.Join(g.suite.Scratch, "answer.parquet")
	return file, df.ToDF(names...).Write().Mode(frame.Overwrite).Parquet(ctx, file)
}

func (g *glint) explain(ctx context.Context, q query) (string, error) {
	return g.build(q).ExplainAnalyze(ctx)
}

func (g *glint) Close() error { return g.session.Close() }
