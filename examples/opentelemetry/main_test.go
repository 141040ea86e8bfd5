package main

import (
	"errors"
	"slices"
	"testing"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/glintdf/glint/sqlerr"
)

func TestEachQueryIsASpanOfItsRequest(t *testing.T) {
	exporter := tracetest.NewInMemoryExporter()
	if err := run(t.Context(), exporter, "SELECT * FROM range(3)", "SELECT missing"); !errors.Is(err, sqlerr.UnresolvedColumn) {
		t.Fatalf("got %v", err)
	}
	spans := exporter.GetSpans()
	if len(spans) != 4 {
		t.Fatalf("got %d spans", len(spans))
	}
	query, request, failed := spans[0], spans[1], spans[2]
	if query.Parent.SpanID() != request.SpanContext.SpanID() || !slices.Contains(query.Attributes, attribute.Int64("db.response.returned_rows", 3)) {
		t.Errorf("got %+v", query)
	}
	if query.Status.Code == codes.Error || failed.Status.Code != codes.Error {
		t.Errorf("the statuses are %v and %v", query.Status, failed.Status)
	}
}
