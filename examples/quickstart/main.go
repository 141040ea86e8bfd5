// Quickstart joins Parquet with JSON, groups the rows, and prints a table. It writes its own small files first.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
)

func main() {
	dir, err := os.MkdirTemp("", "glint-quickstart")
	if err != nil {
		log.Fatal(err)
	}
	if err := errors.Join(run(context.Background(), dir), os.RemoveAll(dir)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, dir string) error {
	orders, users := filepath.Join(dir, "orders"), filepath.Join(dir, "users.jsonl")
	if err := writeFiles(ctx, orders, users); err != nil {
		return err
	}

	top := frame.ReadParquet(orders).
		Filter(expr.Col("amount").Gt(100)).
		Join(frame.ReadJSON(users), "user_id").
		GroupBy("country").
		Agg(expr.Sum("amount").As("total"), expr.Count("*").As("orders")).
		OrderBy(expr.Col("total").Desc()).
		Limit(10)

	if err := top.Show(ctx); err != nil {
		return err
	}

	var rows []struct {
		Country string
		Total   float64
		Orders  int64
	}
	if err := top.Collect(ctx, &rows); err != nil {
		return err
	}
	fmt.Printf("%s leads with %.2f from %d orders.\n", rows[0].Country, rows[0].Total, rows[0].Orders)
	return nil
}

func writeFiles(ctx context.Context, orders, users string) error {
	const people = `{"user_id": 1, "name": "Amara", "country": "Nigeria"}
{"user_id": 2, "name": "Kenji", "country": "Japan"}
{"user_id": 3, "name": "Lucia", "country": "Brazil"}
{"user_id": 4, "name": "Yuki", "country": "Japan"}
`
	if err := os.WriteFile(users, []byte(people), 0o644); err != nil {
		return err
	}
	type order struct {
		UserID int     `json:"user_id"`
		Amount float64 `json:"amount"`
	}
	return frame.FromStructs([]order{{1, 250}, {2, 120.5}, {3, 80}, {4, 310}, {1, 99}, {3, 145.25}, {2, 101}}).
		Write().Parquet(ctx, orders)
}
