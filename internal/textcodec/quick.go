package textcodec

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/simd"
)

// Each function here fills out from the cells that have the usual form of a type, and leaves the others.

// leave notes a row for the type's parser, unless it is null.
func (c *Converter) leave(row int, cell Cell) {
	if cell.Kind() != Null {
		c.rest = append(c.rest, int32(row))
	}
}

func noneQuickly[T columnar.Fixed](c *Converter, out []T, cells []Cell) {
	clear(out)
	for i, cell := range cells {
		c.leave(i, cell)
	}
}

func (c *Converter) shortNumbers(cells []Cell) (unscaled, scales []int64) {
	c.unscaled, c.scales = resized(c.unscaled, len(cells)), resized(c.scales, len(cells))
	simd.ShortNumbers(c.unscaled, c.scales, c.text.Bytes, cells)
	return c.unscaled, c.scales[:len(c.unscaled)]
}

func quickIntegers[T columnar.Integer](c *Converter, out []T, cells []Cell) {
	unscaled, scales := c.shortNumbers(cells)
	for i, x := range unscaled {
		if out[i] = T(x); scales[i] != 0 || int64(T(x)) != x {
			c.leave(i, cells[i])
		}
	}
}

var shortUnits = [8]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

func quickDoubles(c *Converter, out []float64, cells []Cell) {
	unscaled, scales := c.shortNumbers(cells)
	for i, x := range unscaled {
		if out[i] = float64(x) / shortUnits[scales[i]&7]; scales[i] == simd.NotShort { // both exact, so rounded once
			c.leave(i, cells[i])
		}
	}
}

func quickDecimals(c *Converter, out []int64, cells []Cell) {
	var factors, limits [8]int64 // by the scale as written; no limit is met where digits would be rounded off
	for scale := range min(len(limits), c.typ.Scale+1) {
		missing := c.typ.Scale - scale
		factors[scale], limits[scale] = decimal.Pow10(missing).Int64(), decimal.Pow10(c.typ.Precision-missing).Int64()
	}
	unscaled, scales := c.shortNumbers(cells)
	for i, x := range unscaled {
		if out[i] = x * factors[scales[i]&7]; scales[i] == simd.NotShort || max(x, -x) >= limits[scales[i]&7] {
			c.leave(i, cells[i])
		}
	}
}

func quickDates(c *Converter, out []int32, cells []Cell) {
	if c.Date != nil {
		noneQuickly(c, out, cells)
		return
	}
	locals, forms := c.iso.Read(c.text.View(), cells)
	for i, local := range locals {
		if out[i] = temporal.DateOf(local); forms[i] == NotISO {
			c.leave(i, cells[i])
		}
	}
}

func quickTimestamps(c *Converter, out []int64, cells []Cell) {
	if c.Timestamp != nil {
		noneQuickly(c, out, cells)
		return
	}
	locals, forms := c.iso.Read(c.text.View(), cells)
	copy(out, locals)
	for i, zone := 0, c.Zone; i < len(forms); i++ {
		if forms[i] == NotISO {
			c.leave(i, cells[i])
		} else if zone != temporal.UTC && forms[i] != ISOUTC {
			out[i] = zone.Instant(out[i])
		}
	}
}

func quickLocalTimes(c *Converter, out []int64, cells []Cell) {
	if c.TimestampNTZ != nil {
		noneQuickly(c, out, cells)
		return
	}
	locals, forms := c.iso.Read(c.text.View(), cells)
	copy(out, locals)
	for i, form := range forms {
		if form == NotISO || form == ISOUTC {
			c.leave(i, cells[i])
		}
	}
}
