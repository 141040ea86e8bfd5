// Etl is a daily job that keeps a table of orders up to date from JSON files whose fields drift.
// Running a day again changes nothing.
package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
)

//go:embed days
var days embed.FS

func load(ctx context.Context, session *frame.Session, day string) error {
	orders := session.Read().FS(days).JSON("days/" + day + ".jsonl")
	// An order that comes late, or comes again with a correction, lands in the partition of its own date.
	changes, err := orders.Write().Option("mergeSchema", true).Upsert(ctx, "orders", "id")
	fmt.Printf("%s: %d new, %d updated\n", day, changes.Inserted, changes.Updated)
	return err
}

func run(ctx context.Context, warehouse string) error {
	session, err := frame.NewSession(frame.Warehouse(warehouse))
	if err != nil {
		return err
	}
	defer session.Close()
	if err := session.Exec(ctx, "CREATE TABLE IF NOT EXISTS orders (id BIGINT NOT NULL) PARTITIONED BY (date STRING)"); err != nil {
		return err
	}
	for _, day := range []string{"monday", "tuesday", "tuesday"} {
		if err := load(ctx, session, day); err != nil {
			return err
		}
	}
	// A user asks to be forgotten. Only the files with their orders are rewritten.
	if _, err := session.ForName("orders").Delete(ctx, expr.Col("user").Eq("bo")); err != nil {
		return err
	}
	if err := session.ForName("orders").Optimize(ctx); err != nil {
		return err
	}
	return session.Table("orders").OrderBy("id").Show(ctx)
}

func main() {
	warehouse, err := os.MkdirTemp("", "etl")
	if err == nil {
		err = errors.Join(run(context.Background(), warehouse), os.RemoveAll(warehouse))
	}
	if err != nil {
		log.Fatal(err)
	}
}
