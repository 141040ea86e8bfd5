// Parser replaces the session's SQL parser with one that also knows "PEEK table".
package main

import (
	"context"
	"log"
	"strings"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sql"
)

func parse(text string, options sql.Options) (logical.Plan, error) {
	if words := strings.Fields(text); len(words) == 2 && strings.EqualFold(words[0], "PEEK") {
		return &logical.Limit{N: 2, Input: &logical.Relation{Name: words[1:]}}, nil
	}
	return sql.Parse(text, options)
}

func main() {
	ctx := context.Background()
	session, err := frame.NewSession(frame.Parser(parse))
	if err != nil {
		log.Fatal(err)
	}
	if err := session.Exec(ctx, "CREATE TEMP VIEW numbers AS SELECT * FROM range(1000)"); err != nil {
		log.Fatal(err)
	}
	if err := session.SQL("PEEK numbers").Show(ctx); err != nil {
		log.Fatal(err)
	}
}
