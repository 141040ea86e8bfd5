package main

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestCheckTellsRightAnswersFromWrong(t *testing.T) {
	d, err := openDuckDB(t.Context(), &suite{Threads: 1, Scratch: t.TempDir()}, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	q := query{SQL: "SELECT k, v / 3 AS v FROM (VALUES (1, 1), (1, 2), (2, NULL)) t(k, v) ORDER BY k"}
	for rows, right := range map[string]bool{
		"(1, 1/3), (1, 2/3), (2, NULL)":               true,
		"(1, 2/3), (1, 1/3), (2, NULL)":               true,
		"(1, 0.333333), (1, 0.666667), (2, NULL)":     true,
		"(1, 0.333333), (1, 0.666677), (2, NULL)":     false,
		"(2, NULL), (1, 1/3), (1, 2/3)":               false,
		"(1, 1/3), (1, 2/3), (2, 0)":                  false,
		"(1, 1/3), (1, 2/3)":                          false,
		"(1, 1/3), (1, 2/3), (2, NULL), (NULL, NULL)": false,
	} {
		file := filepath.Join(t.TempDir(), "got.parquet")
		if err := d.exec(t.Context(), fmt.Sprintf("COPY (VALUES %s) TO '%s'", rows, escape(file))); err != nil {
			t.Fatal(err)
		}
		if err := d.check(t.Context(), q, file); (err == nil) != right {
			t.Errorf("%s: right is %t, but check returned %v", rows, right, err)
		}
	}
}
