// This program makes an OpenTelemetry span of each query, below the span of the request that ran it.
// It is a module of its own, so that Glint does not depend on OpenTelemetry.
package main

import (
	"cmp"
	"context"
	"errors"
	"log"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/stdout/stdouttrace"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/glintdf/glint/frame"
)

// traceQueries is the part to copy.
func traceQueries(tracer trace.Tracer) frame.Option {
	return frame.OnQuery(func(ctx context.Context, query frame.QueryInfo) func(frame.QueryStats) {
		_, span := tracer.Start(ctx, "glint.query", trace.WithAttributes(
			attribute.String("db.system.name", "glint"),
			attribute.String("db.query.text", query.SQL),
			attribute.String("glint.caller", query.Caller),
		))
		return func(stats frame.QueryStats) {
			span.SetAttributes(
				attribute.Int64("db.response.returned_rows", stats.Rows),
				attribute.Int64("glint.bytes_read", stats.BytesRead),
				attribute.Int64("glint.peak_memory", stats.PeakMemory),
				attribute.Int64("glint.spilled_bytes", stats.SpilledBytes),
				attribute.Float64("glint.running_seconds", stats.Running.Seconds()),
			)
			if stats.Err != nil {
				span.SetStatus(codes.Error, stats.Err.Error())
			}
			span.End()
		}
	})
}

// handleRequest runs a query under a span of its own, as an HTTP handler would.
func handleRequest(ctx context.Context, tracer trace.Tracer, session *frame.Session, query string) error {
	ctx, span := tracer.Start(ctx, "request")
	defer span.End()
	return session.Exec(ctx, query)
}

func run(ctx context.Context, exporter sdktrace.SpanExporter, queries ...string) error {
	provider := sdktrace.NewTracerProvider(sdktrace.WithSyncer(exporter))
	tracer := provider.Tracer("report")
	session, err := frame.NewSession(traceQueries(tracer))
	if err != nil {
		return err
	}
	for _, query := range queries {
		err = cmp.Or(err, handleRequest(ctx, tracer, session, query))
	}
	return errors.Join(err, session.Close())
}

func main() {
	exporter, err := stdouttrace.New(stdouttrace.WithPrettyPrint())
	if err == nil {
		err = run(context.Background(), exporter, "SELECT id % 3, count(*) FROM range(1000) GROUP BY 1")
	}
	if err != nil {
		log.Fatal(err)
	}
}
