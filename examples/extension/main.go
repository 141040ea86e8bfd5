// Extension adds a store, a file format and a catalog with tables of its own, and reads through all three:
//
//	catalog ─> table "poem" ─> its files, in the format "lines" ─> their bytes, in the store "mem"
package main

import (
	"context"
	"log"

	"github.com/glintdf/glint/frame"
)

func main() {
	objects := memoryStore{
		"shelf/poem/1.lines": "the tide comes in\nthe tide goes out\n",
		"shelf/poem/2.lines": "the gulls stay\n",
	}
	session, err := frame.NewSession(
		frame.Store("mem", objects.connect),
		frame.Format("lines", linesFormat),
		frame.Catalog("shelf", openShelf),
		frame.Config("glint.catalog.uri", "shelf://"))
	if err != nil {
		log.Fatal(err)
	}
	for _, query := range []string{
		"SELECT count(*) AS lines FROM lines.`mem://shelf/poem`",
		"SHOW TABLES",
		"SELECT line FROM poem WHERE line LIKE '%tide%'",
	} {
		if err := session.SQL(query).Show(context.Background()); err != nil {
			log.Fatal(err)
		}
	}
}
