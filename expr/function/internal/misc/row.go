package misc

import (
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/random"
	"github.com/glintdf/glint/expr/kernel"
)

var monotonicallyIncreasingID = &function.Func{
	Name:    "monotonically_increasing_id",
	Doc:     "A bigint that is unique and grows with the order of the rows, but not always by one.",
	Example: function.Example{SQL: "monotonically_increasing_id()", Want: "0"},
	Bind:    func(*function.Site) expr.Expr { return &expr.RowPosition{Kind: expr.OrderedID} },
}

var sparkPartitionID = &function.Func{
	Name:    "spark_partition_id",
	Doc:     "The number of the file that the row was read from, counted from 0. It is 0 after a join, a grouping, a union or a sort.",
	Example: function.Example{SQL: "spark_partition_id()", Want: "0"},
	Bind: func(s *function.Site) expr.Expr {
		return s.Cast(&expr.RowPosition{Kind: expr.FileNumber}, columnar.Int)
	},
}

var uuid = &function.Func{
	Name: "uuid", Params: []function.Param{function.BigInt("seed").Optional()},
	Doc:     "A random UUID, as 36 characters.",
	Example: function.Example{SQL: "length(uuid())", Want: "36"},
	Bind:    bindUUID,
}

func bindUUID(s *function.Site) expr.Expr {
	// A Source has only 64 bits of state, too few against collisions between queries.
	halves := func(*random.Source) (high, low uint64) { return rand.Uint64(), rand.Uint64() }
	if seeded := len(s.Args) > 0; seeded {
		halves = func(source *random.Source) (high, low uint64) { return source.Bits(64), source.Bits(64) }
	}
	draw := random.Draw{Type: columnar.String, Steps: 2, Run: func(c *kernel.Call, rows *random.Rows) *columnar.Vector {
		out := c.TextResult()
		for row := range c.Len {
			text := formatUUID(halves(rows.At(row)))
			out.SetBytes(row, text[:])
		}
		return out.Vector()
	}}
	return draw.Bind(s, 0)
}

// formatUUID marks random bits as version 4 and spells them.
func formatUUID(high, low uint64) (text [36]byte) {
	var id [16]byte
	binary.BigEndian.PutUint64(id[:], high&^0xf000|0x4000)
	binary.BigEndian.PutUint64(id[8:], low>>2|1<<63)
	dst, rest := text[:0], id[:]
	for i, size := range [...]int{4, 2, 2, 2, 6} {
		if i > 0 {
			dst = append(dst, '-')
		}
		dst, rest = hex.AppendEncode(dst, rest[:size]), rest[size:]
	}
	return text
}
